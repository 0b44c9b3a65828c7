// What the sieve tries at a loop, so that invariants and summaries can be carried through it.
#include "convention/library.h"

#include "infer/extents.h"
#include "infer/guesses.h"

enum { MOST_MOVERS = 5, MOST_FIXED = 4 };

static void guess_prefixes(Guesses *guesses, const Expr *predicate) {
  Arena *arena = guesses->arena;
  const Expr *index = expr_variable(arena, predicate->binders->pdata[0]),
             *body = predicate->operands[0];
  FOR_EACH(const Mover, mover, body->kind == EXPR_IMPLIES ? guesses->shape->movers : NULL)
    if (mover->step == 1 && type_is_integral(mover->place->type))
      guess_add_whole(guesses,
                      form_over(arena, EXPR_FORALL, index, expr_small(arena, 0), mover->place,
                                body->operands[1]),
                      0);
}

static void guess_of_object(Guesses *guesses, const Family *family, const Expr *object) {
  FOR_EACH(const Guess, guess, family->invariants) {
    const Expr *predicate =
        guess->holds ? phrase_replace(guesses->arena, guess->predicate, family->self, object)
                     : NULL;
    guesses->room = 1 + MOST_MOVERS;
    guess_add_whole(guesses, predicate, 0);
    if (predicate && predicate->kind == EXPR_FORALL)
      guess_prefixes(guesses, predicate);
  }
}

static void guess_invariants(const Library *library, Guesses *guesses) {
  Arena *arena = guesses->arena;
  FOR_EACH(const Family, family, library->families)
    if (!family->type)
      guess_of_object(guesses, family, NULL);
  FOR_EACH(const Variable, variable, guesses->shape->visible) {
    const Expr *place = expr_variable(arena, variable);
    if (variable->type->kind == TYPE_POINTER)
      place = expr_unary(arena, EXPR_DEREF, variable->type->element, place);
    const Family *family = library_family(library, place->type);
    if (family)
      guess_of_object(guesses, family, place);
  }
}

static void guess_around(Guesses *guesses, const Expr *number, const Expr *limit) {
  for (long slack = -1; slack <= 1; slack++)
    guess_add(guesses,
              form_test(guesses->arena, EXPR_LESS_EQUAL, number,
                        form_shift(guesses->arena, limit, slack)),
              0);
}

static void guess_of_mover(Guesses *guesses, const Mover *mover, const GPtrArray *limits) {
  Arena *arena = guesses->arena;
  const Expr *unmoved = form_test(arena, EXPR_EQUAL, mover->place, mover->start);
  guess_add(guesses, unmoved, 0);
  guess_add(guesses, form_test(arena, EXPR_LESS_EQUAL, mover->start, mover->place), 0);
  guess_add(guesses, form_test(arena, EXPR_LESS_EQUAL, mover->place, mover->start), 0);
  if (mover->base)
    guess_add(guesses, extent_same_block(arena, mover->base, mover->place), 0);
  for (long least = -1; least <= 1; least++)
    guess_add(guesses, form_test(arena, EXPR_LESS_EQUAL, expr_small(arena, least), mover->value),
              0);
  FOR_EACH(const Expr, limit, limits) {
    guess_around(guesses, mover->value, limit);
    guess_add_whole(
        guesses,
        form_test(arena, EXPR_OR, form_test(arena, EXPR_LESS_EQUAL, mover->value, limit), unmoved),
        0);
  }
  FOR_EACH(const Expr, constant, guesses->shape->constants)
    guess_around(guesses, mover->value, form_shift(arena, constant, -1));
}

// Expr: the numbers that stay.
static GPtrArray *limits_of(const Shape *shape) {
  GPtrArray *limits = arena_list(shape->arena);
  FOR_EACH(const Expr, fixed, shape->fixed)
    if (limits->len < MOST_FIXED)
      forms_add(limits, fixed);
  return limits;
}

// Mover: all but those that are only mixed into a result, as the words of a hash are.
static GPtrArray *telling_movers(const Shape *shape) {
  GPtrArray *movers = arena_list(shape->arena);
  FOR_EACH(const Mover, mover, shape->movers) {
    bool tells = mover->direction != 0 || mover->base || mover->place->kind != EXPR_VARIABLE ||
                 mover->place->variable->in_memory;
    const GPtrArray *uses[] = {shape->tests, shape->checks};
    for (unsigned i = 0; i < G_N_ELEMENTS(uses); i++)
      FOR_EACH(const Expr, use, uses[i])
        tells |= form_has(use, mover->place);
    if (tells || mover->place->type->bits == 1)
      list_add(movers, mover);
  }
  return movers;
}

GPtrArray *loop_guesses(const Library *library, const Shape *shape) {
  Arena *arena = shape->arena;
  Guesses *guesses = guesses_new(shape);
  const GPtrArray *limits = limits_of(shape), *movers = telling_movers(shape);
  FOR_EACH(const Mover, mover, movers)
    guess_of_mover(guesses, mover, limits);
  FOR_EACH(const Expr, test, shape->tests)
    if (test->operands[0]->type->kind == TYPE_POINTER && !expr_contains(test, EXPR_NULL))
      for (unsigned side = 0; side < 2; side++)
        guess_add(guesses,
                  form_test(arena, EXPR_LESS_EQUAL, test->operands[side], test->operands[1 - side]),
                  0);
  for (unsigned i = 0, count = MIN(movers->len, MOST_MOVERS); i < count; i++)
    for (unsigned k = 0; k < count; k++) {
      const Mover *one = movers->pdata[i], *other = movers->pdata[k];
      guess_add(guesses,
                i == k ? NULL : form_test(arena, EXPR_LESS_EQUAL, one->value, other->value), 0);
      FOR_EACH(const Expr, limit, i < k ? limits : NULL)
        guess_add(guesses,
                  form_test(arena, EXPR_LESS_EQUAL,
                            affine_expr(affine_add(affine_of(arena, one->value), 1,
                                                   affine_of(arena, other->value))),
                            limit),
                  0);
    }
  guess_conserved_sums(guesses);
  guess_string_ends(guesses);
  guess_invariants(library, guesses);
  return guesses->candidates;
}
