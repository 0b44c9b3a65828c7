#include "front/c/lower/intrinsics.h"

#include "core/streams.h"
#include "front/c/link/symbols.h"
#include "front/c/link/types.h"
#include "front/c/lower/emit.h"
#include "front/c/lower/expressions.h"
#include "front/c/lower/operators.h"
#include "front/c/lower/scope.h"
#include "front/c/lower/values.h"
#include "front/c/lower/variadic.h"

#include <errno.h>
#include <string.h>

typedef enum {
  WRITE_VALUE,
  WRITE_AFTER_FAILURE,
  WRITE_AFTER_SUCCESS,
  WRITE_AFTER_ROOT
} ErrnoWriteKind;

typedef struct {
  ErrnoWriteKind kind;
  const Expr *operand;
  Function *function;
  Stmt *block; // to be filled
} ErrnoWrite;

static void defer_write(Lowering *lowering, ErrnoWriteKind kind, const Expr *operand, Range range) {
  if (!lowering->function || lowering->is_ghost)
    return;
  ErrnoWrite write = {kind, operand, lowering->function, c_emit(lowering, STMT_BLOCK, range)};
  list_add(lowering->loader->errno_writes, arena_copy(lowering->arena, &write, sizeof write));
}

void emit_errno_of_failure(Lowering *lowering, const Expr *bytes, Range range) {
  defer_write(lowering, WRITE_AFTER_FAILURE, bytes, range);
}

void emit_errno_of_success(Lowering *lowering, Range range) {
  defer_write(lowering, WRITE_AFTER_SUCCESS, NULL, range);
}

const Expr *emit_root_errno(Lowering *lowering, const Expr *argument, Range range) {
  argument = c_snapshot(lowering, argument, argument->type);
  defer_write(lowering, WRITE_AFTER_ROOT, argument, range);
  return argument;
}

static void emit_write_if(Lowering *lowering, const Expr *condition, const Expr *target,
                          const Expr *value) {
  Range range = lowering->block->range;
  GPtrArray *outer = begin_capture(lowering);
  emit_assign(lowering, target, value, range);
  emit_if(lowering, condition, end_capture(lowering, outer), NULL, range);
}

// Each input is named so that 0 is what usually happens. All systems agree on the two codes.
static void complete_write(Lowering *lowering, const ErrnoWrite *write, const Expr *target) {
  Range range = write->block->range;
  const Expr *zero = c_small_at(lowering, 0, range);
  if (write->kind == WRITE_VALUE) {
    emit_assign(lowering, target, write->operand, range);
  } else if (write->kind == WRITE_AFTER_SUCCESS) {
    const Expr *left = emit_input(lowering, target->type, "what success leaves in errno", range);
    emit_write_if(lowering, c_compare(lowering, EXPR_GREATER, left, zero), target, left);
  } else if (write->kind == WRITE_AFTER_FAILURE) {
    emit_write_if(lowering, c_as_condition(lowering, write->operand), target,
                  c_small_at(lowering, ENOMEM, range));
  } else {
    const Expr *is_silent = emit_input(lowering, c_basic_type(lowering->loader, "_Bool"),
                                       "sqrt reports no error in errno", range);
    const Expr *is_negative = c_compare(lowering, EXPR_LESS, write->operand,
                                        c_float_at(lowering, 0, write->operand->type, range));
    emit_write_if(
        lowering,
        c_both(lowering, is_negative, c_negation(lowering, c_as_condition(lowering, is_silent))),
        target, c_small_at(lowering, EDOM, range));
  }
}

void complete_errno_writes(Loader *loader) {
  const Variable *variable = g_hash_table_lookup(loader->globals, "errno");
  if (!variable || variable->type->kind != TYPE_INT)
    return;
  FOR_EACH(const ErrnoWrite, write, loader->errno_writes) {
    Lowering lowering = lowering_new(loader, write->function, &write->function->unsupported);
    lowering.block = write->block;
    lowering.out = write->block->statements;
    complete_write(&lowering, write, expr_variable(loader->arena, variable));
  }
}

static const char *literal_argument(Lowering *lowering, const Node *call) {
  const char *spelling = cursor_spelling(node_without_conversions(call->children[1])->cursor);
  return arena_printf(lowering->arena, "%.*s", (int)strlen(spelling) - 2, spelling + 1);
}

static const Expr *lower_allocation(Lowering *lowering, const Node *call) {
  const Expr *bytes = lower_value(lowering, call->children[1]);
  Stmt *allocation = c_emit(lowering, STMT_ALLOCATE, call->range);
  allocation->value = bytes;
  return allocation->target = c_temporary(lowering, c_type_of(lowering, call), call->range);
}

static void lower_release(Lowering *lowering, const Node *call) {
  const Expr *pointer = lower_value(lowering, call->children[1]);
  emit_assign(lowering, expr_variable(lowering->arena, streams_mark(lowering->loader->program)),
              c_small_at(lowering, 1, call->range), call->range);
  GPtrArray *outer = begin_capture(lowering);
  c_emit(lowering, STMT_FREE, call->range)->value = pointer;
  emit_if(lowering, c_make(lowering, EXPR_FREEABLE, type_boolean(), call->range, pointer, NULL),
          end_capture(lowering, outer), NULL, call->range);
}

bool lower_intrinsic(Lowering *lowering, const Node *call, const char *name, const Expr **result) {
  if (!g_str_has_prefix(name, "__model_") || !call->range.file || !call->range.file->is_library)
    return false;
  name += strlen("__model_");
  *result = NULL;
  if (g_str_has_suffix(name, "input"))
    *result = emit_input(lowering, c_type_of(lowering, call), literal_argument(lowering, call),
                         call->range);
  else if (g_str_has_prefix(name, "argument_"))
    *result = lower_argument_member(lowering, call, name + strlen("argument_"));
  else if (strcmp(name, "set_errno") == 0)
    defer_write(lowering, WRITE_VALUE, lower_value(lowering, call->children[1]), call->range);
  else if (strcmp(name, "open_stream") == 0)
    *result = lower_allocation(lowering, call);
  else if (strcmp(name, "close_stream") == 0)
    lower_release(lowering, call);
  else
    return false;
  return true;
}

void note_message(Lowering *lowering, const Node *call) {
  const Node *argument = call;
  while (argument->parent && argument->parent->kind == NODE_CONVERSION)
    argument = argument->parent;
  const Node *user = argument->parent;
  bool is_used_up = user && user->kind == CXCursor_CallExpr &&
                    location_is_in_system(cursor_location(cursor_referenced(user->cursor))) &&
                    c_type_of(lowering, user)->kind != TYPE_POINTER;
  for (unsigned i = 1; is_used_up && i < user->count; i++)
    is_used_up = user->children[i] == argument || !user->children[i]->has_effects;
  if (!is_used_up)
    library_function(lowering->loader, KEPT_STRERROR);
}
