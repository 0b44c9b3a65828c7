// What attributes and pragmas ask of the linker and the start-up code: names that may stay
// undefined, two names for one object, and code that runs before main.
#include "front/c/lower.h"

#include <string.h>

struct Linkage {
  GHashTable *weak;    // name
  GHashTable *renamed; // name: one that may stand for the object of another
  GHashTable *owners;  // the linker's name to the first name in C that has it
};

static const char *linker_name(Arena *arena, CXCursor declaration, const char *name) {
  if (!clang_Cursor_hasAttrs(declaration))
    return name;
  g_autoptr(GArray) children = cursor_children(declaration);
  for (unsigned i = 0; i < children->len; i++)
    if (g_array_index(children, CXCursor, i).kind == CXCursor_AsmLabelAttr)
      return take_string(arena, clang_getCursorSpelling(g_array_index(children, CXCursor, i)));
  return name;
}

static void note_symbol(Loader *loader, CXCursor declaration, const char *name) {
  Linkage *linkage = loader->linkage;
  if (c_has_attribute(loader, declaration, "weak(ref)?"))
    g_hash_table_add(linkage->weak, (void *)name);
  if (declaration.kind != CXCursor_VarDecl)
    return;
  const char *label = linker_name(loader->arena, declaration, name);
  const char *owner = g_hash_table_lookup(linkage->owners, label);
  if (!owner) {
    g_hash_table_insert(linkage->owners, (void *)label, (void *)name);
  } else if (strcmp(owner, name) != 0) {
    if (strcmp(label, name) != 0)
      g_hash_table_add(linkage->renamed, (void *)name);
    if (strcmp(label, owner) != 0)
      g_hash_table_add(linkage->renamed, (void *)owner);
  }
}

// Libclang shows nothing of these pragmas.
static void note_pragmas(Loader *loader) {
  g_autoptr(GRegex) pragma = g_regex_new(
      "ragma\\W+(?:weak[ \t]+(\\w+)\\b(?![ \t]*=)|(?:weak|redefine_extname)[ \t]+(\\w+))",
      G_REGEX_RAW, 0, NULL);
  FOR_EACH(const SourceFile, file, reader_files(loader->reader)) {
    g_autoptr(GMatchInfo) match = NULL;
    const char *first = strstr(file->text, "ragma");
    for (g_regex_match(pragma, first ? first : "", 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
      int group = g_match_info_get_match_count(match) - 1;
      g_autofree char *name = g_match_info_fetch(match, group);
      g_hash_table_add(group == 1 ? loader->linkage->weak : loader->linkage->renamed,
                       (void *)arena_strdup(loader->arena, name));
    }
  }
}

static bool runs_before_main(Loader *loader, CXCursor declaration) {
  return c_has_attribute(loader, declaration,
                         "(constructor|section\\(\"\\.(preinit_array|init_array|ctors))");
}

void survey_linkage(Loader *loader, const GPtrArray *units) {
  loader->linkage = ARENA_NEW(loader->arena, Linkage);
  *loader->linkage = (Linkage){arena_string_map(loader->arena), arena_string_map(loader->arena),
                               arena_string_map(loader->arena)};
  note_pragmas(loader);
  FOR_EACH(const Unit, unit, units) {
    FOR_EACH(const Item, item, unit->items) {
      if (item->is_library ||
          (item->cursor.kind != CXCursor_VarDecl && item->cursor.kind != CXCursor_FunctionDecl))
        continue;
      note_symbol(loader, item->cursor, item->name);
      loader->has_constructor |= runs_before_main(loader, item->cursor);
    }
  }
}

const char *unmodelled_linkage(Loader *loader, CXCursor declaration) {
  if (clang_getCursorLinkage(declaration) == CXLinkage_NoLinkage)
    return NULL;
  const char *name = take_string(loader->arena, clang_getCursorSpelling(declaration));
  note_symbol(loader, declaration, name); // it may stand in a block
  if (declaration.kind == CXCursor_VarDecl && g_hash_table_contains(loader->linkage->renamed, name))
    return "an alias of another object";
  if (g_hash_table_contains(loader->linkage->weak, name) &&
      !g_hash_table_contains(loader->definitions, name) &&
      !c_has_attribute(loader, declaration, "alias\\b(?!.*\\bweakref)") &&
      clang_Cursor_isNull(clang_getCursorDefinition(declaration)))
    return "a weak symbol with no definition, whose address may be null";
  return NULL;
}
