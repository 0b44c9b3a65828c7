#include "infer/infer.h"

#include "base/json.h"
#include "infer/assigns.h"
#include "infer/edits.h"
#include "infer/ranking.h"
#include "infer/trial.h"

// A tier gets this share of the timeout of one goal.
static const double tier_share = 0.4;

static void add_frames(Hunt *hunt) {
  hunt->given.frames = arena_pointer_map(hunt->arena);
  FOR_EACH(const Shape, shape, hunt->shapes) {
    const Frame *frame = assigns_of_loop(shape);
    if (!frame)
      continue;
    GPtrArray *frames = arena_list(hunt->arena);
    list_add(frames, frame);
    g_hash_table_insert(hunt->given.frames, (void *)shape->loop, frames);
  }
}

static const Frame *frame_of(const Additions *additions, const Stmt *loop) {
  const GPtrArray *frames = additions->frames ? g_hash_table_lookup(additions->frames, loop) : NULL;
  return frames ? frames->pdata[0] : NULL;
}

// How many of the guessed frames are not proved.
static unsigned count_open_frames(const Hunt *hunt, const Haul *haul) {
  unsigned count = 0;
  FOR_EACH(const Goal, goal, hunt->targets)
    count += goal->kind == GOAL_LOOP_ASSIGNS && frame_of(&hunt->given, goal->statement) &&
             !goals_have(haul->met, goal);
  return count;
}

static bool lacks_decreases(const Proof *proof) {
  FOR_EACH(const ProofGoal, goal, proof->goals)
    if (goal_lacks_measure(&goal->goal) && goal->goal.statement->kind == STMT_CALL &&
        goal->goal.statement->callee->component == proof->function->component)
      return true;
  return false;
}

bool infer_before_unrolling(const Proof *proof) {
  enum { MANY_TURNS = 16 };
  FOR_EACH(const ProofGoal, goal, proof->problem.settings->automatic ? proof->goals : NULL) {
    unsigned open = 0;
    FOR_EACH(const Claim, claim, goal->claims)
      open += claim->status == CLAIM_OPEN;
    if (open >= MANY_TURNS)
      return true;
  }
  return false;
}

// But for those that are `doubted` (Goal).
static void settle_proved(Hunt *hunt, const Proof *proof, const GPtrArray *doubted) {
  GPtrArray *settled = arena_list(hunt->arena);
  FOR_EACH(const ProofGoal, goal, proof && !infer_before_unrolling(proof) ? proof->goals : NULL)
    if (proof_goal_status(goal) == CLAIM_PROVED && !goals_have(doubted, &goal->goal))
      list_add(settled, &goal->goal);
  hunt->settled = settled;
}

// NULL if the trial has completed the proof.
static Haul *hunt_for_loops(Hunt *hunt, const Proof *attempted, const GPtrArray *doubted,
                            Inference *inference) {
  const Function *function = hunt->function;
  hunt->tells_all =
      (hunt->prover->program->language == LANGUAGE_GCL || hunt->prover->wants_all_invariants) &&
      (!function->contract || list_length(function->contract->ensures) == 0);
  Proof *tried =
      attempted && !hunt->tells_all && trial_suits(attempted) ? trial_run(hunt, attempted) : NULL;
  settle_proved(hunt, tried ? tried : attempted, doubted);
  if (tried) {
    hunt->given = *tried->additions;
    hunt->first_tier = TIER_SWEEPS;
    Haul *haul = proof_is_complete(tried) ? NULL : hunt_run(hunt);
    if (!haul || haul->chosen->len + g_hash_table_size(haul->variants) == 0)
      inference->proof = tried;
    return haul;
  }
  add_frames(hunt);
  Haul *haul = hunt_run(hunt);
  unsigned open_frames = count_open_frames(hunt, haul);
  if (open_frames == 0 && !hunt->conditions->unsupported.what)
    return haul;
  // Where more than frames is open, this only makes sure that no invariant rests on them.
  if (haul->met->len + open_frames < hunt->targets->len)
    hunt->last_tier = TIER_LIKELY;
  hunt->given.frames = NULL;
  return hunt_run(hunt);
}

static json_t *report_of(const Hunt *hunt, const Additions *additions) {
  Arena *arena = hunt->arena;
  Language language = hunt->prover->program->language;
  json_t *report = arena_json(arena, json_array());
  if (additions->decreases)
    json_array_append_new(
        report, edit_decreases(arena, language, hunt->function,
                               g_hash_table_lookup(additions->decreases, hunt->function)));
  FOR_EACH(const Shape, shape, hunt->shapes) {
    g_autoptr(GPtrArray) invariants = g_ptr_array_new();
    FOR_EACH(const Clause, clause, g_hash_table_lookup(additions->invariants, shape->loop))
      list_add(invariants, clause->predicate);
    const Measure *variant = g_hash_table_lookup(additions->variants, shape->loop);
    json_t *insertion =
        shape->function->speaks_cbmc
            ? edit_cbmc_loop(arena, shape->function, shape->loop, invariants, variant)
            : edit_loop(arena, language, shape->loop, invariants, frame_of(additions, shape->loop),
                        variant);
    if (insertion)
      json_array_append_new(report, insertion);
  }
  return json_array_size(report) ? report : NULL;
}

static bool unrolls_all(const Hunt *hunt, const Proof *attempted) {
  FOR_EACH(const Shape, shape, hunt->shapes)
    if (proof_cuts_loop(attempted, shape->loop))
      return false;
  return true;
}

// A frame alone would only stop the prover from unrolling the loop.
static void spare_unrolled(const Hunt *hunt, const Proof *attempted, const Additions *additions) {
  FOR_EACH(const Shape, shape, additions->frames && !hunt->tells_all ? hunt->shapes : NULL)
    if (!proof_cuts_loop(attempted, shape->loop) &&
        list_length(g_hash_table_lookup(additions->invariants, shape->loop)) == 0 &&
        !g_hash_table_contains(additions->variants, shape->loop))
      g_hash_table_remove(additions->frames, shape->loop);
}

static Inference *infer_unless(Arena *arena, const Prover *prover, const Function *function,
                               const Proof *attempted, const GPtrArray *doubted,
                               const Shortcut *shortcut) {
  Inference *inference = ARENA_NEW(arena, Inference);
  Hunt hunt = {.arena = arena,
               .prover = prover,
               .function = function,
               .shapes = shapes_of_function(arena, prover->program, function),
               .seconds = tier_share * prover->settings->timeout,
               .last_tier = TIER_WIDE,
               .shortcut = shortcut,
               .lacks_samples = true,
               .salvages = true};
  if (function->is_recursive &&
      lacks_decreases(attempted ? attempted : proof_new(arena, prover, function, NULL)))
    hunt.given.decreases = ranking_of_recursion(arena, prover, function);
  const Haul *haul = hunt.shapes->len ? hunt_for_loops(&hunt, attempted, doubted, inference) : NULL;
  // Half a set of invariants says less than the unrolled loops do.
  if (haul && !haul->is_complete && attempted && !hunt.tells_all && unrolls_all(&hunt, attempted))
    haul = NULL;
  inference->additions = hunt_additions(&hunt, haul);
  if (attempted && !inference->proof)
    spare_unrolled(&hunt, attempted, &inference->additions);
  inference->report = report_of(&hunt, &inference->additions);
  return inference;
}

Inference *infer_function(Arena *arena, const Prover *prover, const Function *function,
                          const Proof *attempted) {
  return infer_unless(arena, prover, function, attempted, NULL, NULL);
}

const Inference *infer_and_prove(Arena *arena, const Prover *prover, Proof **proof) {
  return infer_or_take(arena, prover, proof, NULL);
}

static Proof *prove_with(Arena *arena, const Prover *prover, const Function *function,
                         const Inference *inference) {
  Proof *proof = inference->proof ? inference->proof
                                  : proof_new(arena, prover, function, &inference->additions);
  proof_attempt(proof, EFFORT_QUICK);
  return proof;
}

// Goal: those that are open in `after`, if all of them were proved in `before`; else none. They
// rested on the prover's own hints or unrolling, which the new annotations have displaced.
static GPtrArray *lost_goals(Arena *arena, const Proof *before, const Proof *after) {
  GPtrArray *lost = arena_list(arena), *proved = arena_list(arena);
  FOR_EACH(const ProofGoal, goal, before->goals)
    if (proof_goal_status(goal) == CLAIM_PROVED)
      list_add(proved, &goal->goal);
  FOR_EACH(const ProofGoal, goal, after->goals) {
    if (proof_goal_status(goal) == CLAIM_PROVED)
      continue;
    if (!goals_have(proved, &goal->goal))
      return NULL;
    list_add(lost, &goal->goal);
  }
  return lost;
}

const Inference *infer_or_take(Arena *arena, const Prover *prover, Proof **proof,
                               const Shortcut *shortcut) {
  const Function *function = (*proof)->function;
  bool is_implied = prover->program->language == LANGUAGE_GCL;
  if (!is_implied && (!prover->settings->infer || proof_is_complete(*proof)))
    return NULL;
  const Proof *attempted = *proof;
  const Inference *inference = infer_unless(arena, prover, function, attempted, NULL, shortcut);
  *proof = prove_with(arena, prover, function, inference);
  const GPtrArray *lost = lost_goals(arena, attempted, *proof);
  if (list_length(lost)) {
    inference = infer_unless(arena, prover, function, attempted, lost, shortcut);
    *proof = prove_with(arena, prover, function, inference);
  }
  return inference;
}
