#include "front/c/lower/callbacks.h"

#include "analysis/leaves.h"
#include "core/builder.h"

enum { MOST_ARGUMENTS = 64 };

uint64_t callback_const_arguments(ClangType called) {
  uint64_t bits = 0;
  called = ctype_canonical(called);
  for (int i = 0; i < MIN(ctype_argument_count(called), MOST_ARGUMENTS); i++) {
    ClangType pointee = ctype_pointee(ctype_argument(called, (unsigned)i));
    if (pointee.kind != CXType_Invalid && ctype_is_const(pointee))
      bits |= UINT64_C(1) << i;
  }
  return bits;
}

// The object or the array that the argument names, or else all that lies in its block.
static const Expr *handed(const Program *program, const Variable *parameter, const Expr *argument) {
  Arena *arena = program->arena;
  while (argument->kind == EXPR_CAST && argument->operands[0]->type->kind == TYPE_POINTER)
    argument = argument->operands[0];
  const Type *element = argument->type->kind == TYPE_POINTER ? argument->type->element : NULL;
  if (!element || element->kind == TYPE_FUNCTION || argument->kind == EXPR_NULL)
    return NULL;
  element = type_is_blind(element) || element->kind == TYPE_OPAQUE ? type_byte() : element;
  const Expr *pointer = expr_variable(arena, parameter);
  if (!type_equal(element, parameter->type->element))
    pointer = expr_unary(arena, EXPR_CAST, type_pointer(arena, &program->target, element), pointer);
  if (argument->kind == EXPR_ADDRESS ? argument->operands[0]->kind != EXPR_INDEX
                                     : element->kind == TYPE_STRUCT && argument->kind != EXPR_CAST)
    return expr_unary(arena, EXPR_DEREF, element, pointer);
  const Type *array = argument->kind == EXPR_CAST ? argument->operands[0]->type : NULL;
  bool is_sized = array && array->kind == TYPE_ARRAY && array->length > 0;
  const Expr *bounds[] = {expr_small(arena, 0),
                          is_sized ? expr_small(arena, array->length - 1) : NULL};
  const Expr *range = expr_new(arena, EXPR_RANGE, type_container(arena, TYPE_SET, type_integer()),
                               (Range){0}, 2, bounds);
  return expr_binary(arena, EXPR_INDEX, type_container(arena, TYPE_SET, element), pointer, range);
}

void callback_confine(Program *program, Function *placeholder, const IndirectCall *call) {
  Arena *arena = program->arena;
  Clause *clause = clause_new(arena, GOAL_ASSIGNS, NULL, placeholder->range);
  clause->text = "a callback changes only what it is handed";
  Frame frame = {.clause = clause, .locations = arena_list(arena)};
  for (unsigned i = 0; i < placeholder->parameters->len; i++) {
    const Variable *parameter = placeholder->parameters->pdata[i];
    bool is_const = i < MOST_ARGUMENTS && (call->const_arguments >> i & 1);
    const Expr *location = parameter->type->kind == TYPE_POINTER && !is_const
                               ? handed(program, parameter, call->call->arguments->pdata[i])
                               : NULL;
    if (location)
      list_add(frame.locations, location);
  }
  placeholder->contract = contract_new(arena, placeholder->range);
  contract_add_frame(arena, placeholder->contract, FRAME_ASSIGNS, &frame, ALWAYS, NULL);
  placeholder->is_callback = true;
}
