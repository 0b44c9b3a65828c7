#include "infer/cbmc_places.h"

#include <string.h>

static const char *past_blanks(const char *text) {
  for (;;) {
    text += strspn(text, " \t\r\n");
    const char *end = g_str_has_prefix(text, "/*") ? strstr(text + 2, "*/") : NULL;
    if (!end && !g_str_has_prefix(text, "//"))
      return text;
    text = end ? end + 2 : text + strcspn(text, "\r\n");
  }
}

static const char *past_word(const char *text) {
  while (g_ascii_isalnum(*text) || *text == '_')
    text++;
  return text;
}

// Past `word (...)`, or NULL if that is not there.
static const char *past_group(const char *word) {
  const char *text = past_blanks(past_word(word));
  if (past_word(word) == word || *text != '(')
    return NULL;
  for (unsigned depth = 0; *text; text = past_blanks(text + 1)) {
    if (*text == '\'' || *text == '"')
      for (char quote = *text++; text[0] && text[1] && *text != quote; text++)
        text += *text == '\\';
    if (!*text)
      break;
    depth += (*text == '(') - (*text == ')');
    if (depth == 0)
      return text + 1;
  }
  return NULL;
}

static bool is_word(const char *text, const char *word) {
  return g_str_has_prefix(text, word) && past_word(text) == text + strlen(word);
}

// What looks like a call is a clause, or a macro for some, unless it begins a loop's body.
static const char *past_clause(const char *word, bool is_loop) {
  const char *end = past_group(word);
  if (!end || !is_loop || g_str_has_prefix(word, "__CPROVER_loop_invariant") ||
      is_word(word, "__CPROVER_assigns") || is_word(word, "__CPROVER_decreases"))
    return end;
  const char *next = past_blanks(end);
  bool begins_body = is_word(word, "if") || is_word(word, "for") || is_word(word, "while") ||
                     is_word(word, "switch") || (*next != '{' && past_word(next) == next);
  return begins_body ? NULL : end;
}

static ClausePlaces places_from(Range owner, const char *head, bool is_loop) {
  if (!head || owner.file->is_library)
    return (ClausePlaces){0};
  const char *text = owner.file->text, *end = head, *measure = NULL;
  for (const char *next = NULL; (next = past_clause(past_blanks(end), is_loop)); end = next)
    measure = is_word(past_blanks(end), "__CPROVER_decreases") ? end : measure;
  return (ClausePlaces){owner.file, owner.start, (uint32_t)(head - text),
                        (uint32_t)((measure ? measure : end) - text), (uint32_t)(end - text)};
}

ClausePlaces cbmc_places_of_loop(const Stmt *loop) {
  if (!loop->range.file || loop->loop->is_from_macro || loop->loop->is_goto)
    return (ClausePlaces){0};
  const char *word = loop->range.file->text + loop->range.start;
  ClausePlaces places =
      places_from(loop->range, is_word(word, "do") ? past_word(word) : past_group(word), true);
  if (loop->loop->contract.variant && places.invariants == places.end)
    places.invariants = list_length(loop->loop->contract.assigns) ? 0 : places.head;
  return places;
}

static bool names_parameters(const Function *function, const char *start, const char *end) {
  FOR_EACH(const Variable, parameter, function->parameters) {
    start = g_strstr_len(start, end - start, parameter->name);
    if (!start)
      return false;
  }
  return true;
}

// CBMC takes a contract from one declaration only, so new clauses join the others.
ClausePlaces cbmc_places_of_function(const Function *function) {
  Range written = function->contract ? function->contract->range : (Range){0},
        name = function->range;
  Range extent = function->extent;
  if (written.file &&
      (written.file != extent.file || written.start < extent.start || written.start > extent.end)) {
    const char *text = written.file->text;
    const char *found = g_strrstr_len(text, written.start, function->name);
    name = found ? (Range){written.file, (uint32_t)(found - text), 0} : (Range){0};
  }
  if (!name.file)
    return (ClausePlaces){0};
  const char *word = name.file->text + name.start, *head = past_group(word);
  return places_from(name, head && names_parameters(function, word, head) ? head : NULL, false);
}
