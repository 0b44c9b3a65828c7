// Guesses about integers and pointers: bounds and case splits.
#include "infer/guesses.h"

#include <stdlib.h>

enum { MOST_PREMISES = 12, FEW_MOVERS = 6 };

static void add_test(GPtrArray *facts, Affine gap, ExprKind kind) {
  if (affine_count(gap))
    forms_add(facts, affine_test(gap, kind));
}

// That `gap` is at most, or at least, each number from -slack to slack.
static void add_around(GPtrArray *facts, Affine gap, long slack) {
  for (long shift = -slack; shift <= slack; shift++) {
    add_test(facts, affine_shift(gap, shift), EXPR_LESS_EQUAL);
    add_test(facts, affine_shift(gap, shift), EXPR_GREATER_EQUAL);
  }
}

static Affine gap_of(Arena *arena, const Expr *test) {
  return affine_between(arena, test->operands[0], test->operands[1]);
}

// What one way round adds to a sum of movers.
static Affine advance_of(const Shape *shape, const Path *path, Affine sum) {
  Affine advance = affine_constant(shape->arena, 0);
  FOR_EACH(const Mover, mover, shape->movers)
    if (affine_factor(sum, mover->place))
      advance = affine_add(advance, affine_factor(sum, mover->place), shape_advance(path, mover));
  return advance;
}

// The function's own comparisons, loosened by as much as an iteration can overshoot them.
static void add_loosened_tests(const Shape *shape, GPtrArray *facts) {
  Arena *arena = shape->arena;
  FOR_EACH(const Expr, test, shape->tests) {
    if (!shape_moves(shape, test) || !shape_can_name(shape, test) || form_is_deep(test))
      continue;
    Affine gap = gap_of(arena, test);
    if (!gap || expr_contains(test, EXPR_NULL) || expr_contains(test, EXPR_INDEX)) {
      forms_add(facts, test);
      forms_add(facts, form_not(arena, test));
      continue;
    }
    add_around(facts, gap, 1);
    if (test->kind == EXPR_EQUAL || test->kind == EXPR_NOT_EQUAL) {
      add_test(facts, gap, EXPR_EQUAL);
      add_test(facts, gap, EXPR_NOT_EQUAL);
    }
    FOR_EACH(const Path, path, shape->paths) {
      Affine advance = advance_of(shape, path, gap);
      const Expr *stride = affine_expr(advance);
      bool is_unit = affine_is_constant(advance) && labs(affine_offset(advance)) < 2;
      if (!is_unit && shape_can_name(shape, stride) && !shape_moves(shape, stride))
        add_around(facts, affine_add(gap, -1, advance), 1);
    }
  }
}

static void add_own_bounds(const Shape *shape, const Mover *mover, GPtrArray *facts) {
  Arena *arena = shape->arena;
  Affine value = affine_of(arena, mover->value);
  add_around(facts, mover_progress(mover), 0);
  add_around(facts, value, 1);
  FOR_EACH(const Expr, term, shape->fixed)
    add_around(facts, affine_between(arena, mover->value, term), 1);
  FOR_EACH(const Expr, constant, shape->constants)
    add_around(facts, affine_between(arena, mover->value, constant), 0);
}

static void add_pair_bounds(const Shape *shape, GPtrArray *facts) {
  Arena *arena = shape->arena;
  unsigned count = MIN(shape->movers->len, 2 * FEW_MOVERS);
  for (unsigned i = 0; i < count; i++)
    for (unsigned j = i + 1; j < count; j++) {
      const Mover *one = shape->movers->pdata[i], *two = shape->movers->pdata[j];
      add_around(facts, affine_between(arena, one->value, two->value), 1);
      for (long sign = -1; sign <= 1; sign += 2)
        if (one->direction * two->direction * sign < 0)
          add_around(facts, affine_add(mover_progress(one), sign, mover_progress(two)), 0);
    }
}

static void add_residues(const Shape *shape, const Mover *mover, GPtrArray *facts) {
  Arena *arena = shape->arena;
  long divisor = 0;
  g_autoptr(GPtrArray) divisors = g_ptr_array_new();
  FOR_EACH(const Path, path, shape->paths) {
    Affine advance = shape_advance(path, mover);
    divisor = affine_gcd(divisor, affine_offset(advance));
    for (unsigned i = 0; i < affine_count(advance); i++)
      divisor = affine_gcd(divisor, affine_factor_at(advance, i));
    if (affine_count(advance) == 1 && !affine_offset(advance) &&
        forms_have(shape->fixed, affine_atom(advance, 0)))
      forms_add(divisors, affine_atom(advance, 0));
  }
  if (divisor > 1)
    forms_add(divisors, expr_small(arena, divisor));
  const Expr *progress = affine_expr(mover_progress(mover));
  if (progress)
    FOR_EACH(const Expr, each, divisors)
      forms_add(facts, form_test(arena, EXPR_EQUAL,
                                 expr_binary(arena, EXPR_REMAINDER, type_integer(), progress, each),
                                 expr_small(arena, 0)));
}

// What the last iteration left in a mover, in terms of the present values of the others.
static void add_last_values(const Shape *shape, const Mover *mover, GPtrArray *facts) {
  Arena *arena = shape->arena;
  FOR_EACH(const Path, path, shape->paths) {
    const Expr *value = path_lookup(path, mover->place), *named = value;
    if (!value)
      continue;
    FOR_EACH(const Mover, other, shape->movers) {
      const Expr *next = path_lookup(path, other->place);
      if (other != mover && next && next->kind != EXPR_INTEGER && form_has(named, next))
        named = form_replace(arena, named, next, other->place);
      if (other->step)
        value =
            form_replace(arena, value, other->place, form_shift(arena, other->place, -other->step));
    }
    const Expr *options[] = {value, named};
    for (unsigned i = 0; i < 2; i++)
      if (shape_can_name(shape, options[i]) && !form_has(options[i], mover->place))
        forms_add(facts, form_test(arena, EXPR_EQUAL, mover->place, options[i]));
  }
}

static bool may_be_unset(const Shape *shape, const Mover *mover) {
  return shape->program->checks_initialization && mover->place->kind == EXPR_VARIABLE &&
         mover->place->variable->kind == VARIABLE_LOCAL && mover->start->kind == EXPR_AT &&
         mover->start->label != label_pre();
}

static GPtrArray *simple_facts(const Shape *shape, bool is_thorough) {
  Arena *arena = shape->arena;
  GPtrArray *facts = arena_list(arena);
  add_loosened_tests(shape, facts);
  FOR_EACH(const Mover, mover, shape->movers) {
    forms_add(facts, form_test(arena, EXPR_EQUAL, mover->place, mover->start));
    add_last_values(shape, mover, facts);
    if (mover->place->type->kind == TYPE_BOOLEAN) {
      forms_add(facts, mover->place);
      forms_add(facts, form_not(arena, mover->place));
    }
    if (may_be_unset(shape, mover))
      forms_add(facts, expr_unary(arena, EXPR_IS_SET, type_boolean(), mover->place));
    if (mover->value && is_thorough) {
      add_own_bounds(shape, mover, facts);
      add_residues(shape, mover, facts);
    }
  }
  if (is_thorough)
    add_pair_bounds(shape, facts);
  return facts;
}

void guess_set_variables(Guesses *guesses) {
  FOR_EACH(const Mover, mover, guesses->shape->movers)
    if (may_be_unset(guesses->shape, mover))
      guess_add(guesses, expr_unary(guesses->arena, EXPR_IS_SET, type_boolean(), mover->place), 0);
}

void guess_bounds(Guesses *guesses) {
  const Shape *shape = guesses->shape;
  guesses->room *= 2;
  FOR_EACH(const Expr, fact, simple_facts(shape, true))
    if (!form_is_deep(fact))
      guess_add(guesses, fact, 0);
  FOR_EACH(const Expr, check, shape->checks)
    if (check->kind == EXPR_VALID || check->kind == EXPR_VALID_READ)
      guess_add(guesses, check, 4);
}

GPtrArray *guess_premises(const Shape *shape) {
  Arena *arena = shape->arena;
  GPtrArray *premises = arena_list(arena);
  FOR_EACH(const Expr, guard, shape->guard)
    if (!expr_contains(guard, EXPR_INDEX) || shape->guard->len == 1) {
      forms_add(premises, form_not(arena, guard));
      forms_add(premises, guard);
      forms_add(premises, shape_at_start(shape, guard));
    }
  FOR_EACH(const Mover, mover, shape->movers) {
    ExprKind moved = mover->direction > 0   ? EXPR_GREATER
                     : mover->direction < 0 ? EXPR_LESS
                                            : EXPR_NOT_EQUAL;
    if (may_be_unset(shape, mover))
      continue;
    forms_add(premises, form_test(arena, moved, mover->place, mover->start));
    if (!mover->step)
      forms_add(premises, form_test(arena, EXPR_EQUAL, mover->place, mover->start));
  }
  for (const Shape *outer = shape->outer; outer; outer = outer->outer)
    FOR_EACH(const Mover, mover, outer->movers)
      if (mover->step)
        forms_add(premises, form_test(arena, mover->step > 0 ? EXPR_GREATER : EXPR_LESS,
                                      mover->place, mover->start));
  FOR_EACH(const Expr, test, shape->tests)
    if (premises->len < MOST_PREMISES && shape_can_name(shape, test) && !form_is_deep(test) &&
        !expr_contains(test, EXPR_INDEX)) {
      forms_add(premises, test);
      forms_add(premises, form_not(arena, test));
    }
  for (unsigned i = premises->len; i-- > 0;) {
    const Expr *premise = premises->pdata[i];
    if (premise->kind == EXPR_BOOLEAN || !shape_can_name(shape, premise))
      g_ptr_array_remove_index(premises, i);
  }
  return premises;
}

static bool has_samples(const Shape *shape) {
  return shape->samples->len >= 16;
}

void guess_scalar_cases(Guesses *guesses) {
  const Shape *shape = guesses->shape;
  Arena *arena = guesses->arena;
  const GPtrArray *premises = guess_premises(shape);
  g_autoptr(GPtrArray) conclusions = g_ptr_array_new();
  const GPtrArray *telling = simple_facts(shape, false);
  FOR_EACH(const Expr, fact, telling)
    list_add(conclusions, fact);
  // What no sample breaks is a candidate with no premise already.
  if (shape->movers->len <= FEW_MOVERS)
    FOR_EACH(const Expr, fact, simple_facts(shape, true))
      if (!has_samples(shape) || !guess_survives(shape, fact))
        forms_add(conclusions, fact);
  FOR_EACH(const Expr, conclusion, conclusions)
    FOR_EACH(const Expr, premise, premises) {
      bool is_idle = has_samples(shape) && !forms_have(shape->guard, form_not(arena, premise)) &&
                     !forms_have(telling, conclusion) &&
                     guess_survives(shape, form_not(arena, premise));
      if (!is_idle && !expr_equal(premise, conclusion))
        guess_add(guesses, form_test(arena, EXPR_IMPLIES, premise, conclusion), 4);
    }
}
