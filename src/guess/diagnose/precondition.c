// A run-time error that comes straight from the inputs is more often a precondition that nobody
// wrote down than wrong code.
#include "base/json.h"
#include "core/print.h"
#include "diagnose/aliases.h"
#include "diagnose/finding.h"
#include "diagnose/known_needs.h"
#include "infer/cbmc_spelling.h"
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
static const char *as_clause(Arena *arena, const Function *function, const Expr *predicate) {
  const char *text = function->speaks_cbmc && function->contract
                         ? cbmc_predicate(arena, predicate, NULL, NULL)
                         : NULL;
  return text ? arena_printf(arena, "__CPROVER_requires(%s)", text)
              : arena_printf(arena, "requires %s;", expr_print(arena, predicate));
}

static const GPtrArray *needs_for(const Inquiry *inquiry, bool vets) {
  return known_needs(inquiry->prover, inquiry->function, vets);
}

static const char *clauses_with(Arena *arena, const Inquiry *inquiry, const Need *broken) {
  if (!broken->is_usual)
    return as_clause(arena, inquiry->function, broken->predicate);
  const char *text = NULL;
  FOR_EACH(const Need, need, needs_for(inquiry, true)) {
    if (need->is_usual && need->predicate && expr_equal(need->subject, broken->subject))
      text = arena_printf(arena, "%s%s%s", text ? text : "", text ? " " : "",
                          as_clause(arena, inquiry->function, need->predicate));
  }
  return text;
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
  const GPtrArray *needs = needs_for(inquiry, false);
  // The first goal has the simplest input.
  for (Case *which = inquiry->cases + 1; which < inquiry->cases + inquiry->count; which++) {
    const Goal *goal = &which->failure->goal;
    which->is_open &= !(kinds >> goal->kind & 1) || !needs_cover(needs, goal);
  }
}

// The one that the input breaks at this goal, after vetting; or NULL.
static const Need *need_of_check(Inquiry *inquiry, const Witness *witness) {
  const Goal *goal = &witness->goal;
  if (goal->kind != GOAL_REQUIRES && (goal->kind < GOAL_OVERFLOW || goal->kind > GOAL_MEMORY))
    return NULL;
  const Run *run = witness_run(inquiry->arena, witness, NULL);
  const Need *need = need_behind(needs_for(inquiry, false), goal, run);
  return need && need->predicate ? need_behind(needs_for(inquiry, true), goal, run) : need;
}

static const Need *need_of_overlap(const Inquiry *inquiry, const Witness *witness) {
  Arena *arena = inquiry->arena;
  Need *need = ARENA_NEW(arena, Need);
  need->predicate = witness_harmful_overlap(arena, witness);
  GPtrArray *alone = arena_list(arena);
  list_add(alone, need);
  if (need->predicate)
    needs_vet(inquiry->prover, inquiry->function, alone);
  return need->predicate ? need : NULL;
}

void finding_add_precondition(Inquiry *inquiry, json_t *finding, const Witness *witness) {
  Arena *arena = inquiry->arena;
  const Need *need = need_of_check(inquiry, witness);
  need = need ? need : need_of_overlap(inquiry, witness);
  if (!need)
    return;
  const char *subject = need->is_usual ? expr_print(arena, need->subject) : NULL;
  const char *clauses = need->predicate ? clauses_with(arena, inquiry, need) : NULL;
  json_object_set_new(finding, "cause", json_text(subject ? subject : clauses));
  if (subject)
    json_object_set_new(finding, "pointer", json_text(subject));
  if (clauses)
    json_object_set_new(finding, "precondition", json_text(clauses));
  finding_add_detail(
      finding, clauses
                   ? arena_printf(arena, "if no caller does that, say so: %s", clauses)
                   : arena_printf(arena,
                                  "if no caller does that, say which memory behind %s is valid; "
                                  "no simple precondition was found for it",
                                  subject));
}
