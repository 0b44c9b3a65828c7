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

const char *attribute_name_at(Arena *arena, Location location) {
  const char *token = spelled_token(location);
  const char *name = token ? attribute_name(arena, token) : NULL;
  if (!name || (strcmp(name, "gnu") != 0 && strcmp(name, "clang") != 0))
    return name;
  const char *text = spelled_text(location);
  return text ? attribute_name(arena, text + strlen(token) + strspn(text + strlen(token), ": \t"))
              : name;
}

const char *attribute_name_of(Arena *arena, Cursor attribute, Cursor declaration) {
  switch (attribute.kind) {
  case CXCursor_AsmLabelAttr: return "asm";
  case CXCursor_AlignedAttr: return "aligned";
  case CXCursor_VisibilityAttr: return "visibility";
  case CXCursor_ConstAttr:
  case CXCursor_PureAttr: return attribute.kind == CXCursor_PureAttr ? "pure" : "const";
  default: break;
  }
  // What clang knows of a built-in function lies at the name in a declaration.
  Location place = cursor_location(attribute);
  if (place == cursor_location(declaration) ||
      place == cursor_location(cursor_canonical(declaration)))
    return NULL;
  const char *name = attribute_name_at(arena, place);
  if (!name || attribute_treatment(name, "") != UNKNOWN)
    return name;
  // What `#pragma weak` adds may lie at the name in the pragma.
  return cursor_is_at_word(attribute, cursor_spelling(declaration)) ? "weak" : name;
}

GPtrArray *attributes_of(Arena *arena, Cursor declaration) {
  if (!cursor_has_attributes(declaration))
    return NULL;
  GPtrArray *found = arena_list(arena);
  g_autoptr(GArray) children = cursor_children(declaration);
  for (unsigned i = 0; i < children->len; i++) {
    Attribute attribute = {.cursor = g_array_index(children, Cursor, i)};
    if (kind_is_attribute(attribute.cursor.kind))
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

bool c_has_attribute(Arena *arena, Cursor declaration, const char *name) {
  return find(attributes_of(arena, declaration), name);
}

static const char *printed_string(Arena *arena, Cursor declaration, const char *name) {
  const Attribute *found = find(printed_attributes(arena, declaration, false), name);
  return found && found->arguments[0] == '"'
             ? arena_printf(arena, "%.*s", (int)strlen(found->arguments) - 2, found->arguments + 1)
             : NULL;
}

const char *attribute_string(Arena *arena, Cursor declaration, const char *name) {
  return c_has_attribute(arena, declaration, name) ? printed_string(arena, declaration, name)
                                                   : NULL;
}

// `weakref("name")` is printed as an alias too.
const char *c_alias_target(Arena *arena, Cursor declaration) {
  const GPtrArray *all = attributes_of(arena, declaration);
  return find(all, "alias") || find(all, "weakref") ? printed_string(arena, declaration, "alias")
                                                    : NULL;
}

bool c_is_weak(Arena *arena, Cursor declaration) {
  const GPtrArray *all = attributes_of(arena, declaration);
  return find(all, "weak") || find(all, "weakref") || find(all, "weak_import");
}

// `#pragma weak a = b` declares a, with two attributes at one place. A built-in function has such
// pairs too, but its declaration starts with a type.
bool c_is_alias_by_pragma(Cursor declaration) {
  if (!cursor_has_attributes(declaration) ||
      (declaration.kind == CXCursor_FunctionDecl &&
       cursor_location(declaration) != cursor_extent(declaration).start))
    return false;
  g_autoptr(GArray) children = cursor_children(declaration);
  for (unsigned i = 1; i < children->len; i++) {
    const Cursor *pair = &g_array_index(children, Cursor, i - 1);
    if (kind_is_attribute(pair[0].kind) && kind_is_attribute(pair[1].kind) &&
        cursor_location(pair[0]) == cursor_location(pair[1]))
      return true;
  }
  return false;
}

static unsigned noreturns_in(ClangType type) {
  const char *text = ctype_spelling(type);
  unsigned count = 0;
  for (const char *at = text; (at = strstr(at, "__attribute__((noreturn))")); at++)
    count++;
  return count;
}

// GNU's attribute is part of the type, whose spelling also has those of parameters and the result.
bool c_is_noreturn_type(ClangType function) {
  ClangType type = ctype_canonical(function);
  unsigned own = noreturns_in(type);
  if (own)
    own -= noreturns_in(ctype_result(type));
  for (int i = 0; own && i < ctype_argument_count(type); i++)
    own -= noreturns_in(ctype_argument(type, i));
  return own;
}
