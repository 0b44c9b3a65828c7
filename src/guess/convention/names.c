#include "convention/names.h"

#include <glib.h>
#include <string.h>

// In lower case, with an underscore between any two words.
static char *as_words(const char *name) {
  GString *words = g_string_new(NULL);
  for (const char *at = name ? name : ""; *at; at++) {
    if (at > name && g_ascii_isupper(*at) && g_ascii_islower(at[-1]))
      g_string_append_c(words, '_');
    g_string_append_c(words, g_ascii_tolower(*at));
  }
  return g_string_free(words, FALSE);
}

static bool says(const char *name, const char *pattern) {
  g_autofree char *words = as_words(name);
  return g_regex_match_simple(pattern, words, G_REGEX_RAW, 0);
}

#define WORD(choices) "(^|_)(" choices ")[0-9]*($|_)"

NumberName name_of_number(const char *name) {
  if (says(name, "len|size|capacity|" WORD("[a-z]*sz|cap|room|n?bytes|avail|space|siz")))
    return NAMED_LENGTH;
  if (says(name, "idx|index|offset|" WORD("pos|position|off|ofs|start|from|at|i|j|k|cursor")))
    return NAMED_POSITION;
  return says(name, "count|cnt|^num|^max|^n(memb|elem|item|block|word)|remain|" WORD(
                        "n|nb|nr|l|num|max|limit|left|total|used"))
             ? NAMED_COUNT
             : NAMED_OTHERWISE;
}

bool names_go_together(const char *pointer, const char *number) {
  g_autofree char *own = as_words(pointer), *other = as_words(number);
  char *stem = own + (g_str_has_prefix(own, "p_") ? 2 : 0);
  stem[strcspn(stem, "_")] = '\0';
  g_autofree char *escaped = g_regex_escape_string(stem, -1);
  g_autofree char *pattern =
      g_strdup_printf("^(max_?|num_?|n_?|(len|size)_?)?%s(_|len|size|sz|$)", escaped);
  return stem[0] && g_regex_match_simple(pattern, other, G_REGEX_RAW, 0);
}

bool name_says_end(const char *name) {
  return says(name, "end|" WORD("last|limit|stop|e|max|lim"));
}

bool name_says_success(const char *name) {
  return says(name, WORD("ok|okay|good|valid|success|succeeded"));
}

bool name_says_initialise(const char *function) {
  return says(function, WORD("init|initiali[sz]e|create|new|open|setup|make|begin|starts?"));
}

bool name_says_destroy(const char *function) {
  return says(function, "(destroy|free|close|deinit|uninit|cleanup|dispose|delete|release|term|"
                        "fini|teardown|_done|_end|_del)$");
}

bool name_hints_at_destroy(const char *function) {
  return name_says_destroy(function) ||
         says(function,
              WORD("destroy|free|close|deinit|uninit|cleanup|dispose|teardown|finali[sz]e|"
                   "final|finish|shutdown|exit|dtor|destruct"));
}

bool name_says_begin(const char *function) {
  return says(function, WORD("begin|starts?"));
}

bool name_says_finish(const char *function) {
  return says(function, "(_done|_end|_del)$");
}
