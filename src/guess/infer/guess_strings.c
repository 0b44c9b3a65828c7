// A loop that reads its way along a string stays before the terminator.
#include "infer/extents.h"
#include "infer/guesses.h"

static bool is_character(const Expr *expr) {
  return expr->kind == EXPR_INDEX && expr->type->kind == TYPE_INT && expr->type->bits == 8;
}

static bool is_string_test(const Expr *expr) {
  return expr->kind == EXPR_APPLY && expr->logic_function->is_library;
}

static bool speaks_of_strings(const Program *program) {
  FOR_EACH(const Lemma, lemma, program->lemmas) {
    g_autoptr(GPtrArray) applied = g_ptr_array_new();
    forms_collect(lemma->is_library ? lemma->clause->predicate : NULL, is_string_test, applied);
    if (applied->len > 0 && is_library_length(((const Expr *)applied->pdata[0])->logic_function))
      return true;
  }
  return false;
}

static void guess_end(Guesses *guesses, const Expr *character) {
  Arena *arena = guesses->arena;
  const Shape *shape = guesses->shape;
  const Expr *string = character->operands[0], *index = character->operands[1];
  if (string->type->kind != TYPE_POINTER || !shape_moves(shape, index))
    return;
  const Expr *length = extent_strlen(arena, shape->program, string);
  if (!length)
    return;
  // Where the loop writes, the terminator that it found is the one to keep.
  if (shape->arrays->len > 0) {
    length = expr_at(arena, length, shape->loop->loop->entry);
    guess_add(guesses,
              form_test(arena, EXPR_EQUAL, form_index(arena, string, length), expr_small(arena, 0)),
              0);
  }
  FOR_EACH(const Mover, mover, shape->movers)
    if (mover->value && form_has(index, mover->place))
      guess_add(guesses, form_test(arena, EXPR_LESS_EQUAL, mover->value, length), 0);
}

void guess_string_ends(Guesses *guesses) {
  const Shape *shape = guesses->shape;
  if (!shape->loop || !speaks_of_strings(shape->program))
    return;
  g_autoptr(GPtrArray) characters = g_ptr_array_new();
  FOR_EACH(const Expr, check, shape->checks)
    forms_collect(check, is_character, characters);
  FOR_EACH(const Path, path, shape->paths)
    FOR_EACH(const Expr, condition, path->conditions)
      forms_collect(condition, is_character, characters);
  FOR_EACH(const Expr, character, characters)
    guess_end(guesses, character);
}
