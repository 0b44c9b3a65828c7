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

Verdict verdict_named(const char *name) {
  for (Verdict verdict = VERDICT_BUG; verdict <= VERDICT_PROVED; verdict++)
    if (strcmp(name, report_verdicts[verdict]) == 0)
      return verdict;
  return VERDICT_UNKNOWN;
}

Verdict verdict_of(const json_t *entry) {
  return verdict_named(json_get_text(entry, "verdict"));
}

const char *report_worse(const char *first, const char *second) {
  Verdict a = verdict_named(first), b = verdict_named(second);
  return report_verdicts[MIN(a, b)];
}
