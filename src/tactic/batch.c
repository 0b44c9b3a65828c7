// The first try at a function's claims: they share their facts, so they share a solver.
#include "logic/copy.h"
#include "tactic/search.h"

#define SECONDS_PER_CLAIM 0.01

json_t *batch_prove(const Problem *problem, unsigned count, Claim *const *claims) {
  Arena *arena = arena_new();
  Copier copier = copier_new(arena);
  Solver *solver =
      solver_new_encoded(copier.target, (Encoding){.bits = BITS_ABSTRACT, .rounds_reals = true});
  json_t *statuses = json_array();
  unsigned asserted = 0;
  for (unsigned i = 0; i < count; i++) {
    const Claim *claim = claims[i];
    g_assert(claim->fact_count >= asserted);
    for (; asserted < claim->fact_count; asserted++)
      solver_assert(solver, term_copy(&copier, problem->facts->pdata[asserted]));
    solver_push(solver);
    solver_assert(solver, term_copy(&copier, claim->guard));
    solver_assert(solver, term_not(term_copy(&copier, claim->formula)));
    Answer answer = solver_check(solver, SECONDS_PER_CLAIM, 0, NULL);
    ClaimStatus status = answer == ANSWER_UNSAT ? CLAIM_PROVED : CLAIM_OPEN;
    if (answer == ANSWER_SAT && solver_is_exact(solver))
      status = CLAIM_REFUTED;
    json_array_append_new(statuses, json_integer(status));
    solver_pop(solver);
  }
  solver_free(solver);
  arena_free(arena);
  return statuses;
}
