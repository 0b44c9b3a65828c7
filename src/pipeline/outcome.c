#include "pipeline/outcome.h"

json_t *outcome_new(const char *name, Range range) {
  json_t *entry = json_set_range(json_pack("{so}", "name", json_text(name)), range);
  json_object_update_new(
      entry, json_pack("{ss s[] s[] s[]}", "verdict", "unknown", "relies_on", "uses", "goals"));
  return json_pack("{so s[] s[]}", "entry", entry, "grounds", "diagnostics");
}

json_t *outcome_entry(const json_t *outcome) {
  return json_object_get(outcome, "entry");
}

static void set_verdict(json_t *outcome, Verdict verdict) {
  json_object_set_new(outcome_entry(outcome), "verdict", json_string(report_verdicts[verdict]));
}

void outcome_set_unknown(json_t *outcome, const char *message) {
  set_verdict(outcome, VERDICT_UNKNOWN);
  json_object_set_new(outcome_entry(outcome), "message", json_text(message));
}

void outcome_set_unsupported(json_t *outcome, Unsupported unsupported) {
  set_verdict(outcome, VERDICT_UNSUPPORTED);
  json_object_set_new(outcome_entry(outcome), "unsupported",
                      assumption_json(unsupported.range, unsupported.what));
}

json_t *ground_json(const Program *program, const Ground *ground) {
  unsigned position = 0;
  switch (ground->kind) {
  case GROUND_LEMMA:
    g_ptr_array_find(program->lemmas, ground->lemma, &position);
    return json_pack("{si}", "lemma", position);
  case GROUND_CALLEE: return json_pack("{si}", "callee", ground->function->position);
  case GROUND_CALLERS: return json_pack("{sb}", "callers", true);
  default: return assumption_json(ground->range, ground->text);
  }
}

void outcome_set_judgement(json_t *outcome, const Program *program, const Judgement *judgement) {
  Verdict verdict = judgement->verdict;
  FOR_EACH_JSON(goal, outcome_entry(outcome), "goals")
    verdict = MIN(verdict, verdict_of(goal));
  if (judgement->message)
    outcome_set_unknown(outcome, judgement->message);
  if (judgement->unsupported.what)
    outcome_set_unsupported(outcome, judgement->unsupported);
  set_verdict(outcome, verdict);
  FOR_EACH(const Ground, ground, judgement->grounds)
    json_array_append_new(json_object_get(outcome, "grounds"), ground_json(program, ground));
  FOR_EACH(const Diagnostic, warning, judgement->warnings)
    json_array_append_new(json_object_get(outcome, "diagnostics"), json_diagnostic(warning));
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

Opinion goal_opinion(const ProofGoal *goal) {
  Opinion opinion = OPINION_NONE;
  FOR_EACH(const Claim, claim, goal->claims)
    opinion = MAX(opinion, claim->opinion);
  return opinion;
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
