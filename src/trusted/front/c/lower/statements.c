// Function bodies, declarations, branches, and the annotations among them.
#include "front/c/lower/statements.h"

#include "front/c/link/linkage.h"
#include "front/c/link/promises.h"
#include "front/c/link/symbols.h"
#include "front/c/link/types.h"
#include "front/c/link/unknown.h"
#include "front/c/lower/abrupt.h"
#include "front/c/lower/arrays.h"
#include "front/c/lower/assembly.h"
#include "front/c/lower/casts.h"
#include "front/c/lower/cbmc.h"
#include "front/c/lower/control.h"
#include "front/c/lower/emit.h"
#include "front/c/lower/exits.h"
#include "front/c/lower/expressions.h"
#include "front/c/lower/initializers.h"
#include "front/c/lower/objects.h"
#include "front/c/lower/operators.h"
#include "front/c/lower/placeholders.h"
#include "front/c/lower/places.h"
#include "front/c/lower/scope.h"
#include "front/c/lower/values.h"
#include "front/c/lower/variadic.h"

#include <string.h>

static void misplaced(Lowering *lowering, Range range, const char *message) {
  diagnostics_add(lowering->loader->diagnostics, SEVERITY_ERROR, "syntax", range, "%s", message);
}

static void add_to(Lowering *lowering, GPtrArray **list, const void *item) {
  *list = *list ? *list : arena_list(lowering->arena);
  list_add(*list, item);
}

static void lower_annotation(Lowering *lowering, const Node *node) {
  AcslScope scope = scope_for_annotations(lowering);
  Annotation annotation = annotation_of(node);
  switch (classify_annotation(lowering->loader, node)) {
  case ANNOTATION_HINT:
  case ANNOTATION_STATEMENT:
    acsl_read_statements(lowering->loader->acsl, &scope, &annotation, lowering->out);
    break;
  case ANNOTATION_GLOBAL:
    misplaced(lowering, node->range, "a logic definition or lemma must stand outside functions");
    break;
  case ANNOTATION_CONTRACT:
  case ANNOTATION_LOOP:
  case ANNOTATION_CALLS: add_to(lowering, &lowering->waiting, node); break;
  default: break;
  }
}

static void lower_variable(Lowering *lowering, const Node *node) {
  Loader *loader = lowering->loader;
  Scope *scope = lowering->scope;
  if (cursor_has_global_storage(node->cursor) == 1) {
    c_variable_of(loader, node->cursor, lowering->function);
    if (is_variably_modified(node_type(node)))
      lower_lengths(lowering, node->cursor, !cursor_is_null(cursor_initializer(node->cursor)));
    return;
  }
  // A loop that is entered in the middle is lowered twice, and only a goto loop shares its scope.
  Variable *variable = g_hash_table_lookup(loader->symbols, declaration_key(node->cursor));
  if (!variable || !scope->variables || !g_ptr_array_find(scope->variables, variable, NULL)) {
    g_hash_table_remove(loader->symbols, declaration_key(node->cursor));
    variable = c_variable_of(loader, node->cursor, lowering->function);
    variable->is_ghost |= lowering->is_ghost;
    add_to(lowering, &scope->variables, variable);
    list_add(scope->block->locals, variable);
  }
  if (is_variably_modified(node_type(node)))
    lower_dimensions(lowering, node->cursor);
  if (node_type(node).kind == CXType_VariableArray) {
    lower_variable_array(lowering, node, variable);
    lower_cleanup(lowering, node, variable);
    return;
  }
  if (variable->type->kind == TYPE_OPAQUE)
    c_zero_of(lowering, variable->type, node->range); // marks the function
  Expr *place = expr_variable(lowering->arena, variable);
  place->range = variable->range;
  if (!cursor_is_null(cursor_initializer(node->cursor)) && node->count) {
    const Expr *value =
        lower_initializer(lowering, node->children[node->count - 1], variable->type);
    emit_assign(lowering, place, value, node->range);
  } else if (lowering->goto_loops) {
    c_emit(lowering, STMT_UNSET, node->range)->target = place;
  }
  lower_cleanup(lowering, node, variable);
}

Stmt *lower_compound(Lowering *lowering, const Node *compound, Entry entry, const Expr *result) {
  Stmt *block = stmt_new(lowering->arena, STMT_BLOCK, compound->range), *outer = lowering->block;
  GPtrArray *out = lowering->out;
  bool was_ghost = lowering->is_ghost;
  bool has_scope = !compound->parent || compound->parent->kind != NODE_GOTO_LOOP;
  block->is_ghost = lowering->is_ghost |= compound->is_ghost && has_scope;
  lowering->block = block;
  lowering->out = block->statements;
  if (has_scope)
    c_scope_enter(lowering, compound, block);
  lower_items(lowering, compound, entry, result);
  FOR_EACH(const Node, annotation, lowering->waiting)
    misplaced(lowering, annotation->range, "this annotation needs a statement after it");
  lowering->waiting = NULL;
  if (has_scope) {
    emit_scope_exits(lowering, compound, NULL, compound->range);
    c_scope_leave(lowering);
  }
  lowering->block = outer;
  lowering->out = out;
  lowering->is_ghost = was_ghost;
  return block;
}

static void lower_if(Lowering *lowering, const Node *node, Entry entry) {
  const Expr *condition;
  if (entry.selector) {
    Range range = node->children[0]->range;
    condition = c_temporary(lowering, type_boolean(), range);
    GPtrArray *outer = begin_capture(lowering);
    emit_assign(lowering, condition, lower_condition(lowering, node->children[0]), range);
    GPtrArray *tested = end_capture(lowering, outer);
    begin_capture(lowering);
    emit_assign(lowering, condition, entry_reaches(lowering, entry, node->children[1]), range);
    GPtrArray *entered = end_capture(lowering, outer);
    emit_if(lowering, entry_reaches(lowering, entry, node), entered, tested, range);
  } else {
    condition = lower_condition(lowering, node->children[0]);
  }
  Stmt *branch = c_emit(lowering, STMT_IF, node->range);
  branch->value = condition;
  branch->body = lower_compound(lowering, node->children[1], entry, NULL);
  if (node->count > 2)
    branch->otherwise = lower_compound(lowering, node->children[2], entry, NULL);
}

static void lower_return(Lowering *lowering, const Node *node) {
  const Function *function = lowering->function;
  const Expr *value = NULL;
  if (node->is_ghost && !function->is_ghost)
    ghost_error(lowering->loader, node->range, "ghost code cannot return from a real function");
  if (node->count && function->result)
    value = c_convert(lowering, lower_value(lowering, node->children[0]), function->result->type,
                      node->range);
  else if (node->count)
    lower_effects(lowering, node->children[0]);
  if (value && has_scope_exits(lowering))
    value = c_snapshot(lowering, value, function->result->type);
  emit_scope_exits(lowering, NULL, NULL, node->range);
  c_emit(lowering, STMT_RETURN, node->range)->value = value;
}

static bool is_loop(const Node *node) {
  return node->kind == CXCursor_WhileStmt || node->kind == CXCursor_DoStmt ||
         node->kind == CXCursor_ForStmt || node->kind == NODE_GOTO_LOOP;
}

static void lower_plain(Lowering *lowering, const Node *node, Entry entry) {
  switch (node->kind) {
  case CXCursor_CompoundStmt: {
    const Stmt *block = lower_compound(lowering, node, entry, NULL);
    list_add(lowering->out, block);
    break;
  }
  case CXCursor_IfStmt: lower_if(lowering, node, entry); break;
  case CXCursor_SwitchStmt: lower_switch(lowering, node, entry); break;
  case CXCursor_ReturnStmt: lower_return(lowering, node); break;
  case CXCursor_BreakStmt:
  case CXCursor_ContinueStmt:
  case CXCursor_GotoStmt:
  case NODE_DISPATCH: lower_jump(lowering, node); break;
  case CXCursor_NullStmt: break;
  case NODE_CLAUSES:
    if (!node->parent->parent || !is_loop(node->parent->parent) ||
        node->parent->parent->kind == NODE_GOTO_LOOP ||
        cbmc_loop_clauses(node->parent) != node->clauses)
      misplaced(lowering, node->range, "a loop's clauses must stand between its head and its body");
    break;
  case CXCursor_GCCAsmStmt:
  case CXCursor_MSAsmStmt: lower_assembly(lowering, node, NULL); break;
  case CXCursor_IndirectGotoStmt:
    c_mark_unsupported(lowering, node->range, "a computed goto");
    break;
  case NODE_UNREADABLE: c_mark_unsupported(lowering, node->range, node->name); break;
  default:
    if (kind_is_declaration(node->kind)) {
      c_scope_declare(lowering, node->cursor, node->name);
      note_linkage(lowering->loader, node->cursor, node->name);
    }
    if (node->kind == CXCursor_VarDecl)
      lower_variable(lowering, node);
    else if (node->kind == CXCursor_FunctionDecl)
      note_promises(lowering->loader, node->cursor);
    else if (node->kind == CXCursor_TypedefDecl && is_variably_modified(node_type(node)))
      c_mark_unsupported(lowering, node->range, "a typedef of variable length");
    else if (kind_is_expression(node->kind))
      lower_effects(lowering, node);
    else if (!kind_is_declaration(node->kind))
      c_mark_unsupported(lowering, node->range, "this kind of statement");
  }
}

// Takes the contracts in `annotations` from `next` on, outermost first.
static void lower_annotated(Lowering *lowering, const Node *node, Entry entry,
                            const GPtrArray *annotations, unsigned next, GPtrArray *on_loop) {
  if (next == list_length(annotations)) {
    if (is_loop(node))
      lower_loop(lowering, node, entry, on_loop);
    else
      lower_plain(lowering, node, entry);
    return;
  }
  Loader *loader = lowering->loader;
  const Node *marker = annotations->pdata[next];
  AcslScope scope = scope_for_annotations(lowering);
  Annotation annotation = annotation_of(marker);
  AnnotationKind kind = classify_annotation(loader, marker);
  const Calls *outer_calls = lowering->calls;
  unsigned calls = loader->indirect_calls->len;
  const Contract *contract = NULL;
  if (kind == ANNOTATION_LOOP && !is_loop(node)) {
    misplaced(lowering, marker->range, "a loop annotation must stand just before a loop");
  } else if (kind == ANNOTATION_LOOP) {
    add_to(lowering, &on_loop, marker);
  } else if (kind == ANNOTATION_CALLS) {
    lowering->calls = acsl_read_calls(loader->acsl, &scope, &annotation);
  } else {
    contract = acsl_read_statement_contract(loader->acsl, &scope, &annotation);
  }
  if (contract && node->kind == CXCursor_GCCAsmStmt && next + 1 == annotations->len) {
    acsl_leave_statement_contract(loader->acsl);
    lower_assembly(lowering, node, contract);
    return;
  }
  GPtrArray *outer = contract ? begin_capture(lowering) : NULL;
  lower_annotated(lowering, node, entry, annotations, next + 1, on_loop);
  lowering->calls = outer_calls;
  if (kind == ANNOTATION_CALLS && calls == loader->indirect_calls->len &&
      !lowering->unsupported->what)
    misplaced(lowering, marker->range, "`calls` must stand before a call through a pointer");
  if (!contract)
    return;
  Abrupt abrupt = acsl_leave_statement_contract(loader->acsl);
  if (entry.selector)
    c_mark_unsupported(lowering, node->range, "a jump into a statement that has a contract");
  Stmt *body = stmt_new(lowering->arena, STMT_BLOCK, node->range);
  body->statements = end_capture(lowering, outer);
  check_jumps_out(lowering, body, abrupt);
  Stmt *promised = c_emit(lowering, STMT_CONTRACT, node->range);
  promised->contract = contract;
  promised->body = body;
}

void lower_statement(Lowering *lowering, const Node *node, Entry entry) {
  bool was_ghost = lowering->is_ghost;
  lowering->is_ghost |= node->is_ghost;
  if (node->kind == NODE_ANNOTATION) {
    lower_annotation(lowering, node);
  } else if (node->kind == CXCursor_LabelStmt) {
    Label *label = ARENA_NEW(lowering->arena, Label);
    label->name = arena_strdup(lowering->arena, node->name);
    label->is_written = true;
    scope_add_label(lowering, label);
    c_emit(lowering, STMT_MARK, node->range)->label = label;
  } else if (node->kind != CXCursor_CaseStmt && node->kind != CXCursor_DefaultStmt) {
    const GPtrArray *annotations = g_steal_pointer(&lowering->waiting);
    lower_annotated(lowering, node, entry, annotations, 0, NULL);
  }
  lowering->is_ghost = was_ghost;
}

static void lower_signature(Lowering *lowering, Cursor definition) {
  Loader *loader = lowering->loader;
  for (int i = 0; i < cursor_argument_count(definition); i++) {
    Cursor parameter = cursor_argument(definition, i);
    if (has_variable_rows(cursor_type(parameter)))
      lower_dimensions(lowering, parameter);
    else if (is_variably_modified(cursor_type(parameter)))
      lower_lengths(lowering, parameter, false);
    receive_list(lowering, parameter, lowering->function->parameters->pdata[i]);
  }
  const Type *result = lower_type(loader, cursor_result_type(definition));
  if (result->kind == TYPE_POINTER && unaligned_content(result->element))
    c_mark_unsupported(lowering, lowering->function->range, "a result that need not be aligned");
}

void lower_function(Loader *loader, Function *function, const Item *definition) {
  Cursor cursor = definition->cursor;
  Node *tree = g_hash_table_lookup(loader->trees, cursor_key(cursor));
  tree = tree ? tree : node_read_function(loader->reader, cursor, loader->diagnostics);
  if (!tree)
    return;
  g_hash_table_insert(loader->trees, cursor_key(cursor), tree);
  function->range = reader_name_range(loader->reader, cursor);
  function->extent = reader_range(loader->reader, cursor_extent(cursor));
  function->is_library = definition->is_library;
  function->is_main = !function->is_static && strcmp(function->name, "main") == 0;
  adopt_signature(loader, function, cursor);
  list_add(loader->defined, function);
  loader->program->relaxes_aliasing |= loader->unit->build->no_strict_aliasing;

  Lowering lowering = lowering_new(loader, function, &function->unsupported);
  lowering.landings = arena_pointer_map(loader->arena);
  lowering.selectors = arena_pointer_map(loader->arena);
  lowering.values = arena_pointer_map(loader->arena);
  c_scope_enter(&lowering, NULL, lowering.block);
  lowering.scope->variables = function->parameters;
  for (unsigned i = 0; i < function->parameters->len; i++) {
    Cursor parameter = cursor_argument(cursor, i);
    Variable *variable = function->parameters->pdata[i];
    variable->is_ghost |= function->is_ghost;
    variable->is_volatile =
        ctype_is_volatile(cursor_type(parameter)) && variable->type->kind != TYPE_POINTER;
    g_hash_table_insert(loader->symbols, (void *)declaration_key(parameter), variable);
    c_scope_declare(&lowering, parameter, variable->name);
    if (variable->type->kind == TYPE_OPAQUE)
      c_zero_of(&lowering, variable->type, variable->range); // marks the function
  }
  lower_signature(&lowering, cursor);
  Stmt *body = lower_compound(&lowering, tree, (Entry){0}, NULL);
  frame_lists(&lowering, body);
  FOR_EACH(const Stmt, stmt, lowering.scope->prologue)
    list_add(lowering.out, stmt);
  g_ptr_array_extend(body->locals, lowering.block->locals, NULL, NULL);
  g_ptr_array_set_size(lowering.block->locals, 0);
  if (lowering.out->len)
    g_ptr_array_insert(body->statements, 0, lowering.block);
  if (function->is_main && function->result && function->result->type->kind == TYPE_INT) {
    lowering.out = body->statements;
    Range end = {tree->range.file, MAX(tree->range.end, 1) - 1, tree->range.end};
    c_emit(&lowering, STMT_RETURN, end)->value = c_small_at(&lowering, 0, end);
  }
  const Unsupported *unknown = unknown_in_function(loader, cursor);
  if (unknown)
    c_mark_unsupported(&lowering, unknown->range, unknown->what);
  if (function->unsupported.what && !function->is_library)
    note_unread(&lowering, tree);
  function->body = body;
  scope_add_globals(&lowering);
}
