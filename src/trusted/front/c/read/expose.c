#include "front/c/read/expose.h"

#include "front/c/read/known.h"

#include <glib.h>
#include <string.h>

static size_t word_length(const char *at) {
  size_t length = 0;
  while (g_ascii_isalnum(at[length]) || at[length] == '_')
    length++;
  return length;
}

static char *skip_space(const char *at) {
  while (g_ascii_isspace(*at) || (at[0] == '\\' && g_ascii_isspace(at[1])))
    at++;
  return (char *)at;
}

// What follows `token`, if that stands at `at`. Else NULL, also if `at` is.
static char *after(const char *at, const char *token) {
  if (!at || *at != *token)
    return NULL;
  size_t length = strlen(token);
  if (strncmp(at, token, length) != 0 || (word_length(token) && word_length(at) != length))
    return NULL;
  return skip_space(at + length);
}

static char *after_either(const char *at, const char *one, const char *other) {
  return after(at, one) ? after(at, one) : after(at, other);
}

static void overwrite(char *start, const char *end, const char *text) {
  for (char *at = start; at < end; at++)
    if (*at != '\n' && *at != '\r' && *at != '\\')
      *at = (char)(*text ? *text++ : ' ');
}

// Past the parenthesis that closes the one at `at`. NULL if a literal or a comment is in the way.
static char *after_group(const char *at) {
  for (int depth = 0; *at && !strchr("\";", *at) && !after_either(at, "/*", "//"); at++) {
    if (*at == '\'' && at[1] && at[2] == '\'')
      at += 2;
    else if ((depth += (*at == '(') - (*at == ')')) == 0)
      return skip_space(at + 1);
  }
  return NULL;
}

static bool expose_assumption(char *token) {
  char *gnu = after(after(after_either(token, "__attribute__", "__attribute"), "("), "(");
  char *name = gnu ? gnu : after(after_either(after(token, "[["), "gnu", "clang"), "::");
  char *open = after_either(name, "assume", "__assume__");
  char *close = after(open, "(") ? after_group(open) : NULL;
  char *end = gnu ? after(after(close, ")"), ")") : after(close, "]]");
  if (!end || strcspn(token, "\\\r\n") < strlen("_Assumption"))
    return false;
  overwrite(token, open, "_Assumption");
  overwrite(close, end, "");
  return true;
}

// GCC's `malloc(deallocator)` only causes warnings, and clang cannot parse it.
static bool hide_deallocators(char *token) {
  char *gnu = after(after(after_either(token, "__attribute__", "__attribute"), "("), "(");
  bool has_changed = false;
  for (char *item = gnu ? gnu : after(token, "[["); item;) {
    char *name = gnu ? item : after(after_either(item, "gnu", "__gnu__"), "::");
    name = name ? name : item;
    char *end = skip_space(name + word_length(name));
    bool has_arguments = *end == '(';
    end = has_arguments ? after_group(end) : end;
    if (end && has_arguments && (gnu || name != item) &&
        after_either(name, "malloc", "__malloc__")) {
      overwrite(item, end, "");
      has_changed = true;
    }
    item = after(end, ",");
  }
  return has_changed;
}

// A pragma can hide the warnings that say what clang has ignored, or make others errors.
static bool keep_warnings(char *name) {
  char *action = after(name, "diagnostic");
  if (after(action, "ignored"))
    overwrite(action, action + strlen("ignored"), "warning");
  else if (after_either(action, "error", "fatal"))
    *action = '_';
  else
    return false;
  return true;
}

// Clang warns of a pragma only if it does not know it, so one that is unknown here is misspelt.
static bool expose_pragma(char *text) {
  char *name = after_either(text, "GCC", "clang");
  name = name ? name : after(text, "STDC");
  name = name ? name : text;
  size_t length = word_length(name);
  g_autofree char *word = g_strndup(name, length);
  g_autofree char *arguments = g_strndup(name + length, strcspn(name + length, "/;\r\n"));
  g_strdelimit(arguments, "\\", ' ');
  Treatment treatment = pragma_treatment(word, arguments);
  if (treatment != UNKNOWN && treatment != UNKNOWN_ONWARDS)
    return keep_warnings(name);
  if (length)
    *name = '_';
  return true;
}

// A macro may make a pragma of its argument. No C starts with these words.
static bool starts_pragma(const char *token) {
  const char *name = after_either(token, "GCC", "clang");
  return after(name, "diagnostic") || after_either(name, "fp", "loop") ||
         after_either(after(token, "STDC"), "FP_CONTRACT", "FENV_ROUND") ||
         after_either(after(after(token, "float_control"), "("), "precise", "except");
}

bool expose_token(char *token) {
  if (!strchr("#_[GcSf", *token))
    return false;
  char *text = *token == '#' ? after(after(token, "#"), "pragma")
                             : after(after(after(token, "_Pragma"), "("), "\"");
  if (text && (*token != '#' || token + strcspn(token, "\r\n") > text))
    return expose_pragma(text);
  return starts_pragma(token) ? expose_pragma(token)
                              : expose_assumption(token) || hide_deallocators(token);
}
