// Which arm a _Generic selects, which libclang does not tell.
#include "front/c/lower/generic.h"

#include "front/c/link/types.h"
#include "front/c/lower/scope.h"

#include <string.h>

typedef enum { DIFFERS, MATCHES, UNCLEAR } Match;

// An enumeration also matches the integer type that underlies it, an array one of no length, and a
// function one with no prototype. So do pointers to them.
static bool has_other_matches(ClangType type) {
  while (type.kind == CXType_Pointer)
    type = ctype_canonical(ctype_pointee(type));
  return type.kind == CXType_Enum || is_array_type(type) || type.kind == CXType_FunctionProto ||
         type.kind == CXType_FunctionNoProto;
}

static Match match_type(Lowering *lowering, const char *written, ClangType actual) {
  static const char *const spelled_out =
      "^((const|volatile|signed|unsigned|char|short|int|long|float|double|void|_Bool|__int128|"
      "(struct|union) \\w+)\\b| |\\*)+$";
  const Cursor *named = scope_find(lowering, written);
  ClangType type = named ? ctype_canonical(cursor_type(*named)) : actual;
  Match otherwise = has_other_matches(actual) || has_other_matches(type) ? UNCLEAR : DIFFERS;
  if (named)
    return ctype_equal(type, actual) ? MATCHES : otherwise;
  const char *spelling = ctype_spelling(actual);
  if (strcmp(written, spelling) == 0)
    return MATCHES;
  return g_regex_match_simple(spelled_out, written, 0, 0) ? otherwise : UNCLEAR;
}

const Node *selected_arm(Lowering *lowering, const Node *selection) {
  ClangType actual = ctype_unqualified(node_type(selection->children[0]));
  const Node *last = NULL, *fallback = NULL;
  unsigned candidates = 0;
  bool is_clear = !is_array_type(actual);
  for (unsigned i = 1; i < selection->count; i++) {
    const Node *arm = selection->children[i];
    if (!ctype_equal(node_type(arm), node_type(selection)))
      continue;
    last = arm;
    candidates++;
    Match match = UNCLEAR;
    if (g_strcmp0(arm->selected_by, "default") == 0) {
      fallback = arm;
      continue;
    }
    if (arm->selected_by)
      match = match_type(lowering, arm->selected_by, actual);
    if (match == MATCHES)
      return arm;
    is_clear &= match == DIFFERS;
  }
  return candidates == 1 ? last : is_clear ? fallback : NULL;
}
