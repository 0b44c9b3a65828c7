// A set that is defined by recursion becomes the recursive predicate "is a member of it".
#include "encode/internal.h"

static const Expr *as_comprehension(const Expr *expr, void *encoder) {
  const LogicFunction *function = expr->kind == EXPR_APPLY ? expr->logic_function : NULL;
  bool is_recursive_set = function && function->type->kind == TYPE_SET && function->body &&
                          !function->unsupported.what && definition_is_recursive(encoder, function);
  return is_recursive_set ? set_by_membership(encoder, expr) : NULL;
}

// Its last parameter is the member.
static const LogicFunction *membership_of(Encoder *encoder, const LogicFunction *set) {
  Arena *arena = encoder->arena;
  LogicFunction *predicate = g_hash_table_lookup(encoder->fold_applications, set);
  if (predicate)
    return predicate;
  predicate = arena_copy(arena, set, sizeof *set);
  g_hash_table_insert(encoder->fold_applications, (void *)set, predicate);
  Variable *member = variable_new(arena, "member", set->type->element, VARIABLE_BOUND, set->range);
  predicate->type = type_boolean();
  predicate->parameters = arena_list(arena);
  FOR_EACH(const Variable, parameter, set->parameters)
    list_add(predicate->parameters, parameter);
  list_add(predicate->parameters, member);
  predicate->body = expr_test(arena, EXPR_MEMBER, expr_variable(arena, member),
                              expr_rewrite(arena, set->body, as_comprehension, encoder));
  return predicate;
}

const Expr *set_by_membership(Encoder *encoder, const Expr *apply) {
  Arena *arena = encoder->arena;
  // The lemmas that name the set bear on it.
  if (!g_ptr_array_find(encoder->applied, apply->logic_function, NULL))
    list_add(encoder->applied, apply->logic_function);
  Variable *member =
      variable_new(arena, "member", apply->type->element, VARIABLE_BOUND, apply->range);
  g_autoptr(GPtrArray) operands = g_ptr_array_new();
  for (unsigned i = 0; i < apply->count; i++)
    list_add(operands, apply->operands[i]);
  list_add(operands, expr_variable(arena, member));
  Expr *holds = expr_new(arena, EXPR_APPLY, type_boolean(), apply->range, operands->len,
                         (const Expr *const *)operands->pdata);
  holds->logic_function = membership_of(encoder, apply->logic_function);
  holds->labels = apply->labels;
  Expr *set =
      expr_binary(arena, EXPR_COMPREHENSION, apply->type, expr_variable(arena, member), holds);
  GPtrArray *binders = arena_list(arena);
  list_add(binders, member);
  set->binders = binders;
  return set;
}
