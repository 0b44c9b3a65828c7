// What a declaration says of a variable beyond the type that the core language has for it.
#include "front/c/link/qualifiers.h"

#include "front/c/link/alignment.h"
#include "front/c/link/types.h"

#include <string.h>

enum { LARGE_ARRAY = 16 };

// The ABI of x86-64 aligns each array variable of 16 bytes or more to 16.
static bool aligns_large_arrays(Cursor declaration) {
  return g_str_has_prefix(cursor_target_triple(declaration), "x86_64");
}

void note_spellings(Loader *loader, const Variable *variable, ClangType type) {
  while (type.kind == CXType_Elaborated || type.kind == CXType_Typedef) {
    if (type.kind == CXType_Elaborated) {
      type = ctype_named(type);
      continue;
    }
    acsl_note_spelling(loader->acsl, variable, ctype_typedef_name(type));
    type = cursor_underlying_type(ctype_declaration(type));
  }
  if (type.kind == CXType_Enum)
    acsl_note_spelling(loader->acsl, variable, ctype_spelling(ctype_unqualified(type)));
}

static bool is_thread_local(Cursor declaration) {
  return g_regex_match_simple("^[^=\"]*\\b(__thread|_Thread_local|thread_local)\\b",
                              cursor_printed_head(declaration), G_REGEX_RAW, 0);
}

bool is_stored_otherwise(Loader *loader, const Variable *global, Cursor declaration,
                         Cursor definition) {
  if (cursor_tree(declaration) == cursor_tree(definition))
    return false;
  uint64_t asked = cursor_has_attributes(declaration) ? written_alignment(loader, declaration) : 0;
  return (asked != ANY_ALIGNMENT && asked > MAX(global->alignment, global->type->align)) ||
         is_thread_local(declaration) != is_thread_local(definition);
}

// The parameter's part of its function's signature, as clang spells that. The caller frees it.
static char *spelled_in_function(Cursor parameter) {
  Cursor function = cursor_semantic_parent(parameter);
  int index = cursor_argument_count(function) - 1;
  while (index >= 0 && !cursor_equal(cursor_argument(function, index), parameter))
    index--;
  const char *start = index < 0 ? NULL : strchr(cursor_display_name(function), '(');
  int depth = 0;
  for (const char *at = start; at && *at; at++) {
    depth += (*at == '(') - (*at == ')');
    if (depth > 1 || (depth == 1 && *at != ','))
      continue;
    if (index-- == 0)
      return g_strndup(start, at - start);
    start = at;
  }
  return NULL;
}

// Libclang gives such a parameter the type of the array, which lacks them. The text shows them,
// and so does the signature of its function, even behind a macro.
bool has_in_brackets(Loader *loader, Cursor parameter, const char *qualifier) {
  Range range = reader_range(loader->reader, cursor_extent(parameter));
  g_autofree char *written = g_strdup_printf("\\[[\\w\\s]*\\b_*%s_*\\b", qualifier);
  // A macro named RESTRICT is taken to be that, which can only add checks.
  GRegexCompileFlags flags = G_REGEX_RAW | (g_str_equal(qualifier, "const") ? 0 : G_REGEX_CASELESS);
  if (g_regex_match_simple(written, range_text(reader_arena(loader->reader), range), flags, 0))
    return true;
  g_autofree char *spelled = spelled_in_function(parameter);
  if (!spelled)
    return false;
  g_autofree char *pattern = g_strdup_printf("^[^)]*\\*[\\w ]*%s[\\w ]*(\\)|$)", qualifier);
  return g_regex_match_simple(pattern, spelled, G_REGEX_RAW, 0);
}

void read_qualifiers(Loader *loader, Variable *variable, Cursor declaration) {
  ClangType written = cursor_type(declaration), type = ctype_canonical(written);
  note_spellings(loader, variable, written);
  if (variable->type->kind == TYPE_POINTER) {
    bool is_array = is_array_type(type);
    variable->is_restrict =
        is_array ? has_in_brackets(loader, declaration, "restrict") : ctype_is_restrict(type);
    if (type.kind == CXType_ConstantArray)
      variable->declared_length = (uint64_t)ctype_length(type);
    variable->points_to_const = ctype_is_const(is_array ? type : ctype_pointee(type));
  }
  variable->alignment = MAX(ctype_alignment(written), 0);
  if (cursor_has_attributes(declaration)) {
    uint64_t asked = written_alignment(loader, declaration);
    variable->alignment = MAX(variable->alignment, asked);
  }
  if (variable->type->kind == TYPE_ARRAY &&
      (variable->type->size >= LARGE_ARRAY || variable->type->length < 0) &&
      aligns_large_arrays(declaration))
    variable->alignment = MAX(variable->alignment, LARGE_ARRAY);
}
