#include "prove/hints.h"

#include "analysis/frames.h"

struct LoopHints {
  Arena *arena;
  const Program *program;
  GHashTable *by_loop; // loop Stmt to Guesses
  GHashTable *clauses, *dropped;
};

// An invariant that is of use only if `cell` may be unset.
typedef struct {
  const Clause *clause;
  const Expr *cell;
} SetGuess;

typedef struct {
  LoopHints *hints;
  const Stmt *loop;
  GPtrArray *set_guesses; // SetGuess
  GPtrArray *frames;      // Frame
  GHashTable *own;        // the Variable that are born in the loop
  GHashTable *values;     // each of those that is assigned once, to that Expr; else to NULL
  GPtrArray *counters;    // Variable: plain, from outside, assigned in the loop
  GPtrArray *targets;     // Expr: the lvalues that it assigns
  const Clause *keeps_set_bits;
} Guesses;

LoopHints *loop_hints_new(Arena *arena, const Program *program) {
  LoopHints hints = {arena, program, arena_pointer_map(arena), arena_pointer_map(arena),
                     arena_pointer_map(arena)};
  return arena_copy(arena, &hints, sizeof hints);
}

bool hints_hold(const LoopHints *hints, const Clause *clause) {
  return hints && g_hash_table_contains(hints->clauses, clause);
}

void hints_drop(LoopHints *hints, const Clause *clause) {
  g_hash_table_add(hints->dropped, (void *)clause);
}

static Clause *hint_clause(Guesses *guesses, GoalKind kind, const Expr *predicate) {
  Clause *clause = clause_new(guesses->hints->arena, kind, predicate, guesses->loop->range);
  g_hash_table_add(guesses->hints->clauses, clause);
  return clause;
}

static void guess_set(Guesses *guesses, const Expr *predicate, const Expr *cell) {
  FOR_EACH(const SetGuess, known, guesses->set_guesses) {
    if (expr_equal(known->clause->predicate, predicate))
      return;
  }
  SetGuess guess = {hint_clause(guesses, GOAL_INVARIANT_INIT, predicate), cell};
  list_add(guesses->set_guesses, arena_copy(guesses->hints->arena, &guess, sizeof guess));
}

static const Expr *is_set(Arena *arena, const Expr *lvalue) {
  return expr_unary(arena, EXPR_IS_SET, type_boolean(), lvalue);
}

// --- What the loop assigns ---

static bool read_statement(const Stmt *stmt, void *data) {
  Guesses *guesses = data;
  FOR_EACH(Variable, local, stmt->locals)
    g_hash_table_add(guesses->own, local);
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
  const Expr *expanded = expr_rewrite(guesses->hints->arena, value, through_temporary, guesses);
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
  Mentions mentions = {guesses, arena_list(guesses->hints->arena)};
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
  Arena *arena = guesses->hints->arena;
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

static const Expr *for_all_steps(Arena *arena, const Variable *steps, const Expr *premise,
                                 const Expr *conclusion) {
  GPtrArray *binders = arena_list(arena);
  list_add(binders, steps);
  return expr_quantifier(arena, EXPR_FORALL, binders,
                         expr_test(arena, EXPR_IMPLIES, premise, conclusion));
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

static void guess_from_target(Guesses *guesses, const Expr *target) {
  Arena *arena = guesses->hints->arena;
  if (type_is_aggregate(target->type) && target->kind == EXPR_VARIABLE)
    return;
  const GPtrArray *moving = moving_variables(guesses, target);
  if (moving->len == 0 || target->kind == EXPR_VARIABLE) {
    // One cell, which is set once the loop has gone round.
    FOR_EACH(const Variable, counter, guesses->counters) {
      const Expr *now = expr_variable(arena, counter);
      const Expr *has_moved =
          expr_test(arena, EXPR_NOT_EQUAL, now, expr_at(arena, now, guesses->loop->loop->entry));
      if (target->kind != EXPR_VARIABLE || target->variable != counter)
        guess_set(guesses, expr_test(arena, EXPR_IMPLIES, has_moved, is_set(arena, target)),
                  target);
    }
    return;
  }
  const Variable *counter = moving->pdata[0];
  if (moving->len > 1 || g_hash_table_contains(guesses->own, counter))
    return;
  Earlier earlier = earlier_cell(guesses, target, counter, is_rising(guesses, counter));
  guess_set(guesses,
            for_all_steps(arena, earlier.steps, earlier.passed, is_set(arena, earlier.cell)),
            target);
}

// --- What the written invariants read ---

static bool collect_reads(const Expr *expr, void *reads) {
  bool is_lvalue =
      expr->kind == EXPR_VARIABLE
          ? expr->variable->kind == VARIABLE_LOCAL
          : expr->kind == EXPR_DEREF || expr->kind == EXPR_FIELD || expr->kind == EXPR_INDEX;
  if (is_lvalue && (expr->type->kind == TYPE_INT || expr->type->kind == TYPE_FLOAT ||
                    expr->type->kind == TYPE_POINTER))
    list_add(reads, expr);
  return expr->kind != EXPR_AT && expr->kind != EXPR_ADDRESS && !expr_has_binders(expr);
}

// `whole` with `conclusion` in the place of its own.
static const Expr *with_conclusion(Arena *arena, const Expr *whole, const Expr *conclusion) {
  if (whole->kind != EXPR_FORALL && whole->kind != EXPR_IMPLIES)
    return conclusion;
  Expr *copy = arena_copy(arena, whole, sizeof *whole);
  copy->operands = arena_copy(arena, whole->operands, whole->count * sizeof(Expr *));
  copy->operands[whole->count - 1] =
      with_conclusion(arena, whole->operands[whole->count - 1], conclusion);
  return copy;
}

// An invariant that says what a cell holds surely means that it is set.
static void guess_from_invariant(Guesses *guesses, const Expr *invariant) {
  Arena *arena = guesses->hints->arena;
  const Expr *conclusion = invariant;
  while (conclusion->kind == EXPR_FORALL || conclusion->kind == EXPR_IMPLIES)
    conclusion = conclusion->operands[conclusion->count - 1];
  GPtrArray *reads = arena_list(arena);
  expr_walk(conclusion, collect_reads, reads);
  FOR_EACH(const Expr, read, conclusion == invariant ? NULL : reads)
    guess_set(guesses, with_conclusion(arena, invariant, is_set(arena, read)), read);
}

// --- Frames ---

static void guess_frame(Guesses *guesses, GPtrArray *locations) {
  Frame frame = {hint_clause(guesses, GOAL_LOOP_ASSIGNS, NULL), NULL, locations};
  list_add(guesses->frames, arena_copy(guesses->hints->arena, &frame, sizeof frame));
}

static bool is_through_pointer(const Expr *location) {
  while (
      location->kind == EXPR_FIELD ||
      (location->kind == EXPR_INDEX && expr_member_type(location->operands[0])->kind == TYPE_ARRAY))
    location = location->operands[0];
  return location->kind != EXPR_VARIABLE;
}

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
  Arena *arena = guesses->hints->arena;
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

static void guess_frames(Guesses *guesses, const HintRequest *request) {
  Arena *arena = guesses->hints->arena;
  GPtrArray *exact = arena_list(arena), *local = arena_list(arena);
  bool has_vague = false;
  FOR_EACH(const Expr, location, request->computed->locations) {
    has_vague |= is_vague(location);
    if (!is_vague(location))
      list_add(exact, location);
    if (!is_through_pointer(location))
      list_add(local, location);
  }
  if (!has_vague || frames_unconditional(guesses->loop->loop->contract.assigns))
    return;
  const Frame *promised =
      request->contract ? frames_unconditional(request->contract->assigns) : NULL;
  if (promised) {
    FOR_EACH(const Expr, location, promised->locations)
      list_add(local, expr_at(arena, location, label_pre()));
    guess_frame(guesses, local);
  }
  FOR_EACH(const Expr, target, guesses->targets) {
    const Expr *cells = target->kind == EXPR_VARIABLE ? target : cells_so_far(guesses, target);
    if (!cells)
      return;
    list_add(exact, cells);
  }
  guess_frame(guesses, exact);
}

static const Guesses *guesses_for(LoopHints *hints, const HintRequest *request,
                                  const GPtrArray *invariants) {
  Guesses *guesses = g_hash_table_lookup(hints->by_loop, request->loop);
  if (guesses)
    return guesses;
  Arena *arena = hints->arena;
  guesses = ARENA_NEW(arena, Guesses);
  *guesses = (Guesses){hints,
                       request->loop,
                       arena_list(arena),
                       arena_list(arena),
                       arena_pointer_map(arena),
                       arena_pointer_map(arena),
                       arena_list(arena),
                       arena_list(arena),
                       NULL};
  guesses->keeps_set_bits = hint_clause(guesses, GOAL_INVARIANT_STEP, NULL);
  g_hash_table_insert(hints->by_loop, (void *)request->loop, guesses);
  stmt_walk(request->loop, read_statement, guesses);
  for (unsigned i = 0; i < guesses->targets->len; i++) {
    const Expr *target = guesses->targets->pdata[i];
    guesses->targets->pdata[i] = (void *)expr_rewrite(arena, target, through_temporary, guesses);
  }
  if (hints->program->checks_initialization) {
    FOR_EACH(const Expr, target, guesses->targets)
      guess_from_target(guesses, target);
    FOR_EACH(const Clause, clause, invariants)
      guess_from_invariant(guesses, clause->predicate);
  }
  guess_frames(guesses, request);
  return guesses;
}

void hints_add(LoopHints *hints, const HintRequest *request, GPtrArray *invariants,
               GPtrArray *frames) {
  const Guesses *guesses = guesses_for(hints, request, invariants);
  FOR_EACH(const SetGuess, guess, guesses->set_guesses) {
    if (!g_hash_table_contains(hints->dropped, guess->clause) &&
        state_may_be_unset(request->encoder, request->entry, guess->cell))
      list_add(invariants, guess->clause);
  }
  const GPtrArray *guessed = frames_unconditional(frames) ? NULL : guesses->frames;
  FOR_EACH(const Frame, frame, guessed) {
    if (!g_hash_table_contains(hints->dropped, frame->clause))
      list_add(frames, frame);
  }
}

const Clause *hints_keep_set_bits(const LoopHints *hints, const Stmt *loop) {
  const Guesses *guesses = g_hash_table_lookup(hints->by_loop, loop);
  return g_hash_table_contains(hints->dropped, guesses->keeps_set_bits) ? NULL
                                                                        : guesses->keeps_set_bits;
}
