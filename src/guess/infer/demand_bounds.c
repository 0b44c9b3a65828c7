// How far an index can go: each part that the inputs do not fix gives way to what bounds it.
#include "infer/demands.h"

#include "core/traits.h"

enum { MOST_TRIES = 200, DEEPEST = 6 };

typedef struct {
  const Demands *all;
  const Demand *demand;
  Arena *arena;
  unsigned tries;
  bool needs_order;
} Bounding;

// The test as a sum that is at most 0. One that says `!=` is taken to lie on the side where `atom`
// has not got there yet, moving the way of `sign`. NULL if it is no such test.
static Affine as_limit(Arena *arena, const Expr *test, const Expr *atom, long sign) {
  if (!form_is_comparison(test) || test->kind == EXPR_EQUAL)
    return NULL;
  Affine gap =
      affine_between(arena, pointer_uncast(test->operands[0]), pointer_uncast(test->operands[1]));
  bool is_reversed = test->kind == EXPR_NOT_EQUAL
                         ? (affine_factor(gap, atom) < 0) != (sign < 0)
                         : test->kind == EXPR_GREATER || test->kind == EXPR_GREATER_EQUAL;
  bool is_strict = test->kind != EXPR_LESS_EQUAL && test->kind != EXPR_GREATER_EQUAL;
  return affine_shift(affine_scale(gap, is_reversed ? -1 : 1), is_strict);
}

static bool is_count(const Demands *all, const Expr *atom) {
  return atom->kind == EXPR_VARIABLE && g_hash_table_contains(all->counts, atom->variable);
}

static bool wraps(const Expr *atom) {
  return atom->kind == EXPR_BIT_AND || atom->kind == EXPR_REMAINDER;
}

static Affine greatest(Bounding *bounding, Affine index, unsigned depth);

static const Expr *greatest_of(Bounding *bounding, const Expr *expr, unsigned depth) {
  return affine_expr(greatest(bounding, affine_of(bounding->arena, expr), depth + 1));
}

// (rows - 1) * width as rows * width - width, so that the rest of a row cancels out.
static const Expr *product_of(Arena *arena, const Expr *left, const Expr *right) {
  long extra = affine_offset(affine_of(arena, left));
  const Expr *product = form_product(arena, form_shift(arena, left, -extra), right);
  return affine_expr(affine_add(affine_of(arena, product), extra, affine_of(arena, right)));
}

// Of an atom that is an operation. NULL if its shape sets no bound.
static const Expr *ceiling(Bounding *bounding, const Expr *atom, unsigned depth) {
  Arena *arena = bounding->arena;
  const Shape *entry = bounding->all->entry;
  switch (atom->kind) {
  case EXPR_BIT_AND:
    return atom->operands[shape_can_name(entry, atom->operands[1]) &&
                          atom->operands[0]->kind != EXPR_INTEGER];
  case EXPR_REMAINDER: return form_shift(arena, atom->operands[1], -1);
  case EXPR_MULTIPLY:
    return product_of(arena, greatest_of(bounding, atom->operands[0], depth),
                      greatest_of(bounding, atom->operands[1], depth));
  case EXPR_DIVIDE:
  case EXPR_SHIFT_RIGHT:
    return shape_can_name(entry, atom->operands[1])
               ? form_with_operand(arena, atom, 0, greatest_of(bounding, atom->operands[0], depth))
               : NULL;
  default: return NULL;
  }
}

static Affine by_test(Bounding *bounding, Affine index, const Expr *atom, const Expr *test,
                      unsigned depth) {
  long factor = affine_factor(index, atom);
  bool meets = test->kind == EXPR_NOT_EQUAL;
  Affine limit = meets && !is_count(bounding->all, atom)
                     ? NULL
                     : as_limit(bounding->arena, test, atom, factor);
  long other = affine_factor(limit, atom);
  if (other == 0 || (other < 0) != (factor < 0))
    return NULL;
  if (affine_count(limit) == 1 && other > 1 && affine_offset(limit) <= 0) {
    // A count that goes in strides stops short of a constant.
    limit = affine_shift(affine_of(bounding->arena, atom), affine_offset(limit) / other);
    other = 1;
  }
  Affine found = factor % other == 0
                     ? greatest(bounding, affine_add(index, -factor / other, limit), depth + 1)
                     : NULL;
  bounding->needs_order |= found && meets;
  return found;
}

static Affine without(Bounding *bounding, Affine index, const Expr *atom, unsigned depth) {
  Arena *arena = bounding->arena;
  long factor = affine_factor(index, atom);
  Affine rest = affine_add(index, -factor, affine_of(arena, atom)), found = NULL;
  if (factor < 0 && is_count(bounding->all, atom))
    return greatest(bounding, rest, depth + 1);
  const Expr *most = factor > 0 ? ceiling(bounding, atom, depth) : NULL;
  if (most)
    found = greatest(bounding, affine_add(rest, factor, affine_of(arena, most)), depth + 1);
  const GPtrArray *sources[] = {bounding->demand->conditions, bounding->all->limits};
  for (unsigned i = 0; i < G_N_ELEMENTS(sources); i++)
    FOR_EACH(const Expr, test, sources[i])
      found = found ? found : by_test(bounding, index, atom, test, depth);
  return found;
}

static Affine greatest(Bounding *bounding, Affine index, unsigned depth) {
  if (!index || depth > DEEPEST || bounding->tries++ > MOST_TRIES)
    return NULL;
  // What rises goes first, as its bound often holds what falls.
  const Expr *loose = NULL;
  for (unsigned i = 0; i < affine_count(index); i++) {
    const Expr *atom = affine_atom(index, i);
    bool rises = affine_factor_at(index, i) > 0;
    if ((!shape_can_name(bounding->all->entry, atom) || (wraps(atom) && rises && depth == 0)) &&
        (!loose || rises))
      loose = atom;
  }
  return loose ? without(bounding, index, loose, depth) : index;
}

static bool is_open(const Bounding *bounding, Affine index) {
  bool rises = false;
  for (unsigned i = 0; i < affine_count(index); i++) {
    const Expr *atom = affine_atom(index, i);
    if (!is_count(bounding->all, atom) || affine_factor_at(index, i) < 0)
      continue;
    rises = true;
    FOR_EACH(const Expr, test, bounding->demand->conditions)
      if (affine_factor(as_limit(bounding->arena, test, atom, 1), atom) > 0)
        return false;
  }
  return rises;
}

Bound demand_bound(const Demands *all, const Demand *demand, Affine index) {
  Bounding bounding = {all, demand, all->entry->arena, 0, false};
  const Expr *last = affine_expr(greatest(&bounding, index, 0));
  return (Bound){last, !last && is_open(&bounding, index), bounding.needs_order};
}

const Expr *demand_tested_bound(const Demands *all, const Demand *demand, Affine index) {
  Arena *arena = all->entry->arena;
  FOR_EACH(const Expr, test, demand->conditions) {
    bool says_not_zero = test->kind == EXPR_NOT_EQUAL && affine_is_constant(index) &&
                         expr_equal(test->operands[1], expr_small(arena, 0));
    Affine limit = test->kind != EXPR_NOT_EQUAL || says_not_zero
                       ? as_limit(arena, test, test->operands[0], -1)
                       : NULL;
    Affine last = affine_add(index, -1, limit);
    if (affine_is_constant(last) && !affine_is_constant(index) && affine_offset(last) >= 0)
      return affine_expr(last);
    const Expr *length = affine_count(last) == 1 ? affine_atom(last, 0) : NULL;
    if (length && affine_factor_at(last, 0) == 1 && affine_factor(index, length) == 0 &&
        affine_offset(last) <= -affine_is_constant(index) && type_is_integral(length->type) &&
        form_is_lvalue(length) && shape_can_name(all->entry, length))
      return form_shift(arena, length, MAX(affine_offset(last), -1));
    // So p[1] is tested by p + 1 < end.
    if (affine_count(last) == 2 && affine_offset(last) < 0 && affine_is_constant(index) &&
        affine_atom(last, 0)->type->kind == TYPE_POINTER &&
        shape_can_name(all->entry, affine_expr(last)))
      return affine_expr(affine_shift(last, -1 - affine_offset(last)));
  }
  return NULL;
}

bool demands_stop_at_zero(const Demands *all, const Expr *pointer) {
  FOR_EACH(const Expr, test, all->limits)
    if (test->kind == EXPR_NOT_EQUAL && test->operands[0]->kind == EXPR_INDEX &&
        expr_equal(test->operands[0]->operands[0], pointer) &&
        expr_equal(test->operands[1], expr_small(all->entry->arena, 0)))
      return true;
  return false;
}

static bool comes_of(const Expr *expr, const Variable *input, unsigned depth) {
  if (!expr || depth > DEEPEST)
    return false;
  if (expr->kind == EXPR_VARIABLE)
    return expr->variable == input || (expr->variable->kind == VARIABLE_TEMPORARY &&
                                       comes_of(expr->variable->initializer, input, depth + 1));
  for (unsigned i = 0; i < expr->count; i++)
    if (comes_of(expr->operands[i], input, depth))
      return true;
  return false;
}

bool demand_comes_of(const Expr *expr, const Variable *input) {
  return comes_of(expr, input, 0);
}
