#include "diagnose/presumption.h"

#include "base/pool.h"
#include "core/builder.h"
#include "core/document.h"
#include "core/print.h"
#include "diagnose/finding.h"
#include "diagnose/known_needs.h"
#include "infer/edits.h"
#include "infer/extents.h"
#include "infer/infer.h"
#include "prove/judgement.h"

typedef struct {
  Arena *arena;
  const Prover *prover;
  const Proof *proof;
  Failure *failures;
  const GPtrArray *needs; // Need
  GPtrArray *predicates;  // Expr: of the usual ones
  bool expects_bug;
} Trial;

// --- The second verification, in a worker, whose copy of the program it changes ---

static void adopt(const Trial *trial) {
  Arena *arena = trial->arena;
  const Function *function = trial->proof->function;
  Contract *contract = contract_copy(arena, function->contract);
  FOR_EACH(const Expr, predicate, trial->predicates) {
    Clause *clause = clause_new(arena, GOAL_REQUIRES, predicate, function->range);
    clause->is_inferred = true;
    contract_add(arena, contract, SLOT_REQUIRES, clause, ALWAYS);
    extent_publish(trial->prover->program, predicate);
  }
  Additions additions = {.contracts = arena_pointer_map(arena)};
  g_hash_table_insert(additions.contracts, (void *)function, contract);
  interface_adopt(trial->prover->program, &additions);
}

// -1 if the first proof has no such goal.
static int first_index(const Trial *trial, const Goal *goal) {
  int index = (int)trial->proof->goals->len - 1;
  while (index >= 0 && !goal_equal(&trial->failures[index].goal, goal))
    index--;
  return index;
}

// Failure: one for each goal that is open.
static GPtrArray *failures_of(Arena *arena, const Proof *proof) {
  GPtrArray *rest = arena_list(arena);
  FOR_EACH(const ProofGoal, goal, proof->goals) {
    Failure failure = {.goal = goal->goal, .blamed = arena_list(arena)};
    if (proof_goal_status(goal) != CLAIM_PROVED)
      list_add(rest, arena_copy(arena, &failure, sizeof failure));
  }
  return rest;
}

// A long proof with loops in it hardly ever goes through without invariants.
static bool has_loops(const Proof *proof) {
  FOR_EACH(const Event, event, proof->conditions->events)
    if (event->statement && event->statement->kind == STMT_LOOP)
      return true;
  return false;
}

// Failure: the goals that stay open, with what a quick search makes of them.
static GPtrArray *prove_and_diagnose(const Trial *trial, Proof **proof,
                                     const Inference **inference) {
  Arena *arena = trial->arena;
  const Prover *prover = trial->prover;
  const Function *function = trial->proof->function;
  if (trial->expects_bug) {
    *proof = proof_outline(arena, prover, function);
    GPtrArray *all = failures_of(arena, *proof);
    if (diagnose_at_once(prover, *proof, all) || (prover->is_settled && has_loops(*proof)))
      return all;
  }
  *proof = proof_new(arena, prover, function, NULL);
  if (prover->settings->infer) {
    proof_attempt(*proof, EFFORT_QUICK);
  } else if (prover->is_settled && trial->expects_bug) {
    // Tests have run, so all that is left to learn is whether the clauses complete the proof.
    proof_attempt_while_flawless(*proof);
    return failures_of(arena, *proof);
  } else if (prover->is_settled) {
    proof_glance(*proof);
    proof_attempt_while_flawless(*proof);
  } else {
    proof_glance(*proof);
    proof_attempt_while_hopeful(*proof);
  }
  *inference = infer_and_prove(arena, prover, proof);
  GPtrArray *rest = failures_of(arena, *proof);
  if (rest->len > 0)
    diagnose_function(prover, *proof, rest, EFFORT_QUICK, NULL, pool_seconds_left());
  return rest;
}

// Its "goals" has for each goal of the first proof: true if it is now proved, its finding if that
// is a bug, false if its weak contract can wait for the precondition, or else null.
static json_t *verify_again(G_GNUC_UNUSED size_t index, void *data) {
  const Trial *trial = data;
  Arena *arena = trial->arena;
  const Prover *prover = trial->prover;
  const Function *function = trial->proof->function;
  json_t *edits =
      json_pack("[o]", edit_contract(arena, LANGUAGE_C, function, "requires", trial->predicates));
  adopt(trial);
  Proof *proof = NULL;
  const Inference *inference = NULL;
  const GPtrArray *rest = prove_and_diagnose(trial, &proof, &inference);
  json_array_extend(edits, inference ? inference->report : NULL);

  json_t *goals = json_array();
  for (unsigned i = 0; i < trial->proof->goals->len; i++)
    json_array_append_new(goals, json_null());
  bool is_hopeful = prover->settings->infer;
  FOR_EACH(const Failure, failure, rest) {
    is_hopeful &= !failure->finding;
    arena_json(arena, failure->finding);
    if (report_is(failure->finding, "weak") && (failure->goal.kind >= GOAL_OVERFLOW || inference))
      json_array_set_new(goals, first_index(trial, &failure->goal), json_false());
    if (!report_is(failure->finding, "bug"))
      continue;
    int cause = failure->follows ? first_index(trial, &failure->follows->goal) : -1;
    if (cause >= 0 && report_is(failure->follows->finding, "bug"))
      json_object_set_new(failure->finding, "follows", json_integer(cause));
    json_array_set(goals, first_index(trial, &failure->goal), failure->finding);
  }
  if (is_hopeful)
    proof_attempt(proof, EFFORT_FULL);
  FOR_EACH(const ProofGoal, goal, proof->goals)
    if (proof_goal_status(goal) == CLAIM_PROVED)
      json_array_set_new(goals, first_index(trial, &goal->goal), json_true());
  json_t *answer = json_pack("{so}", "goals", goals), *mend = edits_as_suggestion(edits);
  if (proof_is_complete(proof) && judge_function(arena, prover, proof).verdict == VERDICT_PROVED)
    json_object_set(answer, "mend", mend);
  json_decref(mend);
  return answer;
}

// --- What that says of the first failures ---

static bool lacks_precondition(const Failure *failure) {
  return finding_lacks_precondition(failure->finding);
}

// The bug that stands for all that are mended. NULL if each has another bug besides.
static Failure *choose_lead(const Trial *trial, const json_t *goals) {
  for (unsigned i = 0; i < trial->proof->goals->len; i++)
    if (lacks_precondition(&trial->failures[i]) && !json_is_object(json_array_get(goals, i)))
      return &trial->failures[i];
  return NULL;
}

static void list_preconditions(const Trial *trial, json_t *finding, const char *heading) {
  json_t *clauses = json_array();
  FOR_EACH(const Expr, predicate, trial->predicates) {
    const char *clause =
        arena_printf(trial->arena, "requires %s;", expr_print(trial->arena, predicate));
    json_array_append_new(clauses, json_text(clause));
    if (!heading || strstr(json_get_text(finding, "precondition"), clause))
      continue;
    finding_add_detail(finding, heading);
    finding_add_detail(finding, arena_printf(trial->arena, "  %s", clause));
    heading = "";
  }
  json_object_set_new(finding, "preconditions", clauses);
}

static void follow(const Trial *trial, Failure *failure, const Failure *cause) {
  failure->follows = cause;
  json_object_del(failure->finding, "follows");
  if (cause)
    json_object_set_new(failure->finding, "follows", json_integer(cause - trial->failures));
  ((ProofGoal *)trial->proof->goals->pdata[failure - trial->failures])->is_explained = true;
}

// `lead` may be NULL.
static void take_other_bug(const Trial *trial, Failure *failure, json_t *finding,
                           const Failure *lead) {
  const json_t *cause = json_object_get(finding, "follows");
  failure->finding = finding;
  follow(trial, failure, cause ? &trial->failures[json_integer_value(cause)] : NULL);
  if (!lead) {
    list_preconditions(trial, finding, "the input meets what the function takes for granted:");
  } else if (!json_object_get(finding, "pointer")) {
    list_preconditions(trial, finding, NULL);
    finding_add_detail(finding,
                       arena_printf(trial->arena,
                                    "the precondition that line %u lacks does not rule this out",
                                    range_start(goal_range(&lead->goal)).line));
  }
}

static bool waits_for_precondition(const Trial *trial, const Failure *failure, const json_t *now) {
  return json_is_true(now) || lacks_precondition(failure) ||
         (!report_is(failure->finding, "bug") &&
          (json_is_false(now) || needs_cover(trial->needs, &failure->goal)));
}

static void take_answer(const Trial *trial, const json_t *answer) {
  const json_t *goals = json_object_get(answer, "goals"), *mend = json_object_get(answer, "mend");
  Failure *lead = choose_lead(trial, goals), *bearer = lead;
  for (unsigned i = 0; i < trial->proof->goals->len && !bearer; i++)
    if (json_is_object(json_array_get(goals, i)) &&
        !json_object_get(json_array_get(goals, i), "follows"))
      bearer = &trial->failures[i];
  for (unsigned i = 0; i < trial->proof->goals->len; i++) {
    Failure *failure = &trial->failures[i];
    json_t *now = json_array_get(goals, i);
    if (proof_goal_status(trial->proof->goals->pdata[i]) == CLAIM_PROVED)
      continue;
    if (json_is_object(now)) {
      take_other_bug(trial, failure, now, lead);
    } else if (bearer && waits_for_precondition(trial, failure, now)) {
      if (!failure->finding)
        failure->finding = arena_json(
            trial->arena,
            json_pack("{ss ss}", "verdict", "unknown", "message",
                      json_is_true(now) ? "this is proved only under the missing precondition"
                                        : "this was not pursued, for want of a precondition"));
      follow(trial, failure, failure == bearer ? NULL : bearer);
    }
  }
  if (!lead)
    return;
  list_preconditions(trial, lead->finding, mend ? NULL : "the function also takes for granted:");
  json_object_update(lead->finding, (json_t *)mend);
}

// What followed a bug that has given way to another is no longer explained by it.
static void release_orphans(const Trial *trial, const json_t *goals) {
  for (unsigned i = 0; i < trial->proof->goals->len; i++) {
    Failure *failure = &trial->failures[i];
    if (failure->follows && !lacks_precondition(failure) &&
        json_is_object(json_array_get(goals, failure->follows - trial->failures)))
      follow(trial, failure, NULL);
  }
}

bool presumption_is_broken(const Prover *prover, const Proof *proof) {
  Arena *arena = arena_new();
  const GPtrArray *needs = needs_of(arena, prover->program, proof->function);
  Failure first = {.blamed = arena_list(arena)};
  GPtrArray *alone = arena_list(arena);
  FOR_EACH(const ProofGoal, goal, proof->goals) {
    if (alone->len == 0 && proof_goal_status(goal) != CLAIM_PROVED &&
        needs_cover(needs, &goal->goal)) {
      first.goal = goal->goal;
      list_add(alone, &first);
    }
  }
  if (alone->len > 0)
    diagnose_function(prover, proof, alone, EFFORT_QUICK, NULL, MAX(prover->settings->timeout, 1));
  bool is_broken = finding_lacks_precondition(arena_json(arena, first.finding));
  arena_free(arena);
  return is_broken;
}

void diagnose_presumptions(Arena *arena, const Prover *prover, const Proof *proof,
                           Failure *failures, double seconds) {
  bool is_called_for = false;
  for (unsigned i = 0; i < proof->goals->len; i++) {
    if (json_object_get(failures[i].finding, "preconditions"))
      return;
    is_called_for |= lacks_precondition(&failures[i]);
  }
  if (!is_called_for || seconds <= 0)
    return;
  const GPtrArray *needs = known_needs(prover, proof->function, true);
  Trial trial = {arena,
                 prover,
                 proof,
                 failures,
                 needs,
                 arena_list(arena),
                 diagnose_expects_bug(prover, proof->function) &&
                     diagnose_tests_first(prover, proof)};
  FOR_EACH(const Need, need, needs)
    if (need->is_usual)
      forms_add(trial.predicates, need->predicate);
  const json_t *answer =
      trial.predicates->len ? arena_json(arena, pool_isolate(verify_again, &trial, seconds)) : NULL;
  if (!answer)
    return;
  release_orphans(&trial, json_object_get(answer, "goals"));
  take_answer(&trial, answer);
}
