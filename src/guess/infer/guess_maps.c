// Guesses that the loops of the small languages call for: their arrays have no end, and the loop is
// often the whole program.
#include "infer/guesses.h"

static void add_untouched(Guesses *guesses, const Expr *array, const Expr *low, const Expr *high) {
  Arena *arena = guesses->arena;
  const Expr *index = form_bound_integer(arena, "j"), *cell = form_index(arena, array, index);
  const Expr *is_kept =
      form_test(arena, EXPR_EQUAL, cell, expr_at(arena, cell, guesses->shape->before));
  guess_add(guesses, form_over(arena, EXPR_FORALL, index, low, high, is_kept), 3);
}

static void add_tails(Guesses *guesses, const Expr *array, const Expr *index) {
  Arena *arena = guesses->arena;
  FOR_EACH(const Expr, test, guesses->shape->guard) {
    for (unsigned side = 0; side < 2 && form_is_comparison(test); side++) {
      const Expr *bound = test->operands[side];
      if (!type_is_integral(bound->type) || shape_changes(guesses->shape, bound))
        continue;
      add_untouched(guesses, array, index, form_shift(arena, bound, 1));
      add_untouched(guesses, array, form_shift(arena, bound, -1), form_shift(arena, index, 1));
    }
  }
}

// What lies ahead of a write is as it was, also past the loop's bound, where the last turn may
// read.
void guess_untouched_tails(Guesses *guesses) {
  FOR_EACH(const Path, path, guesses->shape->paths) {
    FOR_EACH(const PathWrite, write, path->writes) {
      const Expr *place = write->place;
      if (place->kind == EXPR_INDEX && place->operands[0]->kind == EXPR_VARIABLE &&
          place->operands[0]->type->kind == TYPE_MAP &&
          shape_moves(guesses->shape, place->operands[1]) &&
          expr_mentions(write->value, place->operands[0]->variable))
        add_tails(guesses, place->operands[0], place->operands[1]);
    }
  }
}

// A claim that only the last turn makes true.
void guess_claims_at_exit(Guesses *guesses) {
  const Shape *shape = guesses->shape;
  Arena *arena = guesses->arena;
  if (shape->program->language == LANGUAGE_C || shape->guard->len == 0)
    return;
  const Expr *has_ended = form_not(arena, form_all(arena, shape->guard));
  FOR_EACH(const Expr, claim, shape->claims)
    guess_add(guesses, form_test(arena, EXPR_IMPLIES, has_ended, claim), 8);
}

static void add_either_end(Guesses *guesses, const Expr *claim, const Expr *low, const Expr *high) {
  Arena *arena = guesses->arena;
  const Expr *index = expr_variable(arena, claim->binders->pdata[0]), *body = claim->operands[0];
  const Expr *fact = body->operands[1];
  if (form_has(fact, low) == form_has(fact, high))
    return;
  const Expr *is_outside = form_test(arena, EXPR_OR, form_test(arena, EXPR_LESS, index, low),
                                     form_test(arena, EXPR_LESS, high, index));
  body = form_test(arena, EXPR_IMPLIES, form_test(arena, EXPR_AND, body->operands[0], is_outside),
                   form_test(arena, EXPR_OR, form_replace(arena, fact, high, low),
                             form_replace(arena, fact, low, high)));
  guess_add(guesses, body ? form_with_operand(arena, claim, 0, body) : NULL, 6);
}

// Where two indexes close in on the answer, one of them is the answer for what they have passed.
void guess_either_end(Guesses *guesses) {
  const Shape *shape = guesses->shape;
  FOR_EACH(const Expr, claim, guess_claim_pieces(shape, true)) {
    if (claim->kind != EXPR_FORALL || claim->operands[0]->kind != EXPR_IMPLIES)
      continue;
    FOR_EACH(const Mover, low, shape->movers)
      FOR_EACH(const Mover, high, shape->movers)
        if (low->direction > 0 && high->direction < 0 && !low->base && !high->base)
          add_either_end(guesses, claim, low->place, high->place);
  }
}
