// Guesses that a loop which closes streams leaves the others open.
#include "hints/streams.h"

#include "analysis/effects.h"
#include "core/streams.h"

static void guess_open(Arena *arena, const Expr *stream, GPtrArray *invariants) {
  if (!type_is_stream(stream->type))
    return;
  SetGuess guess = {expr_not(arena, expr_unary(arena, EXPR_HAS_DIED, type_boolean(), stream)),
                    NULL};
  list_add(invariants, arena_copy(arena, &guess, sizeof guess));
}

void guess_open_streams(Arena *arena, const LoopQuestion *question, GPtrArray *invariants) {
  if (!effects_of_statement(arena, question->program, question->loop).frees)
    return;
  FOR_EACH(const Variable, variable, question->loop->loop->visible) {
    const Expr *value = expr_variable(arena, variable);
    guess_open(arena, value, invariants);
    if (value->type->kind == TYPE_POINTER && !type_is_stream(value->type))
      value = expr_unary(arena, EXPR_DEREF, value->type->element, value);
    FOR_EACH(const Field, field, value->type->fields)
      guess_open(arena, expr_field(arena, value, field), invariants);
  }
}
