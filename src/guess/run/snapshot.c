// Questions about a snapshot, from outside the run.
#include "core/print.h"
#include "core/traits.h"
#include "run/machine.h"
#include "run/names.h"

enum { QUESTION_STEPS = 200000, MOST_VALUES = 8 };

// A question has steps of its own.
static Concrete ask(const Snapshot *snapshot, const Expr *expr) {
  Machine *machine = snapshot->machine;
  long fuel = machine->fuel;
  machine->fuel = QUESTION_STEPS;
  Scope scope = scope_at(snapshot);
  Concrete value = evaluate(&scope, expr);
  machine->fuel = fuel;
  return value;
}

Truth snapshot_test(const Snapshot *snapshot, const Expr *predicate) {
  Concrete truth = ask(snapshot, predicate);
  return truth.kind != CONCRETE_INTEGER ? TRUTH_UNKNOWN : truth.number ? TRUTH_TRUE : TRUTH_FALSE;
}

const Datum *snapshot_value(const Snapshot *snapshot, const Expr *expr) {
  return concrete_to_datum(snapshot->machine, ask(snapshot, expr), expr->type);
}

bool snapshot_integer(const Snapshot *snapshot, const Expr *expr, long *value) {
  Concrete integer = ask(snapshot, expr);
  *value = (long)integer.number;
  return integer.kind == CONCRETE_INTEGER && wide_fits_long(integer.number);
}

typedef struct {
  GPtrArray *values;
  const Expr *quantifier;
  const Label *label; // of the \at that is being looked into
} Explanation;

static void add_value(Explanation *explanation, Machine *machine, const char *name, Concrete value,
                      const Type *type) {
  if (!concrete_is_known(value) || value.kind == CONCRETE_SET ||
      explanation->values->len >= MOST_VALUES)
    return;
  FOR_EACH(const NamedValue, earlier, explanation->values) {
    if (g_str_equal(earlier->name, name))
      return;
  }
  const char *text = concrete_print(machine, value, type);
  if (!g_str_equal(name, text))
    named_value_add(machine->arena, explanation->values, name, text);
}

static bool is_literal(const Expr *expr) {
  for (unsigned i = 0; i < expr->count; i++)
    if (expr->operands[i] && !is_literal(expr->operands[i]))
      return false;
  return expr->kind != EXPR_VARIABLE && expr->kind != EXPR_APPLY;
}

static bool find_temporary(const Expr *expr, void *found) {
  *(bool *)found |= expr->kind == EXPR_VARIABLE && expr->variable->kind == VARIABLE_TEMPORARY;
  return true;
}

// In a contract a parameter has one value, so \old adds nothing to it.
static const Expr *drop_needless_label(const Expr *expr, void *scope) {
  bool is_needless = expr->kind == EXPR_AT && expr->operands[0]->kind == EXPR_VARIABLE &&
                     binding_find(((const Scope *)scope)->bindings, expr->operands[0]->variable);
  return is_needless ? expr->operands[0] : NULL;
}

static const char *term_name(const Explanation *explanation, const Scope *scope, const Expr *term) {
  const Machine *machine = scope->machine;
  bool has_temporary = false;
  expr_walk(term, find_temporary, &has_temporary);
  if (has_temporary)
    return term->range.file ? range_text(machine->arena, term->range) : NULL;
  if (explanation->label)
    term = expr_at(machine->arena, term, explanation->label);
  term = expr_rewrite(machine->arena, term, drop_needless_label, (void *)scope);
  return expr_print_in(machine->arena, term, machine->program->language);
}

static void explain_term(Explanation *explanation, const Scope *scope, const Expr *term,
                         bool is_whole);

// What an address is made of, without reading it.
static void explain_place(Explanation *explanation, const Scope *scope, const Expr *lvalue) {
  for (unsigned i = 0; i < lvalue->count; i++) {
    const Expr *operand = lvalue->operands[i];
    if (type_is_aggregate(expr_member_type(operand)))
      explain_place(explanation, scope, operand);
    else
      explain_term(explanation, scope, operand, true);
  }
}

// The term's value, after those of the lvalues and applications that it is made of.
static void explain_term(Explanation *explanation, const Scope *scope, const Expr *term,
                         bool is_whole) {
  if (!term || is_literal(term))
    return;
  if (term->kind == EXPR_CAST && (term->is_implicit || !is_whole)) {
    explain_term(explanation, scope, term->operands[0], is_whole && !term->is_implicit);
    is_whole &= term->type->kind != TYPE_INTEGER ||
                !expr_is(term->operands[0], TRAIT_CONSTANT | TRAIT_LVALUE);
    if (!is_whole)
      return;
  }
  if (term->kind == EXPR_ADDRESS) {
    explain_place(explanation, scope, term->operands[0]);
    return;
  }
  bool is_atom = expr_is(term, TRAIT_LVALUE) || term->kind == EXPR_AT || term->kind == EXPR_APPLY ||
                 expr_has_binders(term);
  // Of p + i, it is enough to know i.
  if (term->kind == EXPR_ADD && term->type->kind == TYPE_POINTER &&
      expr_is(term->operands[1], TRAIT_CONSTANT | TRAIT_LVALUE))
    is_whole = false;
  if (term->type->kind == TYPE_SET)
    is_atom = is_whole = false;
  for (unsigned i = 0; i < term->count && !expr_has_binders(term) && term->kind != EXPR_AT; i++)
    if (!is_atom || (term->kind == EXPR_INDEX && i == 1))
      explain_term(explanation, scope, term->operands[i], false);
  const char *name = is_atom || is_whole ? term_name(explanation, scope, term) : NULL;
  if (name && term->type->kind != TYPE_MAP && !type_is_aggregate(term->type))
    add_value(explanation, scope->machine, name, evaluate(scope, term), term->type);
}

static void explain(Explanation *explanation, const Scope *scope, const Expr *predicate);

static bool explain_witness(const Scope *scope, void *data) {
  Explanation *explanation = data;
  const Expr *quantifier = explanation->quantifier;
  FOR_EACH(const Variable, binder, quantifier->binders)
    add_value(explanation, scope->machine, binder->name,
              binding_find(scope->bindings, binder)->value, binder->type);
  explain(explanation, scope, quantifier->operands[0]);
  return false;
}

static void explain_connective(Explanation *explanation, const Scope *scope,
                               const Expr *predicate) {
  bool is_true = concrete_is(evaluate(scope, predicate), true);
  if (predicate->kind == EXPR_IMPLIES && !is_true) {
    unsigned before = explanation->values->len;
    explain(explanation, scope, predicate->operands[1]);
    if (explanation->values->len == before)
      explain(explanation, scope, predicate->operands[0]);
    return;
  }
  bool needs_all = predicate->kind == EXPR_IFF || is_true == (predicate->kind == EXPR_AND);
  for (unsigned i = 0; i < predicate->count; i++) {
    bool decides = i == 0 && predicate->kind == EXPR_IMPLIES ? !is_true : is_true;
    if (!needs_all && !concrete_is(evaluate(scope, predicate->operands[i]), decides))
      continue;
    explain(explanation, scope, predicate->operands[i]);
    if (!needs_all)
      return;
  }
}

static void explain(Explanation *explanation, const Scope *scope, const Expr *predicate) {
  Scope inner = *scope;
  switch (predicate->kind) {
  case EXPR_NOT: explain(explanation, scope, predicate->operands[0]); break;
  case EXPR_AND:
  case EXPR_OR:
  case EXPR_IMPLIES:
  case EXPR_IFF: explain_connective(explanation, scope, predicate); break;
  case EXPR_FORALL:
  case EXPR_EXISTS: {
    const Binding *given = binding_find(scope->bindings, predicate->binders->pdata[0]);
    explanation->quantifier = predicate;
    if (given) // a lemma's own variables
      explain(explanation, scope, predicate->operands[0]);
    else
      quantifier_search(scope, predicate->binders, predicate->operands[0],
                        predicate->kind == EXPR_EXISTS, explain_witness, explanation);
    break;
  }
  case EXPR_LET: {
    Binding binding = {predicate->binders->pdata[0], evaluate(scope, predicate->operands[0]),
                       scope->bindings};
    inner.bindings = &binding;
    explain(explanation, &inner, predicate->operands[1]);
    break;
  }
  case EXPR_AT: {
    const Label *outer = explanation->label;
    inner.now = label_find(scope, predicate->label);
    explanation->label = predicate->label == label_here() ? NULL : predicate->label;
    if (inner.now)
      explain(explanation, &inner, predicate->operands[0]);
    explanation->label = outer;
    break;
  }
  case EXPR_IS_SET: break;
  default:
    if (predicate->kind == EXPR_VARIABLE)
      explain_term(explanation, scope, predicate, true);
    for (unsigned i = 0; i < predicate->count; i++)
      explain_term(explanation, scope, predicate->operands[i], true);
  }
}

GPtrArray *snapshot_explain(const Snapshot *snapshot, const Expr *predicate) {
  Machine *machine = snapshot->machine;
  long fuel = machine->fuel;
  machine->fuel = (long)machine->options.step_limit;
  Explanation explanation = {.values = arena_list(machine->arena)};
  Scope scope = scope_at(snapshot);
  bool reads_outside = machine->run->reads_outside;
  explain(&explanation, &scope, predicate);
  machine->run->reads_outside = reads_outside;
  machine->fuel = fuel;
  return explanation.values;
}
