#include "infer/ranking.h"

enum {
  MOST_MEASURES = 96,
  MOST_SUMMANDS = 6,
  MOST_PHASES = 10,
  MOST_FLAGS = 2,
  MOST_COMPONENTS = 4
};
static const double seconds_to_rank = 0.05;

static void add_measure(const Shape *shape, GPtrArray *measures, Affine value) {
  const Expr *measure = affine_expr(value);
  if (affine_count(value) && measures->len < MOST_MEASURES && shape_can_name(shape, measure) &&
      type_is_integral(measure->type) && (!shape->loop || shape_moves(shape, measure)))
    forms_add(measures, measure);
}

// How far the test is from turning false.
static void add_slack(const Shape *shape, GPtrArray *measures, const Expr *test) {
  if (!form_is_comparison(test) || expr_contains(test, EXPR_INDEX))
    return;
  Affine gap = affine_between(shape->arena, test->operands[0], test->operands[1]);
  if (test->kind != EXPR_LESS && test->kind != EXPR_LESS_EQUAL)
    add_measure(shape, measures, gap);
  if (test->kind != EXPR_GREATER && test->kind != EXPR_GREATER_EQUAL)
    add_measure(shape, measures, affine_scale(gap, -1));
}

static void add_gap(const Shape *shape, GPtrArray *measures, const Expr *test) {
  g_autoptr(GPtrArray) slacks = g_ptr_array_new();
  if (test->kind == EXPR_EQUAL || test->kind == EXPR_NOT_EQUAL)
    add_slack(shape, slacks, test);
  if (slacks->len > 0)
    forms_add(measures, expr_unary(shape->arena, EXPR_ABS, type_integer(), slacks->pdata[0]));
}

static bool is_integer_application(const Expr *expr) {
  return expr->kind == EXPR_APPLY && type_is_integral(expr->type);
}

static void add_distances(const Shape *shape, GPtrArray *measures, const Mover *mover) {
  g_autoptr(GPtrArray) ends = g_ptr_array_new();
  FOR_EACH(const Expr, term, shape->fixed)
    list_add(ends, term);
  FOR_EACH(const Expr, claim, shape->claims)
    forms_collect(claim, is_integer_application, ends);
  FOR_EACH(const Expr, constant, shape->constants)
    list_add(ends, constant);
  const Type *type = mover->place->type;
  if (type->kind == TYPE_INT && mover->direction) {
    mpz_ptr least = arena_integer(shape->arena), greatest = arena_integer(shape->arena);
    type_bounds(type, least, greatest);
    list_add(ends, expr_integer(shape->arena, mover->direction > 0 ? greatest : least));
  }
  FOR_EACH(const Expr, end, ends) {
    if (mover->direction >= 0)
      add_measure(shape, measures, affine_between(shape->arena, end, mover->value));
    if (mover->direction <= 0)
      add_measure(shape, measures, affine_between(shape->arena, mover->value, end));
  }
}

static bool counts_to_signed_limit(Affine measure) {
  for (unsigned i = 0; i < affine_count(measure); i++) {
    const Type *type = affine_atom(measure, i)->type;
    if (type->kind != TYPE_INT || !type->is_signed)
      continue;
    mpz_ptr least = arena_integer(measure->owner), greatest = arena_integer(measure->owner);
    type_bounds(type, least, greatest);
    // The check before a step of any size gives such a number.
    mpz_fdiv_q_2exp(greatest, greatest, 1);
    if (mpz_cmpabs(measure->constant, greatest) >= 0)
      return true;
  }
  return false;
}

// Where overflow is assumed away, every counter would seem to stop at its type's limit. Only a
// loop that tests for the limit does.
static void drop_limits(const Shape *shape, GPtrArray *measures) {
  g_autoptr(GPtrArray) tested = g_ptr_array_new();
  FOR_EACH(const Expr, guard, shape->guard)
    add_slack(shape, tested, guard);
  for (unsigned i = measures->len; i-- > 0;)
    if (counts_to_signed_limit(affine_of(shape->arena, measures->pdata[i])) &&
        !forms_have(tested, measures->pdata[i]))
      g_ptr_array_remove_index(measures, i);
}

static const Expr *clamped(Arena *arena, const Expr *measure, long shift) {
  return expr_binary(arena, EXPR_MAX, type_integer(), form_shift(arena, measure, shift),
                     expr_small(arena, 0));
}

// A phase lasts while some measure is positive, and the next one counts once that stays at zero.
static void add_phases(const Shape *shape, GPtrArray *measures, const GPtrArray *simple) {
  Arena *arena = shape->arena;
  unsigned count = simple->len;
  for (unsigned i = 0; i < count && i < MOST_PHASES; i++)
    for (long shift = 1; shift >= 0; shift--)
      forms_add(measures, clamped(arena, simple->pdata[i], shift));
  // Or it lasts while a flag has one value.
  unsigned flags = 0;
  FOR_EACH(const Expr, test, shape->tests) {
    bool is_flag = (test->kind == EXPR_EQUAL || test->kind == EXPR_NOT_EQUAL) && shape->loop &&
                   shape_mover(shape, test->operands[0]) &&
                   test->operands[1]->kind == EXPR_INTEGER && shape_can_name(shape, test) &&
                   flags++ < MOST_FLAGS;
    for (unsigned i = 0; is_flag && i < count && i < MOST_SUMMANDS; i++)
      forms_add(measures, expr_new(arena, EXPR_CONDITIONAL, type_integer(), (Range){0}, 3,
                                   (const Expr *[]){test, clamped(arena, simple->pdata[i], 1),
                                                    expr_small(arena, 0)}));
  }
  for (unsigned i = 0; i < count && i < MOST_SUMMANDS / 2; i++)
    for (unsigned k = 0; k < i; k++)
      for (unsigned is_max = 0; is_max < 2; is_max++)
        forms_add(measures, expr_binary(arena, is_max ? EXPR_MAX : EXPR_MIN, type_integer(),
                                        simple->pdata[k], simple->pdata[i]));
}

// What is left of a string, or else of its object, ahead of a pointer.
static void add_remainders(const Shape *shape, GPtrArray *measures, const Expr *pointer) {
  Arena *arena = shape->arena;
  if (pointer->type->kind != TYPE_POINTER || pointer->type->element->kind == TYPE_FUNCTION)
    return;
  forms_add(measures, expr_binary(arena, EXPR_SUBTRACT, type_integer(),
                                  expr_unary(arena, EXPR_BLOCK_LENGTH, type_integer(), pointer),
                                  expr_unary(arena, EXPR_OFFSET, type_integer(), pointer)));
  forms_add(measures, expr_unary(arena, EXPR_OFFSET, type_integer(), pointer));
}

static bool is_element(const Expr *expr) {
  return expr->kind == EXPR_INDEX && expr->operands[0]->type->kind == TYPE_POINTER;
}

// Code that reads at a moving place ends when its object does.
static void add_objects(const Shape *shape, GPtrArray *measures) {
  Arena *arena = shape->arena;
  FOR_EACH(const Mover, mover, shape->movers)
    add_remainders(shape, measures, mover->place);
  FOR_EACH(const Variable, parameter, shape->loop ? NULL : shape->function->parameters)
    add_remainders(shape, measures, expr_variable(arena, parameter));
  g_autoptr(GPtrArray) elements = g_ptr_array_new();
  FOR_EACH(const Expr, test, shape->tests)
    forms_collect(test, is_element, elements);
  FOR_EACH(const Expr, element, elements)
    add_measure(
        shape, measures,
        affine_between(arena,
                       expr_unary(arena, EXPR_BLOCK_LENGTH, type_integer(), element->operands[0]),
                       element->operands[1]));
}

// A signed counter that is stepped as an unsigned one goes round to zero.
static bool find_wrapped(const Expr *expr, void *list) {
  if (expr->kind == EXPR_CAST && expr->type->kind == TYPE_INT && !expr->type->is_signed &&
      expr->operands[0]->kind == EXPR_VARIABLE && expr->operands[0]->type->is_signed)
    forms_add(list, expr);
  return true;
}

static void add_wrapped(const Shape *shape, GPtrArray *measures) {
  g_autoptr(GPtrArray) wrapped = g_ptr_array_new();
  stmt_walk_exprs(shape->loop ? shape->loop : shape->function->body, find_wrapped, wrapped);
  FOR_EACH(const Expr, counter, wrapped)
    if (shape_can_name(shape, counter))
      forms_add(measures, expr_unary(shape->arena, EXPR_CAST, counter->type, counter->operands[0]));
}

GPtrArray *ranking_guesses(const Shape *shape) {
  Arena *arena = shape->arena;
  GPtrArray *measures = arena_list(arena);
  FOR_EACH(const Expr, guard, shape->guard)
    if (guard->kind != EXPR_NOT_EQUAL || !shape->loop)
      add_slack(shape, measures, guard);
  FOR_EACH(const Mover, mover, shape->movers)
    if (mover->direction <= 0)
      add_measure(shape, measures, affine_of(arena, mover->value));
  if (!shape->loop)
    FOR_EACH(const Variable, parameter, shape->function->parameters)
      add_measure(shape, measures, affine_of(arena, expr_variable(arena, parameter)));
  FOR_EACH(const Expr, test, shape->tests) {
    add_slack(shape, measures, test);
    add_slack(shape, measures, form_not(arena, test));
  }
  g_autoptr(GPtrArray) simple = g_ptr_array_copy(measures, NULL, NULL);
  FOR_EACH(const Mover, mover, shape->movers) {
    add_measure(shape, simple, affine_of(arena, mover->value));
    add_measure(shape, simple, affine_scale(affine_of(arena, mover->value), -1));
  }
  unsigned count = MIN(measures->len, MOST_SUMMANDS);
  for (unsigned i = 0; i < count; i++)
    for (unsigned j = i + 1; j < count; j++)
      add_measure(shape, measures,
                  affine_add(affine_of(arena, measures->pdata[i]), 1,
                             affine_of(arena, measures->pdata[j])));
  FOR_EACH(const Mover, mover, shape->movers) {
    add_distances(shape, measures, mover);
    add_measure(shape, measures, affine_scale(affine_of(arena, mover->value), -1));
    if (mover->place->type->kind == TYPE_BOOLEAN)
      for (long truth = 0; truth < 2; truth++)
        forms_add(measures, expr_new(arena, EXPR_CONDITIONAL, type_integer(), (Range){0}, 3,
                                     (const Expr *[]){mover->place, expr_small(arena, truth),
                                                      expr_small(arena, 1 - truth)}));
  }
  if (!shape->program->checks_initialization) {
    drop_limits(shape, measures);
    drop_limits(shape, simple);
  }
  // Where validity is assumed, every loop over memory would seem to stop at its end.
  if (shape->program->checks_initialization)
    add_objects(shape, measures);
  add_wrapped(shape, measures);
  add_phases(shape, measures, simple);
  // A gap may be closed from either side.
  FOR_EACH(const Expr, test, shape->tests)
    add_gap(shape, measures, test);
  for (unsigned i = 0; i < measures->len; i++)
    measures->pdata[i] = (void *)shape_annotation(shape, measures->pdata[i]);
  return measures;
}

GPtrArray *ranking_moves_of_loop(Checker *checker, const Shape *shape, const GPtrArray *measures) {
  Arena *arena = checker->arena;
  Encoder *encoder = checker->conditions->encoder;
  // What excuses the loop from ending, such as a false `terminates` condition.
  Term excuse = term_bool(encoder_terms(encoder), true);
  FOR_EACH(const Obligation, obligation, checker->conditions->obligations)
    if (goal_lacks_measure(&obligation->goal) && obligation->goal.statement == shape->loop)
      excuse = term_and(excuse, obligation->formula);
  GPtrArray *moves = arena_list(arena);
  FOR_EACH(const Checkpoint, point, checker->checkpoints) {
    if (point->shape != shape || !point->is_back)
      continue;
    Move move = {checker, point->question, ARENA_ARRAY(arena, Term, measures->len + 1),
                 ARENA_ARRAY(arena, Term, measures->len + 1)};
    move.question.guard = term_and(move.question.guard, term_not(excuse));
    for (unsigned i = 0; i < measures->len; i++) {
      move.before[i] = encode_value(encoder, point->top, measures->pdata[i]).parts[0];
      move.after[i] = encode_value(encoder, point->state, measures->pdata[i]).parts[0];
    }
    list_add(moves, arena_copy(arena, &move, sizeof move));
  }
  return moves;
}

static Term falls(const Move *move, size_t index) {
  Term before = move->before[index];
  return term_and(term_less(move->after[index], before),
                  term_less_equal(term_small(term_table(before), 0), before));
}

static Term stays(const Move *move, size_t index) {
  return term_equal(move->after[index], move->before[index]);
}

Question ranking_question(const Move *move, const json_t *order) {
  Question question = move->question;
  question.formula = term_bool(term_table(question.guard), false);
  for (size_t i = json_array_size(order); i-- > 0;) {
    size_t index = json_integer_value(json_array_get(order, i));
    question.formula = term_or(falls(move, index), term_and(stays(move, index), question.formula));
  }
  return question;
}

typedef enum { DEMAND_FALLS, DEMAND_NEVER_RISES, DEMAND_STAYS } Demand;

typedef struct {
  const GPtrArray *moves, *assumed;
  unsigned count;
  json_t *order; // so far; what remains are the moves on which all of these stay
} Ranker;

static Term demanded(const Move *move, unsigned index, Demand demand) {
  return demand == DEMAND_FALLS   ? falls(move, index)
         : demand == DEMAND_STAYS ? stays(move, index)
                                  : term_or(falls(move, index), stays(move, index));
}

// A counterexample also rules out, in `is_out`, each other candidate that it refutes.
static bool meets(const Ranker *ranker, unsigned index, Demand demand, bool *is_out) {
  FOR_EACH(const Move, move, ranker->moves) {
    Question question = move->question;
    for (size_t i = 0; i < json_array_size(ranker->order); i++)
      question.guard = term_and(question.guard,
                                stays(move, json_integer_value(json_array_get(ranker->order, i))));
    question.formula = demanded(move, index, demand);
    Answer answer = checker_ask(move->checker, question, ranker->assumed, seconds_to_rank, NULL);
    if (answer == ANSWER_UNSAT)
      continue;
    Model *model = is_out ? solver_model(move->checker->solver) : NULL;
    for (unsigned other = index + 1; model && other < ranker->count; other++)
      is_out[other] = is_out[other] || model_refutes(model, demanded(move, other, demand));
    if (model)
      model_free(model);
    return false;
  }
  return true;
}

static bool add_component(Ranker *ranker, Demand demand) {
  g_autofree bool *is_out = g_new0(bool, ranker->count + 1);
  for (unsigned i = 0; i < ranker->count; i++)
    if (!is_out[i] && meets(ranker, i, demand, is_out) &&
        (demand == DEMAND_FALLS || !meets(ranker, i, DEMAND_STAYS, NULL))) {
      json_array_append_new(ranker->order, json_integer(i));
      return true;
    }
  return false;
}

// A component that never rises may still be of no use to the later ones.
static void drop_idle_components(const Ranker *ranker) {
  json_t *order = ranker->order;
  for (size_t i = json_array_size(order) > 1 ? json_array_size(order) - 1 : 0; i-- > 0;) {
    json_t *component = json_incref(json_array_get(order, i));
    json_array_remove(order, i);
    bool falls_without = true;
    FOR_EACH(const Move, move, ranker->moves)
      falls_without =
          falls_without && checker_ask(move->checker, ranking_question(move, order),
                                       ranker->assumed, seconds_to_rank, NULL) == ANSWER_UNSAT;
    if (!falls_without)
      json_array_insert(order, i, component);
    json_decref(component);
  }
}

json_t *ranking_find(const GPtrArray *moves, unsigned count, const GPtrArray *assumed) {
  Ranker ranker = {moves, assumed, count, json_array()};
  while (!add_component(&ranker, DEMAND_FALLS))
    if (json_array_size(ranker.order) + 1 == MOST_COMPONENTS ||
        !add_component(&ranker, DEMAND_NEVER_RISES)) {
      json_array_clear(ranker.order);
      break;
    }
  drop_idle_components(&ranker);
  return ranker.order;
}
