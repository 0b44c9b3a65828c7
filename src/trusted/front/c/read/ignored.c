#include "front/c/read/ignored.h"

#include "front/c/read/attributes.h"
#include "front/c/read/known.h"

#include <string.h>

typedef struct {
  Reader *reader;
  Arena *arena;
  Location location;
  const char *message;
} Warning;

// What follows the word at the warning's place, up to one of `stops`. NULL if no file spells it.
static const char *arguments_at(const Warning *warning, const char *stops) {
  const char *at = spelled_text(warning->location);
  while (at && (g_ascii_isalnum(*at) || *at == '_' || *at == ':'))
    at++;
  return at ? arena_printf(warning->arena, "%.*s", (int)strcspn(at, stops), at) : NULL;
}

static Ignored *new_ignored(const Warning *warning, const char *what) {
  Ignored *ignored = ARENA_NEW(warning->arena, Ignored);
  Location location = warning->location;
  ignored->unsupported =
      (Unsupported){what, reader_range(warning->reader, (Span){location, location})};
  FilePlace place = location_of_expansion(location);
  ignored->file = place.file;
  ignored->start = ignored->end = ignored->offset = place.offset;
  return ignored;
}

static Ignored *judge_attribute(const Warning *warning) {
  const char *quoted = strchr(warning->message, '\'');
  const char *name = quoted ? attribute_name(warning->arena, quoted + 1)
                            : attribute_name_at(warning->arena, warning->location);
  name = name ? name : "";
  // GCC too ignores a misplaced `packed`, and a promise about pointers where there are none.
  if (attribute_treatment(name, attribute_needs_arguments(name) ? arguments_at(warning, ")")
                                                                : NULL) == HARMLESS ||
      strcmp(name, "packed") == 0 || strstr(warning->message, "pointer arguments") ||
      strstr(warning->message, "calling convention"))
    return NULL;
  Ignored *ignored = new_ignored(
      warning, arena_printf(warning->arena, "the attribute %s, which clang ignores", name));
  const char *text = ignored->file ? cfile_text(ignored->file) : NULL;
  ignored->lasts = !text;
  while (text && ignored->start > 0 && text[ignored->start - 1] != ';')
    ignored->start--;
  ignored->end += text ? strcspn(text + ignored->offset, ";") : 0;
  return ignored;
}

// A name that expose.c has misspelt is looked up by its other letters.
static Treatment treatment_at(const Warning *warning) {
  g_autofree char *name = g_strdup(spelled_token(warning->location));
  if (name && name[0] != '_')
    return pragma_treatment(name, arguments_at(warning, "/\r\n"));
  for (char first = 'a'; name && first <= 'z'; first++) {
    name[0] = first;
    if (pragma_treatment(name, NULL) == UNKNOWN_ONWARDS)
      return UNKNOWN_ONWARDS;
  }
  return UNKNOWN;
}

static Ignored *judge_pragma(const Warning *warning) {
  const char *named = strstr(warning->message, "#pragma ");
  named = named ? named + strlen("#pragma ") : NULL;
  if (g_str_has_prefix(warning->message, "pragma diagnostic") ||
      (named && pragma_treatment(attribute_name(warning->arena, named), NULL) == HARMLESS))
    return NULL;
  Treatment treatment = g_str_has_prefix(warning->message, "unknown pragma") ? treatment_at(warning)
                                                                             : UNKNOWN_ONWARDS;
  if (treatment == HARMLESS)
    return NULL;
  Ignored *ignored = new_ignored(warning, "this pragma");
  ignored->lasts =
      treatment != UNKNOWN || !kind_is_statement(location_holder(warning->location).kind);
  return ignored;
}

GPtrArray *find_ignored(Reader *reader, Arena *arena, Tree *tree) {
  GPtrArray *found = arena_list(arena);
  g_autoptr(GArray) all = tree_diagnostics(tree);
  for (unsigned i = 0; i < all->len; i++) {
    const ClangDiagnostic *diagnostic = &g_array_index(all, ClangDiagnostic, i);
    const char *option = diagnostic->option;
    bool is_attribute = g_str_has_suffix(option, "-attributes") && !strstr(option, "deprecated");
    Warning warning = {reader, arena, diagnostic->location, diagnostic->message};
    if (g_str_equal(warning.message, "integer overflow in preprocessor expression")) {
      Ignored *condition = new_ignored(&warning, "an #if whose condition overflows");
      condition->lasts = true;
      list_add(found, condition);
    }
    if (!is_attribute && !g_str_has_suffix(option, "-pragmas") &&
        !g_str_has_prefix(option, "-Wignored-pragma"))
      continue;
    const Ignored *ignored = (is_attribute ? judge_attribute : judge_pragma)(&warning);
    if (ignored)
      list_add(found, ignored);
  }
  return found;
}
