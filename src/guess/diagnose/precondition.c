// A run-time error that comes straight from the inputs is more often a precondition that nobody
// wrote down than wrong code.
#include "base/json.h"
#include "core/print.h"
#include "diagnose/finding.h"
#include "infer/vetting.h"

static bool is_broken(const Need *need, const Run *run) {
  return need->predicate && snapshot_test(run->entry, need->predicate) == TRUTH_FALSE;
}

// The one that the input breaks, or else one that has no clause. NULL if there is neither.
static const Need *need_behind(const GPtrArray *needs, const Goal *goal, const Run *run) {
  const Need *vague = NULL;
  FOR_EACH(const Need, need, needs) {
    if (need_answers(need, goal) && is_broken(need, run))
      return need;
    if (need_answers(need, goal) && need->is_usual && !need->predicate)
      vague = need;
  }
  return vague;
}

// Those about one pointer make sense only together.
static const char *clauses_with(Arena *arena, const GPtrArray *needs, const Need *broken) {
  const char *text = NULL;
  FOR_EACH(const Need, need, needs) {
    bool is_partner = need->is_usual && broken->is_usual && need->predicate &&
                      expr_equal(need->subject, broken->subject);
    if (need == broken || is_partner)
      text = arena_printf(arena, "%s%srequires %s;", text ? text : "", text ? " " : "",
                          expr_print(arena, need->predicate));
  }
  return text;
}

static void find_needs(Inquiry *inquiry) {
  if (!inquiry->needs)
    inquiry->needs = needs_of(inquiry->arena, inquiry->prover->program, inquiry->function);
}

bool finding_lacks_precondition(const json_t *finding) {
  return json_object_get(finding, "pointer") && json_object_get(finding, "precondition");
}

void inquiry_spare_needy(Inquiry *inquiry) {
  unsigned kinds = 0;
  for (const Case *which = inquiry->cases; which < inquiry->cases + inquiry->count; which++)
    if (finding_lacks_precondition(which->failure->finding))
      kinds |= 1U << which->failure->goal.kind;
  if (kinds == 0 || inquiry->effort != EFFORT_QUICK)
    return;
  find_needs(inquiry);
  // The first goal has the simplest input.
  for (Case *which = inquiry->cases + 1; which < inquiry->cases + inquiry->count; which++) {
    const Goal *goal = &which->failure->goal;
    which->is_open &= !(kinds >> goal->kind & 1) || !needs_cover(inquiry->needs, goal);
  }
}

void finding_add_precondition(Inquiry *inquiry, json_t *finding, const Witness *witness) {
  Arena *arena = inquiry->arena;
  const Goal *goal = &witness->goal;
  if (goal->kind != GOAL_REQUIRES && (goal->kind < GOAL_OVERFLOW || goal->kind > GOAL_MEMORY))
    return;
  find_needs(inquiry);
  const Run *run = witness_run(arena, witness, NULL);
  const Need *need = need_behind(inquiry->needs, goal, run);
  if (need && need->predicate && !inquiry->are_needs_vetted) {
    needs_vet(inquiry->prover, inquiry->function, inquiry->needs);
    inquiry->are_needs_vetted = true;
    need = need_behind(inquiry->needs, goal, run);
  }
  if (!need)
    return;
  const char *subject = need->is_usual ? expr_print(arena, need->subject) : NULL;
  const char *clauses = need->predicate ? clauses_with(arena, inquiry->needs, need) : NULL;
  json_object_set_new(finding, "cause", json_text(subject ? subject : clauses));
  if (subject)
    json_object_set_new(finding, "pointer", json_text(subject));
  if (clauses)
    json_object_set_new(finding, "precondition", json_text(clauses));
  finding_add_detail(
      finding, clauses ? arena_printf(arena, "if no caller does that, say so: %s", clauses)
                       : arena_printf(arena,
                                      "if no caller does that, say what %s leads to; no simple "
                                      "precondition was found that does",
                                      subject));
}
