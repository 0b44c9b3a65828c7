#include "pipeline/outcome.h"

json_t *outcome_new(const char *name, Range range) {
  json_t *entry = json_set_range(json_pack("{so}", "name", json_text(name)), range);
  json_object_update_new(
      entry, json_pack("{ss s[] s[] s[]}", "verdict", "proved", "relies_on", "uses", "goals"));
  return json_pack("{so s[] s[] s[] s[]}", "entry", entry, "assumptions", "diagnostics", "lemmas",
                   "callees");
}

json_t *outcome_entry(const json_t *outcome) {
  return json_object_get(outcome, "entry");
}

void outcome_set_verdict(json_t *outcome, const char *verdict) {
  json_object_set_new(outcome_entry(outcome), "verdict", json_string(verdict));
}

void outcome_set_unknown(json_t *outcome, const char *message) {
  outcome_set_verdict(outcome, "unknown");
  json_object_set_new(outcome_entry(outcome), "message", json_text(message));
}

void outcome_set_unsupported(json_t *outcome, Unsupported unsupported) {
  outcome_set_verdict(outcome, "unsupported");
  json_object_set_new(outcome_entry(outcome), "unsupported",
                      assumption_json(unsupported.range, unsupported.what));
}

void outcome_warn(json_t *outcome, const char *code, Range range, const char *message) {
  json_array_append_new(json_object_get(outcome, "diagnostics"),
                        json_diagnostic(&(Diagnostic){SEVERITY_WARNING, code, message, range}));
}

void outcome_use_premises(json_t *outcome, const Program *program, const Claim *claim) {
  json_t *lemmas = json_object_get(outcome, "lemmas");
  FOR_EACH(const Premise, premise, claim->status == CLAIM_PROVED ? claim->used : NULL) {
    unsigned position = 0;
    size_t at = 0;
    if (!g_ptr_array_find(program->lemmas, premise->origin, &position))
      continue;
    while (at < json_array_size(lemmas) &&
           json_integer_value(json_array_get(lemmas, at)) < position)
      at++;
    if (at == json_array_size(lemmas) || json_integer_value(json_array_get(lemmas, at)) != position)
      json_array_insert_new(lemmas, at, json_integer(position));
  }
}

json_t *assumption_json(Range range, const char *text) {
  return json_set_range(json_pack("{so}", "text", json_text(text)), range);
}

json_t *goal_json(Arena *arena, const Goal *goal) {
  json_t *json =
      json_set_range(json_pack("{ss}", "kind", goal_kind_name(goal->kind)), goal_range(goal));
  json_object_set_new(json, "text", json_text(goal_text(arena, goal)));
  if (goal->clause && goal->clause->name)
    json_object_set_new(json, "name", json_text(goal->clause->name));
  if (goal->clause && goal->clause->check)
    json_object_set_new(json, "check", json_text(check_name(goal->clause->check)));
  if (goal->clause && goal->clause->behavior)
    json_object_set_new(json, "behavior", json_text(goal->clause->behavior));
  if (goal->statement && goal->statement->kind == STMT_CALL)
    json_object_set_new(json, "callee", json_text(goal->statement->callee->name));
  if (goal->site)
    json_object_set_new(json, "site", json_set_range(json_object(), goal->site->range));
  return json;
}

json_t *proved_finding(Opinion opinion) {
  static const char *const words[][2] = {
      [OPINION_AGREES] = {"agrees"},
      [OPINION_UNDECIDED] = {"undecided"},
      [OPINION_FAILED] = {"failed", "cvc5 failed, so the proof of this has no second opinion"},
      [OPINION_DISAGREES] = {"disagrees", "cvc5 disagrees with the proof of this"}};
  return json_pack("{ss ss* ss*}", "verdict", words[opinion][1] ? "unknown" : "proved",
                   "second_opinion", words[opinion][0], "message", words[opinion][1]);
}
