#include "front/c/lower/exits.h"

#include "front/c/link/linkage.h"
#include "front/c/link/types.h"
#include "front/c/lower/arrays.h"
#include "front/c/lower/calls.h"
#include "front/c/lower/emit.h"
#include "front/c/lower/expressions.h"
#include "front/c/lower/heap.h"
#include "front/c/lower/operators.h"
#include "front/c/lower/placeholders.h"
#include "front/c/lower/scope.h"
#include "front/c/lower/values.h"
#include "front/c/read/attributes.h"

typedef struct {
  const Node *declaration;
  GPtrArray *statements;
} ScopeExit;

Scope *function_scope(const Lowering *lowering) {
  Scope *scope = lowering->scope;
  while (scope->outer)
    scope = scope->outer;
  return scope;
}

const Expr *scope_temporary(Lowering *lowering, Scope *scope, const Type *type,
                            const Expr *initial) {
  Stmt *block = lowering->block;
  lowering->block = scope->block;
  const Expr *temporary = c_temporary(lowering, type, (Range){0});
  lowering->block = block;
  if (initial) {
    GPtrArray *outer = lowering->out;
    lowering->out = scope->prologue =
        scope->prologue ? scope->prologue : arena_list(lowering->arena);
    emit_assign(lowering, temporary, initial, scope->block->range);
    lowering->out = outer;
  }
  return temporary;
}

void on_scope_exit(Lowering *lowering, Scope *scope, const Node *declaration,
                   GPtrArray *statements) {
  scope->exits = scope->exits ? scope->exits : arena_list(lowering->arena);
  list_add(scope->exits,
           arena_copy(lowering->arena, &(ScopeExit){declaration, statements}, sizeof(ScopeExit)));
}

bool has_scope_exits(const Lowering *lowering) {
  for (const Scope *scope = lowering->scope; scope; scope = scope->outer)
    if (list_length(scope->exits))
      return true;
  return false;
}

static bool is_declared_in(const ScopeExit *exit, const Node *loop) {
  return loop && node_item_holding(loop, (Node *)exit->declaration);
}

void emit_scope_exits(Lowering *lowering, const Node *destination, const Node *repeated,
                      Range range) {
  bool stays = !has_scope_exits(lowering);
  for (const Scope *scope = lowering->scope; scope && !stays; scope = scope->outer) {
    stays = destination && scope->node && node_item_holding(scope->node, (Node *)destination);
    for (unsigned i = list_length(scope->exits); i-- > 0;) {
      const ScopeExit *exit = scope->exits->pdata[i];
      FOR_EACH(const Stmt, stmt,
               (!stays || is_declared_in(exit, repeated) ? exit->statements : NULL)) {
        Stmt *copy = arena_copy(lowering->arena, stmt, sizeof *stmt);
        copy->range = stmt->kind == STMT_FREE ? range : stmt->range;
        list_add(lowering->out, copy);
      }
    }
  }
}

void forget_scope_exits(Lowering *lowering, const Node *loop) {
  GPtrArray *exits = lowering->scope->exits;
  for (unsigned i = list_length(exits); i-- > 0;)
    if (is_declared_in(exits->pdata[i], loop))
      g_ptr_array_remove_index(exits, i);
}

static const Cursor *cleanup_function(Lowering *lowering, Cursor variable) {
  FOR_EACH(const Attribute, attribute, printed_attributes(lowering->arena, variable, false)) {
    if (g_str_equal(attribute->name, "cleanup"))
      return scope_find(lowering, attribute->arguments);
  }
  return NULL;
}

void lower_cleanup(Lowering *lowering, const Node *declaration, Variable *variable) {
  if (!c_has_attribute(lowering->arena, declaration->cursor, "cleanup"))
    return;
  Loader *loader = lowering->loader;
  const Cursor *named = cleanup_function(lowering, declaration->cursor);
  const char *name = named ? cursor_spelling(*named) : NULL;
  // The library's functions have a meaning only where they are called by name.
  if (!named || named->kind != CXCursor_FunctionDecl ||
      location_is_in_system(cursor_location(*named)) || ambiguous_linkage(loader, *named, name) ||
      is_variably_modified(node_type(declaration))) {
    refuse_function(lowering, declaration->range, "this use of the attribute cleanup");
    return;
  }
  variable->in_memory = true;
  GPtrArray *arguments = arena_list(lowering->arena), *outer = begin_capture(lowering);
  list_add(arguments, c_make(lowering, EXPR_ADDRESS, c_pointer_to(loader, variable->type),
                             variable->range, expr_variable(lowering->arena, variable), NULL));
  emit_call(lowering,
            function_named_in_call(loader, *named, declaration_linked(loader, *named, name)),
            arguments, type_void(), variable->range);
  on_scope_exit(lowering, lowering->scope, declaration, end_capture(lowering, outer));
}

static bool is_in_loop(const Node *call) {
  for (const Node *outer = call->parent; outer; outer = outer->parent)
    if (outer->kind == CXCursor_ForStmt || outer->kind == CXCursor_WhileStmt ||
        outer->kind == NODE_GOTO_LOOP ||
        (outer->kind == CXCursor_DoStmt && !node_is_zero_literal(outer->children[1])))
      return true;
  return false;
}

const Expr *lower_alloca(Lowering *lowering, const Node *call) {
  const Type *type = c_type_of(lowering, call);
  // A variable-length array may take the block along at its end.
  if (!lowering->function || lowering->lengths || type->kind != TYPE_POINTER)
    return unsupported_value(lowering, call, "alloca beside a variable-length array");
  const Type *typed = allocated_type(lowering, call);
  const Expr *bytes = lower_value(lowering, call->children[1]);
  emit_check(lowering, GOAL_MEMORY, is_addressable_size(lowering, bytes), call->range,
             "the size can be addressed");
  if (is_in_loop(call)) {
    Stmt *allocation = c_emit(lowering, STMT_ALLOCATE, call->range);
    allocation->target = c_temporary(lowering, typed, call->range);
    allocation->value = bytes;
    allocation->is_automatic = allocation->ends_at_return = true;
    check_allocated_alignment(lowering, allocation->target, call->range);
    return cast_pointer(lowering, allocation->target, type);
  }
  Scope *scope = function_scope(lowering);
  const Expr *block =
      scope_temporary(lowering, scope, typed, c_zero_of(lowering, typed, call->range));
  emit_automatic_block(lowering, scope, NULL, block, bytes, call->range);
  check_allocated_alignment(lowering, block, call->range);
  return cast_pointer(lowering, block, type);
}
