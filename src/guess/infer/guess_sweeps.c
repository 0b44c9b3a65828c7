// Guesses for loops over long arrays, where no short run or small model can tell right from wrong.
// So they are few: what each iteration did, and what the code asserts of an element later on.
#include "infer/guesses.h"
#include "infer/sweep.h"

enum { MOST_PATHS = 8, MOST_CLAIMS = 12 };

typedef struct {
  const Shape *shape;
  Arena *arena;
  const GPtrArray *shapes; // all of them
  const GPtrArray *claims; // Expr: what some loop asserts, of its elements
  GPtrArray *found;        // Expr
} Sweeper;

static bool is_element(const Expr *expr) {
  return expr->kind == EXPR_INDEX && expr->type->kind != TYPE_SET;
}

// The index of the lvalue that moves with the loop, or NULL.
static const Expr *moving_index(const Shape *shape, const Expr *place) {
  for (; place->kind == EXPR_INDEX || place->kind == EXPR_FIELD; place = place->operands[0])
    if (is_element(place) && shape_moves(shape, place->operands[1]))
      return place->operands[1];
  return NULL;
}

static bool sweep_through(const Shape *shape, const Expr *fact, Sweep *sweep) {
  g_autoptr(GPtrArray) elements = g_ptr_array_new();
  forms_collect(fact, is_element, elements);
  FOR_EACH(const Expr, element, elements) {
    const Expr *index = moving_index(shape, element);
    if (index && sweep_of(shape, index, sweep))
      return true;
  }
  return false;
}

// The guess that `fact` held in each iteration so far; NULL if it is of no moving element.
static const Expr *so_far(const Shape *shape, const Expr *fact) {
  Sweep sweep;
  return fact && sweep_through(shape, fact, &sweep) ? sweep_passed(&sweep, sweep.start, fact)
                                                    : NULL;
}

typedef struct {
  const Variable *variable;
  const Expr *value;
} Definition;

static bool find_definition(const Stmt *stmt, void *data) {
  Definition *definition = data;
  if (stmt->kind == STMT_ASSIGN && stmt->target->kind == EXPR_VARIABLE &&
      stmt->target->variable == definition->variable)
    definition->value = stmt->value;
  return !definition->value;
}

// The length of a variable-length row is kept in a temporary.
static const Expr *name_length(const Expr *expr, void *data) {
  const Shape *shape = data;
  if (expr->kind != EXPR_VARIABLE || expr->variable->kind != VARIABLE_TEMPORARY)
    return NULL;
  Definition definition = {expr->variable, NULL};
  stmt_walk(shape->function->body, find_definition, &definition);
  return form_tidy(shape->arena, definition.value);
}

// An annotation sees an array with such rows only as its cells.
static const Expr *name_cells(const Expr *expr, void *data) {
  const Shape *shape = data;
  Arena *arena = shape->arena;
  if (!is_element(expr) || expr->operands[0]->type->kind != TYPE_POINTER)
    return NULL;
  const Expr *index = expr_rewrite(arena, expr->operands[1], name_length, data);
  if (expr_equal(index, expr->operands[1]))
    return NULL;
  const Expr *array = expr->operands[0];
  return expr_binary(arena, EXPR_INDEX, expr->type,
                     expr_unary(arena, EXPR_CAST, array->type, array), index);
}

// Guesses are made as if nothing wrapped, but an unsigned cell holds only the remainder of a sum.
static const Expr *wrap_sums(const Expr *expr, void *arena) {
  if (expr->kind != EXPR_EQUAL)
    return NULL;
  const Expr *cell = expr->operands[0], *sum = expr->operands[1];
  bool wraps = is_element(cell) && cell->type->kind == TYPE_INT && !cell->type->is_signed &&
               sum->type->kind == TYPE_INTEGER && expr_contains(sum, EXPR_INDEX);
  return wraps ? form_with_operand(arena, expr, 1, expr_unary(arena, EXPR_CAST, cell->type, sum))
               : NULL;
}

static const Expr *read_on_entry(const Expr *expr, void *data) {
  const Shape *shape = data;
  if (expr->kind == EXPR_AT)
    return expr;
  return is_element(expr) && forms_have(shape->arrays, form_root(expr))
             ? expr_at(shape->arena, expr, shape->loop->loop->entry)
             : NULL;
}

static const Expr *on_entry(const Shape *shape, const Expr *expr) {
  return expr ? expr_rewrite(shape->arena, expr, read_on_entry, (void *)shape) : NULL;
}

// The tests that set the path apart, in terms of the cells where it stores a value that has no
// name.
static const Expr *own_condition(const Shape *shape, const Path *path) {
  g_autoptr(GPtrArray) own = g_ptr_array_new();
  FOR_EACH(const Expr, condition, path->conditions) {
    FOR_EACH(const PathWrite, write, path->writes)
      if (write->value->kind == EXPR_VARIABLE && !shape_can_name(shape, write->value))
        condition = form_replace(shape->arena, condition, write->value, write->place);
    if (!forms_have(shape->guard, condition) &&
        shape_can_name(shape, expr_rewrite(shape->arena, condition, name_cells, (void *)shape)))
      list_add(own, condition);
  }
  return form_all(shape->arena, own);
}

static bool writes_to(const Path *path, const Expr *place) {
  FOR_EACH(const PathWrite, write, path->writes)
    if (expr_equal(write->place, place))
      return true;
  return false;
}

static void add_write(const Sweeper *sweeper, const Path *path, const PathWrite *write) {
  const Shape *shape = sweeper->shape;
  Arena *arena = sweeper->arena;
  const Expr *place = write->place, *index = moving_index(shape, place);
  Sweep sweep;
  if (!index || !form_is_scalar(place) || !sweep_of(shape, index, &sweep))
    return;
  const Expr *condition = own_condition(shape, path);
  const Expr *cases[][2] = {{on_entry(shape, condition), on_entry(shape, write->value)},
                            {condition, write->value}};
  for (unsigned i = 0; i < 2; i++)
    if (!form_has(write->value, place) || i == 0)
      forms_add(sweeper->found,
                sweep_passed(&sweep, sweep.start,
                             form_test(arena, EXPR_IMPLIES, cases[i][0],
                                       form_test(arena, EXPR_EQUAL, place, cases[i][1]))));
  FOR_EACH(const Path, other, shape->paths)
    if (!writes_to(other, place))
      forms_add(
          sweeper->found,
          sweep_passed(&sweep, sweep.start,
                       form_test(arena, EXPR_IMPLIES, on_entry(shape, own_condition(shape, other)),
                                 form_test(arena, EXPR_EQUAL, place, on_entry(shape, place)))));
  if (!is_element(place) || !expr_equal(index, sweep.position))
    return;
  forms_add(sweeper->found, sweep_untouched(&sweep, place->operands[0], true));
  if (sweep.pace < 0 || !expr_equal(sweep.start, expr_small(arena, 0)))
    forms_add(sweeper->found, sweep_untouched(&sweep, place->operands[0], false));
}

// While a flag is as it was, no iteration has taken a path that sets it.
static void add_flag(const Sweeper *sweeper, const Mover *flag) {
  const Shape *shape = sweeper->shape;
  Arena *arena = sweeper->arena;
  const Expr *is_kept = form_test(arena, EXPR_EQUAL, flag->place, flag->start);
  FOR_EACH(const Path, path, shape->paths) {
    const Expr *value = path_lookup(path, flag->place);
    if (!value || value->kind != EXPR_INTEGER)
      continue;
    const Expr *never = so_far(shape, form_not(arena, own_condition(shape, path)));
    const Expr *is_unset = form_test(arena, EXPR_NOT_EQUAL, flag->place, value);
    forms_add(sweeper->found, is_kept);
    forms_add(sweeper->found, form_test(arena, EXPR_IMPLIES, is_unset, never));
  }
}

static GPtrArray *accesses_of(const Shape *shape) {
  GPtrArray *accesses = arena_list(shape->arena);
  FOR_EACH(const Path, path, shape->paths) {
    FOR_EACH(const PathWrite, write, path->writes) {
      forms_collect(write->place, is_element, accesses);
      forms_collect(write->value, is_element, accesses);
    }
    FOR_EACH(const Expr, condition, path->conditions)
      forms_collect(condition, is_element, accesses);
  }
  return accesses;
}

// The claim with each index that is the one of `element` replaced by that of `access`.
static const Expr *claim_at(Arena *arena, const Expr *claim, const Expr *element,
                            const Expr *access) {
  for (; is_element(element) && is_element(access);
       element = element->operands[0], access = access->operands[0])
    claim = element->operands[1]->kind == EXPR_VARIABLE
                ? form_replace(arena, claim, element->operands[1], access->operands[1])
                : form_replace(arena, claim, element, access);
  return expr_equal(element, access) ? claim : NULL;
}

static void add_claim(const Sweeper *sweeper, const Expr *claim, const Expr *access) {
  const Shape *shape = sweeper->shape;
  Arena *arena = sweeper->arena;
  const Expr *index = moving_index(shape, access);
  Sweep sweep;
  g_autoptr(GPtrArray) elements = g_ptr_array_new();
  forms_collect(claim, is_element, elements);
  FOR_EACH(const Expr, element, index && sweep_of(shape, index, &sweep) ? elements : NULL) {
    const Expr *fact =
        element->type == access->type ? claim_at(arena, claim, element, access) : NULL;
    forms_add(sweeper->found, sweep_passed(&sweep, sweep.start, fact));
    // The code before the loop may have seen to the first few.
    if (sweep.start->kind == EXPR_INTEGER && sweep.pace > 0)
      forms_add(sweeper->found, sweep_passed(&sweep, expr_small(arena, 0), fact));
  }
}

typedef struct {
  const Shape *shape;
  GPtrArray *claims;
} ClaimSearch;

static void note_claim(G_GNUC_UNUSED const Stmt *statement, const Clause *clause, const Expr *check,
                       const Path *path, void *data) {
  const ClaimSearch *search = data;
  Arena *arena = search->shape->arena;
  if ((clause->kind != GOAL_ASSERT && clause->kind != GOAL_REQUIRES) || form_is_deep(check))
    return;
  // Under `requires \false`, the last test is the assertion.
  for (unsigned i = path->conditions->len, taken = 0; i-- > 0;) {
    const Expr *condition = path->conditions->pdata[i];
    if (!forms_have(search->shape->guard, condition) ||
        (taken == 0 && check->kind == EXPR_BOOLEAN)) {
      check = form_test(arena, EXPR_IMPLIES, condition, check);
      taken++;
    }
  }
  if (check->kind == EXPR_IMPLIES && check->operands[1]->kind == EXPR_BOOLEAN)
    check = form_not(arena, check->operands[0]);
  if (search->claims->len < MOST_CLAIMS)
    forms_add(search->claims, check);
}

// What an iteration asserts.
static void find_claims(const Shape *shape, GPtrArray *claims) {
  PathWalk walk = {.arena = shape->arena,
                   .program = shape->program,
                   .frames = frames_new(shape->arena, shape->program),
                   .width = MOST_PATHS,
                   .data = &(ClaimSearch){shape, claims},
                   .on_check = note_claim};
  paths_through(&walk, shape->loop->body);
}

static GPtrArray *sweeps_of(const Shape *shape, const GPtrArray *shapes, const GPtrArray *claims);

// What an inner loop has achieved at its end holds after the last iteration, or after each.
static void add_inner(const Sweeper *sweeper, const Shape *inner) {
  const Shape *shape = sweeper->shape;
  FOR_EACH(const Expr, guess, sweeps_of(inner, sweeper->shapes, sweeper->claims)) {
    const Expr *whole = form_is_deep(guess) ? sweep_finished(inner, guess) : NULL;
    if (whole && !expr_contains(whole, EXPR_AT)) {
      const Expr *each = so_far(shape, whole);
      forms_add(sweeper->found, each ? each : whole);
    }
  }
}

static GPtrArray *sweeps_of(const Shape *shape, const GPtrArray *shapes, const GPtrArray *claims) {
  Arena *arena = shape->arena;
  Sweeper sweeper = {shape, arena, shapes, claims, arena_list(arena)};
  bool is_innermost = true;
  FOR_EACH(const Shape, inner, shapes)
    if (inner->outer == shape) {
      add_inner(&sweeper, inner);
      is_innermost = false;
    }
  if (!is_innermost || shape->paths->len > MOST_PATHS)
    return sweeper.found;
  FOR_EACH(const Path, path, shape->paths)
    FOR_EACH(const PathWrite, write, path->writes)
      add_write(&sweeper, path, write);
  FOR_EACH(const Mover, mover, shape->movers)
    add_flag(&sweeper, mover);
  g_autoptr(GPtrArray) own = g_ptr_array_new();
  find_claims(shape, own);
  FOR_EACH(const Expr, test, shape->guard)
    if (!forms_have(own, test))
      forms_add(sweeper.found, so_far(shape, test));
  FOR_EACH(const Expr, claim, own->len && shape->arrays->len == 0 ? NULL : claims)
    FOR_EACH(const Expr, access, accesses_of(shape))
      add_claim(&sweeper, claim, access);
  // An order of neighbours carries over to any two elements, a step at a time.
  FOR_EACH(const Expr, claim, shape->outer ? own : NULL)
    FOR_EACH(const Mover, mover, form_is_comparison(claim) ? shape->movers : NULL)
      if (mover->step && claim->kind != EXPR_EQUAL)
        forms_add(sweeper.found, form_replace(arena, claim, mover->place,
                                              form_shift(arena, mover->place, -mover->step)));
  return sweeper.found;
}

void guess_sweeps(Guesses *guesses) {
  const Shape *shape = guesses->shape;
  Arena *arena = guesses->arena;
  g_autoptr(GPtrArray) claims = g_ptr_array_new();
  FOR_EACH(const Shape, other, shape->neighbours)
    if (other->function == shape->function && other->loop->range.end >= shape->loop->range.end)
      find_claims(other, claims);
  FOR_EACH(const Expr, guess, sweeps_of(shape, shape->neighbours, claims))
    guess_add_whole(guesses,
                    expr_rewrite(arena, expr_rewrite(arena, guess, wrap_sums, arena), name_cells,
                                 (void *)shape),
                    0);
}
