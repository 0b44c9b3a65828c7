#include "pipeline/unconfirmed.h"

#include "core/document.h"

void unconfirmed_withdraw(const Function *function, json_t *outcome) {
  json_t *entry = outcome_entry(outcome);
  if (!function || !function->is_too_large || function->contract ||
      !function_has_known_callers(function) || !report_is(entry, "bug"))
    return;
  g_autofree char *reason = g_strdup_printf(
      "'%s' is too large to check at its calls, so it is not known whether one passes this; "
      "give it a precondition",
      function->name);
  Verdict verdict = VERDICT_UNKNOWN;
  FOR_EACH_JSON(goal, entry, "goals") {
    if (report_is(goal, "bug")) {
      json_object_set_new(goal, "verdict", json_string(report_verdicts[VERDICT_UNKNOWN]));
      json_array_append_new(json_object_get(goal, "details"), json_text(reason));
      json_object_del(goal, "test");
    }
    verdict = MIN(verdict, verdict_of(goal));
  }
  if (json_object_get(entry, "unsupported"))
    verdict = MIN(verdict, VERDICT_UNSUPPORTED);
  json_object_set_new(entry, "verdict", json_string(report_verdicts[verdict]));
}
