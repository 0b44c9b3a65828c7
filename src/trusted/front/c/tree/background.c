#include "front/c/tree/background.h"

#include "front/c/tree/libclang.h"

#include "front/c/tree/tree.h"

const char *text_spelled_at(CXTranslationUnit unit, CXSourceLocation location) {
  CXFile file;
  unsigned offset;
  clang_getSpellingLocation(location, &file, NULL, NULL, &offset);
  const char *text = file ? clang_getFileContents(unit, file, NULL) : NULL;
  return text ? text + offset : NULL;
}

static bool is_in_system(CXCursor cursor) {
  return clang_Location_isInSystemHeader(clang_getCursorLocation(cursor));
}

// CBMC's clauses reach the tree as this attribute.
static enum CXChildVisitResult find_clause(CXCursor child, G_GNUC_UNUSED CXCursor parent,
                                           void *unit) {
  if (!kind_is_attribute(child.kind))
    return CXChildVisit_Continue;
  const char *text = text_spelled_at(unit, clang_getCursorLocation(child));
  return text && g_str_has_prefix(text, "__suppress__") ? CXChildVisit_Break
                                                        : CXChildVisit_Continue;
}

static bool is_background(CXCursor cursor) {
  bool is_prototype = cursor.kind == CXCursor_FunctionDecl && !clang_isCursorDefinition(cursor);
  return (is_prototype || cursor.kind == CXCursor_TypedefDecl || kind_is_tag(cursor.kind)) &&
         is_in_system(cursor) && is_in_system(clang_getCanonicalCursor(cursor)) &&
         !(is_prototype && clang_Cursor_hasAttrs(cursor) &&
           clang_visitChildren(cursor, find_clause, clang_Cursor_getTranslationUnit(cursor)));
}

// An annotation reaches the tree as a variable, and only tags stand between it and its function.
static enum CXChildVisitResult sort_declaration(CXCursor cursor, G_GNUC_UNUSED CXCursor parent,
                                                void *data) {
  Background *background = data;
  const Listed *listed =
      arena_copy(background->arena, &(Listed){cursor, background->all->len}, sizeof(Listed));
  list_add(background->all, listed);
  list_add(!background->may_get_contract && is_background(cursor) ? background->rest
                                                                  : background->foreground,
           listed);
  if (!kind_is_tag(cursor.kind))
    background->may_get_contract = cursor.kind == CXCursor_VarDecl;
  return CXChildVisit_Continue;
}

Background *background_new(Arena *arena, CXTranslationUnit unit) {
  Background *background = ARENA_NEW(arena, Background);
  *background = (Background){arena, .all = arena_list(arena), .foreground = arena_list(arena),
                             .rest = arena_list(arena)};
  clang_visitChildren(clang_getTranslationUnitCursor(unit), sort_declaration, background);
  return background;
}

typedef struct {
  Background *background;
  unsigned position;
} Indexing;

static enum CXChildVisitResult index_name(CXCursor cursor, G_GNUC_UNUSED CXCursor parent,
                                          void *data) {
  const Indexing *indexing = data;
  Background *background = indexing->background;
  if (cursor.kind == CXCursor_FieldDecl || !kind_is_declaration(cursor.kind))
    return CXChildVisit_Continue;
  CXString spelling = clang_getCursorSpelling(cursor);
  char *name = arena_strdup(background->arena, clang_getCString(spelling));
  clang_disposeString(spelling);
  GPtrArray *known = g_hash_table_lookup(background->by_name, name);
  if (!known)
    g_hash_table_insert(background->by_name, name, known = arena_list(background->arena));
  list_add(known,
           arena_copy(background->arena, &(Listed){cursor, indexing->position}, sizeof(Listed)));
  if (kind_is_tag(cursor.kind))
    clang_visitChildren(cursor, index_name, data);
  else
    list_add(background->names, name);
  return CXChildVisit_Continue;
}

static void index_names(Background *background) {
  if (background->by_name)
    return;
  background->by_name = arena_string_map(background->arena);
  background->names = arena_list(background->arena);
  FOR_EACH(const Listed, listed, background->rest)
    index_name(listed->cursor, listed->cursor, &(Indexing){background, listed->position});
}

const GPtrArray *background_find(Background *background, const char *name) {
  index_names(background);
  return g_hash_table_lookup(background->by_name, name);
}

const GPtrArray *background_names(Background *background) {
  index_names(background);
  return background->names;
}
