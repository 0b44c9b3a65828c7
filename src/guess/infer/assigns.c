#include "infer/assigns.h"

#include "core/print.h"

const Frame *assigns_frame(Arena *arena, GoalKind kind, GPtrArray *locations, Range range) {
  Clause *clause = clause_new(arena, kind, NULL, range);
  clause->text = "\\nothing";
  for (unsigned i = 0; i < locations->len; i++) {
    const char *text = expr_print(arena, locations->pdata[i]);
    clause->text = i ? arena_printf(arena, "%s, %s", clause->text, text) : text;
  }
  return arena_copy(arena, &(Frame){clause, .locations = locations}, sizeof(Frame));
}

static const Expr *without_label(const Expr *expr) {
  return expr->kind == EXPR_AT ? expr->operands[0] : expr;
}

static bool is_validity(const Expr *expr) {
  return expr->kind == EXPR_VALID && expr->operands[0]->type->kind == TYPE_SET &&
         expr->operands[0]->kind == EXPR_ADD;
}

// The locations that the contract lets the function write, or else requires to be writable.
static GPtrArray *permitted(const Shape *shape) {
  Arena *arena = shape->arena;
  const Contract *contract = shape->function->contract;
  GPtrArray *locations = arena_list(arena), *validities = arena_list(arena);
  if (!contract)
    return locations;
  FOR_EACH(const Frame, frame, contract->assigns)
    FOR_EACH(const Expr, location, frame->locations)
      forms_add(locations, shape_guess(shape, location, true));
  if (locations->len)
    return locations;
  FOR_EACH(const Clause, clause, contract->requires)
    forms_collect(shape_guess(shape, clause->predicate, true), is_validity, validities);
  FOR_EACH(const Expr, validity, validities) {
    const Expr *const *operands = validity->operands[0]->operands;
    if (operands[0]->type->kind == TYPE_POINTER)
      forms_add(locations, expr_binary(arena, EXPR_INDEX,
                                       type_container(arena, TYPE_SET, operands[0]->type->element),
                                       operands[0], operands[1]));
  }
  return locations;
}

// Whether `location`, or the pointer that it is reached through, lies in the object of `allowed`.
static bool is_within(const Shape *shape, const Expr *location, const Expr *allowed) {
  const Expr *own = without_label(form_root(location)), *root = without_label(form_root(allowed));
  if (location->kind == EXPR_ANYWHERE)
    return type_equal(location->type, expr_member_type(allowed)) && allowed->kind != EXPR_VARIABLE;
  const Mover *mover = shape_mover(shape, own);
  return expr_equal(own, root) ||
         (mover && mover->base && expr_equal(without_label(mover->base), root));
}

static bool narrow(const Shape *shape, const Expr *location, GPtrArray *locations) {
  bool is_narrowed = false;
  FOR_EACH(const Expr, allowed, permitted(shape))
    if (is_within(shape, location, allowed) && shape_can_name(shape, allowed) &&
        !shape_moves(shape, allowed)) {
      forms_add(locations, shape_annotation(shape, allowed));
      is_narrowed = true;
    }
  return is_narrowed;
}

static const Expr *pin_mover(const Expr *expr, void *data) {
  const Mover *mover = shape_mover(data, expr);
  return mover ? mover->start : NULL;
}

static bool find_rows(const Stmt *stmt, void *data) {
  const Expr **array = data;
  if (stmt->kind == STMT_ALLOCATE && stmt->is_automatic && expr_equal(stmt->target, *array) &&
      form_has_product(stmt->value))
    *array = NULL;
  return *array != NULL;
}

// An annotation sees an array with rows of variable length only as its cells.
static const Expr *as_cells(const Shape *shape, const Expr *location) {
  if (location->kind != EXPR_INDEX)
    return location;
  const Expr *array = location->operands[0], *plain = array;
  stmt_walk(shape->function->body, find_rows, (void *)&plain);
  return plain ? location
               : form_with_operand(shape->arena, location, 0,
                                   expr_unary(shape->arena, EXPR_CAST, array->type, array));
}

const Frame *assigns_of_loop(const Shape *shape) {
  Arena *arena = shape->arena;
  if (shape->program->language != LANGUAGE_C || list_length(shape->loop->loop->contract.assigns))
    return NULL;
  GPtrArray *locations = arena_list(arena);
  FOR_EACH(const Expr, location, shape->locations)
    if (location->kind == EXPR_VARIABLE && shape_can_name(shape, location) &&
        location->type->kind != TYPE_ARRAY)
      list_add(locations, location);
  FOR_EACH(const Expr, location, shape->locations) {
    if (forms_have(locations, location))
      continue;
    bool is_many = location->type->kind == TYPE_SET || location->type->kind == TYPE_ARRAY ||
                   location->kind == EXPR_ANYWHERE;
    if (is_many && narrow(shape, location, locations))
      continue;
    // A computed location is read at the entry, and a written one at each top.
    const Expr *pinned = location;
    for (unsigned i = 0; i < location->count; i++)
      if (location->operands[i])
        pinned = form_with_operand(
            arena, pinned, i, expr_rewrite(arena, location->operands[i], pin_mover, (void *)shape));
    while (expr_member_type(pinned)->kind == TYPE_ARRAY) {
      const Type *array = expr_member_type(pinned);
      const Expr *all = expr_binary(
          arena, EXPR_RANGE, type_container(arena, TYPE_SET, type_integer()), expr_small(arena, 0),
          array->length < 0 ? NULL : expr_small(arena, array->length - 1));
      pinned = expr_binary(arena, EXPR_INDEX, type_container(arena, TYPE_SET, array->element),
                           pinned, all);
    }
    if (!shape_can_name(shape, pinned))
      return NULL;
    forms_add(locations, shape_annotation(shape, as_cells(shape, pinned)));
  }
  return assigns_frame(arena, GOAL_LOOP_ASSIGNS, locations, shape->loop->range);
}
