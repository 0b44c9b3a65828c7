// Verifying one function: a quick proof, inference, the explanation of what is left, and the
// verdict.
#include "analysis/links.h"
#include "base/limit.h"
#include "base/pool.h"
#include "convention/conventions.h"
#include "core/document.h"
#include "diagnose/presumption.h"
#include "infer/edits.h"
#include "infer/infer.h"
#include "pipeline/fuzzed.h"
#include "pipeline/verification.h"
#include "prove/shapes.h"

#include <math.h>
#include <stdio.h>

static json_t *finding_of(const Verification *run, unsigned index) {
  const ProofGoal *goal = goal_at(run, index);
  json_t *finding = run->failures[index].finding;
  const Claim *open = NULL;
  FOR_EACH(const Claim, claim, goal->claims)
    open = !open && claim->status != CLAIM_PROVED ? claim : open;
  if (!open)
    return proved_finding(goal_opinion(goal));
  finding = finding ? json_incref(finding)
                    : json_pack("{ss ss}", "verdict", "unknown", "message",
                                "this is neither proved nor refuted");
  if (report_is(finding, "unknown") && open->tried) {
    if (!json_object_get(finding, "details"))
      json_object_set_new(finding, "details", json_array());
    json_array_insert_new(json_object_get(finding, "details"), 0,
                          json_text(arena_printf(run->arena, "tried: %s", open->tried)));
  }
  return finding;
}

static void judge(const Verification *run) {
  for (unsigned i = 0; i < run->proof->goals->len; i++) {
    json_t *goal = goal_json(run->arena, &goal_at(run, i)->goal);
    json_object_update_new(goal, finding_of(run, i));
    json_array_append_new(json_object_get(outcome_entry(run->outcome), "goals"), goal);
  }
  Judgement judgement = judge_function(run->arena, run->prover, run->proof);
  outcome_set_judgement(run->outcome, run->prover->program, &judgement);
}

static void judge_by_callers(const Verification *run) {
  Judgement judgement =
      judge_by_entries(run->arena, run->prover, run->proof->function, run->shortcuts.entries);
  FOR_EACH(const ProofGoal, each, judgement.verdict == VERDICT_PROVED ? run->proof->goals : NULL) {
    json_t *goal = goal_json(run->arena, &each->goal);
    json_object_update_new(goal, proved_finding(OPINION_NONE));
    json_array_append_new(json_object_get(outcome_entry(run->outcome), "goals"), goal);
  }
  outcome_set_judgement(run->outcome, run->prover->program, &judgement);
}

// Only failures are kept so. Their other grounds may have changed with a body that was not entered.
static void take_explanation(const Verification *run, const json_t *known) {
  json_object_set(outcome_entry(run->outcome), "goals",
                  json_object_get(outcome_entry(known), "goals"));
  json_object_set(outcome_entry(run->outcome), "guessed_lemmas",
                  json_object_get(outcome_entry(known), "guessed_lemmas"));
  Judgement judgement = judge_function(run->arena, run->prover, run->proof);
  FOR_EACH_JSON(ground, known, "grounds") {
    const json_t *position = json_object_get(ground, "lemma");
    if (position)
      grounds_add(
          run->arena, judgement.grounds,
          (Ground){GROUND_LEMMA,
                   .lemma = run->prover->program->lemmas->pdata[json_integer_value(position)]});
  }
  outcome_set_judgement(run->outcome, run->prover->program, &judgement);
}

static void settle_goals(Verification *run) {
  if (run->recall && !proof_is_complete(run->proof))
    run->archive = recall_archive(run->recall, run->proof);
  const Archive *archive = run->archive;
  json_auto_t *known = archive ? archive->load("", archive->data) : NULL;
  if (known) {
    take_explanation(run, known);
    return;
  }
  unsigned kills = pool_kill_count();
  explain_failures(run);
  judge(run);
  if (archive && kills == pool_kill_count() && !proof_is_complete(run->proof))
    archive->store("", run->visits, run->outcome, archive->data);
}

static void report_inferred_preconditions(const Verification *run) {
  const Contract *contract = run->proof->function->contract;
  json_auto_t *texts = json_array();
  FOR_EACH(const Clause, clause, contract ? contract->requires : NULL) {
    if (clause->is_inferred)
      json_array_append_new(texts, json_text(clause->text));
  }
  if (json_array_size(texts) > 0)
    json_object_set(outcome_entry(run->outcome), "from_callers", texts);
}

static void judge_proved(Verification *run) {
  begin_failures(run);
  judge(run);
  report_inferred_preconditions(run);
}

static void infer(Verification *run) {
  if (run->prover->settings->infer && !run->prover->settings->automatic &&
      !proof_is_complete(run->proof) && !has_entries(run) &&
      presumption_is_broken(run->prover, run->proof))
    return;
  Shortcuts *shortcuts = &run->shortcuts;
  *shortcuts = (Shortcuts){run->arena, run->prover, .attempted = run->proof};
  if (run->prover->settings->infer && !proof_is_complete(run->proof) && shortcuts_glance(shortcuts))
    return;
  if (run->prover->settings->automatic && !proof_is_complete(run->proof))
    conventions_sift_loops(run->prover->program, run->proof->function);
  const Inference *inference =
      infer_or_take(run->arena, run->prover, &run->proof, &(Shortcut){shortcuts_take, shortcuts});
  proof_use_shapes(run->proof, run->shapes);
  if (inference && !proof_is_complete(run->proof) && shortcuts_take(shortcuts) == SHORTCUT_PROOF) {
    run->proof = shortcuts->search ? shortcuts->search : run->proof;
    json_object_set_new(outcome_entry(run->outcome), "searched", json_true());
    return;
  }
  run->additions = inference ? &inference->additions : NULL;
  if (inference && inference->report)
    json_object_set(outcome_entry(run->outcome), "inferred", inference->report);
  if (inference)
    tell(run);
}

// What was inferred for want of a precondition is of no use once that is written.
static void drop_premature_annotations(const Verification *run) {
  FOR_EACH_JSON(goal, outcome_entry(run->outcome), "goals")
    if (json_object_get(goal, "preconditions"))
      json_object_del(outcome_entry(run->outcome), "inferred");
}

static bool lacks_variant(const Proof *proof) {
  FOR_EACH(const ProofGoal, goal, proof->goals)
    if (goal->goal.kind == GOAL_TERMINATES && goal->goal.statement && goal->goal.statement->loop &&
        proof_goal_status(goal) != CLAIM_PROVED)
      return true;
  return false;
}

static void report_shapes(const Verification *run, const Shapes *shapes) {
  json_auto_t *loops = json_array();
  FOR_EACH(const LoopShapes, each, shapes_of_loops(shapes)) {
    json_t *texts = json_array();
    FOR_EACH(const char, text, each->texts)
      json_array_append_new(texts, json_text(text));
    json_array_append_new(loops,
                          json_set_range(json_pack("{so}", "facts", texts), each->loop->range));
  }
  if (json_array_size(loops) > 0)
    json_object_set(outcome_entry(run->outcome), "shapes", loops);
}

// Whether the shape analysis proves the function, or tests show a bug in what it leaves open.
static bool is_settled_by_shapes(Verification *run, const Function *function) {
  const Program *program = run->prover->program;
  if (!run->prover->settings->infer || !shapes_may_help(run->arena, program, function))
    return false;
  run->proof = proof_without_hints(run->arena, run->prover, function);
  run->shapes = arena_list(run->arena);
  Shapes *shapes = NULL;
  while (!run->proof->conditions->unsupported.what &&
         (shapes = shapes_analyse(run->arena, program, function, shapes))) {
    if (lacks_variant(run->proof))
      shapes_watch_loops(run->arena, program, shapes);
    list_add(run->shapes, shapes);
    proof_use_shapes(run->proof, run->shapes);
    bool is_proved = proof_is_complete_by_shapes(run->proof, run->shapes);
    if (shapes_prove_all(shapes))
      report_shapes(run, shapes);
    if (is_proved) {
      begin_failures(run);
      json_object_set_new(outcome_entry(run->outcome), "by_shapes", json_true());
    }
    if (is_proved || (run->shapes->len == 1 && fails_on_heaps(run))) {
      judge(run);
      report_inferred_preconditions(run);
      return true;
    }
  }
  return false;
}

static void tell_of_proof(void *data) {
  const Verification *run = data;
  interim_tell(run->prover, run->outcome, run->proof, NULL);
}

// A report of every goal is dear. Without a clock or inference nothing takes long before a worker
// starts, and when the cache has all the answers none does.
static void tell_before_long_work(Verification *run) {
  const Settings *settings = run->prover->settings;
  if (settings->infer || settings->automatic || run->failures || isfinite(limit_seconds_left()))
    tell(run);
  else
    pool_before_next(tell_of_proof, arena_copy(run->arena, run, sizeof *run));
}

static void attempt_in_passing(Proof *proof) {
  if (diagnose_is_cheaper(proof))
    proof_attempt_while_flawless(proof);
  else
    proof_glance(proof);
}

// Inference would spend minutes on a long function that no invariant can save from a null pointer.
static void put_off_inference(Verification *run, const Function *function) {
  const Settings *asked = run->prover->settings;
  if (!asked->infer || asked->writes_annotations || function->contract || function->is_recursive ||
      function->is_too_large)
    return;
  Settings *settings = arena_copy(run->arena, asked, sizeof *asked);
  settings->infer = false;
  Prover plain = *run->prover;
  plain.settings = settings;
  plain.expects_proof = false;
  if (diagnose_on_bare_inputs(&plain, function) == BARE_FAILS &&
      diagnose_is_cheaper(proof_outline(run->arena, &plain, function)))
    run->prover = arena_copy(run->arena, &plain, sizeof plain);
}

static void verify(Verification *run, const Function *function) {
  put_off_inference(run, function);
  if (is_settled_by_shapes(run, function))
    return;
  if (fails_at_once(run, function)) {
    judge(run);
    return;
  }
  run->proof = proof_new(run->arena, run->prover, function, NULL);
  if (!conditions_are_void(run->proof->conditions)) {
    double start = pool_seconds_used();
    proof_use_shapes(run->proof, run->shapes);
    if (run->prover->settings->infer)
      proof_attempt(run->proof, EFFORT_LEAST);
    else if (!run->prover->is_settled)
      proof_glance(run->proof);
    tell_before_long_work(run);
    if (function_has_linked_contract(function) && fails_on_heaps(run)) {
      judge(run);
      report_inferred_preconditions(run);
      return;
    }
    // Inference has to know each goal that is proved without it.
    if (run->prover->is_settled)
      attempt_in_passing(run->proof);
    else if (!run->prover->settings->infer && run->prover->program->language != LANGUAGE_GCL)
      proof_attempt_while_hopeful(run->proof);
    else if (!infer_before_unrolling(run->proof))
      proof_attempt(run->proof, EFFORT_QUICK);
    run->quick_seconds = pool_seconds_used() - start;
    // What tests on small heaps have not broken is more often hard than false.
    if (function_has_linked_contract(function) && !run->prover->settings->infer)
      proof_attempt_each_until(run->proof, 1);
    tell_before_long_work(run);
  }
  if (!run->proof->conditions->unsupported.what)
    infer(run);
  if (conditions_are_void(run->proof->conditions)) {
    judge(run);
    return;
  }
  if (run->shortcuts.entries) {
    judge_by_callers(run);
    return;
  }
  settle_goals(run);
  drop_premature_annotations(run);
  report_inferred_preconditions(run);
}

// Whether a run has shown that no proof can succeed. A longer one may get through a blamed loop.
static bool is_refuted(const Verification *run) {
  FOR_EACH_JSON(goal, outcome_entry(run->outcome), "goals") {
    if (report_is(goal, "bug") || json_object_get(goal, "pointer"))
      return true;
    FOR_EACH_JSON(culprit, goal, "blame")
      if (g_str_equal(json_get_text(culprit, "kind"), "call"))
        return true;
  }
  return false;
}

// A function that only looked as if it needed a contract has had too short a proof.
static void reconsider(Verification *run, const Prover *prover, const Function *function) {
  if (!run->is_prejudged || function->is_vast || function->is_recursive ||
      report_is(outcome_entry(run->outcome), "proved") ||
      run->proof->conditions->unsupported.what || is_refuted(run))
    return;
  Prover doubtful = *prover;
  doubtful.is_doubted = true;
  Proof *proof = proof_new(run->arena, &doubtful, function, NULL);
  if (conditions_are_void(proof->conditions))
    return;
  proof_glance(proof);
  proof_set_hurried(proof, true);
  proof_attempt_each_until(proof, 1);
  if (!proof_is_complete(proof))
    return;
  json_decref(run->outcome);
  *run = (Verification){run->arena, prover, .proof = proof,
                        .outcome = outcome_new(function->name, function->range)};
  judge_proved(run);
}

// Of a long function, the workers cost little beside the proof, which a failure would waste.
static bool is_proved_easily(Verification *run, const Function *function) {
  enum { MOST_GOALS = 100 };
  if (diagnose_on_bare_inputs(run->prover, function) == BARE_FAILS)
    return false;
  run->proof = proof_new(run->arena, run->prover, function, NULL);
  if (conditions_are_void(run->proof->conditions) || run->proof->goals->len > MOST_GOALS ||
      !proof_attempt_if_easy(run->proof))
    return false;
  judge_proved(run);
  return true;
}

static void report_inferred_contract(const Verification *run, const Function *function) {
  if (!function->contract || !function->contract->is_inferred)
    return;
  json_t *entry = outcome_entry(run->outcome);
  json_t *insertions = json_pack("[o]", edit_inferred_contract(run->arena, function));
  json_array_extend(insertions, json_object_get(entry, "inferred"));
  json_object_set_new(entry, "inferred", insertions);
}

json_t *verify_function(const Prover *prover, Recall *recall, const Function *function) {
  Prover own = *prover;
  own.expects_proof = !diagnose_expects_bug(prover, function);
  Verification run = {.arena = arena_new(),
                      .prover = &own,
                      .recall = recall,
                      .outcome = outcome_new(function->name, function->range)};
  if (recall)
    run.visits = visits_begin(run.arena, prover->program);
  json_t *contract = conventions_insertion(run.arena, prover->program, function);
  if (contract)
    json_object_set_new(outcome_entry(run.outcome), "contract", contract);
  double start = pool_seconds_used();
  if (!prover->settings->takes_only_easy)
    verify(&run, function);
  else if (!is_proved_easily(&run, function))
    outcome_set_unknown(run.outcome, "it is not easy");
  pool_before_next(NULL, NULL);
  reconsider(&run, &own, function);
  fuzzed_add_to(prover, function, run.outcome);
  if (g_getenv("PROVISO_TRACE"))
    fprintf(stderr, "function %s: %.3f s\n", function->name, pool_seconds_used() - start);
  report_inferred_contract(&run, function);
  arena_free(run.arena);
  return run.outcome;
}
