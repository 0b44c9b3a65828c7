// Attributes by which a function promises something to the compiler. Breaking one is a run-time
// error.
#include "front/c/finish/promises.h"

#include "front/c/link/linkage.h"
#include "front/c/link/promises.h"
#include "front/c/link/symbols.h"
#include "front/c/lower/emit.h"
#include "front/c/lower/expressions.h"
#include "front/c/lower/heap.h"
#include "front/c/lower/operators.h"
#include "front/c/lower/scope.h"
#include "front/c/lower/values.h"

#include <string.h>

typedef struct {
  Lowering lowering;
  GHashTable *checked; // Stmt: orders of evaluation share statements
} Checker;

static void emit_no_return(Lowering *lowering, Range range) {
  emit_check(lowering, GOAL_ASSERT, expr_boolean(lowering->arena, false), range,
             arena_printf(lowering->arena, "%s does not return", lowering->function->name));
}

static void emit_not_null(Lowering *lowering, const Expr *pointer, Range range, const char *what) {
  if (pointer && pointer->type->kind == TYPE_POINTER)
    emit_check(lowering, GOAL_MEMORY, c_as_condition(lowering, pointer), range,
               arena_printf(lowering->arena, "%s is not null", what));
}

// Of an attribute's argument, which counts parameters from 1.
static const Expr *passed_for(Lowering *lowering, int64_t position) {
  const GPtrArray *parameters = lowering->function->parameters;
  return position >= 1 && position <= parameters->len
             ? expr_at(lowering->arena,
                       expr_variable(lowering->arena, parameters->pdata[position - 1]), label_pre())
             : NULL;
}

static const Expr *ask(Lowering *lowering, ExprKind kind, const Expr *pointer) {
  return c_make(lowering, kind, type_integer(), pointer->range, pointer, NULL);
}

static const Expr *is_multiple(Lowering *lowering, const Expr *value, int64_t less,
                               const Expr *divisor) {
  Range range = value->range;
  value = c_exact(lowering, EXPR_SUBTRACT, value, c_small_at(lowering, less, range), range);
  return c_compare(lowering, EXPR_EQUAL, c_exact(lowering, EXPR_REMAINDER, value, divisor, range),
                   c_small_at(lowering, 0, range));
}

// NULL if an argument of the attribute cannot be read.
static const Expr *promised(Lowering *lowering, const ResultPromise *promise, const Expr *result) {
  Range range = result->range;
  const int64_t *arguments = promise->arguments;
  bool is_constant = strcmp(promise->name, "assume_aligned") == 0;
  const Expr *amount =
      is_constant ? c_small_at(lowering, arguments[0], range) : passed_for(lowering, arguments[0]);
  if (!amount || arguments[0] <= 0 || arguments[1] < 0)
    return NULL;
  const Expr *offset = ask(lowering, EXPR_OFFSET, result);
  if (strcmp(promise->name, "alloc_size") == 0) {
    if (passed_for(lowering, arguments[1]))
      amount = c_exact(lowering, EXPR_MULTIPLY, amount, passed_for(lowering, arguments[1]), range);
    return c_compare(lowering, EXPR_LESS_EQUAL, c_exact(lowering, EXPR_ADD, offset, amount, range),
                     ask(lowering, EXPR_BLOCK_LENGTH, result));
  }
  const Type *word = type_int(lowering->arena, "uintptr_t", 8 * result->type->size, false);
  const Expr *address = c_make(lowering, EXPR_CAST, word, range, result, NULL);
  // A block that is no variable starts where malloc's do.
  const Expr *start = ask(lowering, EXPR_ALIGNMENT, result);
  start = c_choice(
      lowering, c_compare(lowering, EXPR_EQUAL, start, c_small_at(lowering, ANY_ALIGNMENT, range)),
      c_small_at(lowering, word->size > 2 ? 2 * (long)word->size : 1, range), start, range);
  return c_either(lowering,
                  c_both(lowering, is_multiple(lowering, start, 0, amount),
                         is_multiple(lowering, offset, arguments[1], amount)),
                  is_multiple(lowering, address, arguments[1], amount));
}

static void check_result(Lowering *lowering, const Expr *result, const Expr *holds, Range range,
                         const char *attribute) {
  const char *name = lowering->function->name;
  if (holds)
    emit_check(lowering, GOAL_MEMORY,
               c_either(lowering, c_negation(lowering, c_as_condition(lowering, result)), holds),
               range,
               arena_printf(lowering->arena, "the result of %s is as its attribute %s promises",
                            name, attribute));
  else
    c_mark_unsupported(lowering, lowering->function->range,
                       arena_printf(lowering->arena,
                                    "the attribute %s with an argument that is no literal",
                                    attribute));
}

static void check_return(Lowering *lowering, const Stmt *stmt) {
  const Function *function = lowering->function;
  const Promises *promises = promises_of(lowering->loader, function);
  const Expr *result = stmt->value;
  if (function->is_library)
    return;
  if (function->is_noreturn)
    emit_no_return(lowering, stmt->range);
  if (function->is_noreturn || !result || result->type->kind != TYPE_POINTER)
    return;
  if (promises->flags & PROMISES_NONNULL_RESULT)
    emit_not_null(lowering, result, stmt->range,
                  arena_printf(lowering->arena, "the result of %s", function->name));
  if (promises->flags & PROMISES_NEW_RESULT) {
    const Expr *is_free = c_make(lowering, EXPR_ALLOCABLE, type_boolean(), stmt->range,
                                 expr_at(lowering->arena, result, label_here()), NULL);
    check_result(lowering, result, expr_at(lowering->arena, is_free, label_pre()), stmt->range,
                 "malloc");
  }
  FOR_EACH(const ResultPromise, promise, promises->results)
    check_result(lowering, result, promised(lowering, promise, result), stmt->range, promise->name);
}

// NULL if it is not modelled.
static const Expr *lower_length(Loader *loader, const Function *function,
                                const ArrayPromise *array) {
  Cursor declaration = array->declaration;
  Unsupported unsupported = {0};
  Lowering lowering = lowering_new(loader, NULL, &unsupported);
  if (cursor_argument_count(declaration) != (int)function->parameters->len)
    return NULL;
  for (unsigned i = 0; i < function->parameters->len; i++)
    g_hash_table_insert(loader->symbols, (void *)declaration_key(cursor_argument(declaration, i)),
                        function->parameters->pdata[i]);
  Cursor parameter = cursor_argument(declaration, array->index);
  long long fixed = ctype_length(ctype_canonical(cursor_type(parameter)));
  if (fixed >= 0)
    return expr_small(loader->arena, fixed);
  const GPtrArray *lengths = node_read_lengths(loader->reader, parameter, loader->diagnostics);
  const Expr *length = lengths->len == 1 ? lower_value(&lowering, lengths->pdata[0]) : NULL;
  return unsupported.what || !only_checks(lowering.out) ? NULL : length;
}

// That `T name[static length]` has its elements. With no `arguments`, in the function itself.
static const Expr *has_elements(Lowering *lowering, const Function *function, ArrayPromise *array,
                                const GPtrArray *arguments, Range range) {
  Arena *arena = lowering->arena;
  const GPtrArray *parameters = function->parameters;
  array->length = array->length ? array->length : lower_length(lowering->loader, function, array);
  if (!array->length || (arguments && arguments->len < parameters->len)) {
    c_mark_unsupported(lowering, range, "this length of a `static` array parameter");
    return expr_boolean(arena, true);
  }
  const Expr *pointer = expr_variable(arena, parameters->pdata[array->index]);
  const Expr *bytes =
      c_exact(lowering, EXPR_MULTIPLY, array->length,
              c_small_at(lowering, (long)pointer->type->element->size, range), range);
  const Expr *holds = c_make(lowering, EXPR_VALID_READ, type_boolean(), range,
                             pointer_span(lowering, pointer, bytes), NULL);
  g_autoptr(GHashTable) passed = g_hash_table_new(NULL, NULL);
  for (unsigned i = 0; arguments && i < parameters->len; i++) {
    const Expr *argument = arguments->pdata[i];
    const Type *type = ((const Variable *)parameters->pdata[i])->type;
    if ((type->kind == TYPE_POINTER) != (argument->type->kind == TYPE_POINTER))
      return expr_boolean(arena, true); // match_calls refuses this
    g_hash_table_insert(
        passed, parameters->pdata[i],
        (void *)(type->kind == TYPE_POINTER ? cast_pointer(lowering, argument, type) : argument));
  }
  return expr_substitute(arena, holds, passed);
}

static void check_arrays(Lowering *lowering, const Stmt *call, const Function *callee) {
  FOR_EACH(ArrayPromise, array, promises_of(lowering->loader, callee)->arrays)
    emit_check(lowering, GOAL_MEMORY,
               has_elements(lowering, callee, array, call->arguments, call->range), call->range,
               arena_printf(lowering->arena, "argument %u of %s has the elements that it promises",
                            array->index + 1, call->callee->name));
}

static bool is_transparent(const Type *type) {
  return type->is_union && list_length(type->fields) &&
         type_field(type, 0)->type->kind == TYPE_POINTER;
}

static void check_call(Lowering *lowering, const Stmt *call) {
  Loader *loader = lowering->loader;
  const Function *linked = function_linked(loader, call->callee);
  for (unsigned i = 0; i < call->arguments->len; i++) {
    const Expr *argument = call->arguments->pdata[i];
    if (!is_nonnull(loader, call->callee, i) && !is_nonnull(loader, linked, i))
      continue;
    if (is_transparent(argument->type))
      c_mark_unsupported(lowering, call->range, "the attribute nonnull on a union");
    emit_not_null(lowering, argument, call->range,
                  arena_printf(lowering->arena, "argument %u of %s", i + 1, call->callee->name));
  }
  check_arrays(lowering, call, call->callee);
  if (linked == call->callee)
    return;
  check_arrays(lowering, call, linked);
  const Promises *own = promises_of(loader, call->callee);
  if (!linked->is_library &&
      (list_length(own->results) || own->flags & ~promises_of(loader, linked)->flags &
                                        (PROMISES_NONNULL_RESULT | PROMISES_NEW_RESULT)))
    c_mark_unsupported(lowering, call->range,
                       "a call to an alias whose attributes promise more than its target's");
}

static bool put_checks_before(const Stmt *stmt, void *data) {
  Checker *checker = data;
  Lowering *lowering = &checker->lowering;
  if (stmt->kind != STMT_RETURN && stmt->kind != STMT_CALL)
    return !g_hash_table_contains(checker->checked, stmt);
  Stmt *block = stmt_new(lowering->arena, STMT_BLOCK, stmt->range);
  lowering->out = block->statements;
  lowering->is_ghost = block->is_ghost = stmt->is_ghost;
  (stmt->kind == STMT_CALL ? check_call : check_return)(lowering, stmt);
  if (block->statements->len) {
    list_add(block->statements, arena_copy(lowering->arena, stmt, sizeof *stmt));
    *(Stmt *)stmt = *block;
    g_hash_table_add(checker->checked, (void *)stmt);
  }
  return false;
}

static void assume_first(Lowering *lowering, const Expr *condition, Range range) {
  Stmt *assumption = c_emit(lowering, STMT_ASSUME, range);
  assumption->value = condition;
  assumption->is_synthetic = true;
  g_ptr_array_insert(lowering->function->body->statements, 0, assumption);
}

// Every call checks these.
static void assume_arguments(Lowering *lowering, Function *function) {
  lowering->out = arena_list(lowering->arena);
  lowering->is_ghost = function->is_ghost;
  FOR_EACH(ArrayPromise, array, promises_of(lowering->loader, function)->arrays)
    assume_first(lowering, has_elements(lowering, function, array, NULL, function->range),
                 function->range);
  for (unsigned i = 0; i < function->parameters->len; i++) {
    const Variable *parameter = function->parameters->pdata[i];
    if (parameter->type->kind == TYPE_POINTER && is_nonnull(lowering->loader, function, i))
      assume_first(lowering, c_as_condition(lowering, expr_variable(lowering->arena, parameter)),
                   parameter->range);
  }
}

void check_promises(Loader *loader, Function *function) {
  if (!function->body || (!function->is_noreturn && !g_hash_table_size(loader->promises)))
    return;
  g_autoptr(GHashTable) checked = g_hash_table_new(NULL, NULL);
  Checker checker = {lowering_new(loader, function, &function->unsupported), checked};
  stmt_walk(function->body, put_checks_before, &checker);
  assume_arguments(&checker.lowering, function);
  if (!function->is_noreturn || function->is_library)
    return;
  Range brace = function->body->range;
  brace.start = MAX(brace.end, 1) - 1;
  checker.lowering.out = function->body->statements;
  checker.lowering.is_ghost = function->is_ghost;
  emit_no_return(&checker.lowering, brace);
}
