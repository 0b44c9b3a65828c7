// CBMC's built-ins on pointers, for clauses and code alike, and its quantifiers in code.
#include "front/c/link/symbols.h"
#include "front/c/link/types.h"
#include "front/c/lower/calls.h"
#include "front/c/lower/cbmc_internal.h"
#include "front/c/lower/emit.h"
#include "front/c/lower/expressions.h"
#include "front/c/lower/heap.h"
#include "front/c/lower/operators.h"
#include "front/c/lower/values.h"

#include <string.h>

#define PREFIX "__CPROVER_"

typedef struct {
  const char *name;
  const char *shape; // of its arguments: p for a pointer, n for a number, ? for one or none
  ExprKind kind;
} Builtin;

static const Builtin builtins[] = {
    {PREFIX "is_fresh", "pn", EXPR_VALID_READ},
    {PREFIX "r_ok", "p?", EXPR_VALID_READ},
    {PREFIX "w_ok", "p?", EXPR_VALID},
    {PREFIX "rw_ok", "p?", EXPR_VALID},
    {PREFIX "same_object", "pp", EXPR_SAME_BLOCK},
    {PREFIX "pointer_in_range_dfcc", "ppp", EXPR_LESS_EQUAL},
    {PREFIX "POINTER_OFFSET", "p", EXPR_OFFSET},
    {PREFIX "OBJECT_SIZE", "p", EXPR_BLOCK_LENGTH},
};

static const Builtin *find_builtin(const char *name) {
  for (unsigned i = 0; i < G_N_ELEMENTS(builtins); i++)
    if (g_str_equal(builtins[i].name, name))
      return &builtins[i];
  return NULL;
}

bool builtin_is_known(const char *name) {
  return find_builtin(name);
}

const Type *size_type(Lowering *lowering) {
  return type_int(lowering->arena, "size_t",
                  CHAR_BIT * lowering->loader->program->target.pointer_size, false);
}

const Expr *pointer_as_written(const Expr *pointer) {
  while (pointer->kind == EXPR_CAST && pointer->type->kind == TYPE_POINTER &&
         pointer->type->element->kind == TYPE_VOID &&
         pointer->operands[0]->type->kind == TYPE_POINTER)
    pointer = pointer->operands[0];
  return pointer;
}

static const Expr *validity(Lowering *lowering, const Builtin *builtin, const Expr *pointer,
                            const Expr *bytes, Range range) {
  bytes = bytes ? c_wrap(lowering, bytes, size_type(lowering), range)
                : c_small_at(lowering, (long)pointer->type->element->size, range);
  Expr *valid = c_make(lowering, builtin->kind, type_boolean(), range,
                       pointer_span(lowering, pointer, bytes), NULL);
  valid->is_fresh = builtin == builtins;
  if (bytes->kind == EXPR_INTEGER && !c_is_constant(bytes, 0))
    return valid;
  Expr *is_some = expr_test(lowering->arena, EXPR_NOT_EQUAL, pointer,
                            c_zero_of(lowering, pointer->type, range));
  is_some->range = range;
  return c_make(lowering, EXPR_AND, type_boolean(), range, is_some, valid);
}

static const Expr *in_range(Lowering *lowering, const Expr **pointers, Range range) {
  const Type *type = pointers[1]->type;
  if (!type_equal(pointers[0]->type, type) || !type_equal(pointers[2]->type, type))
    type = c_pointer_to(lowering->loader, type_byte());
  const Expr *sides[2];
  for (unsigned i = 0; i < 2; i++)
    sides[i] = c_make(lowering, EXPR_LESS_EQUAL, type_boolean(), range,
                      cast_pointer(lowering, pointers[i], type),
                      cast_pointer(lowering, pointers[i + 1], type));
  return c_make(lowering, EXPR_AND, type_boolean(), range, sides[0], sides[1]);
}

const Expr *builtin_applied(Lowering *lowering, const char *name, const GPtrArray *arguments,
                            Range range) {
  const Builtin *builtin = find_builtin(name);
  const Expr *values[3] = {0};
  size_t count = strlen(builtin->shape);
  if (arguments->len > count || arguments->len < strcspn(builtin->shape, "?"))
    return NULL;
  for (unsigned i = 0; i < arguments->len; i++) {
    values[i] = pointer_as_written(arguments->pdata[i]);
    if (builtin->shape[i] == 'p' ? values[i]->type->kind != TYPE_POINTER
                                 : !type_is_integral(values[i]->type))
      return NULL;
  }
  switch (builtin->kind) {
  case EXPR_VALID:
  case EXPR_VALID_READ: return validity(lowering, builtin, values[0], values[1], range);
  case EXPR_SAME_BLOCK:
    return c_make(lowering, EXPR_SAME_BLOCK, type_boolean(), range, values[0], values[1]);
  case EXPR_LESS_EQUAL: return in_range(lowering, values, range);
  default:
    return c_wrap(lowering, c_make(lowering, builtin->kind, type_integer(), range, values[0], NULL),
                  size_type(lowering), range);
  }
}

// --- In code ---

// Its first argument is `({ declarations; body; })`.
static const Expr *lower_quantifier(Lowering *lowering, const Node *call, ExprKind kind) {
  const Node *inside = node_without_conversions(call->children[1]);
  const Node *items = inside->kind == CXCursor_StmtExpr ? inside->children[0] : NULL;
  if (!items || items->count < 2 || !lowering->function)
    return unsupported_value(lowering, call, "this form of quantifier");
  GPtrArray *binders = arena_list(lowering->arena);
  for (unsigned i = 0; i + 1 < items->count; i++) {
    const Node *item = items->children[i];
    if (item->kind != CXCursor_VarDecl || item->count ||
        c_type_of(lowering, item)->kind != TYPE_INT)
      return unsupported_value(lowering, call, "this form of quantifier");
    Variable *bound = variable_new(lowering->arena, item->name, c_type_of(lowering, item),
                                   VARIABLE_BOUND, item->range);
    g_hash_table_insert(lowering->loader->symbols, (void *)declaration_key(item->cursor), bound);
    list_add(binders, bound);
  }
  GPtrArray *outer = begin_capture(lowering);
  const Expr *body = lower_condition(lowering, items->children[items->count - 1]), *is_defined;
  body = statements_as_value(lowering, end_capture(lowering, outer), body, &is_defined);
  FOR_EACH(const Variable, bound, binders)
    body = bound->in_memory ? NULL : body;
  if (!body)
    return unsupported_value(lowering, call, "this form of quantifier");
  if (!c_is_constant(is_defined, true))
    emit_check(lowering, GOAL_OVERFLOW,
               expr_quantifier(lowering->arena, EXPR_FORALL, binders, is_defined), call->range,
               "the arithmetic under this quantifier is defined");
  Expr *quantifier = expr_quantifier(lowering->arena, kind, binders, body);
  quantifier->range = call->range;
  return c_as_number(lowering, quantifier);
}

static bool is_nondet(const Lowering *lowering, const Node *call, const char *name,
                      const Type *type) {
  return g_str_has_prefix(name, "nondet_") && call->count == 1 && type->kind != TYPE_VOID &&
         !type_is_aggregate(type) && lowering->function &&
         (lowering->function->speaks_cbmc || strstr(lowering->loader->unit->source->text, PREFIX));
}

bool cbmc_lower_call(Lowering *lowering, const Node *call, const char *name, const Expr **result) {
  const Type *type = c_type_of(lowering, call);
  if (is_nondet(lowering, call, name, type)) {
    *result = emit_input(lowering, type, arena_printf(lowering->arena, "%s()", name), call->range);
    return true;
  }
  if (!g_str_has_prefix(name, PREFIX))
    return false;
  if (lowering->function && !lowering->function->contract)
    lowering->function->speaks_cbmc = true;
  if ((g_str_equal(name, PREFIX "assert") && call->count == 3) ||
      (g_str_equal(name, PREFIX "assume") && call->count == 2))
    return false;
  bool is_universal = g_str_equal(name, PREFIX "forall");
  if (is_universal || g_str_equal(name, PREFIX "exists")) {
    *result = lower_quantifier(lowering, call, is_universal ? EXPR_FORALL : EXPR_EXISTS);
    return true;
  }
  const Expr *value =
      builtin_is_known(name)
          ? builtin_applied(lowering, name, lower_arguments(lowering, call), call->range)
          : NULL;
  *result = !value                              ? unsupported_value(lowering, call, name)
            : value->type->kind == TYPE_BOOLEAN ? c_as_number(lowering, value)
                                                : value;
  return true;
}

static bool is_implication(const Node *node) {
  const Node *middle = node->kind == CXCursor_ConditionalOperator
                           ? node_without_conversions(node->children[1])
                           : NULL;
  return middle && middle->kind == CXCursor_DeclRefExpr &&
         cursor_is_at_word(middle->cursor, "__proviso_implies");
}

bool cbmc_is_implication(Lowering *lowering, const Node *conditional) {
  if (!is_implication(conditional))
    return false;
  // Clang has bound that `?` more tightly than CBMC does.
  const Node *right = node_without_conversions(conditional->children[2]);
  if (right->kind == CXCursor_ConditionalOperator && !is_implication(right))
    c_mark_unsupported(lowering, conditional->range, "'==>' before '?' without parentheses");
  return true;
}
