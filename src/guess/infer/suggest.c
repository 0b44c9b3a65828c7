// The clauses that mend one weak goal.
#include "infer/infer.h"

#include "infer/contracts.h"
#include "infer/edits.h"
#include "infer/hunt.h"
#include "infer/samples.h"
#include "prove/judgement.h"

static const double seconds_to_suggest = 0.25;
// Trials of amendments end after so many terms, but never before the least number.
enum { MOST_TERMS_TRIED = 30000, FEWEST_TRIALS = 12 };

typedef struct {
  const Function *callee;
  const Expr *ensures; // or else
  const Frame *frame;  // in place of the written one
} Amendment;

typedef struct {
  Arena *arena;
  const Prover *prover;
  const Function *function;
  const Goal *goal;   // NULL for all that are open
  GPtrArray *settled; // Goal: those that are proved as it is
  Additions additions;
  unsigned trials, terms_tried;
  bool has_climbed; // the last trial needed more than the least effort
} Mender;

static bool is_at_stake(const Goal *goal, const void *data) {
  const Mender *mender = data;
  GHashTable *invariants = mender->additions.invariants;
  GPtrArray *clauses = invariants ? g_hash_table_lookup(invariants, goal->statement) : NULL;
  return (mender->goal ? goal_equal(goal, mender->goal) : !goals_have(mender->settled, goal)) ||
         (clauses && g_ptr_array_find(clauses, goal->clause, NULL));
}

static GHashTable *amended_contracts(Arena *arena, const GPtrArray *amendments) {
  GHashTable *contracts = arena_pointer_map(arena);
  FOR_EACH(const Amendment, amendment, amendments) {
    const Function *callee = amendment->callee;
    if (!g_hash_table_contains(contracts, callee))
      g_hash_table_insert(contracts, (void *)callee, contract_copy(arena, callee->contract));
    Contract *contract = g_hash_table_lookup(contracts, callee);
    if (amendment->frame)
      contract->assigns->pdata[0] = (void *)amendment->frame;
    else
      contract_add(arena, contract, SLOT_ENSURES,
                   clause_new(arena, GOAL_ENSURES, amendment->ensures, callee->range), ALWAYS);
  }
  return contracts;
}

static bool is_mended(Mender *mender, const GPtrArray *amendments, Effort effort) {
  mender->additions.contracts = amended_contracts(mender->arena, amendments);
  Proof *proof = proof_new(mender->arena, mender->prover, mender->function, &mender->additions);
  mender->trials++;
  mender->terms_tried += terms_count(proof->problem.terms);
  mender->has_climbed = !proof_check(proof, EFFORT_LEAST, is_at_stake, mender);
  return !mender->has_climbed || proof_check(proof, effort, is_at_stake, mender);
}

// Keeps a minimal set of early amendments. The last of the shortest prefix that mends the goal is
// needed, and so on with those before it. NULL if that takes too long, as it does where a hard
// goal is proved only by luck.
static GPtrArray *fewest(Mender *mender, const GPtrArray *amendments) {
  GPtrArray *kept = arena_list(mender->arena);
  // Failures are the dear trials, so fewer amendments get no more effort than all needed.
  Effort effort = mender->has_climbed ? EFFORT_QUICK : EFFORT_LEAST;
  for (unsigned enough = amendments->len; enough > 0;) {
    if (mender->trials > FEWEST_TRIALS && mender->terms_tried > MOST_TERMS_TRIED)
      return NULL;
    unsigned low = 0;
    while (low < enough) {
      unsigned middle = kept->len && low == 0 ? 0 : (low + enough) / 2;
      g_autoptr(GPtrArray) tried = g_ptr_array_copy(kept, NULL, NULL);
      for (unsigned i = 0; i < middle; i++)
        list_add(tried, amendments->pdata[i]);
      if (is_mended(mender, tried, effort))
        enough = middle;
      else
        low = middle + 1;
    }
    if (enough > 0)
      g_ptr_array_insert(kept, 0, amendments->pdata[--enough]);
  }
  return kept;
}

static int by_size(const void *a, const void *b) {
  return (int)form_size((*(const Amendment *const *)a)->ensures) -
         (int)form_size((*(const Amendment *const *)b)->ensures);
}

static GPtrArray *blamed_callees(const Mender *mender, const GPtrArray *blamed) {
  GPtrArray *callees = arena_list(mender->arena);
  FOR_EACH(const Stmt, stmt, blamed) {
    const Function *callee = stmt->kind == STMT_CALL ? stmt->callee : NULL;
    if (callee && callee->body && !callee->is_library && !callee->unsupported.what &&
        callee != mender->function && !g_ptr_array_find(callees, callee, NULL))
      list_add(callees, callee);
  }
  return callees;
}

static GPtrArray *possible_amendments(const Mender *mender, const GPtrArray *callees) {
  Arena *arena = mender->arena;
  GPtrArray *amendments = arena_list(arena);
  FOR_EACH(const Function, callee, callees) {
    Amendment amendment = {callee, NULL, contract_narrower_frame(arena, mender->prover, callee)};
    if (amendment.frame)
      list_add(amendments, arena_copy(arena, &amendment, sizeof amendment));
    FOR_EACH(const Expr, ensures, contract_provable_ensures(arena, mender->prover, callee))
      list_add(amendments,
               arena_copy(arena, &(Amendment){callee, ensures, NULL}, sizeof amendment));
  }
  g_ptr_array_sort(amendments, by_size);
  return amendments;
}

static void add_amendment_edits(const Mender *mender, const Function *callee,
                                const GPtrArray *amendments, json_t *insertions) {
  Arena *arena = mender->arena;
  GPtrArray *ensures = arena_list(arena);
  FOR_EACH(const Amendment, amendment, amendments)
    if (amendment->callee == callee && amendment->ensures)
      list_add(ensures, amendment->ensures);
    else if (amendment->callee == callee)
      json_array_append_new(
          insertions, edit_assigns(arena, callee->contract->assigns->pdata[0], amendment->frame));
  if (ensures->len)
    json_array_append_new(insertions, edit_contract(arena, mender->prover->program->language,
                                                    callee, "ensures", ensures));
}

// Other loops may need to carry the fact on, so all of them can get a clause.
static json_t *mend_loops(Mender *mender, const GPtrArray *amendments) {
  Arena *arena = mender->arena;
  const Program *program = mender->prover->program;
  Hunt hunt = {.arena = arena,
               .prover = mender->prover,
               .function = mender->function,
               .given = {.contracts = amended_contracts(arena, amendments)},
               .shapes = shapes_of_function(arena, program, mender->function),
               .only = mender->goal,
               .settled = mender->settled,
               .seconds = seconds_to_suggest,
               .last_tier = TIER_CASES};
  samples_collect(arena, program, mender->function, hunt.shapes);
  const Haul *haul = hunt_run(&hunt);
  json_t *insertions = json_array();
  if (!haul->is_complete)
    return insertions;
  mender->additions = hunt_additions(&hunt, haul);
  FOR_EACH(const Shape, shape, hunt.shapes) {
    const GPtrArray *invariants = haul_predicates(haul, shape);
    const Measure *variant = g_hash_table_lookup(mender->additions.variants, shape->loop);
    json_t *insertion =
        shape->function->speaks_cbmc
            ? edit_cbmc_loop(arena, shape->function, shape->loop, invariants, variant)
            : edit_loop(arena, program->language, shape->loop, invariants, NULL, variant);
    if (insertion)
      json_array_append_new(insertions, insertion);
  }
  return insertions;
}

// Whether the function is proved with the additions. A goal that needed the prover's whole budget
// before may have it again.
static bool is_complete(const Mender *mender) {
  Proof *proof = proof_new(mender->arena, mender->prover, mender->function, &mender->additions);
  proof_attempt(proof, EFFORT_QUICK);
  FOR_EACH(const ProofGoal, goal, proof->goals)
    if (proof_goal_status(goal) != CLAIM_PROVED && !goals_have(mender->settled, &goal->goal))
      return false;
  proof_attempt(proof, EFFORT_FULL);
  return judge_function(mender->arena, mender->prover, proof).verdict == VERDICT_PROVED;
}

// The insertions, which `mender->additions` then stand for; or NULL.
static json_t *mend(Mender *mender, const GPtrArray *blamed) {
  const GPtrArray *callees = blamed_callees(mender, blamed);
  const GPtrArray *amendments = possible_amendments(mender, callees);
  bool blames_loop = false;
  FOR_EACH(const Stmt, stmt, blamed)
    blames_loop |= stmt->kind == STMT_LOOP;
  json_t *insertions = blames_loop ? mend_loops(mender, amendments) : json_array();
  bool has_guess = (blames_loop ? json_array_size(insertions) : amendments->len) > 0;
  Effort effort = mender->function->is_vast ? EFFORT_LEAST : EFFORT_QUICK;
  amendments =
      has_guess && is_mended(mender, amendments, effort) ? fewest(mender, amendments) : NULL;
  if (!amendments) {
    json_decref(insertions);
    return NULL;
  }
  FOR_EACH(const Function, callee, callees)
    add_amendment_edits(mender, callee, amendments, insertions);
  mender->additions.contracts = amended_contracts(mender->arena, amendments);
  if (json_array_size(insertions))
    return insertions;
  json_decref(insertions);
  return NULL;
}

static json_t *suggest(Mender *mender, const GPtrArray *blamed, const GPtrArray *all_blamed) {
  json_auto_t *partial = mend(mender, blamed);
  if (!partial)
    return NULL;
  if (all_blamed && is_complete(mender))
    return edits_as_suggestion(json_incref(partial));
  mender->goal = NULL;
  mender->additions = (Additions){0};
  json_auto_t *whole = all_blamed ? mend(mender, all_blamed) : NULL;
  return whole && is_complete(mender) ? edits_as_suggestion(json_incref(whole))
                                      : json_pack("{sO}", "partial_fix", partial);
}

json_t *infer_suggestion(const Prover *prover, const Proof *attempted, const Goal *goal,
                         const GPtrArray *blamed, const GPtrArray *all_blamed) {
  if (goal_lacks_measure(goal))
    return NULL;
  Arena *arena = arena_new();
  Mender mender = {arena, prover, attempted->function, goal, .settled = arena_list(arena)};
  FOR_EACH(const ProofGoal, other, attempted->goals)
    if (proof_goal_status(other) == CLAIM_PROVED)
      list_add(mender.settled, &other->goal);
  json_t *suggestion = suggest(&mender, blamed, all_blamed);
  arena_free(arena);
  return suggestion;
}
