// C's scopes, kept for annotations: clang has resolved the names in code.
#include "front/c/lower/scope.h"

#include "front/c/link/linkage.h"
#include "front/c/link/symbols.h"
#include "front/c/link/types.h"
#include "front/c/lower/arrays.h"
#include "front/c/lower/objects.h"

#include <string.h>

Lowering lowering_new(Loader *loader, Function *function, Unsupported *unsupported) {
  Stmt *block = stmt_new(loader->arena, STMT_BLOCK, function ? function->extent : (Range){0});
  return (Lowering){.loader = loader,
                    .arena = loader->arena,
                    .function = function,
                    .unsupported = unsupported,
                    .block = block,
                    .out = block->statements,
                    .is_ghost = function && function->is_ghost};
}

void c_scope_enter(Lowering *lowering, const Node *node, Stmt *block) {
  Scope *scope = ARENA_NEW(lowering->arena, Scope);
  *scope = (Scope){.outer = lowering->scope, .node = node, .block = block};
  lowering->scope = scope;
}

void c_scope_leave(Lowering *lowering) {
  const Scope *scope = lowering->scope;
  for (unsigned i = 0; i < list_length(scope->prologue); i++)
    g_ptr_array_insert(scope->block->statements, (int)i, scope->prologue->pdata[i]);
  lowering->scope = scope->outer;
}

static void bind(Arena *arena, GHashTable **table, const char *name, const void *meaning) {
  *table = *table ? *table : arena_string_map(arena);
  g_hash_table_insert(*table, (void *)name, (void *)meaning);
}

void c_scope_declare(Lowering *lowering, Cursor declaration, const char *name) {
  Loader *loader = lowering->loader;
  Scope *scope = lowering->scope;
  Arena *arena = reader_arena(loader->reader);
  const Cursor *saved = arena_copy(arena, &declaration, sizeof declaration);
  switch (declaration.kind) {
  case CXCursor_VarDecl:
  case CXCursor_ParmDecl:
  case CXCursor_FunctionDecl:
  case CXCursor_TypedefDecl:
  case CXCursor_EnumConstantDecl:
    bind(arena, scope ? &scope->names : &loader->file_names, name, saved);
    break;
  case CXCursor_StructDecl:
  case CXCursor_UnionDecl:
  case CXCursor_EnumDecl: {
    bind(arena, scope ? &scope->tags : &loader->file_tags, name, saved);
    g_autoptr(GArray) members = cursor_children(declaration);
    for (unsigned i = 0; i < members->len; i++) {
      Cursor member = g_array_index(members, Cursor, i);
      if (member.kind != CXCursor_FieldDecl)
        c_scope_declare(lowering, member, cursor_spelling(member));
    }
    break;
  }
  default: break;
  }
}

void scope_add_label(Lowering *lowering, const Label *label) {
  bind(lowering->arena, &lowering->scope->labels, label->name, label);
}

static const void *look_up(GHashTable *table, const char *name) {
  return table ? g_hash_table_lookup(table, name) : NULL;
}

static const Cursor *find_at_file_scope(Loader *loader, const char *name, bool is_tag) {
  const Cursor *found = look_up(is_tag ? loader->file_tags : loader->file_names, name);
  if (found || !loader->unit->has_background)
    return found;
  g_autoptr(GArray) all = tree_background(loader->unit->tree, name);
  for (unsigned i = all->len; i-- > 0;) {
    const Declaration *each = &g_array_index(all, Declaration, i);
    if (each->position < loader->position && kind_is_tag(each->cursor.kind) == is_tag)
      return arena_copy(loader->arena, &each->cursor, sizeof(Cursor));
  }
  return NULL;
}

const Cursor *scope_find(const Lowering *lowering, const char *name) {
  for (const Scope *scope = lowering->scope; scope; scope = scope->outer)
    if (look_up(scope->names, name))
      return look_up(scope->names, name);
  return find_at_file_scope(lowering->loader, name, false);
}

static void add_visible(Lowering *lowering, const Scope *scope, GPtrArray *visible) {
  if (!scope)
    return;
  add_visible(lowering, scope->outer, visible);
  FOR_EACH(const Variable, variable, scope->variables) {
    const Cursor *meant = scope_find(lowering, variable->name);
    if (meant &&
        g_hash_table_lookup(lowering->loader->symbols, declaration_key(*meant)) == variable)
      list_add(visible, variable);
  }
}

GPtrArray *scope_variables(Lowering *lowering) {
  GPtrArray *visible = arena_list(lowering->arena);

  add_visible(lowering, lowering->scope, visible);
  return visible;
}

typedef struct {
  Lowering *lowering;
  GHashTable *seen; // Variable and Function
  GPtrArray *globals;
} GlobalSearch;

static bool find_globals(const Expr *expr, void *data) {
  GlobalSearch *search = data;
  if (expr->kind == EXPR_VARIABLE && expr->variable->kind == VARIABLE_GLOBAL &&
      g_hash_table_add(search->seen, (void *)expr->variable))
    list_add(search->globals, expr->variable);
  return true;
}

static void search_function(GlobalSearch *search, const Function *function);

static bool search_callees(const Stmt *stmt, void *search) {
  if (stmt->kind == STMT_CALL)
    search_function(search, stmt->callee);
  return true;
}

static void search_function(GlobalSearch *search, const Function *function) {
  if (!g_hash_table_add(search->seen, (void *)function))
    return;
  if (function->contract)
    contract_walk_exprs(function->contract, find_globals, search);
  if (function->contract && function != search->lowering->function)
    return;
  stmt_walk_exprs(function->body, find_globals, search);
  stmt_walk(function->body, search_callees, search);
}

static gboolean has_same_name(const void *a, const void *b) {
  return strcmp(((const Variable *)a)->name, ((const Variable *)b)->name) == 0;
}

void scope_add_globals(Lowering *lowering) {
  if (!lowering->loops)
    return;
  GlobalSearch search = {lowering, arena_pointer_map(lowering->arena), arena_list(lowering->arena)};
  search_function(&search, lowering->function);
  GPtrArray *named = arena_list(lowering->arena);
  add_visible(lowering, &(Scope){.variables = search.globals}, named);
  FOR_EACH(Loop, loop, lowering->loops) {
    FOR_EACH(const Variable, global, named) {
      if (!g_ptr_array_find_with_equal_func(loop->visible, global, has_same_name, NULL))
        list_add(loop->visible, global);
    }
  }
}

static CName find_name(void *data, const char *name) {
  Lowering *lowering = data;
  Loader *loader = lowering->loader;
  const Cursor *declaration = scope_find(lowering, name);
  if (!declaration)
    return (CName){0};
  switch (declaration->kind) {
  case CXCursor_FunctionDecl: {
    const char *unmodelled;
    const Function *function = function_addressed(loader, *declaration, &unmodelled);
    return (CName){.function = function, .unmodelled = {unmodelled, function->range}};
  }
  case CXCursor_TypedefDecl: {
    const Type *type = lower_type(loader, cursor_underlying_type(*declaration));
    long long align = type->align > 1 ? ctype_alignment(cursor_type(*declaration)) : 0;
    return (CName){.type = type, .pointee = c_pointee_at(loader, type, align)};
  }
  case CXCursor_EnumConstantDecl: {
    const Expr *value = enumerator_value(loader, *declaration);
    Range range = reader_name_range(loader->reader, *declaration);
    return value ? (CName){.constant = value}
                 : (CName){.constant = expr_small(loader->arena, 0),
                           .unmodelled = {WIDE_ENUMERATOR, range}};
  }
  default: {
    Variable *variable = c_variable_of(loader, *declaration, lowering->function);
    const Unsupported *unmodelled = g_hash_table_lookup(loader->unmodelled, variable);
    return (CName){.variable = variable,
                   .unmodelled = unmodelled ? *unmodelled : (Unsupported){0},
                   .has_variable_rows = has_variable_rows(cursor_type(*declaration)),
                   .has_variable_length =
                       lowering->lengths && g_hash_table_contains(lowering->lengths, variable)};
  }
  }
}

static const Type *find_tag(void *data, const char *name) {
  Lowering *lowering = data;
  const Cursor *declaration = NULL;
  for (const Scope *scope = lowering->scope; scope && !declaration; scope = scope->outer)
    declaration = look_up(scope->tags, name);
  declaration = declaration ? declaration : find_at_file_scope(lowering->loader, name, true);
  return declaration ? lower_type(lowering->loader, cursor_type(*declaration)) : NULL;
}

static const Type *find_basic_type(void *data, const char *spelling) {
  return c_basic_type(((Lowering *)data)->loader, spelling);
}

static const Label *find_label(void *data, const char *name) {
  Lowering *lowering = data;
  for (const Scope *scope = lowering->scope; scope; scope = scope->outer) {
    const Label *label = look_up(scope->labels, name);
    if (label) {
      g_hash_table_add(lowering->loader->used_labels, (void *)label);
      return label;
    }
  }
  return NULL;
}

static void add_name(void *name, void *declaration, void *names) {
  (void)declaration;
  if (!g_str_has_prefix(name, "__"))
    list_add(names, name);
}

static void list_names(void *data, GPtrArray *names) {
  Lowering *lowering = data;
  for (const Scope *scope = lowering->scope; scope; scope = scope->outer)
    if (scope->names)
      g_hash_table_foreach(scope->names, add_name, names);
  if (lowering->loader->file_names)
    g_hash_table_foreach(lowering->loader->file_names, add_name, names);
  g_autoptr(GPtrArray) background = g_ptr_array_new();
  if (lowering->loader->unit->has_background)
    tree_list_background(lowering->loader->unit->tree, background);
  FOR_EACH(char, name, background)
    add_name(name, NULL, names);
}

AcslScope scope_for_annotations(Lowering *lowering) {
  return (AcslScope){.data = lowering,
                     .find_name = find_name,
                     .find_tag = find_tag,
                     .find_basic_type = find_basic_type,
                     .find_label = find_label,
                     .list_names = list_names,
                     .function = lowering->function,
                     .loop = lowering->loop,
                     .unsupported = lowering->unsupported};
}

Annotation annotation_of(const Node *node) {
  Annotation annotation = node->marker->annotation;
  annotation.expanded = node->name;
  return annotation;
}

AnnotationKind classify_annotation(Loader *loader, const Node *node) {
  const Marker *marker = node->marker;
  if (marker->error)
    diagnostics_add(loader->diagnostics, SEVERITY_ERROR, "ghost", node->range, "%s", marker->error);
  else if (!marker->text)
    acsl_for_preprocessor(loader->acsl, &marker->annotation); // for its error
  if (!marker->text)
    return ANNOTATION_UNKNOWN;
  Annotation annotation = annotation_of(node);
  AnnotationKind kind = acsl_classify(loader->acsl, &annotation);
  if (kind != ANNOTATION_GHOST)
    return kind;
  ghost_error(loader, node->range,
              "the word ghost must start its comment, and cannot stand in ghost code or a macro");
  return ANNOTATION_UNKNOWN;
}

void ghost_error(Loader *loader, Range range, const char *message) {
  diagnostics_add(loader->diagnostics, SEVERITY_ERROR, "ghost", range, "%s", message);
}
