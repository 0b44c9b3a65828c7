// The range of a quantifier's variables, read off the linear comparisons in its body.
#include "core/traits.h"
#include "run/machine.h"

#include <string.h>

enum { ROUNDS = 4, DEEPEST_UNFOLDING = 3 };
static const Wide largest_factor = (Wide)1 << 20, largest_constant = (Wide)1 << 80;

typedef struct {
  Interval intervals[MOST_BINDERS];
  bool is_empty;
} Box;

typedef struct {
  unsigned count; // of the box's variables that are in use
  unsigned unfoldings;
} Analysis;

// What a CONCRETE_OPEN stands for: a sum over the variables of one analysis.
typedef struct {
  const Analysis *analysis;
  Wide factors[MOST_BINDERS], constant;
  int variable; // which one, if it is just that; else -1
} Form;

static bool is_small(const Form *form) {
  for (unsigned i = 0; i < MOST_BINDERS; i++)
    if (ABS(form->factors[i]) > largest_factor)
      return false;
  return ABS(form->constant) <= largest_constant;
}

static bool widens(const Type *from, const Type *to) {
  if (!type_is_integral(from) || to->kind != TYPE_INT)
    return type_is_integral(from) && to->kind == TYPE_INTEGER;
  return from->kind == TYPE_INT &&
         (from->is_signed == to->is_signed ? from->bits <= to->bits
                                           : to->is_signed && from->bits < to->bits);
}

// Adds `factor` times `expr` to `form`. False if that is not linear.
static bool add_linear(const Scope *scope, const Expr *expr, Wide factor, Form *form) {
  const Expr *const *operands = expr->operands;
  if (!type_is_integral(expr->type) || ABS(factor) > largest_factor)
    return false;
  if ((expr->kind == EXPR_ADD || expr->kind == EXPR_SUBTRACT) &&
      type_is_integral(operands[0]->type))
    return add_linear(scope, operands[0], factor, form) &&
           add_linear(scope, operands[1], expr->kind == EXPR_ADD ? factor : -factor, form);
  if (expr->kind == EXPR_NEGATE)
    return add_linear(scope, operands[0], -factor, form);
  if (expr->kind == EXPR_CAST && widens(operands[0]->type, expr->type))
    return add_linear(scope, operands[0], factor, form);
  for (unsigned i = 0; i < 2 && expr->kind == EXPR_MULTIPLY; i++) {
    Concrete scale = evaluate(scope, operands[i]);
    if (scale.kind == CONCRETE_INTEGER && ABS(scale.number) <= largest_factor)
      return add_linear(scope, operands[1 - i], factor * scale.number, form);
  }
  Concrete value = evaluate(scope, expr);
  if (value.kind == CONCRETE_INTEGER && ABS(value.number) <= largest_constant) {
    form->constant += factor * value.number;
    return is_small(form);
  }
  const Form *open = value.kind == CONCRETE_OPEN ? value.handle : NULL;
  if (!open || open->analysis != form->analysis)
    return false;
  for (unsigned i = 0; i < MOST_BINDERS; i++)
    form->factors[i] += factor * open->factors[i];
  form->constant += factor * open->constant;
  return is_small(form);
}

// Narrows the box to where sign * form + slack <= 0.
static void constrain(Box *box, const Form *form, int sign, int slack) {
  Wide least = sign * form->constant + slack; // of the terms that have a least value
  Wide terms[MOST_BINDERS] = {0};
  unsigned open_count = 0, open = 0;
  for (unsigned i = 0; i < MOST_BINDERS; i++) {
    Wide factor = sign * form->factors[i];
    Wide end = factor > 0 ? box->intervals[i].least : box->intervals[i].greatest;
    if (factor != 0 && ABS(end) >= UNBOUNDED) {
      open_count++;
      open = i;
    } else {
      terms[i] = factor * end;
      least += terms[i];
    }
  }
  box->is_empty |= open_count == 0 && least > 0;
  for (unsigned i = 0; i < MOST_BINDERS && open_count <= 1; i++) {
    Wide factor = sign * form->factors[i];
    if (factor == 0 || (open_count == 1 && i != open))
      continue;
    Wide limit = wide_floor_divide(terms[i] - least, ABS(factor));
    Interval *interval = &box->intervals[i];
    if (ABS(limit) >= UNBOUNDED)
      continue;
    if (factor > 0)
      interval->greatest = MIN(interval->greatest, limit);
    else
      interval->least = MAX(interval->least, -limit);
    box->is_empty |= interval->least > interval->greatest;
  }
}

static void narrow_to_value(const Analysis *analysis, const Scope *scope, const Expr *expr,
                            Box *box) {
  for (unsigned i = 0; i < 2; i++) {
    if (expr->operands[i]->kind != EXPR_VARIABLE || expr->operands[i]->type->kind == TYPE_FLOAT)
      continue;
    Concrete variable = evaluate(scope, expr->operands[i]);
    const Form *open = variable.kind == CONCRETE_OPEN ? variable.handle : NULL;
    if (!open || open->analysis != analysis || open->variable < 0)
      continue;
    Concrete value = evaluate(scope, expr->operands[1 - i]);
    if (concrete_is_known(value) && value.kind != CONCRETE_SET)
      box->intervals[open->variable].among = set_of(scope->machine, value);
  }
}

static void narrow_comparison(const Analysis *analysis, const Scope *scope, const Expr *expr,
                              bool wanted, Box *box) {
  ExprKind kind = expr->kind;
  bool is_equality = kind == EXPR_EQUAL || kind == EXPR_NOT_EQUAL;
  if (is_equality && wanted != (kind == EXPR_EQUAL))
    return;
  if (is_equality && !type_is_integral(expr->operands[0]->type)) {
    narrow_to_value(analysis, scope, expr, box);
    return;
  }
  Form form = {.analysis = analysis};
  if (!add_linear(scope, expr->operands[0], 1, &form) ||
      !add_linear(scope, expr->operands[1], -1, &form))
    return;
  if (is_equality) {
    constrain(box, &form, 1, 0);
    constrain(box, &form, -1, 0);
    return;
  }
  bool is_less = kind == EXPR_LESS || kind == EXPR_LESS_EQUAL;
  bool is_strict = kind == EXPR_LESS || kind == EXPR_GREATER;
  constrain(box, &form, is_less == wanted ? 1 : -1, is_strict == wanted);
}

static void narrow_member(const Analysis *analysis, const Scope *scope, const Expr *expr,
                          Box *box) {
  Form form = {.analysis = analysis};
  Concrete members = evaluate(scope, expr->operands[1]);
  if (members.kind != CONCRETE_SET || !add_linear(scope, expr->operands[0], 1, &form))
    return;
  box->is_empty |= members.set->count == 0;
  Wide least = UNBOUNDED, greatest = -UNBOUNDED;
  for (size_t i = 0; i < members.set->count; i++) {
    const Progression *part = &members.set->parts[i];
    if (part->first.kind != CONCRETE_INTEGER || !wide_fits_long(part->count))
      return;
    least = MIN(least, part->first.number);
    greatest = MAX(greatest, progression_member(part, part->count - 1).number);
  }
  form.constant -= greatest;
  constrain(box, &form, 1, 0);
  form.constant += greatest - least;
  constrain(box, &form, -1, 0);
}

static void join_boxes(Box *box, const Box *other) {
  if (box->is_empty || other->is_empty) {
    *box = box->is_empty ? *other : *box;
    return;
  }
  for (unsigned i = 0; i < MOST_BINDERS; i++) {
    Interval *a = &box->intervals[i];
    const Interval *b = &other->intervals[i];
    a->least = MIN(a->least, b->least);
    a->greatest = MAX(a->greatest, b->greatest);
    if (a->among != b->among)
      a->among = NULL;
  }
}

static Concrete open_variable(Analysis *analysis, const Variable *variable, Form *form, Box *box) {
  if (analysis->count == MOST_BINDERS)
    return concrete_unknown();
  unsigned index = analysis->count++;
  *form = (Form){.analysis = analysis, .variable = (int)index};
  form->factors[index] = 1;
  const Type *type = variable->type;
  if (type->kind == TYPE_BOOLEAN || (type->kind == TYPE_INT && type->bits <= 64)) {
    Wide span = (Wide)1 << (type->kind == TYPE_INT ? type->bits - type->is_signed : 1);
    Interval *interval = &box->intervals[index];
    interval->least = MAX(interval->least, type->is_signed ? -span : 0);
    interval->greatest = MIN(interval->greatest, span - 1);
  }
  return (Concrete){.kind = CONCRETE_OPEN, .handle = form};
}

// The value of `expr`, or failing that a stand-in for it.
static Concrete open_value(const Analysis *analysis, const Scope *scope, const Expr *expr,
                           Form *form) {
  Concrete value = evaluate(scope, expr);
  *form = (Form){.analysis = analysis, .variable = -1};
  if (value.kind == CONCRETE_UNKNOWN && add_linear(scope, expr, 1, form))
    return (Concrete){.kind = CONCRETE_OPEN, .handle = form};
  return value;
}

static void narrow(Analysis *analysis, const Scope *scope, const Expr *expr, bool wanted, Box *box);

// What holds for all values of an inner variable holds for some, so both quantifiers are alike.
static void narrow_binder(Analysis *analysis, const Scope *scope, const Expr *expr, unsigned index,
                          bool wanted, Box *box) {
  if (index == expr->binders->len) {
    narrow(analysis, scope, expr->operands[expr->count - 1], wanted, box);
    return;
  }
  Form form;
  const Variable *variable = expr->binders->pdata[index];
  Binding binding = {variable,
                     expr->kind == EXPR_LET ? open_value(analysis, scope, expr->operands[0], &form)
                                            : open_variable(analysis, variable, &form, box),
                     scope->bindings};
  Scope inner = *scope;
  inner.bindings = &binding;
  narrow_binder(analysis, &inner, expr, index + 1, wanted, box);
}

// A pointer that an inductive predicate holds of is one of its solutions, as a list's nodes are.
static void narrow_to_solutions(const Analysis *analysis, const Scope *scope, const Expr *expr,
                                Box *box) {
  Concrete values[MOST_BINDERS];
  const Form *open = NULL;
  unsigned position = 0;
  for (unsigned i = 0; i < expr->count; i++) {
    values[i] = evaluate(scope, expr->operands[i]);
    if (concrete_is_known(values[i]))
      continue;
    if (open || values[i].kind != CONCRETE_OPEN || expr->operands[i]->type->kind != TYPE_POINTER)
      return;
    open = values[i].handle;
    position = i;
  }
  if (open && open->analysis == analysis && open->variable >= 0 &&
      !box->intervals[open->variable].among &&
      application_labels(scope, expr, values + expr->count))
    box->intervals[open->variable].among =
        rules_solve(scope, expr->logic_function, values, position);
}

static void narrow_application(Analysis *analysis, const Scope *scope, const Expr *expr,
                               bool wanted, Box *box) {
  const LogicFunction *function = expr->logic_function;
  unsigned total = expr->count + list_length(function->labels);
  if (function->cases && wanted && total <= MOST_BINDERS)
    narrow_to_solutions(analysis, scope, expr, box);
  if (!function->body || analysis->unfoldings == DEEPEST_UNFOLDING || total > MOST_BINDERS ||
      expr_contains(function->body, EXPR_FORALL) || expr_contains(function->body, EXPR_CONDITIONAL))
    return;
  Concrete values[MOST_BINDERS];
  Form forms[MOST_BINDERS];
  Binding room[MOST_BINDERS];
  for (unsigned i = 0; i < expr->count; i++)
    values[i] = open_value(analysis, scope, expr->operands[i], &forms[i]);
  if (!application_labels(scope, expr, values + expr->count))
    return;
  Scope inner = definition_scope(scope, function, values, room);
  analysis->unfoldings++;
  narrow(analysis, &inner, function->body, wanted, box);
  analysis->unfoldings--;
}

static void narrow_connective(Analysis *analysis, const Scope *scope, const Expr *expr, bool wanted,
                              Box *box) {
  bool needs_all = wanted == (expr->kind == EXPR_AND);
  Box start = *box;
  for (unsigned i = 0; i < expr->count; i++) {
    bool side = i == 0 && expr->kind == EXPR_IMPLIES ? !wanted : wanted;
    Box other = start;
    narrow(analysis, scope, expr->operands[i], side, needs_all || i == 0 ? box : &other);
    if (!needs_all && i > 0)
      join_boxes(box, &other);
  }
}

static void narrow(Analysis *analysis, const Scope *scope, const Expr *expr, bool wanted,
                   Box *box) {
  if (box->is_empty) {
    // What is skipped now may have had variables, so later ones cannot keep their numbers.
    if (expr_contains(expr, EXPR_FORALL) || expr_contains(expr, EXPR_EXISTS) ||
        expr_contains(expr, EXPR_APPLY))
      analysis->count = MOST_BINDERS;
    return;
  }
  Scope inner = *scope;
  switch (expr->kind) {
  case EXPR_BOOLEAN: box->is_empty = (mpz_sgn(expr->integer) != 0) != wanted; break;
  case EXPR_NOT: narrow(analysis, scope, expr->operands[0], !wanted, box); break;
  case EXPR_AND:
  case EXPR_OR:
  case EXPR_IMPLIES: narrow_connective(analysis, scope, expr, wanted, box); break;
  case EXPR_LET:
  case EXPR_FORALL:
  case EXPR_EXISTS: narrow_binder(analysis, scope, expr, 0, wanted, box); break;
  case EXPR_APPLY: narrow_application(analysis, scope, expr, wanted, box); break;
  case EXPR_AT:
    inner.now = label_find(scope, expr->label);
    if (inner.now)
      narrow(analysis, &inner, expr->operands[0], wanted, box);
    break;
  case EXPR_MEMBER:
    if (wanted)
      narrow_member(analysis, scope, expr, box);
    break;
  default:
    if (expr_is(expr, TRAIT_COMPARISON))
      narrow_comparison(analysis, scope, expr, wanted, box);
  }
}

bool bounds_find(const Scope *scope, const Variable *const *binders, unsigned count,
                 const Expr *body, bool wanted, Interval *intervals) {
  Box box = {0};
  for (unsigned i = 0; i < MOST_BINDERS; i++)
    box.intervals[i] = (Interval){-UNBOUNDED, UNBOUNDED, NULL};
  Analysis analysis = {0};
  Form forms[MOST_BINDERS];
  Binding bindings[MOST_BINDERS];
  Scope inner = *scope;
  for (unsigned i = 0; i < count; i++) {
    bindings[i] = (Binding){binders[i], open_variable(&analysis, binders[i], &forms[i], &box),
                            inner.bindings};
    inner.bindings = &bindings[i];
  }
  bool goes_on = true;
  for (unsigned round = 0; round < ROUNDS && goes_on && !box.is_empty; round++) {
    analysis.count = count;
    narrow(&analysis, &inner, body, wanted, &box);
    // One variable alone learns nothing more from a second round.
    goes_on = false;
    for (unsigned i = 0; i < count && analysis.count > 1; i++)
      goes_on |= box.intervals[i].greatest - box.intervals[i].least > INT16_MAX;
  }
  memcpy(intervals, box.intervals, count * sizeof *intervals);
  return !box.is_empty;
}
