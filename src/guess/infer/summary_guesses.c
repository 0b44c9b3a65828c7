#include "infer/summary_guesses.h"

#include "analysis/callers.h"
#include "infer/guesses.h"
#include "infer/needs.h"
#include "run/random_inputs.h"

enum {
  RUNS = 60,
  STEPS_OF_A_RUN = 30000,
  STEPS_IN_ALL = 300000,
  SAMPLES_OF_A_RUN = 24,
  MOST_SAMPLES = 600,
  MOST_TERMS = 6,
  MOST_CONSTANTS = 24,
  MOST_PREMISES = 24,
  MOST_GUESSES = 400,
  MOST_ROWS = 64,
  STEPS_OF_A_ROW = 100000
};

static bool note_constant(const Expr *expr, void *data) {
  const Summary *summary = data;
  Arena *arena = summary->shape->arena;
  bool is_number = expr->kind == EXPR_INTEGER ||
                   (expr->kind == EXPR_NEGATE && expr->operands[0]->kind == EXPR_INTEGER);
  if (is_number && summary->constants->len < MOST_CONSTANTS)
    forms_add(summary->constants, form_tidy(arena, expr));
  return !is_number;
}

static bool note_constants(const Stmt *stmt, void *summary) {
  if (stmt->kind != STMT_ASSERT && !stmt->is_synthetic)
    expr_walk(stmt->value, note_constant, summary);
  FOR_EACH(const Expr, argument, stmt->arguments)
    expr_walk(argument, note_constant, summary);
  return true;
}

Summary *summary_new(Arena *arena, const Program *program, const Function *function,
                     const GPtrArray *users) {
  Summary *summary = ARENA_NEW(arena, Summary);
  *summary =
      (Summary){function,
                recursion_entries(arena, program, function) && !program_find_unmodelled(program),
                arena_list(arena),
                arena_list(arena),
                shape_of_entry(arena, program, function),
                arena_list(arena),
                arena_list(arena),
                UINT_MAX};
  list_add(summary->constants, expr_small(arena, 0));
  list_add(summary->constants, expr_small(arena, 1));
  stmt_walk(function->body, note_constants, summary);
  FOR_EACH(const Function, user, users) {
    stmt_walk(user->body, note_constants, summary);
    contract_walk_exprs(user->contract, note_constant, summary);
  }
  return summary;
}

// --- Samples ---

typedef struct {
  const GPtrArray *summaries;
  GPtrArray **exits; // for each: those of this run
} Sampler;

// The outermost calls return last, and so stay among those that are kept.
static void take_exit(const Function *function, const Snapshot *exit, void *data) {
  const Sampler *sampler = data;
  for (unsigned i = 0; i < sampler->summaries->len; i++) {
    if (((const Summary *)sampler->summaries->pdata[i])->function != function)
      continue;
    if (sampler->exits[i]->len == SAMPLES_OF_A_RUN)
      g_ptr_array_remove_index(sampler->exits[i], SAMPLES_OF_A_RUN / 2);
    list_add(sampler->exits[i], exit);
  }
}

bool summaries_sample(Arena *arena, const Program *program, const GPtrArray *summaries,
                      const Function *function) {
  const Hints *hints = hints_new(arena, function, NULL);
  Sampler sampler = {summaries, ARENA_ARRAY(arena, GPtrArray *, summaries->len)};
  bool breaks = false;
  unsigned long steps = 0;
  for (unsigned seed = 0; seed < RUNS && steps < STEPS_IN_ALL; seed++) {
    for (unsigned i = 0; i < summaries->len; i++)
      sampler.exits[i] = arena_list(arena);
    Inputs *inputs = inputs_new(arena, function);
    RunOptions options = {.step_limit = seed % 8 ? STEPS_OF_A_RUN / 6 : STEPS_OF_A_RUN,
                          .supplier =
                              random_supplier(arena, hints, inputs, seed, 3 + (seed % 4 * 3)),
                          .data = &sampler,
                          .on_return = take_exit};
    const Run *run = run_function(arena, program, inputs, &options);
    steps += run->steps_taken;
    if (run->is_uncertain)
      continue;
    breaks |= run->status == RUN_BROKEN;
    if (run->status == RUN_RETURNED)
      take_exit(function, run->end, &sampler);
    for (unsigned i = 0; i < summaries->len; i++) {
      GPtrArray *samples = ((const Summary *)summaries->pdata[i])->samples;
      if (samples->len < MOST_SAMPLES)
        g_ptr_array_extend(samples, sampler.exits[i], NULL, NULL);
    }
  }
  return breaks;
}

// --- Guesses ---

typedef struct {
  Arena *arena;
  Summary *summary;
  GPtrArray *inputs;  // Expr: integers, as a precondition names them
  GPtrArray *olds;    // the same, as a postcondition does
  GPtrArray *outputs; // Expr
} Drafter;

static bool is_refuted(GPtrArray *samples, const Expr *predicate) {
  for (unsigned i = 0; i < samples->len; i++)
    if (snapshot_test(samples->pdata[i], predicate) == TRUTH_FALSE)
      return true;
  return false;
}

static void require(const Drafter *drafter, const Expr *guess) {
  Summary *summary = drafter->summary;
  if (guess && guess->kind != EXPR_BOOLEAN && summary->requires->len < MOST_GUESSES &&
      shape_can_name(summary->shape, guess) && !forms_have(summary->requires, guess) &&
      !is_refuted(summary->samples, expr_at(drafter->arena, guess, label_pre())))
    list_add(summary->requires, guess);
}

// `premise` may be NULL.
static void ensure(const Drafter *drafter, const Expr *premise, const Expr *guess) {
  Summary *summary = drafter->summary;
  if (!guess || guess->kind == EXPR_BOOLEAN || summary->ensures->len >= MOST_GUESSES)
    return;
  guess = premise ? expr_test(drafter->arena, EXPR_IMPLIES, premise, guess) : guess;
  if (!forms_have(summary->ensures, guess) && !is_refuted(summary->samples, guess))
    list_add(summary->ensures, guess);
}

static const Expr *at_most(const Drafter *drafter, const Expr *low, const Expr *high) {
  return expr_test(drafter->arena, EXPR_LESS_EQUAL, low, high);
}

static void add_place(const Drafter *drafter, const Expr *place, bool is_written) {
  if (!type_is_integral(place->type) || drafter->inputs->len == MOST_TERMS)
    return;
  list_add(drafter->inputs, place);
  list_add(drafter->olds, is_written ? expr_at(drafter->arena, place, label_pre()) : place);
  if (is_written)
    list_add(drafter->outputs, place);
}

static bool is_written_through(const Summary *summary, const Expr *pointer) {
  const Expr *cell = form_tidy(summary->shape->arena, expr_unary(summary->shape->arena, EXPR_DEREF,
                                                                 pointer->type->element, pointer));
  FOR_EACH(const Path, path, summary->shape->paths)
    FOR_EACH(const PathWrite, write, path->writes)
      if (expr_equal(write->place, cell))
        return true;
  return false;
}

static Drafter drafter_new(Summary *summary) {
  const Shape *shape = summary->shape;
  Arena *arena = shape->arena;
  const Function *function = summary->function;
  const Effects *effects = &function->interface->effects;
  Drafter drafter = {arena, summary, arena_list(arena), arena_list(arena), arena_list(arena)};
  if (function->result && type_is_integral(function->result->type))
    list_add(drafter.outputs, expr_variable(arena, function->result));
  FOR_EACH(const Variable, variable, shape->visible) {
    const Expr *place = expr_variable(arena, variable);
    Footprint reads = {.globals = effects->reads.globals},
              writes = {.globals = effects->writes.globals};
    bool is_global = variable->kind == VARIABLE_GLOBAL;
    bool is_written = is_global && footprint_touches(shape->program, &writes, variable);
    if (!is_global || is_written ||
        (!variable->read_only && footprint_touches(shape->program, &reads, variable)))
      add_place(&drafter, place, is_written);
    if (!is_global && variable->type->kind == TYPE_POINTER && is_written_through(summary, place))
      add_place(&drafter, expr_unary(arena, EXPR_DEREF, variable->type->element, place), true);
  }
  return drafter;
}

static void require_bounds(const Drafter *drafter, const Expr *term) {
  Arena *arena = drafter->arena;
  FOR_EACH(const Expr, constant, drafter->summary->constants)
    for (long shift = -1; shift <= 1; shift++) {
      require(drafter, at_most(drafter, form_shift(arena, constant, shift), term));
      require(drafter, at_most(drafter, term, form_shift(arena, constant, shift)));
    }
  if (term->type->kind != TYPE_INT)
    return;
  // It leaves room for one more step.
  mpz_ptr least = arena_integer(arena), greatest = arena_integer(arena);
  type_bounds(term->type, least, greatest);
  require(drafter, expr_test(arena, EXPR_LESS, expr_integer(arena, least), term));
  require(drafter, expr_test(arena, EXPR_LESS, term, expr_integer(arena, greatest)));
}

static void require_of_pair(const Drafter *drafter, const Expr *a, const Expr *b) {
  Arena *arena = drafter->arena;
  require(drafter, at_most(drafter, a, b));
  require(drafter, at_most(drafter, b, a));
  require(drafter, at_most(drafter, a, form_shift(arena, b, 1)));
  require(drafter, at_most(drafter, b, form_shift(arena, a, 1)));
  require(drafter, expr_test(arena, EXPR_LESS, a, b));
  require(drafter, expr_test(arena, EXPR_LESS, b, a));
  // What one argument loses, an accumulator gains.
  const Expr *sum = expr_binary(arena, EXPR_ADD, type_integer(), a, b);
  if (a->type->kind != TYPE_INT)
    return;
  mpz_ptr least = arena_integer(arena), greatest = arena_integer(arena);
  type_bounds(a->type, least, greatest);
  require(drafter, at_most(drafter, sum, expr_integer(arena, greatest)));
  if (a->type->is_signed)
    require(drafter, at_most(drafter, expr_integer(arena, least), sum));
}

static void require_cells(const Drafter *drafter, const Expr *pointer, const Expr *cells) {
  Arena *arena = drafter->arena;
  const Expr *null = expr_new(arena, EXPR_NULL, pointer->type, (Range){0}, 0, NULL);
  bool writes = drafter->summary->function->interface->effects.writes.pointees;
  for (unsigned i = 0; i < 1U + writes; i++) {
    const Expr *valid = expr_unary(arena, i ? EXPR_VALID : EXPR_VALID_READ, type_boolean(), cells);
    require(drafter, valid);
    if (cells == pointer)
      require(drafter, expr_test(arena, EXPR_IMPLIES,
                                 expr_test(arena, EXPR_NOT_EQUAL, pointer, null), valid));
  }
}

static void require_valid(const Drafter *drafter, const Expr *pointer) {
  Arena *arena = drafter->arena;
  require_cells(drafter, pointer, pointer);
  FOR_EACH(const Expr, end, drafter->inputs)
    for (long shift = -1; shift <= 0; shift++) {
      const Expr *range =
          expr_binary(arena, EXPR_RANGE, type_container(arena, TYPE_SET, type_integer()),
                      expr_small(arena, 0), form_shift(arena, end, shift));
      require_cells(drafter, pointer,
                    expr_binary(arena, EXPR_ADD, type_container(arena, TYPE_SET, pointer->type),
                                pointer, range));
    }
}

static GPtrArray *columns_of(const Drafter *drafter, const GPtrArray *terms, unsigned count) {
  GPtrArray *columns = arena_list(drafter->arena);
  list_add(columns, expr_small(drafter->arena, 1));
  for (unsigned i = 0; i < count; i++)
    list_add(columns, terms->pdata[i]);
  return columns;
}

static void draft_requires(const Drafter *drafter) {
  Arena *arena = drafter->arena;
  const Summary *summary = drafter->summary;
  const GPtrArray *inputs = drafter->inputs;
  // It holds if no call is ever reached.
  if (summary->samples->len == 0)
    list_add(summary->requires, expr_boolean(arena, false));
  FOR_EACH(const Variable, parameter, summary->function->parameters) {
    const Type *type = parameter->type;
    if (type->kind == TYPE_POINTER && type->element->kind != TYPE_FUNCTION &&
        type->element->kind != TYPE_VOID)
      require_valid(drafter, expr_variable(arena, parameter));
  }
  const GPtrArray *needs = needs_of(arena, summary->shape->program, summary->function);
  FOR_EACH(const Need, need, needs)
    require(drafter, need->predicate);
  FOR_EACH(const Expr, check, summary->shape->checks)
    require(drafter,
            shape_can_name(summary->shape, check) ? shape_annotation(summary->shape, check) : NULL);
  for (unsigned i = 0; i < inputs->len; i++) {
    for (unsigned k = 0; k < i; k++)
      require_of_pair(drafter, inputs->pdata[k], inputs->pdata[i]);
    if (drafter->olds->pdata[i] == inputs->pdata[i])
      require(drafter, affine_test(guess_dependency(arena, columns_of(drafter, inputs, i + 1),
                                                    summary->samples),
                                   EXPR_EQUAL));
  }
  FOR_EACH(const Expr, input, inputs)
    require_bounds(drafter, input);
}

// With `is_rich`, also by products and parities.
static void ensure_equation(const Drafter *drafter, const Expr *premise, const Expr *output,
                            bool is_rich) {
  Arena *arena = drafter->arena;
  const GPtrArray *olds = drafter->olds;
  GPtrArray *samples = arena_list(arena), *columns = columns_of(drafter, olds, olds->len);
  FOR_EACH(const Snapshot, sample, drafter->summary->samples)
    if (!premise || snapshot_test(sample, premise) == TRUTH_TRUE)
      list_add(samples, sample);
  for (unsigned i = 0; is_rich && i < olds->len; i++) {
    list_add(columns, expr_binary(arena, EXPR_REMAINDER, type_integer(), olds->pdata[i],
                                  expr_small(arena, 2)));
    for (unsigned k = 0; k <= i; k++)
      list_add(columns,
               expr_binary(arena, EXPR_MULTIPLY, type_integer(), olds->pdata[k], olds->pdata[i]));
  }
  list_add(columns, output);
  Affine zero = guess_dependency(arena, columns, samples);
  long factor = affine_factor(zero, output);
  const Expr *value =
      factor ? affine_expr(affine_scale(affine_add(zero, -factor, affine_of(arena, output)),
                                        factor < 0 ? 1 : -1))
             : NULL;
  if (!value)
    return;
  const Expr *side = affine_expr(affine_scale(affine_of(arena, output), labs(factor)));
  ensure(drafter, premise, expr_test(arena, EXPR_EQUAL, side, value));
  if (labs(factor) == 1 && output->type->kind == TYPE_INT && !output->type->is_signed &&
      value->kind != EXPR_INTEGER && value->kind != EXPR_VARIABLE)
    ensure(drafter, premise,
           expr_test(arena, EXPR_EQUAL, output, expr_unary(arena, EXPR_CAST, output->type, value)));
}

static void ensure_bounds(const Drafter *drafter, const Expr *premise, const Expr *output) {
  const GPtrArray *constants = drafter->summary->constants;
  // Under a premise, only the signs are worth the room.
  for (unsigned i = 0; i < (premise ? 2 : constants->len); i++) {
    ensure(drafter, premise, at_most(drafter, constants->pdata[i], output));
    ensure(drafter, premise, at_most(drafter, output, constants->pdata[i]));
  }
  FOR_EACH(const Expr, old, drafter->olds)
    for (long shift = premise ? 0 : -1; shift <= !premise; shift++) {
      ensure(drafter, premise, at_most(drafter, form_shift(drafter->arena, old, shift), output));
      ensure(drafter, premise, at_most(drafter, output, form_shift(drafter->arena, old, shift)));
    }
}

static bool is_about_parameters(const Summary *summary, const Expr *test) {
  g_autoptr(GPtrArray) places = g_ptr_array_new();
  forms_collect(test, form_is_lvalue, places);
  FOR_EACH(const Expr, place, places)
    if (place->kind != EXPR_VARIABLE || place->variable->kind != VARIABLE_PARAMETER)
      return false;
  return places->len > 0 && shape_can_name(summary->shape, test);
}

static GPtrArray *premises_of(const Drafter *drafter) {
  Arena *arena = drafter->arena;
  const Summary *summary = drafter->summary;
  GPtrArray *premises = arena_list(arena);
  for (long least = 0; least <= 1; least++) {
    const Expr *all = NULL;
    FOR_EACH(const Expr, old, drafter->olds) {
      const Expr *one = at_most(drafter, expr_small(arena, least), old);
      all = all ? expr_test(arena, EXPR_AND, all, one) : one;
      forms_add(premises, one);
    }
    forms_add(premises, all);
  }
  FOR_EACH(const Expr, test, summary->shape->tests)
    if (is_about_parameters(summary, test)) {
      forms_add(premises, test);
      forms_add(premises, form_not(arena, test));
    }
  for (long value = 0; value <= 3 && drafter->olds->len > 1; value++)
    FOR_EACH(const Expr, old, drafter->olds)
      forms_add(premises, expr_test(arena, EXPR_EQUAL, old, expr_small(arena, value)));
  g_ptr_array_set_size(premises, (int)MIN(premises->len, MOST_PREMISES));
  return premises;
}

// A row for each argument from 0 up, for as long as a run gives the result.
static void ensure_table(const Drafter *drafter) {
  Summary *summary = drafter->summary;
  Arena *arena = drafter->arena;
  const Function *function = summary->function;
  if (function->parameters->len != 1 || drafter->inputs->len != 1 || drafter->outputs->len != 1 ||
      !function->result || !type_is_integral(function->result->type))
    return;
  const Variable *parameter = function->parameters->pdata[0];
  summary->first_row = summary->ensures->len;
  for (long value = 0; value < MOST_ROWS && type_is_integral(parameter->type); value++) {
    Arena *own = arena_new();
    Inputs *inputs = inputs_new(own, function);
    InputVariable argument = {parameter, datum_small(own, parameter->type, value), 0};
    list_add(inputs->variables, &argument);
    const Run *run = run_function(own, summary->shape->program, inputs,
                                  &(RunOptions){.step_limit = STEPS_OF_A_ROW});
    bool has_row = run->status == RUN_RETURNED && run->result && !run->reads_cycle;
    if (has_row)
      list_add(summary->ensures, expr_test(arena, EXPR_IMPLIES,
                                           expr_test(arena, EXPR_EQUAL, drafter->inputs->pdata[0],
                                                     expr_small(arena, value)),
                                           expr_test(arena, EXPR_EQUAL, drafter->outputs->pdata[0],
                                                     expr_integer(arena, run->result->integer))));
    arena_free(own);
    if (!has_row && value > 1)
      return;
  }
}

void summary_extend(Summary *summary, SummaryTier tier) {
  Drafter drafter = drafter_new(summary);
  if (tier == SUMMARY_TABLES) {
    ensure_table(&drafter);
    return;
  }
  if (tier == SUMMARY_PLAIN && summary->has_known_callers)
    draft_requires(&drafter);
  const GPtrArray *premises = tier == SUMMARY_CASES ? premises_of(&drafter) : NULL;
  FOR_EACH(const Expr, output, drafter.outputs) {
    ensure_equation(&drafter, NULL, output, tier == SUMMARY_CASES);
    ensure_bounds(&drafter, NULL, output);
    FOR_EACH(const Expr, premise, premises) {
      ensure_equation(&drafter, premise, output, false);
      ensure_equation(&drafter, premise, output, true);
      ensure_bounds(&drafter, premise, output);
    }
  }
}
