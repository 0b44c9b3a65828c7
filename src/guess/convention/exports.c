// The structs that a library hands to its callers ready made. Its invariants must hold of them too.
#include "convention/library.h"

static bool find_non_zero(const Expr *expr, void *found) {
  *(bool *)found |= expr->kind == EXPR_INTEGER
                        ? mpz_sgn(expr->integer) != 0
                        : expr->kind == EXPR_VARIABLE || expr->kind == EXPR_FUNCTION;
  return true;
}

// One that is all zeros still waits for its initialiser.
static bool is_set_up(const Expr *value) {
  bool found = false;
  expr_walk(value, find_non_zero, &found);
  return found;
}

static void add_objects(Arena *arena, const Expr *place, const Expr *value, const Type *type,
                        GPtrArray *objects) {
  if (!is_set_up(value))
    return;
  if (place->type == type) {
    list_add(objects, place);
    return;
  }
  for (unsigned i = 0; value->kind == EXPR_AGGREGATE && i < value->count; i++) {
    if (!type_is_aggregate(value->operands[i]->type))
      continue;
    long at = (long)value->positions[i];
    add_objects(
        arena,
        place->type->kind == TYPE_ARRAY
            ? expr_binary(arena, EXPR_INDEX, place->type->element, place, expr_small(arena, at))
            : expr_field(arena, place, type_field(place->type, (unsigned)at)),
        value->operands[i], type, objects);
  }
}

static bool note_global(const Expr *expr, void *reached) {
  if (expr->kind == EXPR_VARIABLE && !g_ptr_array_find(reached, expr->variable, NULL))
    list_add(reached, expr->variable);
  return true;
}

GPtrArray *exported_objects(const Library *library, const Type *type) {
  Arena *arena = library->arena;
  GPtrArray *objects = arena_list(arena), *reached = arena_list(arena);
  FOR_EACH(const Variable, global, type ? library->program->globals : NULL)
    if (!global->is_static && global->initializer)
      list_add(reached, global);
  FOR_EACH(const Variable, global, reached) {
    expr_walk(global->initializer, note_global, reached);
    add_objects(arena, expr_variable(arena, global), global->initializer, type, objects);
  }
  return objects;
}
