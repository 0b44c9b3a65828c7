// Which cells the iterations of a loop have set so far, and how far they have written.
#include "analysis/accesses.h"
#include "analysis/links.h"
#include "hints/cell_uses.h"
#include "hints/hints.h"
#include "hints/library.h"
#include "hints/set_forms.h"
#include "hints/spans.h"

typedef struct {
  Arena *arena;
  const Stmt *loop;
  LoopGuesses made;
  GHashTable *own;     // the Variable that are born in the loop
  GHashTable *values;  // each of those that is assigned once, to that Expr; else to NULL
  GPtrArray *counters; // Variable: plain, from outside, assigned in the loop
  GPtrArray *targets;  // Expr: the lvalues that it assigns
  GPtrArray *refilled; // Expr: the local arrays from outside that it copies into or fills
} Guesses;

static void guess_set(Guesses *guesses, const Expr *predicate, const Expr *cell) {
  FOR_EACH(const SetGuess, known, guesses->made.invariants) {
    if (expr_equal(known->predicate, predicate))
      return;
  }
  SetGuess guess = {predicate, cell, NULL};
  list_add(guesses->made.invariants, arena_copy(guesses->arena, &guess, sizeof guess));
}

static const Expr *is_set(Arena *arena, const Expr *lvalue) {
  return expr_unary(arena, EXPR_IS_SET, type_boolean(), lvalue);
}

// --- What the loop assigns ---

static void note_refill(const Guesses *guesses, const Stmt *stmt) {
  const Expr *array = stmt->arguments->pdata[0];
  while (array->kind == EXPR_CAST)
    array = array->operands[0];
  if (array->kind == EXPR_VARIABLE && array->variable->may_be_unset &&
      array->type->kind == TYPE_ARRAY && !type_is_aggregate(array->type->element) &&
      !g_hash_table_contains(guesses->own, array->variable))
    list_add(guesses->refilled, array);
}

static bool read_statement(const Stmt *stmt, void *data) {
  Guesses *guesses = data;
  FOR_EACH(Variable, local, stmt->locals)
    g_hash_table_add(guesses->own, local);
  if (stmt->kind == STMT_COPY || stmt->kind == STMT_FILL)
    note_refill(guesses, stmt);
  if (!stmt->target || stmt->kind == STMT_UNSET)
    return true;
  const Variable *variable = stmt->target->kind == EXPR_VARIABLE ? stmt->target->variable : NULL;
  if (variable && g_hash_table_contains(guesses->own, variable)) {
    bool is_first = !g_hash_table_contains(guesses->values, variable);
    g_hash_table_insert(guesses->values, (void *)variable,
                        is_first && stmt->kind == STMT_ASSIGN ? (void *)stmt->value : NULL);
    return true;
  }
  list_add(guesses->targets, stmt->target);
  if (variable && !variable->in_memory && !g_ptr_array_find(guesses->counters, variable, NULL) &&
      (type_is_integral(variable->type) || variable->type->kind == TYPE_POINTER))
    list_add(guesses->counters, variable);
  return true;
}

static const Expr *through_temporary(const Expr *expr, void *data) {
  Guesses *guesses = data;
  const Expr *value =
      expr->kind == EXPR_VARIABLE ? g_hash_table_lookup(guesses->values, expr->variable) : NULL;
  if (!value || expr->variable->in_memory)
    return NULL;
  g_hash_table_remove(guesses->values, expr->variable);
  const Expr *expanded = expr_rewrite(guesses->arena, value, through_temporary, guesses);
  g_hash_table_insert(guesses->values, (void *)expr->variable, (void *)value);
  return expanded;
}

typedef struct {
  const Guesses *guesses;
  GPtrArray *variables;
} Mentions;

static bool collect_moving(const Expr *expr, void *data) {
  const Mentions *mentions = data;
  const Variable *variable = expr->kind == EXPR_VARIABLE ? expr->variable : NULL;
  if (variable && !g_ptr_array_find(mentions->variables, variable, NULL) &&
      (g_hash_table_contains(mentions->guesses->own, variable) ||
       g_ptr_array_find(mentions->guesses->counters, variable, NULL)))
    list_add(mentions->variables, variable);
  return true;
}

// The variables of `expr` that change in the loop.
static GPtrArray *moving_variables(const Guesses *guesses, const Expr *expr) {
  Mentions mentions = {guesses, arena_list(guesses->arena)};
  expr_walk(expr, collect_moving, &mentions);
  return mentions.variables;
}

// The cell that `target` was in an earlier iteration, `steps` after the loop's entry.
typedef struct {
  const Variable *counter, *steps;
  const Expr *cell;
  const Expr *passed; // that the iteration has been
} Earlier;

static Earlier earlier_cell(const Guesses *guesses, const Expr *target, const Variable *counter,
                            bool rises) {
  Arena *arena = guesses->arena;
  const Expr *now = expr_variable(arena, counter);
  const Expr *start = expr_at(arena, now, guesses->loop->loop->entry);
  const Variable *steps = variable_new(arena, "k", type_integer(), VARIABLE_BOUND, (Range){0});
  const Expr *then = expr_variable(arena, steps);
  if (counter->type->kind == TYPE_POINTER)
    then = expr_binary(arena, EXPR_ADD, counter->type, start, then);
  GHashTable *replacement = arena_pointer_map(arena);
  g_hash_table_insert(replacement, (void *)counter, (void *)then);
  const Expr *passed = expr_test(
      arena, EXPR_AND, expr_test(arena, rises ? EXPR_LESS_EQUAL : EXPR_GREATER_EQUAL, start, then),
      expr_test(arena, rises ? EXPR_LESS : EXPR_GREATER, then, now));
  return (Earlier){counter, steps, expr_substitute(arena, target, replacement), passed};
}

static bool find_descent(const Stmt *stmt, void *data) {
  const Variable **counter = data;
  const Expr *value = stmt->kind == STMT_ASSIGN && stmt->target->kind == EXPR_VARIABLE &&
                              stmt->target->variable == *counter
                          ? stmt->value
                          : NULL;
  if (value && expr_contains(value, EXPR_SUBTRACT))
    *counter = NULL;
  return true;
}

static bool is_rising(const Guesses *guesses, const Variable *counter) {
  stmt_walk(guesses->loop, find_descent, (void *)&counter);
  return counter != NULL;
}

// That it holds once the loop has gone round.
static void guess_after_turn(Guesses *guesses, const Expr *predicate, const Expr *cell) {
  Arena *arena = guesses->arena;
  FOR_EACH(const Variable, counter, guesses->counters) {
    const Expr *now = expr_variable(arena, counter);
    const Expr *has_moved =
        expr_test(arena, EXPR_NOT_EQUAL, now, expr_at(arena, now, guesses->loop->loop->entry));
    if (cell->kind != EXPR_VARIABLE || cell->variable != counter)
      guess_set(guesses, expr_test(arena, EXPR_IMPLIES, has_moved, predicate), cell);
  }
}

static void guess_from_refill(Guesses *guesses, const Expr *array) {
  Arena *arena = guesses->arena;
  const Variable *binder = variable_new(arena, "k", type_integer(), VARIABLE_BOUND, (Range){0});
  const Expr *index = expr_variable(arena, binder), *zero = expr_small(arena, 0);
  const Type *element = array->type->element;
  const Expr *is_inside =
      expr_test(arena, EXPR_AND, expr_test(arena, EXPR_LESS_EQUAL, zero, index),
                expr_test(arena, EXPR_LESS, index, expr_small(arena, array->type->length)));
  const Expr *cell = is_set(arena, expr_binary(arena, EXPR_INDEX, element, array, index));
  guess_after_turn(guesses, for_all(arena, binder, implied_by(arena, is_inside, cell)),
                   expr_binary(arena, EXPR_INDEX, element, array, zero));
}

static void guess_from_target(Guesses *guesses, const Expr *target) {
  Arena *arena = guesses->arena;
  if (type_is_aggregate(target->type) && target->kind == EXPR_VARIABLE)
    return;
  const GPtrArray *moving = moving_variables(guesses, target);
  if (moving->len == 0 || target->kind == EXPR_VARIABLE) {
    guess_after_turn(guesses, is_set(arena, target), target);
    return;
  }
  const Variable *counter = moving->pdata[0];
  if (moving->len > 1 || g_hash_table_contains(guesses->own, counter))
    return;
  Earlier earlier = earlier_cell(guesses, target, counter, is_rising(guesses, counter));
  guess_set(
      guesses,
      for_all(arena, earlier.steps, implied_by(arena, earlier.passed, is_set(arena, earlier.cell))),
      target);
}

// --- What the written invariants read ---

// An invariant that says what a cell holds surely means that it is set.
static void guess_from_invariant(Guesses *guesses, const Expr *invariant) {
  Arena *arena = guesses->arena;
  const GPtrArray *reads =
      conclusion_of(invariant) == invariant ? NULL : conclusion_reads(arena, invariant);
  FOR_EACH(const Expr, read, reads)
    guess_set(guesses, with_conclusion(arena, invariant, is_set(arena, read)), read);
}

// --- Frames ---

static bool find_open_range(const Expr *expr, void *found) {
  *(bool *)found |= expr->kind == EXPR_ANYWHERE ||
                    (expr->kind == EXPR_RANGE && !expr->operands[0] && !expr->operands[1]);
  return true;
}

static bool is_vague(const Expr *location) {
  bool found = false;
  expr_walk(location, find_open_range, &found);
  return found;
}

// The cells that `target` has been so far, or NULL.
static const Expr *cells_so_far(const Guesses *guesses, const Expr *target) {
  Arena *arena = guesses->arena;
  const GPtrArray *moving = moving_variables(guesses, target);
  if (moving->len == 0)
    return target;
  const Variable *counter = moving->pdata[0];
  if (moving->len > 1 || g_hash_table_contains(guesses->own, counter))
    return NULL;
  Earlier earlier = earlier_cell(guesses, target, counter, is_rising(guesses, counter));
  Expr *set = expr_binary(arena, EXPR_COMPREHENSION, type_container(arena, TYPE_SET, target->type),
                          earlier.cell, earlier.passed);
  GPtrArray *binders = arena_list(arena);
  list_add(binders, earlier.steps);
  set->binders = binders;
  return set;
}

static bool is_strict(const Contract *contract) {
  const Frame *frame = contract ? frames_unconditional(contract->assigns) : NULL;
  return frame && frame->is_strict;
}

static const Expr *base_of(const Expr *location) {
  const Expr *root = place_root(location_without_condition(location));
  return root->kind == EXPR_DEREF || root->kind == EXPR_INDEX ? pointer_base(root->operands[0])
                                                              : NULL;
}

// Whether the location lies behind a parameter that the loop plainly does not write through.
static bool is_left_alone(const LoopQuestion *question, const Expr *location) {
  const Expr *base = base_of(location);
  FOR_EACH(const Expr, written, question->computed->locations) {
    const Expr *other = place_variable(written) ? NULL : base_of(written);
    if (!place_variable(written) &&
        (!other || other->kind != EXPR_VARIABLE || other->variable->kind != VARIABLE_PARAMETER ||
         expr_equal(base, other)))
      return false;
  }
  return base && base->kind == EXPR_VARIABLE;
}

static void guess_frames(Guesses *guesses, const LoopQuestion *question) {
  Arena *arena = guesses->arena;
  GPtrArray *exact = arena_list(arena), *local = arena_list(arena);
  bool has_vague = false;
  FOR_EACH(const Expr, location, question->computed->locations) {
    has_vague |= is_vague(location);
    if (!is_vague(location))
      list_add(exact, location);
    if (place_variable(location))
      list_add(local, location);
  }
  if (!has_vague || frames_unconditional(guesses->loop->loop->contract.assigns))
    return;
  const Frame *promised =
      question->contract ? frames_unconditional(question->contract->assigns) : NULL;
  // A strict frame holds in the loop anyway, and CBMC would only leave out the other objects.
  bool is_fenced = is_strict(question->contract), is_narrower = false;
  FOR_EACH(const Expr, location, promised ? promised->locations : NULL) {
    if (is_fenced && is_left_alone(question, location))
      is_narrower = true;
    else
      list_add(local, expr_at(arena, location, label_pre()));
  }
  if (promised && (!is_fenced || is_narrower))
    list_add(guesses->made.frames, local);
  if (is_fenced && guesses->loop->loop->contract.invariants)
    return;
  FOR_EACH(const Expr, target, guesses->targets) {
    const Expr *cells = target->kind == EXPR_VARIABLE ? target : cells_so_far(guesses, target);
    if (!cells)
      return;
    list_add(exact, cells);
  }
  list_add(guesses->made.frames, exact);
}

static bool is_spanned(const GPtrArray *spans, const Expr *target) {
  const Expr *root = place_root(target);
  FOR_EACH(const SetGuess, span, spans) {
    const Expr *base = pointer_base(span->cell->operands[0]), *own = place_addressed(base);
    if (root->kind == EXPR_VARIABLE ? own && place_variable(own) == root->variable
                                    : expr_equal(base, pointer_base(root->operands[0])))
      return true;
  }
  return false;
}

// Expr: the first, middle and last cell of the buffer that holds `cell`, if its size is a constant.
static GPtrArray *samples_around(Arena *arena, const LoopQuestion *question, const Expr *cell) {
  enum { SAMPLES = 3 };
  const Expr *base = base_of(cell);
  const Type *type = base ? uniform_cell(base->type->element) : NULL;
  FOR_EACH(const Clause, clause, type && question->contract ? question->contract->requires : NULL) {
    const Expr *valid =
        clause->predicate->kind == EXPR_VALID ? clause->predicate->operands[0] : NULL;
    bool is_range = valid && valid->kind == EXPR_ADD && valid->operands[1]->kind == EXPR_RANGE;
    const Expr *last = is_range ? valid->operands[1]->operands[1] : NULL;
    if (!valid || !expr_equal(is_range ? valid->operands[0] : valid, base) ||
        (last && (last->kind != EXPR_INTEGER || !mpz_fits_sshort_p(last->integer))))
      continue;
    long count =
        (last ? mpz_get_si(last->integer) + 1 : 1) * (long)(base->type->element->size / type->size);
    const Expr *first =
        expr_unary(arena, EXPR_CAST, type_pointer(arena, &question->program->target, type),
                   expr_at(arena, base, label_pre()));
    GPtrArray *samples = arena_list(arena);
    for (long i = 0; i < SAMPLES; i++)
      list_add(samples, expr_binary(arena, EXPR_INDEX, type, first,
                                    expr_small(arena, (count - 1) * i / (SAMPLES - 1))));
    return samples;
  }
  return NULL;
}

LoopGuesses guess_loop(Arena *arena, const LoopQuestion *question) {
  Guesses guesses = {arena,
                     question->loop,
                     {arena_list(arena), arena_list(arena)},
                     arena_pointer_map(arena),
                     arena_pointer_map(arena),
                     arena_list(arena),
                     arena_list(arena),
                     arena_list(arena)};
  stmt_walk(question->loop, read_statement, &guesses);
  for (unsigned i = 0; i < guesses.targets->len; i++) {
    const Expr *target = guesses.targets->pdata[i];
    guesses.targets->pdata[i] = (void *)expr_rewrite(arena, target, through_temporary, &guesses);
  }
  if (question->program->checks_initialization) {
    const GPtrArray *spans = question->has_set_ranges ? guess_spans(arena, question) : NULL;
    FOR_EACH(const SetGuess, span, spans)
      guess_set(&guesses, span->predicate, span->cell);
    FOR_EACH(const Expr, target, guesses.targets) {
      if (!is_spanned(spans, target))
        guess_from_target(&guesses, target);
    }
    FOR_EACH(const Expr, array, is_strict(question->contract) ? NULL : guesses.refilled)
      guess_from_refill(&guesses, array);
    FOR_EACH(const Clause, clause, question->invariants)
      guess_from_invariant(&guesses, clause->predicate);
    FOR_EACH(SetGuess, guess, spans ? guesses.made.invariants : NULL)
      guess->samples = samples_around(arena, question, guess->cell);
  }
  guess_library_state(arena, question, guesses.made.invariants);
  if (!loop_walks_links(question->loop))
    guess_frames(&guesses, question);
  return guesses.made;
}

const Guessers usual_guessers = {guess_loop, guess_cells};
