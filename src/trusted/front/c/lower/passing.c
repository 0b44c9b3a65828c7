#include "front/c/lower/passing.h"

#include "front/c/link/types.h"
#include "front/c/lower/expressions.h"
#include "front/c/lower/variadic.h"

// Clang converts the arguments to an old-style definition that it has seen, which GCC does not.
static const Type *promoted_argument(Lowering *lowering, const Node *argument) {
  const Type *type = c_type_of(lowering, node_without_conversions(argument));
  const Type *plain = c_basic_type(lowering->loader, "int");
  if (type->kind == TYPE_FLOAT && type->size < c_basic_type(lowering->loader, "double")->size)
    return c_basic_type(lowering->loader, "double");
  return type->kind == TYPE_INT && type->size < plain->size ? plain : type;
}

const Passed *types_passed(Lowering *lowering, const Node *call) {
  ClangType type = node_type(call->children[0]);
  type = type.kind == CXType_Pointer ? ctype_pointee(type) : type;
  GPtrArray *promoted = arena_list(lowering->arena);
  Passed passed = {promoted, NULL};
  if (type.kind == CXType_FunctionProto)
    passed = (Passed){lower_type(lowering->loader, type)->parameters,
                      ctype_is_variadic(type) ? promoted : NULL};
  for (unsigned i = 1 + passed.named->len; i < call->count; i++)
    list_add(promoted, promoted_argument(lowering, call->children[i]));
  return arena_copy(lowering->arena, &passed, sizeof passed);
}

static bool is_defined_variadic(const Loader *loader, const Function *function) {
  const Item *item = function->is_static || function->is_library
                         ? NULL
                         : g_hash_table_lookup(loader->definitions, function->name);
  ClangType type = item ? ctype_canonical(cursor_type(item->cursor)) : (ClangType){0};
  return type.kind == CXType_FunctionProto && ctype_is_variadic(type);
}

bool callee_takes(const Loader *loader, const Function *callee, const Passed *types) {
  if (types && !types->rest && is_defined_variadic(loader, callee))
    return false;
  if (named_parameter_count(callee) < callee->parameters->len && !(types && types->rest))
    return false;
  if (!types || (!callee->body && !callee->contract))
    return true;
  const GPtrArray *passed = types->named;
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
