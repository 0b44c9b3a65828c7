// Variables and string literals. Each is made when it is first mentioned, and an external name
// means the same one in all units.
#include "front/c/lower/objects.h"

#include "analysis/accesses.h"
#include "analysis/const_members.h"
#include "core/derivation.h"
#include "front/c/link/linkage.h"
#include "front/c/link/qualifiers.h"
#include "front/c/link/symbols.h"
#include "front/c/link/types.h"
#include "front/c/lower/addresses.h"
#include "front/c/lower/emit.h"
#include "front/c/lower/initializers.h"
#include "front/c/lower/scope.h"
#include "front/c/lower/values.h"
#include "front/c/read/attributes.h"

static bool has_qualifier(ClangType type, bool (*test)(ClangType)) {
  type = ctype_canonical(type);
  return test(type) || (is_array_type(type) && has_qualifier(ctype_element(type), test));
}

// What a ghost's initialiser reads of other globals is their initial value.
static const Expr *initial_value(const Expr *expr, void *data) {
  Lowering *lowering = data;
  const Expr *addressed = place_addressed(expr) ? expr->operands[0] : NULL;
  if (addressed) {
    for (; place_is_part(addressed); addressed = addressed->operands[0])
      if (addressed->count > 1 && addressed->operands[1]->kind != EXPR_INTEGER)
        break;
    if (addressed->kind == EXPR_VARIABLE)
      return expr;
  }
  if (expr->kind == EXPR_VARIABLE && expr->variable->initializer)
    return expr->variable->initializer;
  if (addressed || expr->kind == EXPR_VARIABLE || expr->kind == EXPR_DEREF ||
      (expr->kind == EXPR_INDEX && expr->operands[0]->type->kind == TYPE_POINTER))
    c_mark_unsupported(lowering, expr->range, "an initialiser that reads an unknown value");
  return NULL;
}

static void initialize_global(Loader *loader, Variable *variable, Cursor definition,
                              Unsupported *unsupported) {
  Lowering lowering = lowering_new(loader, NULL, unsupported);
  lowering.is_ghost = variable->is_ghost;
  Cursor written = cursor_initializer(definition);
  if (cursor_is_null(written)) {
    variable->initializer = c_zero_of(&lowering, variable->type, variable->range);
  } else {
    Node *tree = g_hash_table_lookup(loader->trees, cursor_key(definition));
    tree = tree ? tree : node_read_initializer(loader->reader, definition, loader->diagnostics);
    if (!tree)
      return;
    g_hash_table_insert(loader->trees, cursor_key(definition), tree);
    const Expr *value = lower_initializer(&lowering, tree, variable->type);
    variable->initializer =
        variable->is_ghost ? expr_rewrite(loader->arena, value, initial_value, &lowering) : value;
  }
  FOR_EACH(const Stmt, stmt, lowering.out) {
    const Expr *check = stmt->clause ? stmt->clause->predicate : stmt->value;
    if (!only_checks(lowering.out) || check->kind == EXPR_BOOLEAN)
      c_mark_unsupported(&lowering, stmt->range,
                         "an initialiser that is not a well-defined constant");
  }
  if (c_alias_target(loader->arena, definition))
    c_mark_unsupported(&lowering, variable->range, "an alias of another object");
  if (unsupported->what)
    variable->initializer = NULL;
  else
    note_faulty_addresses(&lowering, variable);
}

// Start-up code passes over the sections that are named so.
static bool is_left_as_found(Loader *loader, Cursor definition) {
  const char *section = attribute_string(loader->arena, definition, "section");
  return section && g_regex_match_simple("no_?init|uninit", section, G_REGEX_CASELESS, 0);
}

static Variable *new_variable(Loader *loader, Cursor declaration, VariableKind kind) {
  ClangType type = cursor_type(declaration);
  Variable *variable =
      variable_new(loader->arena, cursor_spelling(declaration), lower_type(loader, type), kind,
                   reader_name_range(loader->reader, declaration));
  variable->is_volatile = has_qualifier(type, ctype_is_volatile);
  variable->read_only = !variable->is_volatile && has_qualifier(type, ctype_is_const);
  if (variable->is_volatile && has_qualifier(type, ctype_is_const))
    const_members_note_volatile(loader->program, variable);
  variable->is_ghost = reader_is_ghost(loader->reader, cursor_location(declaration));
  // No other file can point to a ghost.
  variable->in_memory =
      type_is_aggregate(variable->type) || (is_external(declaration) && !variable->is_ghost);
  read_qualifiers(loader, variable, declaration);
  if (variable->is_ghost && reader_has_ghost_qualifier(loader->reader, declaration))
    g_hash_table_add(loader->ghost_pointers, variable);
  return variable;
}

Variable *c_variable_of(Loader *loader, Cursor declaration, const Function *owner) {
  void *key = (void *)declaration_key(declaration);
  Variable *variable = g_hash_table_lookup(loader->symbols, key);
  if (variable)
    return variable;
  if (cursor_has_global_storage(declaration) != 1) {
    variable = new_variable(loader, declaration, VARIABLE_LOCAL);
    g_hash_table_insert(loader->symbols, key, variable);
    return variable;
  }
  Cursor definition = cursor_definition(declaration);
  bool is_defined = !is_external(declaration) || !cursor_is_null(definition);
  if (is_external(declaration)) {
    const char *name = cursor_spelling(declaration);
    variable = g_hash_table_lookup(loader->globals, name);
    const Item *item = g_hash_table_lookup(loader->definitions, name);
    if (item && item->cursor.kind == CXCursor_VarDecl) {
      definition = item->cursor;
      is_defined = true;
    }
  }
  if (variable) {
    g_hash_table_insert(loader->symbols, key, variable);
    return variable;
  }
  definition = cursor_is_null(definition) ? declaration : definition;
  variable = new_variable(loader, definition, VARIABLE_GLOBAL);
  variable->is_static = !is_external(declaration);
  variable->owner = cursor_linkage(declaration) == CXLinkage_NoLinkage ? owner : NULL;
  g_hash_table_insert(loader->symbols, key, variable);
  if (is_external(declaration))
    g_hash_table_insert(loader->globals, (void *)variable->name, variable);
  list_add(loader->program->globals, variable);
  Unsupported *unsupported = ARENA_NEW(loader->arena, Unsupported);
  *unsupported = (Unsupported){unmodelled_linkage(loader, declaration), variable->range};
  if (!unsupported->what && is_defined && !is_left_as_found(loader, definition))
    initialize_global(loader, variable, definition, unsupported);
  if (unsupported->what) {
    g_hash_table_insert(loader->unmodelled, variable, unsupported);
    loader->program->hides_names = true;
  }
  return variable;
}

bool c_is_declared_otherwise(Loader *loader, const Variable *global, Cursor mention) {
  ClangType type = cursor_type(mention);
  const Type *seen = lower_type(loader, type), *own = global->type;
  const Item *item =
      global->is_static ? NULL : g_hash_table_lookup(loader->definitions, global->name);
  bool is_volatile = has_qualifier(type, ctype_is_volatile);
  // The compiler believes the declaration, so it must promise no more than the object keeps.
  if ((item && item->cursor.kind == CXCursor_FunctionDecl) ||
      (item && is_stored_otherwise(loader, global, cursor_referenced(mention), item->cursor)) ||
      (global->is_volatile && !is_volatile) ||
      (!is_volatile && !global->read_only && has_qualifier(type, ctype_is_const)))
    return true;
  if (seen->kind != TYPE_ARRAY || own->kind != TYPE_ARRAY)
    return !type_equal(seen, own);
  return !type_equal(seen->element, own->element) ||
         (seen->length > 0 && seen->length < own->length);
}

const Expr *string_object(Lowering *lowering, const Node *literal) {
  Loader *loader = lowering->loader;
  Variable *variable = g_hash_table_lookup(loader->symbols, literal);
  if (!variable) {
    variable =
        variable_new(loader->arena, cursor_spelling(literal->cursor),
                     lower_type(loader, node_type(literal)), VARIABLE_GLOBAL, literal->range);
    variable->in_memory = variable->read_only = true;
    variable->is_static = variable->is_string_literal = true;
    variable->initializer = lower_initializer(lowering, literal, variable->type);
    g_hash_table_insert(loader->symbols, (void *)literal, variable);
    list_add(loader->program->globals, variable);
  }
  Expr *place = expr_variable(loader->arena, variable);
  place->range = literal->range;
  return place;
}
