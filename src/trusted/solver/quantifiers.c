// Formulas with quantifiers. What exists becomes a new constant where it can, and what holds for
// all becomes rules with triggers.
#include "solver/session.h"

static Polarity flip(Polarity polarity) {
  if (polarity == POLARITY_BOTH)
    return polarity;
  return polarity == POLARITY_POSITIVE ? POLARITY_NEGATIVE : POLARITY_POSITIVE;
}

Rule *rule_new(Solver *solver, Term body, unsigned weight) {
  Rule *rule = ARENA_NEW(solver->arena, Rule);
  *rule = (Rule){arena_list(solver->arena), arena_list(solver->arena), body, weight};
  return rule;
}

void rule_add_variables(Solver *solver, Rule *rule, unsigned count, const Term *constants,
                        Term *variables) {
  for (unsigned i = 0; i < count; i++) {
    variables[i] = session_variable(solver, constants[i]->symbol->name, constants[i]->sort);
    list_add(rule->variables, variables[i]);
  }
}

static Term rule_open(Solver *solver, Rule *rule, Term binder) {
  const Binders *binders = binder->binders;
  Term variables[binders->count];
  for (unsigned i = 0; i < binders->count; i++) {
    variables[i] = session_variable(solver, binders->names[i], binders->sorts[i]);
    list_add(rule->variables, variables[i]);
  }
  return term_instantiate(binder, variables);
}

// Z3 refuses conditionals in a trigger and rewrites arithmetic, so any other ground part is named.
// NULL if such a part is not ground.
static Z3_ast translate_trigger(Solver *solver, Term term) {
  if (term->count == 0)
    return translate(solver, term);
  if (!is_ground(solver, term) && term->kind != TERM_APPLY && term->kind != TERM_SELECT &&
      term->kind != TERM_STORE)
    return NULL;
  bool is_plain = term->kind == TERM_APPLY || term->kind == TERM_SELECT;
  for (unsigned i = 0; i < term->count; i++)
    is_plain &= term->arguments[i]->count == 0;
  if (is_ground(solver, term) && !is_plain) {
    Z3_ast name = session_recall(solver, term, MEMO_PATTERN);
    if (name)
      return name;
    name = session_fresh(solver, translate_sort(solver, term->sort));
    session_side_fact(solver, Z3_mk_eq(solver->z3, name, translate(solver, term)));
    return session_remember(solver, term, MEMO_PATTERN, name);
  }
  Z3_ast arguments[term->count];
  for (unsigned i = 0; i < term->count; i++) {
    arguments[i] = translate_trigger(solver, term->arguments[i]);
    if (!arguments[i])
      return NULL;
  }
  return term->kind == TERM_STORE
             ? Z3_mk_store(solver->z3, arguments[0], arguments[1], arguments[2])
             : translate_head(solver, term, arguments);
}

Z3_ast rule_quantify(Solver *solver, const Rule *rule, Z3_ast body) {
  Z3_context z3 = solver->z3;
  unsigned count = rule->variables->len;
  if (count == 0)
    return body;
  solver->is_approximate = true;
  Z3_app variables[count];
  for (unsigned i = 0; i < count; i++)
    variables[i] = Z3_to_app(z3, translate(solver, terms_in(rule->variables)[i]));
  Z3_ast triggers[rule->triggers->len + 1];
  bool has_pattern = rule->triggers->len > 0;
  for (unsigned i = 0; i < rule->triggers->len && has_pattern; i++) {
    triggers[i] = translate_trigger(solver, terms_in(rule->triggers)[i]);
    has_pattern = triggers[i] != NULL;
  }
  Z3_pattern pattern = has_pattern ? Z3_mk_pattern(z3, rule->triggers->len, triggers) : NULL;
  return Z3_mk_forall_const(z3, rule->weight, count, variables, has_pattern, &pattern, body);
}

Z3_ast translate_rule(Solver *solver, const Rule *rule, Polarity polarity) {
  solver->binder_depth++;
  Z3_ast body = translate_formula(solver, rule->body, polarity);
  solver->binder_depth--;
  return rule_quantify(solver, rule, body);
}

void rule_assert(Solver *solver, const Rule *rule) {
  if (solver->engine)
    engine_add_rule(solver->engine, rule);
  else
    session_side_fact(solver, translate_rule(solver, rule, POLARITY_POSITIVE));
}

static bool is_universal(Term formula) {
  return formula->kind == TERM_FORALL ||
         (formula->kind == TERM_NOT && formula->arguments[0]->kind == TERM_EXISTS);
}

// Moves the universal quantifiers among the disjuncts of `formula` out to the rule.
static Term pull_out(Solver *solver, Rule *rule, Term formula, bool is_positive) {
  if (!formula->has_quantifier)
    return formula;
  if (formula->kind == TERM_NOT)
    return term_not(pull_out(solver, rule, formula->arguments[0], !is_positive));
  if (formula->kind == (is_positive ? TERM_FORALL : TERM_EXISTS))
    return pull_out(solver, rule, rule_open(solver, rule, formula), is_positive);
  if (formula->kind != (is_positive ? TERM_OR : TERM_AND))
    return formula;
  Term parts[formula->count];
  for (unsigned i = 0; i < formula->count; i++)
    parts[i] = pull_out(solver, rule, formula->arguments[i], is_positive);
  return term_rebuild(formula, parts);
}

static bool has_array_variable(const Rule *rule) {
  FOR_EACH(TermNode, variable, rule->variables)
    if (variable->sort->kind == SORT_ARRAY)
      return true;
  return false;
}

// Within its range, a quantifier's conditionals are often decided, as C's division of 0 < i is.
static Term simplify_by_range(Term body) {
  g_autoptr(GPtrArray) denials = g_ptr_array_new();
  term_conjuncts(term_not(body), denials);
  Terms *terms = term_table(body);
  Term truths[] = {term_bool(terms, true), term_bool(terms, false)};
  FOR_EACH(TermNode, guard, denials) {
    if (guard->kind != TERM_LESS_EQUAL || !term_is_literal(guard->arguments[0]))
      continue;
    for (unsigned i = 0; i < denials->len; i++)
      if (denials->pdata[i] != guard && terms_in(denials)[i]->kind != TERM_AND)
        denials->pdata[i] =
            (void *)term_substitute(denials->pdata[i], 2, (Term[]){guard, term_not(guard)}, truths);
  }
  return term_not(term_all(terms, denials->len, terms_in(denials)));
}

// With nothing to match, a quantifier over one integer is tried on the problem's constants.
static Rule *trigger_on_constants(Solver *solver, const Rule *rule) {
  if (rule->variables->len == 0 || rule->variables->len > 1U + solver->encoding.is_liberal ||
      solver->encoding.models_quantifiers)
    return NULL;
  Rule *form = rule_new(solver, rule->body, 2);
  form->variables = rule->variables;
  FOR_EACH(TermNode, variable, rule->variables) {
    if (variable->sort->kind != SORT_INT)
      return NULL;
    list_add(form->triggers, term_apply(solver->marker, &variable));
  }
  if (!session_recall(solver, term_bool(solver->terms, true), MEMO_MARK)) {
    session_remember(solver, term_bool(solver->terms, true), MEMO_MARK, Z3_mk_true(solver->z3));
    FOR_EACH(TermNode, constant, solver->constants)
      session_side_fact(solver, translate(solver, term_apply(solver->marker, &constant)));
  }
  return form;
}

void quantifiers_note_constant(Solver *solver, Term constant) {
  if (solver->is_evaluating || constant->sort->kind != SORT_INT || !is_ground(solver, constant))
    return;
  list_add(solver->constants, constant);
  if (session_recall(solver, term_bool(solver->terms, true), MEMO_MARK))
    session_side_fact(solver, translate(solver, term_apply(solver->marker, &constant)));
}

static void normalise(Solver *solver, Rule *rule) {
  rule->body = simplify_by_range(rule->body);
  while (is_universal(rule->body))
    rule->body = pull_out(solver, rule, rule->body, true);
  rule_split_heaps(solver, rule);
}

Rule *rule_of_universal(Solver *solver, Term formula, bool is_flat) {
  Rule *rule = rule_new(solver, NULL, 1);
  bool is_denied = formula->kind == TERM_NOT;
  Term body = rule_open(solver, rule, is_denied ? formula->arguments[0] : formula);
  body = is_denied ? term_not(body) : body;
  rule->body = is_flat ? pull_out(solver, rule, body, true) : body;
  normalise(solver, rule);
  return rule;
}

static Z3_ast translate_universal(Solver *solver, Rule *rule) {
  normalise(solver, rule);
  GPtrArray *forms = triggers_choose(solver, rule);
  if (forms->len == 0 && rule->body->has_quantifier) {
    rule->body = pull_out(solver, rule, rule->body, true);
    rule_split_heaps(solver, rule);
    forms = triggers_choose(solver, rule);
  }
  if (forms->len == 0 && solver->in_premise && solver->binder_depth == 0 &&
      has_array_variable(rule) && !solver->encoding.models_quantifiers) {
    // Nothing would instantiate it well, and leaving a hypothesis out is always sound.
    solver->is_approximate = true;
    return Z3_mk_true(solver->z3);
  }
  if (forms->len == 0) {
    list_add(forms, rule);
    Rule *form = trigger_on_constants(solver, rule);
    if (form)
      list_add(forms, form);
  }
  Z3_ast parts[forms->len];
  for (unsigned i = 0; i < forms->len; i++)
    parts[i] = translate_rule(solver, forms->pdata[i], POLARITY_POSITIVE);
  return Z3_mk_and(solver->z3, forms->len, parts);
}

static Z3_ast translate_quantifier(Solver *solver, Term formula, Polarity polarity) {
  bool is_existential = formula->kind == TERM_EXISTS;
  Polarity as_universal = is_existential ? flip(polarity) : polarity;
  if (as_universal == POLARITY_NEGATIVE && solver->binder_depth == 0) {
    Term witnesses[formula->binders->count];
    return translate_formula(solver, term_open(formula, witnesses), polarity);
  }
  if (solver->encoding.drops_quantifiers && as_universal == POLARITY_POSITIVE) {
    solver->is_approximate = true;
    return is_existential ? Z3_mk_false(solver->z3) : Z3_mk_true(solver->z3);
  }
  Rule *rule = rule_new(solver, NULL, 1);
  rule->body = rule_open(solver, rule, formula);
  if (is_existential)
    rule->body = term_not(rule->body);
  if (as_universal == POLARITY_BOTH && !solver->is_evaluating) {
    GPtrArray *forms = triggers_choose(solver, rule);
    rule = forms->len ? forms->pdata[0] : rule;
  }
  Z3_ast universal = as_universal == POLARITY_POSITIVE ? translate_universal(solver, rule)
                                                       : translate_rule(solver, rule, as_universal);
  return is_existential ? Z3_mk_not(solver->z3, universal) : universal;
}

static Z3_ast translate_connective(Solver *solver, Term formula, Polarity polarity) {
  Z3_context z3 = solver->z3;
  const Term *parts = formula->arguments;
  if (formula->kind == TERM_NOT)
    return Z3_mk_not(z3, translate_formula(solver, parts[0], flip(polarity)));
  if (formula->kind == TERM_AND || formula->kind == TERM_OR) {
    g_autofree Z3_ast *arguments = g_new(Z3_ast, formula->count);
    for (unsigned i = 0; i < formula->count; i++)
      arguments[i] = translate_formula(solver, parts[i], polarity);
    return (formula->kind == TERM_AND ? Z3_mk_and : Z3_mk_or)(z3, formula->count, arguments);
  }
  Term otherwise = formula->kind == TERM_ITE ? parts[2] : term_not(parts[1]);
  Term both = term_and(term_implies(parts[0], parts[1]), term_or(parts[0], otherwise));
  return translate_formula(solver, both, polarity);
}

Z3_ast translate_formula(Solver *solver, Term formula, Polarity polarity) {
  bool is_quantifier = formula->kind == TERM_FORALL || formula->kind == TERM_EXISTS;
  bool is_connective = formula->kind >= TERM_NOT && formula->kind <= TERM_EQUAL &&
                       formula->arguments[0]->sort->kind == SORT_BOOL;
  if (!formula->has_quantifier || (!is_quantifier && (!is_connective || polarity == POLARITY_BOTH)))
    return translate(solver, formula);
  if (solver->encoding.bits == BITS_ONLY && is_quantifier &&
      polarity != (formula->kind == TERM_EXISTS ? POLARITY_POSITIVE : POLARITY_NEGATIVE))
    return translate(solver, formula);
  unsigned what = MEMO_FORMULA + polarity;
  Z3_ast known = session_recall(solver, formula, what);
  if (known)
    return known;
  return session_remember(solver, formula, what,
                          is_quantifier ? translate_quantifier(solver, formula, polarity)
                                        : translate_connective(solver, formula, polarity));
}

typedef struct {
  Solver *solver;
  GPtrArray *variables;
} VariableSearch;

static bool collect_variable(Term term, void *data) {
  VariableSearch *search = data;
  if (is_ground(search->solver, term))
    return false;
  if (term->count == 0)
    list_add(search->variables, term);
  return true;
}

// A new function of the variables that the lambda uses, with a rule for its cells.
Z3_ast translate_lambda(Solver *solver, Term lambda) {
  Rule *rule = rule_new(solver, NULL, 1);
  term_walk(lambda, NULL, collect_variable, &(VariableSearch){solver, rule->variables});
  unsigned count = rule->variables->len;
  const Sort *domain[count + 1];
  for (unsigned i = 0; i < count; i++)
    domain[i] = terms_in(rule->variables)[i]->sort;
  Term array =
      term_apply(symbol_new("lambda", count, domain, lambda->sort), terms_in(rule->variables));
  Term value = rule_open(solver, rule, lambda);
  Term cell = term_select(array, terms_in(rule->variables)[count]);
  rule->body = term_equal(cell, value);
  list_add(rule->triggers, cell);
  rule_assert(solver, rule);
  return translate(solver, array);
}
