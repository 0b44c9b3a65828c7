#include "front/c/lower/atomics.h"

#include "front/c/link/symbols.h"
#include "front/c/link/types.h"
#include "front/c/lower/emit.h"
#include "front/c/lower/expressions.h"
#include "front/c/lower/operators.h"
#include "front/c/lower/order.h"
#include "front/c/lower/places.h"
#include "front/c/lower/values.h"

#include <string.h>

// Clang keeps the operands in this order. A __sync function has the first, and then the value.
enum { OBJECT, ORDER, VALUE, FAILURE_ORDER, DESIRED, IS_WEAK, MOST_OPERANDS };

typedef struct {
  Lowering *lowering;
  const Node *node;
  const char *name;
  Operand operands[MOST_OPERANDS];
  unsigned count;
  const Expr *object;
} Operation;

static const Expr *pointee(const Operation *operation, unsigned index) {
  const Operand *operand = &operation->operands[index];
  const Expr *pointer = operand->result;
  return pointer->kind == EXPR_ADDRESS
             ? pointer->operands[0]
             : c_dereference(operation->lowering, pointer, operand->node->range);
}

static const Expr *load(const Operation *operation, unsigned index, const Expr *place) {
  Lowering *lowering = operation->lowering;
  const Node *pointer = operation->operands[index].node;
  const Expr *value = c_snapshot(lowering, read_place(lowering, place, pointer), place->type);
  return ctype_is_volatile(ctype_pointee(node_type(pointer)))
             ? emit_input(lowering, place->type, "__builtin read of a volatile atomic object",
                          pointer->range)
             : value;
}

static void store(const Operation *operation, unsigned index, const Expr *place,
                  const Expr *value) {
  Range range = operation->node->range;
  write_place(operation->lowering, place, c_convert(operation->lowering, value, place->type, range),
              operation->operands[index].node, range);
}

// It wraps, even if it is signed. NULL if the operation is none of these.
static const Expr *lower_update(const Operation *operation, const Expr *operand) {
  static const struct {
    const char *name;
    ExprKind kind;
  } updates[] = {{"add", EXPR_ADD},
                 {"sub", EXPR_SUBTRACT},
                 {"and", EXPR_BIT_AND},
                 {"or", EXPR_BIT_OR},
                 {"xor", EXPR_BIT_XOR}};
  Lowering *lowering = operation->lowering;
  const Type *type = operation->object->type;
  Range range = operation->node->range;
  for (size_t i = 0; i < G_N_ELEMENTS(updates) && type->kind == TYPE_INT && type->bits > 1; i++) {
    const char *word = updates[i].name;
    g_autofree char *pattern =
        g_strdup_printf("^(fetch_(and_)?%s|%s_(and_)?fetch)(_\\d+)?$", word, word);
    if (!g_regex_match_simple(pattern, operation->name, 0, 0))
      continue;
    const Expr *old = load(operation, OBJECT, operation->object);
    const Expr *exact = c_exact(lowering, updates[i].kind, old, operand, range);
    const Expr *next = c_snapshot(lowering, c_wrap(lowering, exact, type, range), type);
    store(operation, OBJECT, operation->object, next);
    return g_str_has_prefix(operation->name, "fetch") ? old : next;
  }
  return NULL;
}

// Clang leaves out an operation whose order does not suit it.
static void check_order(const Operation *operation, unsigned index, bool is_store) {
  enum { RELAXED, CONSUME, ACQUIRE, RELEASE, BOTH, SEQUENTIAL };
  Lowering *lowering = operation->lowering;
  const Operand *order = &operation->operands[index];
  const Expr *suits = expr_boolean(lowering->arena, false);
  for (long value = RELAXED; value <= SEQUENTIAL; value++)
    if (value != BOTH && (is_store ? value != CONSUME && value != ACQUIRE : value != RELEASE))
      suits = c_either(lowering, suits,
                       c_compare(lowering, EXPR_EQUAL, order->result,
                                 c_small_at(lowering, value, order->node->range)));
  emit_check(lowering, GOAL_ASSERT, suits, operation->node->range,
             is_store ? "the memory order suits a store" : "the memory order suits a load");
}

static const Expr *lower_compare_exchange(const Operation *operation) {
  Lowering *lowering = operation->lowering;
  Range range = operation->node->range;
  check_order(operation, FAILURE_ORDER, false);
  const Expr *expected = pointee(operation, VALUE);
  // The machine may write the object even if the exchange fails.
  check_writable(lowering, operation->object, operation->operands[OBJECT].node);
  const Expr *found = load(operation, OBJECT, operation->object);
  const Expr *succeeds = c_compare(lowering, EXPR_EQUAL, found, load(operation, VALUE, expected));
  const Expr *is_weak = operation->count > IS_WEAK
                            ? c_as_condition(lowering, operation->operands[IS_WEAK].result)
                            : expr_boolean(lowering->arena, strstr(operation->name, "weak"));
  if (!c_is_constant(is_weak, false)) {
    const Expr *fails = emit_input(lowering, c_basic_type(lowering->loader, "_Bool"),
                                   "the weak exchange fails", range);
    succeeds =
        c_both(lowering, succeeds,
               c_negation(lowering, c_both(lowering, is_weak, c_as_condition(lowering, fails))));
  }
  succeeds = c_snapshot(lowering, succeeds, type_boolean());
  GPtrArray *outer = begin_capture(lowering);
  store(operation, OBJECT, operation->object, operation->operands[DESIRED].result);
  GPtrArray *exchanged = end_capture(lowering, outer);
  begin_capture(lowering);
  store(operation, VALUE, expected, found);
  emit_if(lowering, succeeds, exchanged, end_capture(lowering, outer), range);
  return c_as_number(lowering, succeeds);
}

static bool is_among(const char *name, const char *pattern) {
  return g_regex_match_simple(pattern, name, G_REGEX_ANCHORED, 0);
}

// NULL if it is not modelled. GCC's forms with no `_n` take pointers to the values.
static const Expr *lower_operation(Operation *operation, bool is_c11) {
  const char *name = operation->name;
  if (!is_c11 && is_among(name, "(load|store|exchange|compare_exchange)$"))
    return NULL;
  operation->object = pointee(operation, OBJECT);
  TypeKind kind = operation->object->type->kind;
  if (kind != TYPE_INT && kind != TYPE_POINTER)
    return NULL;
  if (is_among(name, "(load|store)(_n)?$"))
    check_order(operation, ORDER, name[0] == 's');
  if (is_among(name, "load(_n)?$"))
    return load(operation, OBJECT, operation->object);
  if (is_among(name, "compare_exchange_(n|weak|strong)$") && operation->count > DESIRED)
    return lower_compare_exchange(operation);
  const Expr *value = operation->operands[MIN(operation->count - 1, VALUE)].result;
  if (!is_among(name, "(init|store|exchange)(_n)?$"))
    return lower_update(operation, value);
  const Expr *old = name[0] == 'e' ? load(operation, OBJECT, operation->object) : value;
  store(operation, OBJECT, operation->object, value);
  return old;
}

bool lower_atomic(Lowering *lowering, const Node *node, const char *name, const Expr **result) {
  static const char *const prefixes[] = {"__c11_atomic_", "__atomic_", "__sync_"};
  size_t family = 0;
  while (family < G_N_ELEMENTS(prefixes) && !g_str_has_prefix(name, prefixes[family]))
    family++;
  unsigned first = node->kind == CXCursor_CallExpr;
  if (family == G_N_ELEMENTS(prefixes) || node->count - first > MOST_OPERANDS ||
      !lowering->function)
    return false;
  Operation operation = {lowering, node, name + strlen(prefixes[family]),
                         .count = node->count - first};
  for (unsigned i = 0; i < operation.count; i++)
    operation.operands[i].node = node->children[first + i];
  lower_operands(lowering, node, operation.operands, operation.count);
  assume_one_thread(lowering->loader);
  if (is_among(operation.name, "(thread_fence|signal_fence|synchronize)$"))
    *result = c_small_at(lowering, 0, node->range);
  else if (operation.count > ORDER &&
           operation.operands[OBJECT].result->type->kind == TYPE_POINTER &&
           (!first || operation.count == 2))
    *result = lower_operation(&operation, family == 0);
  else
    *result = NULL;
  if (!*result)
    *result = unsupported_value(lowering, node,
                                arena_printf(lowering->arena, "the built-in function %s", name));
  return true;
}
