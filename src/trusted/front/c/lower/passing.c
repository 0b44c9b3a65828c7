#include "front/c/lower/passing.h"

#include "front/c/link/types.h"
#include "front/c/lower/expressions.h"

// Clang converts the arguments to an old-style definition that it has seen, which GCC does not.
static const Type *promoted_argument(Lowering *lowering, const Node *argument) {
  const Type *type = c_type_of(lowering, node_without_conversions(argument));
  const Type *plain = c_basic_type(lowering->loader, "int");
  if (type->kind == TYPE_FLOAT && type->size < c_basic_type(lowering->loader, "double")->size)
    return c_basic_type(lowering->loader, "double");
  return type->kind == TYPE_INT && type->size < plain->size ? plain : type;
}

const GPtrArray *types_passed(Lowering *lowering, const Node *call) {
  CXType type = node_type(call->children[0]);
  type = type.kind == CXType_Pointer ? clang_getPointeeType(type) : type;
  if (type.kind == CXType_FunctionProto)
    return lower_type(lowering->loader, type)->parameters;
  GPtrArray *passed = arena_list(lowering->arena);
  for (unsigned i = 1; i < call->count; i++)
    list_add(passed, promoted_argument(lowering, call->children[i]));
  return passed;
}

bool callee_takes(const Function *callee, const GPtrArray *passed) {
  if (!passed || (!callee->body && !callee->contract))
    return true;
  const GPtrArray *taken = callee->type->parameters;
  bool suits = passed->len == taken->len || (!callee->body && taken->len == 0);
  for (unsigned i = 0; suits && i < taken->len; i++) {
    const Type *given = passed->pdata[i], *wanted = taken->pdata[i];
    if (callee->is_library && given->is_union &&
        list_length(given->fields)) // a transparent one, which calls see through
      given = type_field(given, 0)->type;
    // Who extends a narrow integer depends on the ABI.
    suits = given->kind == wanted->kind && given->size == wanted->size &&
            (given->size >= 4 || given->kind != TYPE_INT || type_equal(given, wanted));
  }
  return suits;
}
