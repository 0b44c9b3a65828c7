// Quantified guesses about arrays: a fact of one element, over a range that ends at a frontier.
#include "core/traits.h"
#include "infer/guesses.h"

#include <stdlib.h>

enum { MOST_FRONTIERS = 8, MOST_ENDS = 3, MOST_FACTS = 48 };

static bool is_element(const Expr *expr) {
  return expr->kind == EXPR_INDEX && expr->type->kind != TYPE_SET;
}

// The elements that an iteration reads or writes.
static GPtrArray *accesses_of(const Shape *shape) {
  GPtrArray *accesses = arena_list(shape->arena);
  FOR_EACH(const Path, path, shape->paths) {
    FOR_EACH(const PathWrite, write, path->writes)
      forms_collect(write->place, is_element, accesses);
    FOR_EACH(const PathWrite, binding, path->bindings)
      forms_collect(binding->value, is_element, accesses);
    FOR_EACH(const Expr, condition, path->conditions)
      forms_collect(condition, is_element, accesses);
  }
  return accesses;
}

static int direction_of(const Shape *shape, const Expr *index) {
  Affine sum = affine_of(shape->arena, index);
  long direction = 0;
  FOR_EACH(const Mover, mover, shape->movers)
    direction += affine_factor(sum, mover->place) * mover->direction;
  return (direction > 0) - (direction < 0);
}

static bool is_position(const Shape *shape, const Mover *mover) {
  FOR_EACH(const Path, path, shape->paths) {
    const Expr *value = path_lookup(path, mover->place);
    if (value && (expr_contains(value, EXPR_INDEX) ||
                  (value->kind == EXPR_INTEGER && mover->start->kind == EXPR_INTEGER)))
      return false;
  }
  return mover->value != NULL;
}

GPtrArray *guess_frontiers(const Shape *shape) {
  Arena *arena = shape->arena;
  GPtrArray *frontiers = arena_list(arena);
  FOR_EACH(const Expr, access, accesses_of(shape)) {
    const Expr *index = access->operands[1];
    int direction = direction_of(shape, index);
    if (direction && shape_can_name(shape, index) && frontiers->len < MOST_FRONTIERS / 2)
      forms_add(frontiers, form_shift(arena, index, direction < 0));
  }
  FOR_EACH(const Mover, mover, shape->movers) {
    if (!is_position(shape, mover) || frontiers->len >= MOST_FRONTIERS)
      continue;
    forms_add(frontiers, mover->value);
    // An upper end that the loop still includes.
    FOR_EACH(const Expr, guard, shape->guard)
      if ((guard->kind == EXPR_LESS_EQUAL && expr_equal(guard->operands[1], mover->place)) ||
          (guard->kind == EXPR_GREATER_EQUAL && expr_equal(guard->operands[0], mover->place)))
        forms_add(frontiers, form_shift(arena, mover->value, 1));
  }
  return frontiers;
}

typedef struct {
  Guesses *guesses;
  const Shape *shape;
  Arena *arena;
  const Expr *index;       // the bound variable of every fact
  GPtrArray *frontiers;    // Expr, like the rest
  GPtrArray *lows, *highs; // ends that do not move
} Ranges;

static bool is_range(const Expr *expr) {
  return expr->kind == EXPR_RANGE;
}

static void add_end(const Shape *shape, GPtrArray *ends, const Expr *end) {
  if (ends->len < MOST_ENDS && shape_can_name(shape, end) && !shape_moves(shape, end))
    forms_add(ends, end);
}

static Ranges ranges_of(Guesses *guesses) {
  const Shape *shape = guesses->shape;
  Arena *arena = guesses->arena;
  Ranges ranges = {guesses,
                   shape,
                   arena,
                   form_bound_integer(arena, "k"),
                   guess_frontiers(shape),
                   arena_list(arena),
                   arena_list(arena)};
  add_end(shape, ranges.lows, expr_small(arena, 0));
  g_autoptr(GPtrArray) spans = g_ptr_array_new();
  FOR_EACH(const Expr, claim, shape->claims)
    forms_collect(claim, is_range, spans);
  FOR_EACH(const Expr, span, spans) {
    add_end(shape, ranges.lows, span->operands[0]);
    add_end(shape, ranges.highs, form_shift(arena, span->operands[1], 1));
  }
  FOR_EACH(const Expr, frontier, ranges.frontiers) {
    int direction = direction_of(shape, frontier);
    if (direction)
      add_end(shape, direction > 0 ? ranges.lows : ranges.highs, shape_at_start(shape, frontier));
  }
  FOR_EACH(const Expr, guard, shape->guard)
    if (guard->kind == EXPR_LESS || guard->kind == EXPR_LESS_EQUAL || guard->kind == EXPR_NOT_EQUAL)
      if (type_is_integral(guard->operands[1]->type) && !expr_contains(guard, EXPR_INDEX))
        add_end(shape, ranges.highs,
                form_shift(arena, guard->operands[1], guard->kind == EXPR_LESS_EQUAL));
  return ranges;
}

static void add_over(const Ranges *ranges, const Expr *low, const Expr *high, const Expr *fact,
                     unsigned penalty) {
  Affine width = affine_between(ranges->arena, high, low);
  if (!affine_is_constant(width) || affine_offset(width) > 1)
    guess_add(ranges->guesses,
              form_over(ranges->arena, EXPR_FORALL, ranges->index, low, high, fact), penalty);
}

static void add_on_all_ranges(const Ranges *ranges, const Expr *fact, unsigned penalty) {
  FOR_EACH(const Expr, frontier, ranges->frontiers) {
    FOR_EACH(const Expr, low, ranges->lows)
      add_over(ranges, low, frontier, fact, penalty);
    FOR_EACH(const Expr, high, ranges->highs)
      add_over(ranges, frontier, high, fact, penalty);
    FOR_EACH(const Expr, other, ranges->frontiers)
      add_over(ranges, frontier, other, fact, penalty);
  }
}

// `expr` as it was in the iteration where `position` was the bound variable. Movers that keep pace
// with it go back too.
static const Expr *in_iteration(const Ranges *ranges, const Expr *expr, const Expr *position) {
  const Shape *shape = ranges->shape;
  Arena *arena = ranges->arena;
  Affine sum = affine_of(arena, position);
  long pace = 0;
  FOR_EACH(const Mover, mover, shape->movers) {
    long factor = affine_factor(sum, mover->place);
    if (factor && !mover->step)
      return form_replace(arena, expr, mover->place,
                          affine_expr(affine_add(affine_of(arena, mover->place), factor,
                                                 affine_between(arena, ranges->index, position))));
    pace += factor * mover->step;
  }
  if (labs(pace) != 1)
    return NULL;
  Affine turns =
      affine_scale(affine_between(arena, ranges->index, shape_at_start(shape, position)), pace);
  FOR_EACH(const Mover, mover, shape->movers)
    if (mover->step)
      expr =
          form_replace(arena, expr, mover->place,
                       affine_expr(affine_add(affine_of(arena, mover->start), mover->step, turns)));
  return expr;
}

// The range that `position` has passed.
static void add_on_passed(const Ranges *ranges, const Expr *position, const Expr *fact) {
  const Expr *start = shape_at_start(ranges->shape, position);
  if (direction_of(ranges->shape, position) >= 0)
    add_over(ranges, start, position, fact, 2);
  else
    add_over(ranges, form_shift(ranges->arena, position, 1), form_shift(ranges->arena, start, 1),
             fact, 2);
}

static const Expr *read_earlier(const Expr *expr, void *data) {
  const Shape *shape = data;
  if (expr->kind == EXPR_AT)
    return expr;
  return is_element(expr) ? expr_at(shape->arena, expr, shape->before) : NULL;
}

static const Expr *earlier(const Shape *shape, const Expr *expr) {
  return expr_rewrite(shape->arena, expr, read_earlier, (void *)shape);
}

// The index of an lvalue that moves with the loop, or NULL.
static const Expr *moving_index(const Shape *shape, const Expr *place) {
  for (; place->kind == EXPR_INDEX || place->kind == EXPR_FIELD; place = place->operands[0])
    if (is_element(place) && shape_moves(shape, place->operands[1]) &&
        shape_can_name(shape, place->operands[1]))
      return place->operands[1];
  return NULL;
}

typedef struct {
  const Expr *position, *fact; // `fact` is of the bound variable
} Pattern;

static void add_pattern(const Ranges *ranges, GPtrArray *patterns, const Expr *position,
                        const Expr *fact) {
  fact = fact ? in_iteration(ranges, fact, position) : NULL;
  if (fact && form_has(fact, ranges->index))
    list_add(patterns, arena_copy(ranges->arena, &(Pattern){position, fact}, sizeof(Pattern)));
}

static void add_write_patterns(const Ranges *ranges, const Path *path, const PathWrite *write,
                               GPtrArray *patterns) {
  const Shape *shape = ranges->shape;
  Arena *arena = ranges->arena;
  const Expr *position = moving_index(shape, write->place);
  if (!position || type_is_aggregate(write->place->type))
    return;
  if (shape->program->language == LANGUAGE_C && shape->program->checks_initialization)
    add_pattern(
        ranges, patterns, position,
        expr_unary(arena, EXPR_INITIALIZED, type_boolean(),
                   expr_unary(arena, EXPR_ADDRESS,
                              type_pointer(arena, &shape->program->target, write->place->type),
                              write->place)));
  if (!shape_can_name(shape, write->value))
    return;
  const Expr *condition = shape_own_condition(shape, path);
  const Expr *cases[][2] = {{condition, write->value},
                            {earlier(shape, condition), earlier(shape, write->value)}};
  for (unsigned i = 0; i < 2; i++)
    add_pattern(ranges, patterns, position,
                form_test(arena, EXPR_IMPLIES, cases[i][0],
                          form_test(arena, EXPR_EQUAL, write->place, cases[i][1])));
  if (condition->kind == EXPR_BOOLEAN)
    return;
  add_pattern(ranges, patterns, position,
              form_test(arena, EXPR_IMPLIES, earlier(shape, form_not(arena, condition)),
                        form_test(arena, EXPR_EQUAL, write->place, earlier(shape, write->place))));
  // What was tested of the value holds of the cell that got it.
  FOR_EACH(const Expr, test, path->conditions)
    if (form_has(test, write->value) && write->value->kind != EXPR_INTEGER)
      add_pattern(ranges, patterns, position,
                  form_replace(arena, test, write->value, write->place));
}

static void add_test_patterns(const Ranges *ranges, const Expr *test, GPtrArray *patterns) {
  g_autoptr(GPtrArray) elements = g_ptr_array_new();
  forms_collect(test, is_element, elements);
  FOR_EACH(const Expr, element, elements) {
    const Expr *position = moving_index(ranges->shape, element);
    if (position && shape_can_name(ranges->shape, test))
      add_pattern(ranges, patterns, position, test);
  }
}

static GPtrArray *patterns_of(const Ranges *ranges) {
  const Shape *shape = ranges->shape;
  GPtrArray *patterns = arena_list(ranges->arena), *tests = arena_list(ranges->arena);
  const Expr *any_way = expr_boolean(ranges->arena, false);
  FOR_EACH(const Path, path, shape->paths) {
    FOR_EACH(const PathWrite, write, path->writes)
      add_write_patterns(ranges, path, write, patterns);
    FOR_EACH(const Expr, condition, path->conditions)
      forms_add(tests, condition);
    any_way = form_test(ranges->arena, EXPR_OR, any_way, shape_own_condition(shape, path));
  }
  forms_add(tests, any_way);
  FOR_EACH(const Expr, test, tests)
    add_test_patterns(ranges, test, patterns);
  return patterns;
}

static bool is_scalar_element(const Expr *expr) {
  return is_element(expr) && form_is_scalar(expr);
}

// That each array which the loop may write, or may reach through another, is as it was.
static GPtrArray *unchanged_facts(const Ranges *ranges) {
  const Shape *shape = ranges->shape;
  Arena *arena = ranges->arena;
  GPtrArray *facts = arena_list(arena), *arrays = arena_list(arena);
  FOR_EACH(const Expr, array, shape->arrays)
    forms_add(arrays, array);
  if (arrays->len && shape->program->language == LANGUAGE_C)
    FOR_EACH(const Expr, access, accesses_of(shape))
      if (is_scalar_element(access) && access->operands[0]->type->kind == TYPE_POINTER)
        forms_add(arrays, access->operands[0]);
  FOR_EACH(const Expr, array, arrays) {
    if (!array->type->element || shape_moves(shape, array))
      continue;
    const Expr *cell = form_index(arena, array, ranges->index);
    if (cell->type->kind != TYPE_ARRAY && cell->type->kind != TYPE_VOID)
      forms_add(facts, form_test(arena, EXPR_EQUAL, cell, expr_at(arena, cell, shape->before)));
  }
  return facts;
}

void guess_from_accesses(Guesses *guesses) {
  Ranges ranges = ranges_of(guesses);
  FOR_EACH(const Expr, fact, unchanged_facts(&ranges)) {
    FOR_EACH(const Expr, low, ranges.lows)
      FOR_EACH(const Expr, high, ranges.highs)
        add_over(&ranges, low, high, fact, 1);
    add_on_all_ranges(&ranges, fact, 1);
  }
  FOR_EACH(const Pattern, pattern, patterns_of(&ranges))
    add_on_passed(&ranges, pattern->position, pattern->fact);
}

static bool is_quantifier(const Expr *expr) {
  return (expr->kind == EXPR_FORALL || expr->kind == EXPR_EXISTS) && expr->binders->len == 1 &&
         type_is_integral(((const Variable *)expr->binders->pdata[0])->type);
}

// What a quantifier says of one index, whatever its range. An \exists gives the opposite.
static const Expr *fact_of(const Ranges *ranges, const Expr *quantifier) {
  Arena *arena = ranges->arena;
  if (quantifier->kind == EXPR_EXISTS)
    quantifier = form_not(arena, quantifier);
  const Expr *body =
      form_replace(arena, quantifier->operands[0],
                   expr_variable(arena, quantifier->binders->pdata[0]), ranges->index);
  if (body->kind != EXPR_IMPLIES)
    return body;
  g_autoptr(GPtrArray) guards = g_ptr_array_new();
  forms_flatten(body->operands[0], EXPR_AND, guards);
  for (unsigned i = guards->len; i-- > 0;) {
    const Expr *guard = guards->pdata[i];
    if (expr_is(guard, TRAIT_ORDER) &&
        affine_factor(affine_between(arena, guard->operands[0], guard->operands[1]), ranges->index))
      g_ptr_array_remove_index(guards, i);
  }
  return form_test(arena, EXPR_IMPLIES, form_all(arena, guards), body->operands[1]);
}

// A test of one element, such as a[mid] < key, with any index and any comparison.
static void add_comparisons(const Ranges *ranges, const Expr *test, GPtrArray *facts) {
  for (unsigned side = 0; side < 2; side++) {
    const Expr *element = test->operands[side], *other = test->operands[1 - side];
    if (!is_scalar_element(element) || !shape_can_name(ranges->shape, other))
      continue;
    const Expr *cell = form_index(ranges->arena, element->operands[0], ranges->index);
    static const ExprKind tests[] = {EXPR_EQUAL,      EXPR_NOT_EQUAL, EXPR_LESS,
                                     EXPR_LESS_EQUAL, EXPR_GREATER,   EXPR_GREATER_EQUAL};
    for (unsigned i = 0; i < G_N_ELEMENTS(tests); i++)
      if (kind_is(tests[i], TRAIT_EQUALITY) || type_is_integral(cell->type))
        forms_add(facts, form_test(ranges->arena, tests[i], cell, other));
  }
}

// That each kept element is one of those seen, and that a kept value is.
static void add_memberships(const Ranges *ranges) {
  const Shape *shape = ranges->shape;
  Arena *arena = ranges->arena;
  const Expr *witness = form_bound_integer(arena, "w");
  FOR_EACH(const Path, path, shape->paths)
    FOR_EACH(const PathWrite, write, path->bindings) {
      const Expr *from = is_element(write->value) ? moving_index(shape, write->value) : NULL;
      if (!from || !shape_can_name(shape, write->place))
        continue;
      const Expr *to = moving_index(shape, write->place);
      const Expr *kept = to ? form_replace(arena, write->place, to, ranges->index) : write->place;
      const Expr *source = form_replace(arena, write->value, from, witness);
      if (forms_have(shape->arrays, form_root(source)))
        source = earlier(shape, source);
      FOR_EACH(const Expr, low, ranges->lows) {
        const Expr *fact = form_over(arena, EXPR_EXISTS, witness, low, from,
                                     form_test(arena, EXPR_EQUAL, kept, source));
        if (to)
          add_on_passed(ranges, to, fact);
        else
          guess_add(ranges->guesses, fact, 4);
      }
    }
}

void guess_on_ranges(Guesses *guesses) {
  const Shape *shape = guesses->shape;
  Ranges ranges = ranges_of(guesses);
  g_autoptr(GPtrArray) facts = g_ptr_array_new();
  FOR_EACH(const Expr, piece, guess_claim_pieces(shape, true))
    if (is_quantifier(piece) && shape_can_name(shape, piece))
      forms_add(facts, fact_of(&ranges, piece));
  FOR_EACH(const Pattern, pattern, patterns_of(&ranges))
    if (pattern->fact->kind != EXPR_INITIALIZED)
      forms_add(facts, pattern->fact);
  FOR_EACH(const Expr, test, shape->tests)
    add_comparisons(&ranges, test, facts);
  add_memberships(&ranges);
  for (unsigned i = 0; i < MIN(facts->len, MOST_FACTS); i++)
    add_on_all_ranges(&ranges, facts->pdata[i], 4);
}

// The frontiers of this loop and those around it, and the place after each.
static GPtrArray *all_cuts(const Shape *shape) {
  GPtrArray *cuts = arena_list(shape->arena);
  for (const Shape *loop = shape; loop; loop = loop->outer)
    FOR_EACH(const Expr, frontier, guess_frontiers(loop))
      forms_add(cuts, frontier);
  for (unsigned i = 0, count = MIN(cuts->len, MOST_FRONTIERS); i < count; i++)
    forms_add(cuts, form_shift(shape->arena, cuts->pdata[i], 1));
  return cuts;
}

// For all j and k with `guard`, array[j] is in that order with array[k].
static void add_ordered(const Ranges *ranges, const Expr *array, const Expr *second,
                        const Expr *guard, ExprKind order) {
  Arena *arena = ranges->arena;
  const Expr *body = form_test(arena, EXPR_IMPLIES, guard,
                               form_test(arena, order, form_index(arena, array, ranges->index),
                                         form_index(arena, array, second)));
  GPtrArray *binders = arena_list(arena);
  list_add(binders, ranges->index->variable);
  list_add(binders, second->variable);
  if (body)
    guess_add(ranges->guesses, expr_quantifier(arena, EXPR_FORALL, binders, body), 4);
}

static void add_sortedness(const Ranges *ranges, const Expr *array, const GPtrArray *cuts,
                           const Expr *low, const Expr *high, ExprKind order) {
  Arena *arena = ranges->arena;
  const Expr *first = ranges->index, *second = form_bound_integer(arena, "l");
  const Expr *ordered = form_test(arena, EXPR_AND, form_within(arena, low, first, second),
                                  form_test(arena, EXPR_LESS, second, high));
  add_ordered(ranges, array, second, ordered, order);
  FOR_EACH(const Expr, cut, cuts) {
    if (expr_equal(cut, low) || expr_equal(cut, high))
      continue;
    add_ordered(ranges, array, second,
                form_test(arena, EXPR_AND, form_within(arena, low, first, cut),
                          form_within(arena, cut, second, high)),
                order);
    // Sorted but for the hole that an insertion moves down.
    if (shape_moves(ranges->shape, cut))
      add_ordered(
          ranges, array, second,
          form_test(arena, EXPR_AND, ordered, form_test(arena, EXPR_NOT_EQUAL, second, cut)),
          order);
  }
}

static void add_orderings(const Ranges *ranges, const Expr *array, const GPtrArray *cuts) {
  Arena *arena = ranges->arena;
  const Expr *cell = form_index(arena, array, ranges->index);
  GPtrArray *pivots = arena_list(arena);
  FOR_EACH(const Expr, cut, cuts) {
    forms_add(pivots, form_index(arena, array, cut));
    forms_add(pivots, form_index(arena, array, form_shift(arena, cut, -1)));
  }
  FOR_EACH(const Expr, test, ranges->shape->tests)
    for (unsigned side = 0; side < 2; side++)
      if (is_scalar_element(test->operands[side]) &&
          shape_can_name(ranges->shape, test->operands[1 - side]))
        forms_add(pivots, test->operands[1 - side]);
  for (unsigned i = 0; i < 2; i++) {
    ExprKind order = i ? EXPR_GREATER_EQUAL : EXPR_LESS_EQUAL;
    FOR_EACH(const Expr, cut, cuts) {
      add_sortedness(ranges, array, cuts, ranges->lows->pdata[0], cut, order);
      FOR_EACH(const Expr, high, ranges->highs)
        add_sortedness(ranges, array, NULL, cut, high, order);
    }
    FOR_EACH(const Expr, high, ranges->highs)
      add_sortedness(ranges, array, cuts, ranges->lows->pdata[0], high, order);
    FOR_EACH(const Expr, pivot, pivots)
      add_on_all_ranges(ranges, form_test(arena, order, cell, pivot), 6);
  }
}

void guess_orderings(Guesses *guesses) {
  const Shape *shape = guesses->shape;
  Ranges ranges = ranges_of(guesses);
  ranges.frontiers = all_cuts(shape);
  g_autoptr(GPtrArray) arrays = g_ptr_array_new();
  FOR_EACH(const Expr, test, shape->tests)
    for (unsigned side = 0; side < 2 && expr_is(test, TRAIT_ORDER); side++)
      if (is_element(test->operands[side]) && type_is_integral(test->operands[side]->type) &&
          shape_can_name(shape, test->operands[side]->operands[0]))
        forms_add(arrays, test->operands[side]->operands[0]);
  FOR_EACH(const Expr, array, shape->arrays)
    if (array->type->element && type_is_integral(array->type->element) && arrays->len == 0)
      forms_add(arrays, array);
  FOR_EACH(const Expr, array, arrays)
    add_orderings(&ranges, array, ranges.frontiers);
}

void guess_under_premises(Guesses *guesses) {
  const Shape *shape = guesses->shape;
  // Collected with no samples, since the facts wanted here are those that some sample refutes.
  Shape unsampled = *shape;
  unsampled.samples = arena_list(guesses->arena);
  Guesses *facts = guesses_new(&unsampled);
  guess_from_claims(facts);
  guess_from_accesses(facts);
  const GPtrArray *premises = guess_premises(shape);
  FOR_EACH(const Candidate, fact, facts->candidates) {
    bool is_plain = shape->samples->len && guess_survives(shape, fact->guess);
    if (is_plain || fact->guess->kind == EXPR_IMPLIES ||
        !(fact->is_deep || expr_contains(fact->guess, EXPR_INDEX)))
      continue;
    FOR_EACH(const Expr, premise, premises)
      if (!shape->samples->len || !guess_survives(shape, form_not(guesses->arena, premise)))
        guess_add(guesses, form_test(guesses->arena, EXPR_IMPLIES, premise, fact->guess), 6);
  }
}
