// Lemmas that nobody stated, about the integer functions that recursion or axioms define: a closed
// form, bounds, and which way they grow.
#include "encode/effects.h"
#include "hints/hints.h"

enum { HIGHEST_DEGREE = 4, SAMPLES = HIGHEST_DEGREE + 4 };

typedef struct {
  Arena *arena;
  const Program *program;
  const LogicFunction *function;
  GPtrArray *lemmas;
} Guessing;

static const Expr *parameter(const Guessing *guessing, unsigned place) {
  return expr_variable(guessing->arena, guessing->function->parameters->pdata[place]);
}

// On its own parameters, but with `value` at `place` unless that is NULL.
static const Expr *applied(const Guessing *guessing, unsigned place, const Expr *value) {
  const LogicFunction *function = guessing->function;
  Expr *call = expr_new(guessing->arena, EXPR_APPLY, function->type, function->range,
                        function->parameters->len, (const Expr **)function->parameters->pdata);
  for (unsigned i = 0; i < call->count; i++)
    call->operands[i] = value && i == place ? value : parameter(guessing, i);
  call->logic_function = function;
  call->labels = (const Label **)function->labels->pdata;
  return call;
}

static const Expr *at_most(const Guessing *guessing, const Expr *low, const Expr *high) {
  return expr_test(guessing->arena, EXPR_LESS_EQUAL, low, high);
}

static const Expr *operate(const Guessing *guessing, ExprKind kind, const Expr *a, const Expr *b) {
  return expr_binary(guessing->arena, kind, type_integer(), a, b);
}

// `premise` and `more`, which is one further variable, may be NULL.
static void propose(const Guessing *guessing, const Expr *more, const Expr *premise,
                    const Expr *claim) {
  Arena *arena = guessing->arena;
  const LogicFunction *function = guessing->function;
  GPtrArray *binders = arena_list(arena);
  g_ptr_array_extend(binders, function->parameters, NULL, NULL);
  if (more)
    list_add(binders, more->variable);
  claim = expr_quantifier(arena, EXPR_FORALL, binders,
                          premise ? expr_test(arena, EXPR_IMPLIES, premise, claim) : claim);
  Lemma lemma = {.name = function->name,
                 .range = function->range,
                 .labels = function->labels,
                 .clause = clause_new(arena, GOAL_LEMMA, claim, function->range)};
  list_add(guessing->lemmas, arena_copy(arena, &lemma, sizeof lemma));
}

// Its values at 0, 1, 2 and so on. False unless all are small literals.
static bool take_samples(const Guessing *guessing, long *values) {
  enum { LARGEST = 1 << 24 };
  Encoder *encoder = encoder_new(terms_new(guessing->arena), guessing->program, NULL);
  encoder_expand(encoder, SAMPLES, SAMPLES);
  for (long n = 0; n < SAMPLES; n++) {
    Term value = encode_value(encoder, state_entry(encoder, false),
                              applied(guessing, 0, expr_small(guessing->arena, n)))
                     .parts[0];
    if (value->kind != TERM_INTEGER || mpz_cmpabs_ui(value->integer, LARGEST) > 0)
      return false;
    values[n] = mpz_get_si(value->integer);
  }
  return true;
}

// Newton's interpolation. Gives the polynomial times the result, which is 0 if there is none.
static long interpolate(long *values, long *coefficients) {
  long falling[HIGHEST_DEGREE + 2] = {1}, scale = 1; // n (n - 1) ..., and the factorial
  for (long degree = 0; degree <= HIGHEST_DEGREE; degree++) {
    scale *= MAX(degree, 1);
    for (long i = degree; i >= 0; i--) {
      coefficients[i] = coefficients[i] * MAX(degree, 1) + values[0] * falling[i];
      falling[i + 1] += falling[i];
      falling[i] *= -degree;
    }
    bool is_constant = true;
    for (long i = 0; i + 1 < SAMPLES - degree; i++) {
      values[i] = values[i + 1] - values[i];
      is_constant &= values[i] == 0;
    }
    if (is_constant)
      return scale;
  }
  return 0;
}

static bool propose_closed_form(const Guessing *guessing) {
  Arena *arena = guessing->arena;
  long values[SAMPLES], coefficients[HIGHEST_DEGREE + 1] = {0};
  long scale = take_samples(guessing, values) ? interpolate(values, coefficients) : 0;
  if (scale == 0)
    return false;
  for (long factor = 2; factor <= HIGHEST_DEGREE;) {
    bool divides = scale % factor == 0;
    for (int i = 0; i <= HIGHEST_DEGREE; i++)
      divides &= coefficients[i] % factor == 0;
    for (int i = 0; divides && i <= HIGHEST_DEGREE; i++)
      coefficients[i] /= factor;
    scale /= divides ? factor : 1;
    factor += !divides;
  }
  const Expr *n = parameter(guessing, 0), *sum = NULL, *value = applied(guessing, 0, NULL);
  for (int degree = HIGHEST_DEGREE; degree >= 0; degree--) {
    const Expr *term =
        coefficients[degree] == 1 && degree > 0 ? NULL : expr_small(arena, coefficients[degree]);
    for (int i = 0; i < degree; i++)
      term = term ? operate(guessing, EXPR_MULTIPLY, term, n) : n;
    if (coefficients[degree] != 0 || (degree == 0 && !sum))
      sum = sum ? operate(guessing, EXPR_ADD, sum, term) : term;
  }
  propose(guessing, NULL, at_most(guessing, expr_small(arena, 0), n),
          expr_test(arena, EXPR_EQUAL,
                    scale == 1 ? value
                               : operate(guessing, EXPR_MULTIPLY, expr_small(arena, scale), value),
                    sum));
  return true;
}

static bool is_integer(const Guessing *guessing, unsigned place) {
  return parameter(guessing, place)->type->kind == TYPE_INTEGER;
}

// The last integer is taken for where a count or a range ends, and one just before it for its
// start.
static void propose_of_range(const Guessing *guessing, unsigned last) {
  Arena *arena = guessing->arena;
  const Expr *end = parameter(guessing, last), *zero = expr_small(arena, 0);
  const Expr *value = applied(guessing, 0, NULL);
  const Expr *other = expr_variable(
      arena, variable_new(arena, "middle", type_integer(), VARIABLE_BOUND, (Range){0}));
  bool has_start = last > 0 && is_integer(guessing, last - 1);
  const Expr *start = has_start ? parameter(guessing, last - 1) : zero;
  const Expr *is_range = at_most(guessing, start, end);
  const Expr *is_inside =
      expr_test(arena, EXPR_AND, at_most(guessing, start, other), at_most(guessing, other, end));
  propose(guessing, NULL, is_range, at_most(guessing, expr_small(arena, 1), value));
  propose(guessing, NULL, is_range, at_most(guessing, zero, value));
  propose(guessing, NULL, is_range,
          at_most(guessing, value, has_start ? operate(guessing, EXPR_SUBTRACT, end, start) : end));
  propose(guessing, other, is_inside, at_most(guessing, applied(guessing, last, other), value));
  if (has_start)
    propose(guessing, other, is_inside,
            expr_test(arena, EXPR_EQUAL, value,
                      operate(guessing, EXPR_ADD, applied(guessing, last, other),
                              applied(guessing, last - 1, other))));
}

static bool find_application(const Expr *expr, void *function) {
  const LogicFunction **sought = function;
  if (expr->kind == EXPR_APPLY && expr->logic_function == *sought)
    *sought = NULL;
  return true;
}

GPtrArray *guess_lemmas(Arena *arena, const Program *program, const LogicFunction *function) {
  Guessing guessing = {arena, program, function, arena_list(arena)};
  const LogicFunction *unmet = function;
  expr_walk(function->body, find_application, (void *)&unmet);
  unsigned count = function->parameters->len;
  while (count > 0 && !is_integer(&guessing, count - 1))
    count--;
  if (function->is_library || !type_is_integral(function->type) || count == 0 ||
      (function->body ? unmet != NULL : !function->axioms))
    return guessing.lemmas;
  if (function->parameters->len > 1 || !function->body || !propose_closed_form(&guessing))
    propose_of_range(&guessing, count - 1);
  return guessing.lemmas;
}
