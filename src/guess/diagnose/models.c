#include "diagnose/models.h"

#include <math.h>

enum { MOST_CHECKS = 14, MOST_POINTERS = 8, MOST_NUMBERS = 48, SMALL = 4, MODEST = 300 };

Answer question_check(const Question *question, const GPtrArray *extra) {
  g_autoptr(GPtrArray) all = g_ptr_array_new();
  FOR_EACH(const struct TermNode, assumption, question->assumptions)
    list_add(all, assumption);
  FOR_EACH(const struct TermNode, assumption, extra)
    list_add(all, assumption);
  return solver_check(question->solver, question->seconds, all->len, (const Term *)all->pdata);
}

bool question_replay(const Question *question, Witness *witness, Answered *answered) {
  const Function *function = witness->inputs ? witness->inputs->function : NULL;
  Arena *arena = question->arena;
  ModelSource source = question->source;
  source.model = answered->model;
  source.readings = answered->readings = arena_list(arena);
  witness->inputs = inputs_new(arena, function);
  witness_run(arena, witness,
              &(RunOptions){.supplier = model_supplier(arena, &source, witness->inputs)});
  return witness_breach(arena, witness, witness_run(arena, witness, NULL)) != NULL;
}

// Wishes that the model should meet if it can.
typedef struct {
  Question question;
  Model *model;
  GPtrArray *granted;
  int checks; // that are left
  double end; // as solver_spent counts
} Tidying;

static bool model_meets(Model *model, Term formula) {
  Term truth = model_value(model, formula);
  return truth && truth->kind == TERM_TRUE;
}

static bool grant(Tidying *tidying, const Term *wishes, unsigned count) {
  if (count == 0)
    return true;
  Term all = term_all(term_table(wishes[0]), count, wishes);
  list_add(tidying->granted, all);
  if (model_meets(tidying->model, all))
    return true;
  double left = tidying->end - solver_spent(tidying->question.solver);
  tidying->question.seconds = MIN(tidying->question.seconds, left);
  Answer answer = tidying->checks-- > 0 && left > 0 && all->kind != TERM_FALSE
                      ? question_check(&tidying->question, tidying->granted)
                      : ANSWER_UNSAT;
  Model *model = answer == ANSWER_UNSAT ? NULL : solver_model(tidying->question.solver);
  if (model && answer == ANSWER_UNKNOWN &&
      !model_meets(model, term_all(term_table(all), tidying->granted->len,
                                   (const Term *)tidying->granted->pdata)))
    model = NULL;
  if (model)
    tidying->model = model;
  else
    g_ptr_array_remove_index(tidying->granted, tidying->granted->len - 1);
  if (answer == ANSWER_UNKNOWN)
    tidying->checks /= 2;
  return model != NULL;
}

static void grant_most(Tidying *tidying, const Term *wishes, unsigned count) {
  if (grant(tidying, wishes, count) || count == 1 || tidying->checks <= 0)
    return;
  grant_most(tidying, wishes, count / 2);
  grant_most(tidying, wishes + count / 2, count - count / 2);
}

static Term is_within(Term number, long limit) {
  Terms *terms = term_table(number);
  return term_and(term_less_equal(term_small(terms, -limit), number),
                  term_less_equal(number, term_small(terms, limit)));
}

// Separate, ordinary blocks, each pointed to at its start.
static GPtrArray *shape_wishes(const Question *question, const GPtrArray *readings) {
  Encoder *encoder = question->source.encoder;
  Terms *terms = encoder_terms(encoder);
  GPtrArray *wishes = arena_list(question->arena), *blocks = arena_list(question->arena);
  Term zero = term_small(terms, 0), last = term_small(terms, encoder_last_static_block(encoder));
  FOR_EACH(const Reading, reading, readings) {
    const Type *type = reading->value.type;
    if (type->kind != TYPE_POINTER || type->element->kind == TYPE_FUNCTION || reading->outcome_of ||
        blocks->len == MOST_POINTERS)
      continue;
    Address address = value_address(encoder, reading->value);
    Term is_own = term_less(last, address.block);
    FOR_EACH(const struct TermNode, other, blocks)
      is_own = term_and(is_own, term_not(term_equal(address.block, other)));
    list_add(wishes, term_or(term_equal(address.block, zero), is_own));
    list_add(wishes, term_equal(address.byte_offset, zero));
    list_add(blocks, address.block);
  }
  return wishes;
}

static GPtrArray *size_wishes(const Question *question, const GPtrArray *readings, long limit) {
  GPtrArray *wishes = arena_list(question->arena);
  FOR_EACH(const Reading, reading, readings) {
    if (type_is_integral(reading->value.type) && wishes->len < MOST_NUMBERS)
      list_add(wishes, is_within(reading->value.parts[0], limit));
  }
  return wishes;
}

// The witness is shrunk afterwards, so mere looks are worth little more than the model cost.
static Model *tidy(const Question *question, const Answered *answered, bool is_for_looks) {
  double worth = is_for_looks ? CLAMP(question->cost, 0.03, 0.1) : INFINITY;
  Tidying tidying = {*question, answered->model, arena_list(question->arena), MOST_CHECKS,
                     solver_spent(question->solver) + worth};
  tidying.question.seconds = MIN(question->seconds, 0.1);
  const GPtrArray *shapes = shape_wishes(question, answered->readings);
  grant_most(&tidying, (const Term *)shapes->pdata, shapes->len);
  const GPtrArray *small = size_wishes(question, answered->readings, SMALL);
  const GPtrArray *modest = size_wishes(question, answered->readings, MODEST);
  if (!grant(&tidying, (const Term *)small->pdata, small->len)) {
    tidying.checks = MIN(tidying.checks, MOST_CHECKS / 2);
    grant_most(&tidying, (const Term *)modest->pdata, modest->len);
  }
  return tidying.model;
}

// Away from a zero divisor, an empty range or a null pointer, if the model has one.
static GPtrArray *escape_wishes(const Question *question, const Answered *answered,
                                bool moves_numbers) {
  GPtrArray *wishes = arena_list(question->arena);
  FOR_EACH(const Reading, reading, answered->readings) {
    Value value = reading->value;
    Term number = value.type->kind == TYPE_POINTER
                      ? value_address(question->source.encoder, value).block
                      : value.parts[0];
    if (number->sort->kind != SORT_INT || (value.type->kind != TYPE_POINTER && !moves_numbers))
      continue;
    Term is_positive = term_less(term_small(term_table(number), 0), number);
    if (wishes->len < MOST_NUMBERS && !model_meets(answered->model, is_positive))
      list_add(wishes, is_positive);
  }
  return wishes;
}

// A goal that has no value on one input may well be false on another.
static void prefer_defined(const Question *question, Witness *witness, Answered *answered) {
  Arena *arena = question->arena;
  const Run *run = witness_run(arena, witness, NULL);
  bool is_undefined = witness_breach(arena, witness, run)->is_undefined;
  if (!is_undefined && (!run->reads_outside || witness->lemma))
    return;
  Tidying tidying = {*question, answered->model, arena_list(arena), MOST_CHECKS, INFINITY};
  const GPtrArray *wishes = escape_wishes(question, answered, is_undefined);
  grant_most(&tidying, (const Term *)wishes->pdata, wishes->len);
  Answered moved = {tidying.model, NULL};
  Witness other = *witness;
  if (moved.model != answered->model && question_replay(question, &other, &moved)) {
    *witness = other;
    *answered = moved;
  }
}

bool question_witness(const Question *question, Witness *witness, bool tidies, Answered *answered) {
  bool breaks = question_replay(question, witness, answered);
  // Tidying also mends models in which memory of two types overlaps, or a run is too long.
  for (unsigned round = 0; round < 2 && (!breaks || (tidies && round == 0)); round++) {
    Answered tidier = {tidy(question, answered, breaks), NULL};
    Witness other = *witness;
    if (tidier.model == answered->model)
      break;
    bool other_breaks = question_replay(question, &other, &tidier);
    if (other_breaks || !breaks) {
      *witness = other;
      *answered = tidier;
      breaks = other_breaks;
    }
  }
  if (breaks && tidies)
    prefer_defined(question, witness, answered);
  return breaks;
}

static Term pin(Model *model, Term term) {
  Term value = term->sort->kind <= SORT_FLOAT ? model_value(model, term) : NULL;
  return value ? term_equal(term, value) : term_bool(term_table(term), true);
}

Term reading_pin(const Question *question, Model *model, const Reading *reading) {
  Encoder *encoder = question->source.encoder;
  Term all = term_bool(encoder_terms(encoder), true);
  for (unsigned i = 0; i < reading->value.count; i++)
    all = term_and(all, pin(model, reading->value.parts[i]));
  if (reading->value.type->kind != TYPE_POINTER)
    return all;
  Term block = value_address(encoder, reading->value).block;
  // The solver may not have been told of a global that the question does not look at.
  Term number = model_value(model, block);
  if (number && mpz_sgn(number->integer) > 0 &&
      mpz_cmp_si(number->integer, encoder_last_static_block(encoder)) <= 0)
    return all;
  Term kind = state_block_kind(encoder, question->source.states->pdata[0], block);
  return term_and(all, term_and(pin(model, kind), pin(model, encoder_block_size(encoder, block))));
}
