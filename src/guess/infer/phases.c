#include "infer/phases.h"

#include "base/json.h"
#include "base/pool.h"
#include "infer/checker.h"
#include "run/interpreter.h"

enum { MOST_TERMS = 12, MOST_PHASES = 20, MOST_SAMPLES = 60, LARGEST_FACTOR = 1 << 16 };
static const double seconds_to_reach = 0.03, share_of_tier = 0.15;

// A number for the constant 1, and one for each term of the loop.
typedef struct {
  mpz_ptr at[MOST_TERMS + 1];
} Vector;

typedef struct {
  const Expr *premise;
  GPtrArray *equations; // Vector: factors that take each state seen in the phase to zero
} Phase;

typedef struct {
  const Shape *shape;
  GPtrArray *terms;  // Expr: the later ones are expressed by the earlier
  GPtrArray *phases; // Phase
} Survey;

typedef struct {
  Arena *arena;
  const Hunt *hunt;
  const GPtrArray *known;
  GPtrArray *surveys; // Survey
  Checker *checker;
} Expedition;

static Vector *vector_new(Arena *arena, unsigned unit) {
  Vector *vector = ARENA_NEW(arena, Vector);
  for (unsigned i = 0; i <= MOST_TERMS; i++)
    vector->at[i] = arena_integer(arena);
  mpz_set_ui(vector->at[unit], 1);
  return vector;
}

static void dot(mpz_ptr sum, const Vector *a, const Vector *b) {
  mpz_set_ui(sum, 0);
  for (unsigned i = 0; i <= MOST_TERMS; i++)
    mpz_addmul(sum, a->at[i], b->at[i]);
}

// The first equation that the point breaks is spent to mend the others. Returns whether any was.
static bool phase_take(Phase *phase, const Vector *point) {
  const Vector *pivot = NULL;
  mpz_t pivot_miss, miss, divisor;
  mpz_inits(pivot_miss, miss, divisor, NULL);
  FOR_EACH(Vector, equation, phase->equations) {
    dot(pivot ? miss : pivot_miss, equation, point);
    if (!pivot && mpz_sgn(pivot_miss))
      pivot = equation;
    if (!mpz_sgn(miss))
      continue;
    mpz_set_ui(divisor, 0);
    for (unsigned i = 0; i <= MOST_TERMS; i++) {
      mpz_mul(equation->at[i], equation->at[i], pivot_miss);
      mpz_submul(equation->at[i], pivot->at[i], miss);
      mpz_gcd(divisor, divisor, equation->at[i]);
    }
    for (unsigned i = 0; i <= MOST_TERMS; i++)
      mpz_divexact(equation->at[i], equation->at[i], divisor);
  }
  mpz_clears(pivot_miss, miss, divisor, NULL);
  return pivot && g_ptr_array_remove(phase->equations, (void *)pivot);
}

static GPtrArray *premises_of(const Shape *shape) {
  GPtrArray *premises = arena_list(shape->arena);
  list_add(premises, expr_boolean(shape->arena, true));
  FOR_EACH(const Path, path, shape->paths) {
    const Expr *condition = shape_own_condition(shape, path);
    if (premises->len < MOST_PHASES / 2 && !expr_contains(condition, EXPR_INDEX))
      forms_add(premises, condition);
  }
  FOR_EACH(const Expr, premise, guess_premises(shape))
    if (premises->len < MOST_PHASES)
      forms_add(premises, premise);
  return premises;
}

static Survey *survey_new(const Shape *shape) {
  Arena *arena = shape->arena;
  Survey survey = {shape, guess_arithmetic_terms(shape, MOST_TERMS), arena_list(arena)};
  FOR_EACH(const Expr, premise, premises_of(shape))
    if (!form_has_product(premise))
      list_add(survey.phases,
               arena_copy(arena, &(Phase){premise, arena_list(arena)}, sizeof(Phase)));
  return arena_copy(arena, &survey, sizeof survey);
}

static void start_from_samples(const Survey *survey) {
  const Shape *shape = survey->shape;
  FOR_EACH(const Phase, phase, survey->phases)
    for (unsigned i = 0; i <= survey->terms->len; i++)
      list_add(phase->equations, vector_new(shape->arena, i));
  Vector *point = vector_new(shape->arena, 0);
  for (unsigned i = 0; i < MIN(shape->samples->len, MOST_SAMPLES); i++) {
    const Snapshot *sample = shape->samples->pdata[i];
    bool is_known = true;
    for (unsigned j = 0; j < survey->terms->len && is_known; j++) {
      long value = 0;
      is_known = snapshot_integer(sample, shape_annotation(shape, survey->terms->pdata[j]), &value);
      mpz_set_si(point->at[j + 1], value);
    }
    FOR_EACH(Phase, phase, survey->phases)
      if (is_known && snapshot_test(sample, shape_annotation(shape, phase->premise)) == TRUTH_TRUE)
        phase_take(phase, point);
  }
}

static Term encode_guess(const Expedition *expedition, const Survey *survey, const State *state,
                         const Expr *guess) {
  return encode_value(expedition->hunt->conditions->encoder, state,
                      shape_annotation(survey->shape, guess))
      .parts[0];
}

// That the state lies in the hull of each phase that it belongs to.
static Term is_covered(const Expedition *expedition, const Survey *survey, const State *state) {
  Terms *terms = encoder_terms(expedition->hunt->conditions->encoder);
  Term values[MOST_TERMS + 1] = {term_small(terms, 1)}, all = term_bool(terms, true);
  for (unsigned i = 0; i < survey->terms->len; i++)
    values[i + 1] = encode_guess(expedition, survey, state, survey->terms->pdata[i]);
  FOR_EACH(const Phase, phase, survey->phases) {
    Term hull = term_bool(terms, true);
    FOR_EACH(const Vector, equation, phase->equations) {
      Term sum = term_small(terms, 0);
      for (unsigned i = 0; i <= survey->terms->len; i++)
        sum = term_add(sum, term_multiply(term_integer(terms, equation->at[i]), values[i]));
      hull = term_and(hull, term_equal(sum, term_small(terms, 0)));
    }
    all =
        term_and(all, term_implies(encode_guess(expedition, survey, state, phase->premise), hull));
  }
  return all;
}

static const Survey *survey_of(const Expedition *expedition, const Shape *shape) {
  FOR_EACH(const Survey, survey, expedition->surveys)
    if (survey->shape == shape)
      return survey;
  return NULL;
}

static bool take_model(const Expedition *expedition, const Survey *survey, const State *state) {
  Model *model = solver_model(expedition->checker->solver);
  Vector *point = vector_new(expedition->arena, 0);
  bool is_known = model != NULL, has_grown = false;
  for (unsigned i = 0; i < survey->terms->len && is_known; i++) {
    Term value =
        model_value(model, encode_guess(expedition, survey, state, survey->terms->pdata[i]));
    is_known = value != NULL;
    if (value)
      mpz_set(point->at[i + 1], value->integer);
  }
  FOR_EACH(Phase, phase, survey->phases)
    if (is_known && !model_refutes(model, encode_guess(expedition, survey, state, phase->premise)))
      has_grown |= phase_take(phase, point);
  model_free(model);
  return has_grown;
}

// Returns whether the solver found a state outside the hulls.
static bool grow_at(const Expedition *expedition, const Checkpoint *point) {
  Checker *checker = expedition->checker;
  const Survey *survey = survey_of(expedition, point->shape);
  Question question = point->question;
  for (unsigned i = 0; i < question.top_count; i++) {
    const Checkpoint *top = checker->tops->pdata[i];
    if (top->shape->loop)
      question.guard = term_and(
          question.guard,
          term_implies(top->question.guard,
                       is_covered(expedition, survey_of(expedition, top->shape), top->state)));
  }
  question.formula = is_covered(expedition, survey, point->state);
  return solver_spent(checker->solver) < share_of_tier * expedition->hunt->seconds &&
         checker_ask(checker, question, expedition->known, seconds_to_reach, NULL) == ANSWER_SAT &&
         take_model(expedition, survey, point->state);
}

// NULL if a number in it is too large to be of use.
static json_t *equation_json(const Survey *survey, const Vector *equation) {
  json_t *numbers = json_array();
  for (unsigned i = 0; i <= survey->terms->len; i++) {
    mpz_srcptr number = equation->at[i];
    if (i ? mpz_cmpabs_ui(number, LARGEST_FACTOR) > 0 : !mpz_fits_slong_p(number)) {
      json_decref(numbers);
      return NULL;
    }
    json_array_append_new(numbers, json_integer(mpz_get_si(number)));
  }
  return numbers;
}

// The equations of each phase of each survey in turn.
static json_t *explore_in_worker(size_t index, void *data) {
  (void)index;
  solver_share_context();
  Expedition *expedition = data;
  const Hunt *hunt = expedition->hunt;
  expedition->checker = checker_new(hunt->conditions, CHECK_GROUND, checker_plain_encoding(),
                                    hunt->shapes, hunt->candidates->len);
  FOR_EACH(const Survey, survey, expedition->surveys)
    start_from_samples(survey);
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    FOR_EACH(const Checkpoint, point, expedition->checker->checkpoints)
      while (grow_at(expedition, point))
        has_grown = true;
  }
  json_t *answer = json_array();
  FOR_EACH(const Survey, survey, expedition->surveys)
    FOR_EACH(const Phase, phase, survey->phases) {
      json_t *equations = json_array();
      FOR_EACH(const Vector, equation, phase->equations)
        json_array_append_new(equations, equation_json(survey, equation));
      json_array_append_new(answer, equations);
    }
  return answer;
}

static const Expr *read_equation(const Survey *survey, const json_t *numbers) {
  Arena *arena = survey->shape->arena;
  Affine sum = affine_constant(arena, json_integer_value(json_array_get(numbers, 0)));
  for (unsigned i = survey->terms->len; i > 0; i--)
    sum = affine_add(sum, json_integer_value(json_array_get(numbers, i)),
                     affine_of(arena, survey->terms->pdata[i - 1]));
  return form_tidy(arena, affine_test(sum, EXPR_EQUAL));
}

void phases_guess(const Hunt *hunt, const GPtrArray *known, GHashTable *guesses_of) {
  Arena *arena = hunt->arena;
  GPtrArray *plain = arena_list(arena);
  FOR_EACH(const Candidate, candidate, known)
    if (!candidate->is_deep && !candidate->is_nonlinear)
      list_add(plain, candidate);
  Expedition expedition = {arena, hunt, plain, arena_list(arena), NULL};
  FOR_EACH(const Shape, shape, hunt->shapes)
    if (shape->loop)
      list_add(expedition.surveys, survey_new(shape));
  solver_warm_up();
  json_auto_t *answer = pool_isolate(explore_in_worker, &expedition, 1 + hunt->seconds);
  size_t index = 0;
  FOR_EACH(const Survey, survey, expedition.surveys) {
    GPtrArray *everywhere = arena_list(arena);
    FOR_EACH(const Phase, phase, survey->phases) {
      const json_t *equations = json_array_get(answer, index++);
      for (size_t i = 0; i < json_array_size(equations); i++) {
        const Expr *equation = read_equation(survey, json_array_get(equations, i));
        if (phase->premise->kind == EXPR_BOOLEAN ? forms_add(everywhere, equation)
                                                 : !forms_have(everywhere, equation))
          guess_add(g_hash_table_lookup(guesses_of, survey->shape),
                    form_test(arena, EXPR_IMPLIES, phase->premise, equation), 2);
      }
    }
  }
}
