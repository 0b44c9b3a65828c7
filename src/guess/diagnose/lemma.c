// Counterexamples to lemmas.
#include "base/pool.h"
#include "diagnose/finding.h"
#include "run/random_inputs.h"

enum { TESTS_A_SCALE = 25, TEST_STEPS = 300000 };

typedef struct {
  const Prover *prover;
  const Lemma *lemma;
  unsigned width; // 0 for tests
  double seconds;
  unsigned scales;
} LemmaSearch;

static Witness witness_for(const LemmaSearch *search) {
  return (Witness){.program = search->prover->program,
                   .lemma = search->lemma,
                   .goal = {.kind = GOAL_LEMMA, .clause = search->lemma->clause}};
}

static json_t *report(Arena *arena, const LemmaSearch *search, const Witness *witness) {
  witness_shrink(arena, witness);
  return finding_bug(arena, witness, search->prover->settings);
}

static json_t *test(Arena *arena, const LemmaSearch *search) {
  static const long scales[] = {1, 3, 8, 40, 400, 3000};
  const Hints *hints = hints_new(arena, NULL, search->lemma->clause->predicate);
  json_t *finding = NULL;
  for (unsigned i = 0; i < MIN(search->scales, G_N_ELEMENTS(scales)) && !finding; i++) {
    long steps = TEST_STEPS;
    for (uint32_t seed = 0; seed < TESTS_A_SCALE && steps > 0 && !finding; seed++) {
      Arena *own = arena_new();
      Witness witness = witness_for(search);
      witness.inputs = inputs_new(own, NULL);
      RunOptions options = {.step_limit = TEST_STEPS / 3,
                            .supplier = random_supplier(own, hints, witness.inputs,
                                                        i * TESTS_A_SCALE + seed, scales[i])};
      const Run *run = witness_run(own, &witness, &options);
      steps -= (long)run->steps_taken;
      if (witness_breach(own, &witness, run))
        finding = report(own, search, &witness);
      arena_free(own);
    }
  }
  return finding;
}

static json_t *solve(Arena *arena, const LemmaSearch *search) {
  Terms *terms = terms_new(arena);
  Encoder *encoder = encoder_new(terms, search->prover->program, NULL);
  encoder_expand(encoder, search->width, search->width);
  GPtrArray *states = arena_list(arena), *variables = arena_list(arena),
            *values = arena_list(arena);
  Term body = encode_lemma_instance(encoder, search->lemma, states, variables, values);
  if (encoder_unsupported(encoder).what)
    return NULL;
  Question question = {
      .arena = arena,
      .solver = arena_own(arena, solver_new(terms, SOLVER_SEARCH), (GDestroyNotify)solver_free),
      .source = {.encoder = encoder, .states = states, .values = arena_pointer_map(arena)},
      .seconds = search->seconds};
  for (unsigned i = 0; i < variables->len; i++)
    g_hash_table_insert(question.source.values, variables->pdata[i], values->pdata[i]);
  solver_assert(question.solver, term_not(body));
  const GPtrArray *limits = encoder_expansion_limits(encoder);
  FOR_EACH(const struct TermNode, limit, limits)
    solver_assert(question.solver, limit);
  if (question_check(&question, NULL) == ANSWER_UNSAT)
    return NULL;
  Answered answered = {solver_model(question.solver), NULL};
  Witness witness = witness_for(search);
  witness.is_from_model = true;
  return answered.model && question_witness(&question, &witness, true, &answered)
             ? report(arena, search, &witness)
             : NULL;
}

static json_t *work(size_t index, void *data) {
  (void)index;
  const LemmaSearch *search = data;
  solver_share_context();
  Arena *arena = arena_new();
  json_t *finding = search->width ? solve(arena, search) : test(arena, search);
  arena_free(arena);
  return finding;
}

json_t *diagnose_lemma(const Prover *prover, const Lemma *lemma, Effort effort, double seconds) {
  static const unsigned widths[] = {0, 3, 8};
  bool is_quick = effort == EFFORT_QUICK;
  double timeout = prover->settings->timeout;
  LemmaSearch search = {.prover = prover,
                        .lemma = lemma,
                        .seconds = is_quick ? MIN(timeout, 0.05) : timeout / 8,
                        .scales = is_quick ? 3 : UINT_MAX};
  json_t *finding = NULL;
  double end = pool_seconds_used() + seconds;
  solver_warm_up();
  for (unsigned i = 0; i < G_N_ELEMENTS(widths) - is_quick && !json_is_object(finding); i++) {
    json_decref(finding);
    search.width = widths[i];
    // Each search leaves as much to the next.
    double left = (end - pool_seconds_used()) / (i + 1 < G_N_ELEMENTS(widths) - is_quick ? 2 : 1);
    finding = left > 0 ? pool_isolate(work, &search, MIN(2 + 4 * search.seconds, left)) : NULL;
  }
  if (json_is_object(finding))
    return finding;
  json_decref(finding);
  return NULL;
}
