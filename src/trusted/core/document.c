#include "core/document.h"

#include <string.h>

const char *const report_verdicts[] = {"bug", "weak", "unsupported", "unknown", "proved", NULL};

json_t *report_new(const char *verdict) {
  return json_pack("{si ss s[] s[] s[] s[]}", "version", 1, "verdict", verdict, "functions",
                   "lemmas", "assumptions", "diagnostics");
}

bool report_is(const json_t *entry, const char *verdict) {
  return strcmp(json_get_text(entry, "verdict"), verdict) == 0;
}

const char *report_worse(const char *first, const char *second) {
  for (const char *const *verdict = report_verdicts; verdict[1]; verdict++)
    if (strcmp(first, *verdict) == 0 || strcmp(second, *verdict) == 0)
      return *verdict;
  return strcmp(first, "proved") == 0 && strcmp(second, "proved") == 0 ? "proved" : "unknown";
}
