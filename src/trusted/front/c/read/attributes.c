#include "front/c/read/attributes.h"

#include "front/c/read/known.h"

#include <string.h>

const char *attribute_name(Arena *arena, const char *text) {
  int length = 0;
  while (g_ascii_isalnum(text[length]) || text[length] == '_')
    length++;
  bool is_wrapped =
      length > 4 && strncmp(text, "__", 2) == 0 && strncmp(text + length - 2, "__", 2) == 0;
  const char *name =
      arena_printf(arena, "%.*s", length - 4 * is_wrapped, text + (is_wrapped ? 2 : 0));
  return strcmp(name, "_Noreturn") == 0 ? "noreturn" : name;
}

const char *attribute_name_at(Arena *arena, CXTranslationUnit tree, CXSourceLocation location) {
  g_autofree char *token = spelled_token(tree, location);
  const char *name = token ? attribute_name(arena, token) : NULL;
  if (!name || (strcmp(name, "gnu") != 0 && strcmp(name, "clang") != 0))
    return name;
  const char *text = spelled_text(tree, location);
  return text ? attribute_name(arena, text + strlen(token) + strspn(text + strlen(token), ": \t"))
              : name;
}

const char *attribute_name_of(Arena *arena, CXCursor attribute, CXCursor declaration) {
  switch (attribute.kind) {
  case CXCursor_AsmLabelAttr: return "asm";
  case CXCursor_AlignedAttr: return "aligned";
  case CXCursor_VisibilityAttr: return "visibility";
  case CXCursor_ConstAttr:
  case CXCursor_PureAttr: return attribute.kind == CXCursor_PureAttr ? "pure" : "const";
  default: break;
  }
  // What clang knows of a built-in function lies at the name in a declaration.
  CXSourceLocation place = clang_getCursorLocation(attribute);
  if (clang_equalLocations(place, clang_getCursorLocation(declaration)) ||
      clang_equalLocations(place, clang_getCursorLocation(clang_getCanonicalCursor(declaration))))
    return NULL;
  const char *name = attribute_name_at(arena, clang_Cursor_getTranslationUnit(declaration), place);
  if (!name || attribute_treatment(name, "") != UNKNOWN)
    return name;
  // What `#pragma weak` adds may lie at the name in the pragma.
  return cursor_is_at_word(attribute, take_string(arena, clang_getCursorSpelling(declaration)))
             ? "weak"
             : name;
}

GPtrArray *attributes_of(Arena *arena, CXCursor declaration) {
  if (!clang_Cursor_hasAttrs(declaration))
    return NULL;
  GPtrArray *found = arena_list(arena);
  g_autoptr(GArray) children = cursor_children(declaration);
  for (unsigned i = 0; i < children->len; i++) {
    Attribute attribute = {.cursor = g_array_index(children, CXCursor, i)};
    if (clang_isAttribute(attribute.cursor.kind))
      attribute.name = attribute_name_of(arena, attribute.cursor, declaration);
    if (attribute.name)
      list_add(found, arena_copy(arena, &attribute, sizeof attribute));
  }
  return found;
}

static const Attribute *find(const GPtrArray *attributes, const char *name) {
  FOR_EACH(const Attribute, attribute, attributes) {
    if (strcmp(attribute->name, name) == 0)
      return attribute;
  }
  return NULL;
}

bool c_has_attribute(Arena *arena, CXCursor declaration, const char *name) {
  return find(attributes_of(arena, declaration), name);
}

static const char *printed_string(Arena *arena, CXCursor declaration, const char *name) {
  const Attribute *found = find(printed_attributes(arena, declaration, false), name);
  return found && found->arguments[0] == '"'
             ? arena_printf(arena, "%.*s", (int)strlen(found->arguments) - 2, found->arguments + 1)
             : NULL;
}

const char *attribute_string(Arena *arena, CXCursor declaration, const char *name) {
  return c_has_attribute(arena, declaration, name) ? printed_string(arena, declaration, name)
                                                   : NULL;
}

// `weakref("name")` is printed as an alias too.
const char *c_alias_target(Arena *arena, CXCursor declaration) {
  const GPtrArray *all = attributes_of(arena, declaration);
  return find(all, "alias") || find(all, "weakref") ? printed_string(arena, declaration, "alias")
                                                    : NULL;
}

bool c_is_weak(Arena *arena, CXCursor declaration) {
  const GPtrArray *all = attributes_of(arena, declaration);
  return find(all, "weak") || find(all, "weakref") || find(all, "weak_import");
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

static unsigned noreturns_in(Arena *arena, CXType type) {
  const char *text = take_string(arena, clang_getTypeSpelling(type));
  unsigned count = 0;
  for (const char *at = text; (at = strstr(at, "__attribute__((noreturn))")); at++)
    count++;
  return count;
}

// GNU's attribute is part of the type, whose spelling also has those of parameters and the result.
bool c_is_noreturn_type(Arena *arena, CXType function) {
  CXType type = clang_getCanonicalType(function);
  unsigned own = noreturns_in(arena, type);
  if (own)
    own -= noreturns_in(arena, clang_getResultType(type));
  for (int i = 0; own && i < clang_getNumArgTypes(type); i++)
    own -= noreturns_in(arena, clang_getArgType(type, i));
  return own;
}
