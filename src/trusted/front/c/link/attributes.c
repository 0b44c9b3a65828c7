// The attributes of declarations. Libclang names few of them, but prints them all.
#include "front/c/link/attributes.h"

#include <string.h>

// Where `pattern` matches the printed declaration, outside its strings. The caller frees it.
static GMatchInfo *find_printed(Loader *loader, CXCursor declaration, const char *pattern) {
  if (!clang_Cursor_hasAttrs(declaration))
    return NULL;
  CXPrintingPolicy policy = clang_getCursorPrintingPolicy(declaration);
  clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, 1);
  clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_SuppressInitializers, 1);
  Arena *arena = reader_arena(loader->reader);
  const char *text = take_string(arena, clang_getCursorPrettyPrinted(declaration, policy));
  clang_PrintingPolicy_dispose(policy);
  // Quotes within a string are printed bare.
  g_autoptr(GRegex) regex =
      g_regex_new(arena_printf(arena, "\".*?\"[,)](*SKIP)(*FAIL)|%s", pattern),
                  G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
  GMatchInfo *match = NULL;
  g_regex_match(regex, text, 0, &match);
  return match;
}

static bool is_printed_with(Loader *loader, CXCursor declaration, const char *pattern) {
  g_autoptr(GMatchInfo) match = find_printed(loader, declaration, pattern);
  return match && g_match_info_matches(match);
}

#define BEFORE_NAME "(?:__attribute__\\(\\(|\\[\\[\\w+::)"

bool c_has_attribute(Loader *loader, CXCursor declaration, const char *name_pattern) {
  g_autofree char *pattern = g_strdup_printf(BEFORE_NAME "%s\\b", name_pattern);
  return is_printed_with(loader, declaration, pattern);
}

const char *c_alias_target(Loader *loader, CXCursor declaration) {
  g_autoptr(GMatchInfo) match = find_printed(loader, declaration, BEFORE_NAME "alias\\(\"(.*?)\"");
  g_autofree char *target =
      match && g_match_info_matches(match) ? g_match_info_fetch(match, 1) : NULL;
  return target ? arena_strdup(loader->arena, target) : NULL;
}

// What `#pragma weak` adds is not printed. It lies at one of the pragma's two words, whereas what
// clang knows of a built-in function lies at the name in a declaration.
static bool is_weak_by_pragma(CXCursor declaration, const char *name) {
  g_autoptr(GArray) children = cursor_children(declaration);
  for (unsigned i = 0; i < children->len; i++) {
    CXCursor child = g_array_index(children, CXCursor, i);
    if (child.kind != CXCursor_UnexposedAttr)
      continue;
    CXSourceLocation place = clang_getCursorLocation(child);
    bool is_at_declaration =
        clang_equalLocations(place, clang_getCursorLocation(declaration)) ||
        clang_equalLocations(place, clang_getCursorLocation(clang_getCanonicalCursor(declaration)));
    if (cursor_is_at_word(child, "weak") || (!is_at_declaration && cursor_is_at_word(child, name)))
      return true;
  }
  return false;
}

bool c_is_weak(Loader *loader, CXCursor declaration, const char *name) {
  return clang_Cursor_hasAttrs(declaration) &&
         (c_has_attribute(loader, declaration, "weak(ref|_import)?") ||
          is_weak_by_pragma(declaration, name));
}

// `#pragma weak a = b` declares a, with two attributes at one place. A built-in function has such
// pairs too, but its declaration starts with a type.
bool c_is_alias_by_pragma(CXCursor declaration) {
  if (!clang_Cursor_hasAttrs(declaration) ||
      (declaration.kind == CXCursor_FunctionDecl &&
       !clang_equalLocations(clang_getCursorLocation(declaration),
                             clang_getRangeStart(clang_getCursorExtent(declaration)))))
    return false;
  g_autoptr(GArray) children = cursor_children(declaration);
  for (unsigned i = 1; i < children->len; i++) {
    const CXCursor *pair = &g_array_index(children, CXCursor, i - 1);
    if (clang_isAttribute(pair[0].kind) && clang_isAttribute(pair[1].kind) &&
        clang_equalLocations(clang_getCursorLocation(pair[0]), clang_getCursorLocation(pair[1])))
      return true;
  }
  return false;
}

uint64_t c_nonnull_parameters(Loader *loader, CXCursor declaration) {
  uint64_t parameters = 0;
  unsigned marked = 0, bare = 0;
  for (int i = 0; i < clang_Cursor_getNumArguments(declaration); i++)
    if (c_has_attribute(loader, clang_Cursor_getArgument(declaration, i), "nonnull")) {
      parameters |= UINT64_C(1) << MIN(i, LAST_PARAMETER_BIT);
      marked++;
    }
  g_autoptr(GMatchInfo) match =
      find_printed(loader, declaration, BEFORE_NAME "nonnull\\b\\(?([0-9, ]*)");
  for (; match && g_match_info_matches(match); g_match_info_next(match, NULL)) {
    g_autofree char *list = g_match_info_fetch(match, 1);
    g_auto(GStrv) positions = g_strsplit(list, ",", 0);
    bare += !positions[0];
    for (char **position = positions; *position; position++)
      parameters |=
          UINT64_C(1) << MIN(g_ascii_strtoull(*position, NULL, 10) - 1, LAST_PARAMETER_BIT);
  }
  // With no list it covers every parameter, unless it stands on one of them.
  return bare > marked ? UINT64_MAX : parameters;
}

static unsigned noreturns_in(Loader *loader, CXType type) {
  const char *text = take_string(reader_arena(loader->reader), clang_getTypeSpelling(type));
  unsigned count = 0;
  for (const char *at = text; (at = strstr(at, "__attribute__((noreturn))")); at++)
    count++;
  return count;
}

// GNU's attribute is part of the type, whose spelling also has those of parameters and the result.
static bool is_noreturn_type(Loader *loader, CXType type) {
  unsigned own = noreturns_in(loader, type);
  if (own)
    own -= noreturns_in(loader, clang_getResultType(type));
  for (int i = 0; own && i < clang_getNumArgTypes(type); i++)
    own -= noreturns_in(loader, clang_getArgType(type, i));
  return own;
}

bool c_is_noreturn(Loader *loader, CXCursor declaration) {
  return is_noreturn_type(loader, clang_getCanonicalType(clang_getCursorType(declaration))) ||
         is_printed_with(loader, declaration, "\\b_Noreturn\\b|\\[\\[noreturn\\]\\]");
}
