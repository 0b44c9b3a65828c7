// Models of a trail.
#include "explore/trail.h"
#include "hints/hints.h"
#include "prove/proof.h"

GPtrArray *trail_premises(const Trail *trail) {
  GPtrArray *premises = arena_list(terms_arena(term_table(trail->guard)));
  for (unsigned i = 0; i < trail->fact_count; i++)
    list_add(premises, trail->conditions->facts->pdata[i]);
  FOR_EACH(const Constraint, constraint, trail->constraints)
    list_add(premises, constraint->term);
  list_add(premises, trail->guard);
  return premises;
}

static Answer push_and_check(const Explorer *explorer, Solver *solver, const Trail *trail,
                             Term condition) {
  solver_push(solver);
  FOR_EACH(const struct TermNode, premise, trail_premises(trail))
    solver_assert(solver, premise);
  solver_assert(solver, condition);
  return solver_check(solver, explorer->settings->timeout / 2, 0, NULL);
}

bool trail_excludes(const Explorer *explorer, const Trail *trail, Term condition) {
  Prover prover = {
      .program = explorer->program, .settings = explorer->settings, .guessers = &usual_guessers};
  solver_push(explorer->prover);
  // The user's lemmas are not proved here, so they are not used.
  FOR_EACH(const Premise, premise,
           prover_premises(&prover, trail->conditions->encoder, NULL, NULL)) {
    const Lemma *lemma = premise->origin;
    if (lemma->is_axiom || lemma->is_library)
      solver_assert_premise(explorer->prover, premise->formula);
  }
  Answer answer = push_and_check(explorer, explorer->prover, trail, condition);
  solver_pop(explorer->prover);
  solver_pop(explorer->prover);
  return answer == ANSWER_UNSAT;
}

// Leaves the premises pushed. Where quantifiers defeat the solver, `*trail` becomes a twin in which
// they are expanded for small inputs.
static Answer push_premises(const Explorer *explorer, const Trail **trail) {
  enum { WIDTH = 8 };
  Answer answer =
      push_and_check(explorer, explorer->solver, *trail, term_bool(explorer->terms, true));
  if (answer != ANSWER_UNKNOWN)
    return answer;
  solver_pop(explorer->solver);
  Explorer bounded = *explorer;
  bounded.expand = WIDTH + explorer->unroll;
  const Trail *twin =
      trail_follow(&bounded, (*trail)->route, (*trail)->end == END_PAUSE ? (*trail)->step : 0);
  const GPtrArray *limits = encoder_expansion_limits(twin->conditions->encoder);
  bool is_alike =
      twin->end == (*trail)->end || ((*trail)->end == END_FORK && twin->end != END_UNSUPPORTED);
  Term condition = is_alike ? term_all(explorer->terms, limits->len, (const Term *)limits->pdata)
                            : term_bool(explorer->terms, false);
  *trail = twin;
  return push_and_check(explorer, explorer->solver, twin, condition) == ANSWER_SAT ? ANSWER_SAT
                                                                                   : ANSWER_UNKNOWN;
}

Answer trail_is_feasible(const Explorer *explorer, const Trail *trail) {
  Answer answer = push_premises(explorer, &trail);
  solver_pop(explorer->solver);
  return answer;
}

static Term within(Term value, long least, long greatest) {
  Terms *terms = term_table(value);
  return term_and(term_less_equal(term_small(terms, least), value),
                  term_less_equal(value, term_small(terms, greatest)));
}

// Term: what makes a model pleasant to read, the most important first.
static GPtrArray *wishes_for(const Trail *trail) {
  enum { SMALL = 8, MODEST = 300, SMALL_BLOCK = 16 };
  Encoder *encoder = trail->conditions->encoder;
  Terms *terms = encoder_terms(encoder);
  GPtrArray *wishes = arena_list(terms_arena(terms));
  const GPtrArray *pointers = display_pointers(trail->display);
  const GPtrArray *integers = display_integers(trail->display);
  FOR_EACH(const Cell, target, pointers) {
    const Address *pointer = &target->address;
    Term kind = state_block_kind(encoder, trail->conditions->entry, pointer->block);
    list_add(wishes, within(encoder_block_size(encoder, pointer->block), 0, SMALL_BLOCK * MODEST));
    list_add(wishes, within(pointer->byte_offset, 0, 0));
    list_add(wishes,
             term_or(within(pointer->block, 0, 0), within(kind, BLOCK_WRITABLE, BLOCK_WRITABLE)));
  }
  for (unsigned i = 0; i < 2 * integers->len; i++) {
    bool is_second = i >= integers->len;
    list_add(wishes, within(integers->pdata[i % integers->len], is_second ? 0 : -MODEST,
                            is_second ? SMALL : MODEST));
  }
  FOR_EACH(const Cell, target, pointers)
    for (long count = SMALL, size = (long)target->type->size; count > 0; count /= 2)
      list_add(wishes,
               within(encoder_block_size(encoder, target->address.block), size, count * size));
  return wishes;
}

// Asserts as many of the wishes as can be met, within `*checks` questions to the solver.
static void grant(const Explorer *explorer, const Term *wishes, unsigned count, int *checks) {
  Term all = term_all(explorer->terms, count, wishes);
  if (all->kind == TERM_TRUE || (*checks)-- <= 0)
    return;
  Answer answer = solver_check(explorer->solver, explorer->settings->timeout / 20, 1, &all);
  if (answer == ANSWER_SAT) {
    solver_assert(explorer->solver, all);
  } else if (answer == ANSWER_UNKNOWN) {
    *checks /= 2;
  } else if (count > 1) {
    grant(explorer, wishes, count / 2, checks);
    grant(explorer, wishes + count / 2, count - count / 2, checks);
  }
}

bool trail_sample(const Explorer *explorer, const Trail *trail,
                  void (*use)(const Trail *trail, Model *model, void *data), void *data) {
  Solver *solver = explorer->solver;
  Answer answer = push_premises(explorer, &trail);
  if (answer == ANSWER_SAT) {
    const GPtrArray *wishes = wishes_for(trail);
    int checks = 40;
    grant(explorer, (const Term *)wishes->pdata, wishes->len, &checks);
    answer = solver_check(solver, explorer->settings->timeout, 0, NULL);
  }
  Model *model = answer == ANSWER_SAT ? solver_model(solver) : NULL;
  if (model) {
    use(trail, model, data);
    model_free(model);
  }
  solver_pop(solver);
  return model != NULL;
}
