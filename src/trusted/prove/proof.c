#include "prove/proof.h"

#include "analysis/inlining.h"
#include "analysis/unset.h"
#include "encode/effects.h"
#include "prove/hints.h"
#include "prove/initialization.h"
#include "prove/patience.h"

static bool collect_applied(const Expr *expr, void *functions) {
  if (expr->kind == EXPR_APPLY && g_hash_table_add(functions, (void *)expr->logic_function)) {
    expr_walk(expr->logic_function->body, collect_applied, functions);
    FOR_EACH(const Lemma, lemma, expr->logic_function->cases)
      expr_walk(lemma->clause->predicate, collect_applied, functions);
  }
  return true;
}

// Whether the lemma names no definition at all, or one that is in use.
static bool may_matter(const Lemma *lemma, GHashTable *in_use) {
  g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
  expr_walk(lemma->clause->predicate, collect_applied, named);
  GHashTableIter each;
  void *function = NULL;
  for (g_hash_table_iter_init(&each, named); g_hash_table_iter_next(&each, &function, NULL);)
    if (g_hash_table_contains(in_use, function))
      return true;
  return g_hash_table_size(named) == 0;
}

// Lemma: those before `last` that are connected to the definitions in use, in source order.
static GPtrArray *usable_lemmas(const Prover *prover, Encoder *encoder, const Function *user,
                                const Lemma *last) {
  Arena *arena = terms_arena(encoder_terms(encoder));
  GHashTable *in_use = arena_pointer_map(arena), *chosen = arena_pointer_map(arena);
  FOR_EACH(LogicFunction, function, encoder_applied(encoder))
    g_hash_table_add(in_use, function);
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    bool is_earlier = true;
    FOR_EACH(Lemma, lemma, prover->program->lemmas) {
      is_earlier &= lemma != last;
      if ((is_earlier || (lemma->is_axiom && lemma->is_library)) && !lemma->unsupported.what &&
          lemma->clause->role != CLAUSE_CHECK && !g_hash_table_contains(chosen, lemma) &&
          (!lemma->users || g_ptr_array_find(lemma->users, user, NULL)) &&
          !(prover->refuted_lemmas && g_hash_table_contains(prover->refuted_lemmas, lemma)) &&
          may_matter(lemma, in_use)) {
        g_hash_table_add(chosen, lemma);
        expr_walk(lemma->clause->predicate, collect_applied, in_use);
        has_grown = true;
      }
    }
  }
  GPtrArray *lemmas = arena_list(arena);
  FOR_EACH(Lemma, lemma, prover->program->lemmas) {
    if (g_hash_table_contains(chosen, lemma))
      list_add(lemmas, lemma);
  }
  return lemmas;
}

GPtrArray *prover_premises(const Prover *prover, Encoder *encoder, const Function *user,
                           const Lemma *last) {
  Arena *arena = terms_arena(encoder_terms(encoder));
  GPtrArray *premises = arena_list(arena);
  FOR_EACH(const Lemma, lemma, usable_lemmas(prover, encoder, user, last)) {
    Premise premise = {lemma->name, encoder_try_lemma(encoder, lemma), lemma};
    if (premise.formula && premise.formula->kind != TERM_TRUE)
      list_add(premises, arena_copy(arena, &premise, sizeof premise));
  }
  return premises;
}

static Claim *claim_of(Arena *arena, const Obligation *obligation) {
  Claim claim = {.fact_count = obligation->fact_count,
                 .guard = obligation->guard,
                 .formula = obligation->formula};
  return arena_copy(arena, &claim, sizeof claim);
}

static guint hash_goal(const void *key) {
  const Goal *goal = key;
  return g_direct_hash(goal->clause) * 31 + g_direct_hash(goal->statement) * 7 +
         g_direct_hash(goal->site) + goal->kind;
}

static gboolean is_same_goal(const void *a, const void *b) {
  return goal_equal(a, b);
}

static GPtrArray *group_claims(Arena *arena, const Conditions *conditions) {
  GPtrArray *goals = arena_list(arena);
  g_autoptr(GHashTable) known = g_hash_table_new(hash_goal, is_same_goal);
  FOR_EACH(const Obligation, obligation, conditions->obligations) {
    if (obligation->is_hint)
      continue;
    ProofGoal *goal = g_hash_table_lookup(known, &obligation->goal);
    if (!goal) {
      goal = arena_copy(arena,
                        &(ProofGoal){obligation->goal, arena_list(arena), arena_list(arena), false},
                        sizeof *goal);
      g_hash_table_insert(known, &goal->goal, goal);
      list_add(goals, goal);
    }
    list_add(goal->claims, claim_of(arena, obligation));
    list_add(goal->obligations, obligation);
  }
  return goals;
}

// CBMC's contracts cannot say which cells are set, so the guesses about that get more time.
static const Settings *settings_for_guesses(Arena *arena, const Settings *settings,
                                            const Function *function, unsigned patience) {
  Settings *own = arena_copy(arena, settings, sizeof *settings);
  own->timeout *= function->speaks_cbmc ? patience : 1;
  return own;
}

// Returns whether they all held.
static bool drop_false_hints(Arena *arena, const Proof *proof, LoopHints *hints,
                             const Settings *settings, Patience *patience) {
  GPtrArray *claims = arena_list(arena), *clauses = arena_list(arena);
  FOR_EACH(const Obligation, obligation, proof->conditions->obligations) {
    if (obligation->is_hint) {
      Claim *claim = claim_of(arena, obligation);
      claim->is_hurried = true;
      claim->is_plain_guess = encoder_has_set_ranges(proof->conditions->encoder);
      list_add(claims, claim);
      list_add(clauses, obligation->goal.clause);
    }
  }
  patience_prove(
      patience,
      &(Problem){proof->problem.terms, settings, proof->problem.facts, proof->problem.premises},
      claims);
  bool all_hold = true;
  for (unsigned i = 0; i < claims->len; i++) {
    if (((const Claim *)claims->pdata[i])->status != CLAIM_PROVED) {
      hints_drop(hints, clauses->pdata[i]);
      all_hold = false;
    }
  }
  if (all_hold)
    g_ptr_array_extend(proof->hint_claims, claims, NULL, NULL);
  return all_hold;
}

static GPtrArray *without_user_lemmas(GPtrArray *premises) {
  for (unsigned i = premises->len; i-- > 0;) {
    const Lemma *lemma = ((const Premise *)premises->pdata[i])->origin;
    if (!lemma->is_axiom || lemma->source)
      g_ptr_array_remove_index(premises, i);
  }
  return premises;
}

// Tries the goals that ask \initialized, and returns whether they hold.
static bool keeps_promised_cells(Proof *proof) {
  bool all_hold = true;
  FOR_EACH(ProofGoal, goal, proof->goals)
    goal->is_explained = !goal->goal.clause || !expr_asks_initialized(goal->goal.clause->predicate);
  proof_attempt(proof, EFFORT_QUICK);
  FOR_EACH(ProofGoal, goal, proof->goals) {
    all_hold &= goal->is_explained || proof_goal_status(goal) == CLAIM_PROVED;
    goal->is_explained = false;
  }
  return all_hold;
}

static bool has_small_callees(const Function *function) {
  enum { MOST_STATEMENTS = 600 };
  unsigned count = statements_in_callees(function, MOST_STATEMENTS + 1);
  return count > 0 && count <= MOST_STATEMENTS;
}

Proof *proof_new(Arena *arena, const Prover *prover, const Function *function,
                 const Additions *additions) {
  ConditionOptions options = {.additions = additions,
                              .initializations = {initialization_of, (void *)prover}};
  Proof *proof = proof_with_options(arena, prover, function, options);
  if (!contract_asks_initialized(interface_contract(additions, function)) ||
      !has_small_callees(function) || keeps_promised_cells(proof))
    return proof;
  // Callees may set the cells without saying so. Finding that out is dear, so it comes second.
  options.given = GIVEN_ANYTHING;
  return proof_with_options(arena, prover, function, options);
}

Proof *proof_by_search(Arena *arena, const Prover *prover, const Function *function,
                       SearchBounds bounds) {
  return proof_with_options(
      arena, prover, function,
      (ConditionOptions){.initializations = {initialization_of, (void *)prover},
                         .is_exhaustive = true,
                         .unroll = bounds.turns,
                         .call_depth = bounds.depth,
                         .step_limit = bounds.steps});
}

Proof *proof_with_options(Arena *arena, const Prover *prover, const Function *function,
                          ConditionOptions options) {
  Proof *proof = ARENA_NEW(arena, Proof);
  proof->function = function;
  proof->hint_claims = arena_list(arena);
  proof->additions = options.additions;
  proof->is_exhaustive = options.is_exhaustive;
  proof->hints = options.hints = loop_hints_new(arena, prover->guessers);
  options.settings = prover->settings;
  options.is_frugal = prover->is_settled;
  enum { HINT_PATIENCE = 2, TRIAL_PATIENCE = 4 };
  const Settings *patient = settings_for_guesses(arena, prover->settings, function, HINT_PATIENCE);
  const Settings *settings =
      options.trial ? settings_for_guesses(arena, prover->settings, function, TRIAL_PATIENCE)
                    : prover->settings;
  Patience patience = patience_for(prover, function, options.trial);
  do {
    Terms *terms = terms_new(arena);
    const Conditions *conditions = conditions_generate(terms, prover->program, function, &options);
    proof->conditions = conditions;
    GPtrArray *premises = prover_premises(prover, conditions->encoder, function, NULL);
    proof->problem = (Problem){terms, settings, conditions->facts,
                               options.trial ? without_user_lemmas(premises) : premises};
  } while (!conditions_are_void(proof->conditions) &&
           !drop_false_hints(arena, proof, options.hints, patient, &patience));
  proof->goals = conditions_are_void(proof->conditions) ? arena_list(arena)
                                                        : group_claims(arena, proof->conditions);
  return proof;
}

Proof *proof_without_hints(Arena *arena, const Prover *prover, const Function *function) {
  Terms *terms = terms_new(arena);
  ConditionOptions options = {.settings = prover->settings,
                              .initializations = {initialization_of, (void *)prover}};
  const Conditions *conditions = conditions_generate(terms, prover->program, function, &options);
  Proof proof = {.function = function,
                 .conditions = conditions,
                 .problem = {terms, prover->settings, conditions->facts, arena_list(arena)},
                 .goals = group_claims(arena, conditions),
                 .hint_claims = arena_list(arena)};
  return arena_copy(arena, &proof, sizeof proof);
}

Proof *proof_outline(Arena *arena, const Prover *prover, const Function *function) {
  Proof *proof = ARENA_NEW(arena, Proof);
  proof->function = function;
  proof->conditions =
      conditions_generate(terms_new(arena), prover->program, function,
                          &(ConditionOptions){.settings = prover->settings, .is_sketch = true});
  proof->goals = conditions_are_void(proof->conditions) ? arena_list(arena)
                                                        : group_claims(arena, proof->conditions);
  return proof;
}

ClaimStatus proof_goal_status(const ProofGoal *goal) {
  ClaimStatus status = CLAIM_PROVED;
  FOR_EACH(const Claim, claim, goal->claims) {
    if (claim->status == CLAIM_REFUTED)
      return CLAIM_REFUTED;
    if (claim->status == CLAIM_OPEN)
      status = CLAIM_OPEN;
  }
  return status;
}

bool proof_is_complete(const Proof *proof) {
  FOR_EACH(const ProofGoal, goal, proof->goals) {
    if (proof_goal_status(goal) != CLAIM_PROVED)
      return false;
  }
  return !proof->conditions->unsupported.what;
}
