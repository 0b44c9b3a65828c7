#include "hints/set_forms.h"

#include "analysis/accesses.h"
#include "core/traits.h"

const Expr *for_all(Arena *arena, const Variable *binder, const Expr *body) {
  GPtrArray *binders = arena_list(arena);
  list_add(binders, binder);
  return expr_quantifier(arena, EXPR_FORALL, binders, body);
}

const Expr *implied_by(Arena *arena, const Expr *premise, const Expr *conclusion) {
  return premise ? expr_test(arena, EXPR_IMPLIES, premise, conclusion) : conclusion;
}

// A parameter or a result is a value, whose arrays are asked about element by element.
static const Expr *value_is_set(Arena *arena, const Expr *value) {
  const Type *type = value->type;
  if (type->kind == TYPE_ARRAY || type->is_union) {
    const Variable *index = variable_new(arena, "k", type_integer(), VARIABLE_BOUND, (Range){0});
    const Expr *k = expr_variable(arena, index);
    if (type->is_union)
      return expr_unary(arena, EXPR_IS_SET, type_boolean(), value);
    const Expr *inside =
        expr_test(arena, EXPR_AND, expr_test(arena, EXPR_LESS_EQUAL, expr_small(arena, 0), k),
                  expr_test(arena, EXPR_LESS, k, expr_small(arena, type->length)));
    return for_all(
        arena, index,
        implied_by(arena, inside,
                   value_is_set(arena, expr_binary(arena, EXPR_INDEX, type->element, value, k))));
  }
  const Expr *all = NULL;
  FOR_EACH(const Field, field, type->fields) {
    const Expr *member = value_is_set(arena, expr_field(arena, value, field));
    all = all ? expr_test(arena, EXPR_AND, all, member) : member;
  }
  return all ? all : expr_unary(arena, EXPR_IS_SET, type_boolean(), value);
}

const Expr *said_set(const Program *program, Arena *arena, const Expr *place, const Label *where) {
  const Variable *variable = place_variable(place);
  if (variable && (variable->kind != VARIABLE_GLOBAL || !variable->in_memory))
    return place->type->kind == TYPE_SET ? expr_boolean(arena, true) : value_is_set(arena, place);
  const Type *pointer = type_pointer(arena, &program->target, expr_member_type(place));
  const Expr *address = expr_unary(
      arena, EXPR_ADDRESS,
      place->type->kind == TYPE_SET ? type_container(arena, TYPE_SET, pointer) : pointer, place);
  return expr_unary(arena, EXPR_INITIALIZED, type_boolean(),
                    where ? expr_at(arena, address, where) : address);
}

const Expr *conclusion_of(const Expr *predicate) {
  while (predicate->kind == EXPR_FORALL || predicate->kind == EXPR_IMPLIES)
    predicate = predicate->operands[predicate->count - 1];
  return predicate;
}

static bool collect_reads(const Expr *expr, void *reads) {
  if (expr_is(expr, TRAIT_LVALUE) &&
      (expr->kind != EXPR_VARIABLE || expr->variable->kind == VARIABLE_LOCAL) &&
      (expr->type->kind == TYPE_INT || expr->type->kind == TYPE_FLOAT ||
       expr->type->kind == TYPE_POINTER))
    list_add(reads, expr);
  return expr->kind != EXPR_AT && expr->kind != EXPR_ADDRESS && !expr_is(expr, TRAIT_BINDS);
}

GPtrArray *conclusion_reads(Arena *arena, const Expr *predicate) {
  GPtrArray *reads = arena_list(arena);
  expr_walk(conclusion_of(predicate), collect_reads, reads);
  return reads;
}

const Expr *with_conclusion(Arena *arena, const Expr *whole, const Expr *conclusion) {
  if (whole->kind != EXPR_FORALL && whole->kind != EXPR_IMPLIES)
    return conclusion;
  Expr *copy = arena_copy(arena, whole, sizeof *whole);
  copy->operands = arena_copy(arena, whole->operands, whole->count * sizeof(Expr *));
  copy->operands[whole->count - 1] =
      with_conclusion(arena, whole->operands[whole->count - 1], conclusion);
  return copy;
}

const Expr *pointer_before_void(const Expr *pointer) {
  while (pointer->kind == EXPR_CAST && pointer->type->element->kind == TYPE_VOID &&
         pointer->operands[0]->type->kind == TYPE_POINTER)
    pointer = pointer->operands[0];
  return pointer;
}

const Type *uniform_cell(const Type *type) {
  if (type->kind == TYPE_ARRAY)
    return uniform_cell(type->element);
  const Field *only = list_length(type->fields) == 1 ? type->fields->pdata[0] : NULL;
  if (only && !only->is_bit_field && only->type->size == type->size)
    return uniform_cell(only->type);
  return type->kind == TYPE_INT || type->kind == TYPE_FLOAT || type->kind == TYPE_POINTER ? type
                                                                                          : NULL;
}
