#include "front/c/link/unknown.h"

#include "front/c/link/folding.h"
#include "front/c/link/symbols.h"
#include "front/c/read/attributes.h"
#include "front/c/read/ignored.h"
#include "front/c/read/known.h"

#include <string.h>

// Each table leads to an Unsupported, or to NULL.
struct Unknowns {
  Reader *reader;
  Arena *arena;
  GHashTable *ignored;      // clang's unit to its list of Ignored
  GHashTable *declarations; // by clang's declaration
  GHashTable *symbols;      // by the first declaration: what any other one holds
  GHashTable *externals;    // likewise by name, for all units
  Folding *folding;
};

typedef struct {
  Unknowns *unknowns;
  Cursor root;
  bool with_body, has_statement_attributes;
  Cursor body; // that was left out
  const Unsupported *found;
} Search;

static const Unsupported *unknown_in(Unknowns *unknowns, Cursor declaration);

static const Unsupported *refusal(Unknowns *unknowns, Cursor place, const char *name,
                                  const char *where) {
  Unsupported unsupported = {arena_printf(unknowns->arena, "the attribute %s%s", name, where),
                             reader_name_range(unknowns->reader, place)};
  return arena_copy(unknowns->arena, &unsupported, sizeof unsupported);
}

// `name` is NULL for any.
static const Unsupported *judge_printed(const Search *search, Cursor declaration, Cursor place,
                                        const char *name) {
  FOR_EACH(const Attribute, attribute,
           printed_attributes(search->unknowns->arena, declaration, !name)) {
    if ((!name || strcmp(name, attribute->name) == 0) &&
        attribute_treatment(attribute->name, attribute->arguments) == UNKNOWN)
      return refusal(search->unknowns, place, attribute->name, "");
  }
  return NULL;
}

static const Unsupported *judge(const Search *search, Cursor attribute, Cursor declaration) {
  const char *name = attribute_name_of(search->unknowns->arena, attribute, declaration);
  if (!name)
    return NULL;
  if (attribute_needs_arguments(name))
    return judge_printed(search, declaration, attribute, name);
  Treatment treatment = attribute_treatment(name, NULL);
  bool is_on_function = declaration.kind == CXCursor_FunctionDecl ||
                        (declaration.kind == CXCursor_ParmDecl && strcmp(name, "nonnull") == 0);
  if (treatment == PROMISE && !is_on_function)
    return refusal(search->unknowns, attribute, name, " on a pointer to a function");
  return treatment == UNKNOWN ? refusal(search->unknowns, attribute, name, "") : NULL;
}

static const Unsupported *unknown_of_symbol(Unknowns *unknowns, Cursor declaration) {
  if (!g_hash_table_size(unknowns->symbols))
    return NULL;
  if (!is_external(declaration))
    return g_hash_table_lookup(unknowns->symbols, declaration_key(declaration));
  return g_hash_table_lookup(unknowns->externals, cursor_spelling(declaration));
}

static const Unsupported *follow(Unknowns *unknowns, Cursor reference) {
  Cursor named = cursor_referenced(reference);
  if (named.kind == CXCursor_FieldDecl || named.kind == CXCursor_EnumConstantDecl)
    named = cursor_semantic_parent(named);
  if (!kind_is_declaration(named.kind))
    return NULL;
  const Unsupported *found = unknown_in(unknowns, named);
  return found ? found : unknown_of_symbol(unknowns, named);
}

static enum CXChildVisitResult find_variable(Cursor cursor, G_GNUC_UNUSED Cursor parent,
                                             G_GNUC_UNUSED void *data) {
  if (cursor.kind == CXCursor_DeclRefExpr && cursor_referenced(cursor).kind == CXCursor_VarDecl)
    return CXChildVisit_Break;
  return cursor.kind == CXCursor_UnaryExpr ? CXChildVisit_Continue : CXChildVisit_Recurse;
}

// Whether it holds `__builtin_constant_p` of a variable. Of a const one, compilers disagree.
static enum CXChildVisitResult find_question(Cursor cursor, G_GNUC_UNUSED Cursor parent,
                                             G_GNUC_UNUSED void *data) {
  return cursor.kind == CXCursor_CallExpr && cursor_is_at_word(cursor, "__builtin_constant_p") &&
                 cursor_visit(cursor, find_variable, NULL)
             ? CXChildVisit_Break
             : CXChildVisit_Recurse;
}

// Whether clang may fold the expression into a type, a case or an enumerator.
static bool is_folded(Cursor expression, Cursor parent) {
  if (kind_is_declaration(parent.kind))
    return parent.kind != CXCursor_VarDecl || !cursor_equal(expression, cursor_initializer(parent));
  if (parent.kind != CXCursor_CaseStmt && parent.kind != CXCursor_CStyleCastExpr &&
      parent.kind != CXCursor_CompoundLiteralExpr)
    return parent.kind == CXCursor_UnaryExpr;
  g_autoptr(GArray) parts = cursor_children(parent);
  return !span_equal(cursor_extent(expression),
                     cursor_extent(g_array_index(parts, Cursor, parts->len - 1)));
}

// An index in a designator, or the condition of __builtin_choose_expr.
static bool is_selector(Cursor expression, Cursor parent) {
  if (parent.kind != CXCursor_UnexposedExpr)
    return false;
  g_autoptr(GArray) parts = cursor_children(parent);
  return parts->len > 1 &&
         !cursor_equal(expression, g_array_index(parts, Cursor, parts->len - 1)) &&
         (cursor_type(parent).kind == CXType_Void ||
          cursor_equal(expression, g_array_index(parts, Cursor, 0)));
}

// Why compilers may differ on its value. NULL if they agree.
static const char *doubt_about_value(const Search *search, Cursor cursor, Cursor parent) {
  if (!kind_is_expression(cursor.kind))
    return NULL;
  bool is_constant = is_folded(cursor, parent);
  if (is_constant && (find_question(cursor, parent, NULL) == CXChildVisit_Break ||
                      cursor_visit(cursor, find_question, NULL)))
    return "__builtin_constant_p of a variable in a constant expression";
  // A faulty enumerator bears only on what names it, and not on the rest of its enumeration.
  if (search->root.kind == CXCursor_EnumDecl || parent.kind == CXCursor_EnumConstantDecl)
    return NULL;
  if (parent.kind == CXCursor_UnaryExpr && cursor_extent(cursor).end == cursor_extent(parent).end)
    return NULL; // sizeof does not evaluate it
  return is_constant || cursor.kind == CXCursor_DeclRefExpr || is_selector(cursor, parent)
             ? folding_fault(search->unknowns->folding, cursor)
             : NULL;
}

static enum CXChildVisitResult visit(Cursor cursor, Cursor parent, void *data) {
  Search *search = data;
  const char *what = doubt_about_value(search, cursor, parent);
  if (what) {
    Unsupported unsupported = {what, reader_name_range(search->unknowns->reader, cursor)};
    search->found = arena_copy(search->unknowns->arena, &unsupported, sizeof unsupported);
    return CXChildVisit_Break;
  }
  switch (cursor.kind) {
  case CXCursor_CompoundStmt:
    if (search->with_body || parent.kind != CXCursor_FunctionDecl)
      break;
    search->body = cursor;
    return CXChildVisit_Continue;
  case CXCursor_UnexposedStmt: search->has_statement_attributes = true; break;
  case CXCursor_TypeRef:
  case CXCursor_DeclRefExpr:
  case CXCursor_MemberRefExpr: search->found = follow(search->unknowns, cursor); break;
  default:
    if (kind_is_attribute(cursor.kind))
      search->found = judge(search, cursor, parent);
  }
  return search->found ? CXChildVisit_Break : CXChildVisit_Recurse;
}

static const GPtrArray *ignored_in(Unknowns *unknowns, Cursor any) {
  Tree *tree = cursor_tree(any);
  GPtrArray *ignored = g_hash_table_lookup(unknowns->ignored, tree);
  if (!ignored) {
    ignored = find_ignored(unknowns->reader, unknowns->arena, tree);
    g_hash_table_insert(unknowns->ignored, tree, ignored);
  }
  return ignored;
}

// An extent may leave out the attributes at its ends, so these count up to the next semicolon.
static const Unsupported *find_ignored_near(const Search *search) {
  const GPtrArray *all = ignored_in(search->unknowns, search->root);
  if (!all->len)
    return NULL;
  Span extent = cursor_extent(search->root);
  bool is_cut = search->body.kind == CXCursor_CompoundStmt;
  FilePlace first = location_of_expansion(extent.start);
  unsigned start = first.offset;
  unsigned end = location_of_expansion(is_cut ? cursor_location(search->body) : extent.end).offset;
  FOR_EACH(const Ignored, ignored, all) {
    bool is_here = ignored->file == first.file;
    bool is_past =
        is_here && end < (is_cut || search->with_body ? ignored->offset : ignored->start);
    if (!is_past && ((is_here && start <= ignored->end) || (ignored->lasts && search->with_body)))
      return &ignored->unsupported;
  }
  return NULL;
}

static const Unsupported *search_in(Unknowns *unknowns, Cursor root, bool with_body) {
  Search search = {.unknowns = unknowns, .root = root, .with_body = with_body};
  cursor_visit(root, visit, &search);
  if (!search.found && search.has_statement_attributes)
    search.found = judge_printed(&search, root, root, NULL);
  return search.found ? search.found : find_ignored_near(&search);
}

static const Unsupported *unknown_in(Unknowns *unknowns, Cursor declaration) {
  void *key = cursor_key(declaration), *found = NULL;
  if (g_hash_table_lookup_extended(unknowns->declarations, key, NULL, &found))
    return found;
  g_hash_table_insert(unknowns->declarations, key, NULL); // it may name itself
  found = (void *)search_in(unknowns, declaration, false);
  g_hash_table_insert(unknowns->declarations, key, found);
  return found;
}

static void survey(Unknowns *unknowns, const Item *item) {
  Cursor cursor = item->cursor;
  if (item->is_library || (cursor.kind != CXCursor_FunctionDecl && cursor.kind != CXCursor_VarDecl))
    return;
  void *found = cursor_has_attributes(cursor) || ignored_in(unknowns, cursor)->len
                    ? (void *)unknown_in(unknowns, cursor)
                    : NULL;
  if (found)
    g_hash_table_insert(unknowns->symbols, (void *)declaration_key(cursor), found);
  if (found && is_external(cursor))
    g_hash_table_insert(unknowns->externals, (void *)item->name, found);
}

Unknowns *unknowns_new(Reader *reader, Arena *arena, const GPtrArray *units) {
  Unknowns *unknowns = ARENA_NEW(arena, Unknowns);
  *unknowns = (Unknowns){reader,
                         arena,
                         arena_pointer_map(arena),
                         arena_pointer_map(arena),
                         arena_pointer_map(arena),
                         arena_string_map(arena),
                         folding_new(arena, units)};
  FOR_EACH(const Unit, unit, units) {
    FOR_EACH(const Item, item, unit->items)
      survey(unknowns, item);
  }
  return unknowns;
}

const Unsupported *unknown_in_function(Loader *loader, Cursor definition) {
  const Unsupported *found = search_in(loader->unknowns, definition, true);
  return found ? found : unknown_of_symbol(loader->unknowns, definition);
}
