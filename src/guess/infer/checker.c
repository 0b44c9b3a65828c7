#include "infer/checker.h"

#include "infer/reads.h"

typedef struct {
  Term formula;
  Term limits; // within which a bounded `formula` means what it should
} Meaning;

static Terms *terms_of(const Checker *checker) {
  return encoder_terms(checker->conditions->encoder);
}

static Term readable(const Checker *checker, Term term) {
  return checker->mode == CHECK_BOUNDED ? reads_spell_out(checker->reads, term) : term;
}

static Checkpoint *add_point(Checker *checker, GPtrArray *list, Checkpoint point) {
  Checkpoint *copy = arena_copy(checker->arena, &point, sizeof point);
  list_add(list, copy);
  return copy;
}

static void add_loop_event(Checker *checker, const Shape *shape, const Event *event) {
  Checkpoint point = {shape,
                      event->after,
                      event->after,
                      {event->fact_count, checker->tops->len, event->guard, NULL},
                      false};
  if (event->kind == EVENT_LOOP_TOP) {
    add_point(checker, checker->checkpoints, point)->state = event->before;
    point.question.top_count++;
    add_point(checker, checker->tops, point);
    return;
  }
  point.is_back = true;
  FOR_EACH(const Checkpoint, top, checker->tops)
    if (top->shape == shape)
      point.top = top->state;
  add_point(checker, checker->checkpoints, point);
}

Encoding checker_plain_encoding(void) {
  return (Encoding){.bits = BITS_ABSTRACT, .rounds_reals = true};
}

static void start_solver(Checker *checker, Encoding encoding) {
  Solver *solver = solver_new_encoded(terms_of(checker), encoding);
  checker->solver = arena_own(checker->arena, solver, (GDestroyNotify)solver_free);
  if (checker->mode == CHECK_BOUNDED)
    FOR_EACH(const struct TermNode, limit, encoder_expansion_limits(checker->conditions->encoder))
      solver_assert(solver, readable(checker, limit));
  solver_push(solver);
}

Checker *checker_new(const Conditions *conditions, CheckMode mode, Encoding encoding,
                     const GPtrArray *shapes, unsigned candidate_count) {
  Terms *terms = encoder_terms(conditions->encoder);
  Arena *arena = terms_arena(terms);
  Checker *checker = ARENA_NEW(arena, Checker);
  *checker = (Checker){.arena = arena,
                       .conditions = conditions,
                       .mode = mode,
                       .takes_products = mode == CHECK_EXACT,
                       .checkpoints = arena_list(arena),
                       .tops = arena_list(arena),
                       .candidate_count = candidate_count,
                       .meanings = arena_pointer_map(arena),
                       .reads = arena_pointer_map(arena)};
  FOR_EACH(const Shape, shape, shapes)
    if (!shape->loop)
      add_point(checker, checker->tops,
                (Checkpoint){shape,
                             conditions->entry,
                             conditions->entry,
                             {conditions->entry_facts, 1, term_bool(terms, true), NULL},
                             false});
  FOR_EACH(const Event, event, conditions->events)
    FOR_EACH(const Shape, shape, shapes)
      if (shape->loop && shape->loop == event->statement &&
          (event->kind == EVENT_LOOP_TOP || event->kind == EVENT_LOOP_BACK))
        add_loop_event(checker, shape, event);
  start_solver(checker, encoding);
  return checker;
}

Checker *checker_with_products(const Checker *checker, Encoding encoding) {
  Checker *twin = arena_copy(checker->arena, checker, sizeof *checker);
  twin->takes_products = true;
  encoding.arithmetic = ARITHMETIC_NONLINEAR;
  start_solver(twin, encoding);
  return twin;
}

static const Meaning *encode(Checker *checker, const Candidate *candidate, const State *state) {
  Meaning *row = g_hash_table_lookup(checker->meanings, state);
  if (!row) {
    row = ARENA_ARRAY(checker->arena, Meaning, checker->candidate_count);
    g_hash_table_insert(checker->meanings, (void *)state, row);
  }
  Meaning *meaning = &row[candidate->id];
  if (meaning->formula)
    return meaning;
  Encoder *encoder = checker->conditions->encoder;
  unsigned known = list_length(encoder_expansion_limits(encoder));
  meaning->formula = readable(checker, encode_predicate(encoder, state, candidate->predicate));
  meaning->limits = term_bool(terms_of(checker), true);
  const GPtrArray *limits = encoder_expansion_limits(encoder);
  for (unsigned i = known; i < list_length(limits); i++)
    meaning->limits = term_and(meaning->limits, readable(checker, limits->pdata[i]));
  return meaning;
}

Term checker_claim(Checker *checker, const Candidate *candidate, const State *state) {
  const Meaning *meaning = encode(checker, candidate, state);
  return term_implies(meaning->limits, meaning->formula);
}

static const Meaning *encode_at_top(Checker *checker, const Candidate *candidate) {
  FOR_EACH(const Checkpoint, top, checker->tops)
    if (top->shape == candidate->shape)
      return encode(checker, candidate, top->state);
  return NULL;
}

bool checker_handles(Checker *checker, const Candidate *candidate) {
  if ((checker->mode == CHECK_GROUND && candidate->is_deep) ||
      (checker->mode > CHECK_INSTANCES && candidate->is_opaque) ||
      (candidate->is_nonlinear && !checker->takes_products))
    return false;
  const Meaning *meaning = encode_at_top(checker, candidate);
  return meaning && (checker->mode <= CHECK_INSTANCES ||
                     (!meaning->formula->has_quantifier && meaning->limits->kind != TERM_FALSE));
}

bool checker_confines(Checker *checker, const Candidate *candidate) {
  const Meaning *meaning = encode_at_top(checker, candidate);
  return meaning && meaning->limits->kind != TERM_TRUE;
}

static void hold_facts(Checker *checker, unsigned count) {
  if (count < checker->asserted) {
    solver_pop(checker->solver);
    solver_push(checker->solver);
    checker->asserted = 0;
  }
  for (; checker->asserted < count; checker->asserted++) {
    Term fact = checker->conditions->facts->pdata[checker->asserted];
    if (checker->mode <= CHECK_INSTANCES || !fact->has_quantifier)
      solver_assert(checker->solver, readable(checker, fact));
  }
}

Question checker_question(const Checker *checker, const Obligation *obligation) {
  Question question = {obligation->fact_count, 0, obligation->guard, obligation->formula};
  FOR_EACH(const Checkpoint, top, checker->tops)
    question.top_count += top->question.fact_count <= obligation->fact_count;
  return question;
}

static Term hypothesis(Checker *checker, const Candidate *candidate, unsigned top_count) {
  Term all = term_bool(terms_of(checker), true);
  for (unsigned i = 0; i < top_count; i++) {
    const Checkpoint *top = checker->tops->pdata[i];
    if (top->shape != candidate->shape)
      continue;
    const Meaning *meaning = encode(checker, candidate, top->state);
    all = term_and(all, term_implies(readable(checker, top->question.guard),
                                     term_and(meaning->limits, meaning->formula)));
  }
  return all;
}

Answer checker_ask(Checker *checker, Question question, const GPtrArray *assumed, double seconds,
                   GPtrArray *needed) {
  Term breach = readable(checker, term_and(question.guard, term_not(question.formula)));
  if (breach->kind == TERM_FALSE)
    return ANSWER_UNSAT;
  hold_facts(checker, question.fact_count);
  g_autoptr(GPtrArray) assumptions = g_ptr_array_new();
  g_autoptr(GPtrArray) owners = g_ptr_array_new();
  FOR_EACH(const Candidate, candidate, assumed) {
    Term formula = hypothesis(checker, candidate, question.top_count);
    if (formula->kind != TERM_TRUE) {
      list_add(assumptions, formula);
      list_add(owners, candidate);
    }
  }
  list_add(assumptions, breach);
  Answer answer =
      solver_check(checker->solver, seconds, assumptions->len, (const Term *)assumptions->pdata);
  // The only quantifiers left are those that say what symbols mean.
  if (answer == ANSWER_UNKNOWN && checker->mode != CHECK_EXACT &&
      solver_meets_instances(checker->solver))
    return ANSWER_SAT;
  for (unsigned i = 0; needed && answer == ANSWER_UNSAT && i < owners->len; i++)
    if (solver_needed(checker->solver, i))
      list_add(needed, owners->pdata[i]);
  return answer;
}

const Candidate *checker_find_broken(Checker *checker, Model *model, const GPtrArray *candidates,
                                     Question question) {
  const Candidate *too_long = NULL;
  for (unsigned i = question.top_count; i-- > 0;) {
    const Checkpoint *top = checker->tops->pdata[i];
    if (model_refutes(model, readable(checker, top->question.guard)))
      continue;
    FOR_EACH(const Candidate, candidate, candidates) {
      if (candidate->shape != top->shape)
        continue;
      const Meaning *meaning = encode(checker, candidate, top->state);
      if (model_refutes(model, meaning->limits))
        too_long = too_long ? too_long : candidate;
      else if (model_refutes(model, meaning->formula))
        return candidate;
    }
  }
  return too_long;
}

bool checker_reaches(Checker *checker, const Candidate *candidate, Question question) {
  return hypothesis(checker, candidate, question.top_count)->kind != TERM_TRUE;
}

Claim checker_pose(Checker *checker, Question question, const GPtrArray *assumed) {
  Claim claim = {
      .fact_count = question.fact_count, .guard = question.guard, .formula = question.formula};
  FOR_EACH(const Candidate, candidate, assumed)
    claim.guard = term_and(claim.guard, hypothesis(checker, candidate, question.top_count));
  return claim;
}

bool model_refutes(Model *model, Term formula) {
  Term value = formula->has_quantifier ? NULL : model_value(model, formula);
  return value && value->kind == TERM_FALSE;
}
