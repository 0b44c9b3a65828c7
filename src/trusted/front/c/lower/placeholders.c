#include "front/c/lower/placeholders.h"

#include "front/c/link/symbols.h"
#include "front/c/link/types.h"
#include "front/c/lower/calls.h"
#include "front/c/lower/emit.h"
#include "front/c/lower/objects.h"
#include "front/c/lower/operators.h"
#include "front/c/lower/values.h"

Function *placeholder_for(Loader *loader, const Stmt *call, const char *name) {
  Arena *arena = loader->arena;
  Function *function = program_add_function(loader->program, name, call->range);
  Type *type =
      type_container(arena, TYPE_FUNCTION, call->target ? call->target->type : type_void());
  type->parameters = arena_list(arena);
  FOR_EACH(const Expr, argument, call->arguments) {
    list_add(type->parameters, argument->type);
    list_add(function->parameters,
             variable_new(arena, arena_printf(arena, "arg%u", type->parameters->len),
                          argument->type, VARIABLE_PARAMETER, argument->range));
  }
  if (call->target)
    function->result = variable_new(arena, "\\result", type->element, VARIABLE_RESULT, call->range);
  function->type = type;
  function->is_placeholder = true;
  return function;
}

static bool can_have_gaps(const Lowering *lowering) {
  return !lowering->is_ghost && !lowering->function->is_library;
}

static void make_gap(Lowering *lowering, Stmt *call, Unsupported unsupported) {
  Function *gap = placeholder_for(lowering->loader, call, lowering->function->name);
  gap->unsupported = unsupported;
  call->callee = gap;
}

void refuse_call(Lowering *lowering, Stmt *call, const char *what) {
  if (can_have_gaps(lowering) && !call->is_ghost)
    make_gap(lowering, call, (Unsupported){what, call->range});
  else
    c_mark_unsupported(lowering, call->range, what);
}

void refuse_function(Lowering *lowering, Range range, const char *what) {
  c_mark_unsupported(lowering, range, what);
  lowering->is_refused = true;
}

void note_unread(Lowering *lowering, const Node *node) {
  for (unsigned i = 0; i < node->count; i++)
    if (node->children[i])
      note_unread(lowering, node->children[i]);
  lowering->loader->program->hides_names |=
      node->kind == NODE_UNREADABLE || node->kind == CXCursor_GCCAsmStmt ||
      node->kind == CXCursor_MSAsmStmt || kind_is_unexposed(node->kind);
  if (node->kind != CXCursor_DeclRefExpr && node->kind != CXCursor_VarDecl)
    return;
  Cursor named = cursor_referenced(node->cursor);
  if (named.kind != CXCursor_VarDecl || cursor_has_global_storage(named) != 1)
    return;
  Variable *global = c_variable_of(lowering->loader, named, lowering->function);
  global->is_assigned |= node->kind == CXCursor_DeclRefExpr &&
                         (node->parent->kind != NODE_CONVERSION || type_is_aggregate(global->type));
}

// --- A statement that is skipped ---

typedef struct {
  Lowering *lowering;
  Unsupported unsupported;
  GHashTable *seen; // the Stmt that lie within it, and the Variable that it has been given
  GPtrArray *arguments;
} Skipped;

static bool is_in_scope(const Lowering *lowering, const Variable *variable) {
  for (const Scope *scope = lowering->scope; scope; scope = scope->outer)
    if (scope->variables && g_ptr_array_find(scope->variables, variable, NULL))
      return true;
  return false;
}

// It gets the pointers that it reads, and the address of each other local that it may change.
static void pass_variables(Skipped *skipped, const Node *node) {
  Lowering *lowering = skipped->lowering;
  for (unsigned i = 0; i < node->count; i++)
    if (node->children[i])
      pass_variables(skipped, node->children[i]);
  Cursor named = node->kind == CXCursor_DeclRefExpr || node->kind == CXCursor_VarDecl
                     ? cursor_referenced(node->cursor)
                     : cursor_null();
  if (named.kind == CXCursor_FunctionDecl)
    c_function_of(lowering->loader, named)->is_called = true;
  if (named.kind != CXCursor_VarDecl && named.kind != CXCursor_ParmDecl)
    return;
  Variable *variable = g_hash_table_lookup(lowering->loader->symbols, declaration_key(named));
  if (!variable || variable->is_ghost || variable->type->kind == TYPE_OPAQUE ||
      !is_in_scope(lowering, variable))
    return;
  const Expr *place = expr_variable(lowering->arena, variable);
  if (node->parent->kind != NODE_CONVERSION || type_is_aggregate(variable->type)) {
    variable->in_memory = true;
    variable->read_only &= node->kind != CXCursor_VarDecl;
    if (g_hash_table_add(skipped->seen, variable))
      list_add(skipped->arguments,
               c_make(lowering, EXPR_ADDRESS, c_pointer_to(lowering->loader, variable->type),
                      node->range, place, NULL));
  } else if (variable->type->kind == TYPE_POINTER) {
    list_add(skipped->arguments, place);
  }
}

// Any value at all.
static const Expr *emit_gap(const Skipped *skipped, GPtrArray *arguments, const Type *type) {
  Lowering *lowering = skipped->lowering;
  const Expr *result = emit_call(lowering, NULL, arguments, type, skipped->unsupported.range);
  make_gap(lowering, lowering->out->pdata[lowering->out->len - 1], skipped->unsupported);
  return result;
}

// Each of its ways out may be taken.
static bool emit_way_out(const Stmt *stmt, void *data) {
  Skipped *skipped = data;
  Lowering *lowering = skipped->lowering;
  g_hash_table_add(skipped->seen, (void *)stmt);
  if (stmt->kind != STMT_RETURN &&
      (stmt->kind != STMT_LEAVE || !g_hash_table_add(skipped->seen, (void *)stmt->leaves)))
    return true;
  const Type *truth = c_basic_type(lowering->loader, "_Bool");
  const Expr *is_taken = emit_gap(skipped, arena_list(lowering->arena), truth);
  GPtrArray *outer = begin_capture(lowering);
  const Expr *result =
      stmt->value ? emit_gap(skipped, arena_list(lowering->arena), lowering->function->result->type)
                  : NULL;
  Stmt *jump = c_emit(lowering, stmt->kind, stmt->range);
  jump->leaves = stmt->leaves;
  jump->value = result;
  emit_if(lowering, c_as_condition(lowering, is_taken), end_capture(lowering, outer), NULL,
          stmt->range);
  return true;
}

// Whether control may leave it in a way that has not been emitted.
static bool hides_jump(const Node *node, bool is_in_expression) {
  bool hides = node->kind == CXCursor_IndirectGotoStmt || node->kind == CXCursor_AddrLabelExpr ||
               node->kind == NODE_UNREADABLE ||
               (node->kind == CXCursor_GCCAsmStmt && !node->has_no_labels) ||
               (is_in_expression &&
                (node->kind == CXCursor_GotoStmt || node->kind == CXCursor_ReturnStmt ||
                 node->kind == CXCursor_BreakStmt || node->kind == CXCursor_ContinueStmt));
  for (unsigned i = 0; !hides && i < node->count; i++)
    hides = node->children[i] &&
            hides_jump(node->children[i], is_in_expression || node->kind == CXCursor_StmtExpr);
  return hides;
}

static void drop_unmodelled_locals(GPtrArray *locals) {
  for (unsigned i = locals->len; i-- > 0;) {
    TypeKind kind = ((const Variable *)locals->pdata[i])->type->kind;
    if (kind == TYPE_OPAQUE || kind == TYPE_VOID)
      g_ptr_array_remove_index(locals, i);
  }
}

// Within an expression it is a part of the statement round that, and a goto loop has no scope.
static bool can_be_skipped(const Lowering *lowering, const Node *node) {
  for (const Node *outer = node->parent; outer; outer = outer->parent)
    if (outer->kind == CXCursor_StmtExpr)
      return false;
  return can_have_gaps(lowering) && !node->is_ghost && node->kind != NODE_GOTO_LOOP &&
         !lowering->is_refused && !hides_jump(node, false);
}

void lower_or_skip(Lowering *lowering, const Node *node, Entry entry) {
  Loader *loader = lowering->loader;
  GPtrArray *pending[] = {loader->unordered, loader->indirect_calls, loader->errno_writes,
                          lowering->out};
  unsigned lengths[G_N_ELEMENTS(pending)];
  for (unsigned i = 0; i < G_N_ELEMENTS(pending); i++)
    lengths[i] = pending[i]->len;
  unsigned start = lowering->out->len;
  bool was_modelled = !lowering->unsupported->what;
  lower_statement(lowering, node, entry);
  if (!was_modelled || !lowering->unsupported->what || !can_be_skipped(lowering, node))
    return;

  // What has been emitted holds placeholders for values, and shows only where control may go.
  Stmt *emitted = stmt_new(lowering->arena, STMT_BLOCK, node->range);
  for (unsigned i = start; i < lowering->out->len; i++)
    list_add(emitted->statements, lowering->out->pdata[i]);
  for (unsigned i = 0; i < G_N_ELEMENTS(pending); i++)
    g_ptr_array_set_size(pending[i], (int)lengths[i]);
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  Skipped skipped = {lowering, *lowering->unsupported, seen, arena_list(lowering->arena)};
  *lowering->unsupported = (Unsupported){0};
  drop_unmodelled_locals(lowering->block->locals);
  drop_unmodelled_locals(lowering->scope->block->locals);
  pass_variables(&skipped, node);
  note_unread(lowering, node);
  emit_gap(&skipped, skipped.arguments, type_void());
  stmt_walk(emitted, emit_way_out, &skipped);
  // A statement that only jumps is not left in any other way.
  if (node->kind == CXCursor_ReturnStmt)
    c_emit(lowering, STMT_ASSUME, node->range)->value = expr_boolean(lowering->arena, false);
}
