// Functions with no body. Each case or axiom of the form
//     \forall x; premises ==> f(patterns) == value
// is a rule that gives f's value wherever the patterns match and the premises hold.
#include "run/machine.h"

enum { DERIVATION_STEPS = 50000, DEEPEST_DERIVATION = 300 };

typedef struct {
  GPtrArray *names; // what each argument, and then each label, is bound to
  GPtrArray *free;  // Variable: those that the arguments leave to be found
  const Expr *condition, *value;
} Rule;

typedef struct {
  Arena *arena;
  const LogicFunction *function;
  GPtrArray *rules;
  bool is_partial; // some formula gave no rule
  const Lemma *lemma;
  GPtrArray *binders, *premises; // of the part being read
} Rules;

static const Expr *without_widening(const Expr *expr) {
  while (expr->kind == EXPR_CAST && expr->type->kind == TYPE_INTEGER &&
         type_is_integral(expr->operands[0]->type))
    expr = expr->operands[0];
  return expr;
}

static bool is_application(const Rules *rules, const Expr *expr) {
  expr = without_widening(expr);
  return expr->kind == EXPR_APPLY && expr->logic_function == rules->function;
}

static bool binds_every_label(const Rules *rules, const Rule *rule) {
  FOR_EACH(const Label, label, rules->lemma->labels) {
    if (!g_ptr_array_find(rule->names, label, NULL))
      return false;
  }
  return true;
}

static bool add_rule(Rules *rules, const Expr *application, const Expr *value) {
  Arena *arena = rules->arena;
  Rule rule = {arena_list(arena), arena_list(arena), expr_boolean(arena, true), value};
  g_ptr_array_extend(rule.free, rules->binders, NULL, NULL);
  application = without_widening(application);
  for (unsigned i = 0; i < application->count; i++) {
    const Expr *pattern = application->operands[i];
    const Variable *parameter = rules->function->parameters->pdata[i];
    if (pattern->kind == EXPR_VARIABLE && type_equal(pattern->type, parameter->type) &&
        g_ptr_array_remove(rule.free, (void *)pattern->variable)) {
      list_add(rule.names, pattern->variable);
      continue;
    }
    Variable *hole = variable_new(arena, "argument", parameter->type, VARIABLE_BOUND, (Range){0});
    list_add(rule.names, hole);
    rule.condition = expr_test(arena, EXPR_AND, rule.condition,
                               expr_test(arena, EXPR_EQUAL, expr_variable(arena, hole), pattern));
  }
  for (unsigned i = 0; i < list_length(rules->function->labels); i++) {
    const Label *label = application->labels[i];
    if (label == label_here() && list_length(rules->lemma->labels) > 0)
      label = rules->lemma->labels->pdata[0];
    if (g_ptr_array_find(rule.names, label, NULL))
      return false;
    list_add(rule.names, label);
  }
  if (list_length(rules->function->labels) > 0 && !binds_every_label(rules, &rule))
    return false;
  FOR_EACH(const Expr, premise, rules->premises)
    rule.condition = expr_test(arena, EXPR_AND, rule.condition, premise);
  list_add(rules->rules, arena_copy(arena, &rule, sizeof rule));
  return true;
}

static bool read_conclusion(Rules *rules, const Expr *formula) {
  if (is_application(rules, formula))
    return add_rule(rules, formula, expr_boolean(rules->arena, true));
  if (formula->kind == EXPR_NOT && is_application(rules, formula->operands[0]))
    return add_rule(rules, formula->operands[0], expr_boolean(rules->arena, false));
  for (unsigned i = 0; i < 2 && (formula->kind == EXPR_EQUAL || formula->kind == EXPR_IFF); i++)
    if (is_application(rules, formula->operands[i]))
      return add_rule(rules, formula->operands[i], formula->operands[1 - i]);
  return false;
}

static void read_formula(Rules *rules, const Expr *formula) {
  int binder_count = (int)rules->binders->len, premise_count = (int)rules->premises->len;
  if (formula->kind == EXPR_FORALL) {
    g_ptr_array_extend(rules->binders, (GPtrArray *)formula->binders, NULL, NULL);
    read_formula(rules, formula->operands[0]);
  } else if (formula->kind == EXPR_IMPLIES) {
    list_add(rules->premises, formula->operands[0]);
    read_formula(rules, formula->operands[1]);
  } else if (formula->kind == EXPR_AND) {
    for (unsigned i = 0; i < formula->count; i++)
      read_formula(rules, formula->operands[i]);
  } else if (formula->kind == EXPR_LET) {
    GHashTable *replacements = arena_pointer_map(rules->arena);
    g_hash_table_insert(replacements, formula->binders->pdata[0], (void *)formula->operands[0]);
    if (list_length(rules->lemma->labels) > 1) // the value could end up under another label
      rules->is_partial = true;
    else
      read_formula(rules, expr_substitute(rules->arena, formula->operands[1], replacements));
  } else if (!read_conclusion(rules, formula)) {
    rules->is_partial = true;
  }
  g_ptr_array_set_size(rules->binders, binder_count);
  g_ptr_array_set_size(rules->premises, premise_count);
}

static const Rules *rules_of(Machine *machine, const LogicFunction *function) {
  Arena *arena = machine->arena;
  if (!machine->rules)
    machine->rules = arena_pointer_map(arena);
  Rules *rules = g_hash_table_lookup(machine->rules, function);
  if (rules)
    return rules;
  rules = ARENA_NEW(arena, Rules);
  *rules = (Rules){.arena = arena,
                   .function = function,
                   .rules = arena_list(arena),
                   .binders = arena_list(arena),
                   .premises = arena_list(arena)};
  const GPtrArray *formulas = function->cases ? function->cases : function->axioms;
  FOR_EACH(const Lemma, lemma, formulas) {
    rules->lemma = lemma;
    if (lemma->unsupported.what || !lemma->clause)
      rules->is_partial = true;
    else if (function->cases || lemma->is_axiom)
      read_formula(rules, lemma->clause->predicate);
  }
  g_hash_table_insert(machine->rules, (void *)function, rules);
  return rules;
}

typedef struct {
  const Expr *expr;
  Concrete value;
} Conclusion;

static bool conclude(const Scope *scope, void *data) {
  Conclusion *conclusion = data;
  conclusion->value = evaluate(scope, conclusion->expr);
  return false;
}

static Concrete derive(const Scope *scope, const Rules *rules, const Concrete *values) {
  bool is_exhaustive = rules->function->cases && !rules->is_partial;
  FOR_EACH(const Rule, rule, rules->rules) {
    g_autofree Binding *room = g_new(Binding, rule->names->len + 1);
    Scope inner = *scope;
    inner.bindings = NULL;
    for (unsigned i = 0; i < rule->names->len; i++) {
      room[i] = (Binding){rule->names->pdata[i], values[i], inner.bindings};
      inner.bindings = &room[i];
    }
    Conclusion conclusion = {rule->value, concrete_unknown()};
    Concrete applies =
        quantifier_search(&inner, rule->free, rule->condition, true, conclude, &conclusion);
    if (concrete_is_known(conclusion.value))
      return conclusion.value;
    is_exhaustive &= concrete_is(applies, false);
  }
  return is_exhaustive ? concrete_integer(false) : concrete_unknown();
}

static bool same_arguments(const Application *a, const Application *b) {
  unsigned count = list_length(a->function->parameters) + list_length(a->function->labels);
  for (unsigned i = 0; i < count; i++) {
    Concrete x = a->arguments[i], y = b->arguments[i];
    if (x.kind != y.kind || x.kind == CONCRETE_UNDEFINED || x.number != y.number ||
        (x.kind != CONCRETE_INTEGER && x.handle != y.handle))
      return false;
  }
  return true;
}

Concrete rules_apply(const Scope *scope, const LogicFunction *function, const Concrete *values) {
  Machine *machine = scope->machine;
  unsigned depth = 0;
  for (const Application *outer = machine->application->outer; outer; outer = outer->outer) {
    if (outer->function != function)
      continue;
    // A derivation that needs its own conclusion adds nothing to a least predicate.
    if (same_arguments(outer, machine->application))
      return function->cases ? concrete_integer(false) : concrete_unknown();
    if (++depth > DEEPEST_DERIVATION)
      return concrete_unknown();
  }
  // A derivation that wanders off must not use up the whole run.
  long kept = MAX(machine->fuel - DERIVATION_STEPS, 0);
  machine->fuel -= kept;
  Concrete result = derive(scope, rules_of(machine, function), values);
  if (kept > 0)
    machine->fuel = MAX(machine->fuel, 0) + kept;
  return result;
}
