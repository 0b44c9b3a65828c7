#include "analysis/clients.h"
#include "analysis/interface.h"
#include "shape/runner.h"

#include <stdio.h>
#include <string.h>

enum { MOST_THRESHOLDS = 96, STEPS_TO_WATCH = 4 };

typedef struct {
  long steps;
  unsigned variants;
  bool follows_data;
} Try;

static const Try TRIES[] = {{400000, 2, false}, {12000000, 2, false}, {6000000, 16, true}};

struct Shapes {
  const Function *function;
  GHashTable *failed;
  GHashTable *reached; // with a client, which may miss ordinary calls: the only clauses that count
  bool may_leak, proves_leaks;
  bool is_finished, is_out_of_steps; // it shows nothing unless it is finished
  const Try *try;
  unsigned deepest;    // of its loops
  GHashTable *endless; // a set of the loops that may not end; NULL if any may not
  GPtrArray *loops;    // LoopShapes
};

// More steps help only where they ran out, and more precision only where a check failed.
static const Try *next_try(const Shapes *last) {
  if (!last)
    return TRIES;
  if (last->is_out_of_steps)
    return last->try == TRIES ? TRIES + 1 : NULL;
  bool has_failed = g_hash_table_size(last->failed) > 0 || (last->is_finished && last->may_leak);
  return has_failed && !last->try->follows_data ? TRIES + 2 : NULL;
}

typedef struct {
  Analyser *analyser;
  GPtrArray *globals;
} Survey;

static void add_threshold(GArray *thresholds, Wide value) {
  for (unsigned i = 0; i < thresholds->len; i++)
    if (memcmp(&g_array_index(thresholds, Wide, i), &value, sizeof value) == 0)
      return;
  if (thresholds->len < MOST_THRESHOLDS)
    g_array_append_val(thresholds, value);
}

static bool survey_expr(const Expr *expr, void *data) {
  const Survey *survey = data;
  Wide value = 0;
  const Expr *literal = expr->kind == EXPR_NEGATE ? expr->operands[0] : expr;
  if (literal->kind == EXPR_INTEGER && wide_from_mpz(literal->integer, &value))
    for (int step = -1; step <= 1; step++)
      add_threshold(survey->analyser->thresholds, (literal == expr ? value : -value) + step);
  const Variable *variable = expr->kind == EXPR_VARIABLE ? expr->variable : NULL;
  if (variable && variable->kind == VARIABLE_GLOBAL && global_is_followed(variable) &&
      !g_ptr_array_find(survey->globals, variable, NULL)) {
    list_add(survey->globals, variable);
    expr_walk(variable->initializer, survey_expr, data);
  }
  return true;
}

// The constants of run-time checks say nothing of the data.
static bool survey_statement(const Stmt *stmt, void *survey) {
  if (stmt->clause && expr_contains(stmt->clause->predicate, EXPR_FITS_TYPE))
    ((Survey *)survey)->analyser->checks_types = true;
  expr_walk(stmt->target, survey_expr, survey);
  expr_walk(stmt->value, survey_expr, survey);
  FOR_EACH(const Expr, argument, stmt->arguments)
    expr_walk(argument, survey_expr, survey);
  if (stmt->clause && stmt->clause->kind == GOAL_ASSERT)
    expr_walk(stmt->clause->predicate, survey_expr, survey);
  return true;
}

static void run_function(Runner *runner, const Function *function, GPtrArray *heaps) {
  Analyser *analyser = runner->analyser;
  Survey survey = {analyser, arena_list(analyser->arena)};
  const GPtrArray *reached = function_reachable(analyser->arena, function);
  FOR_EACH(const Function, each, reached)
    stmt_walk(each == function || function_is_inlined(each) ? each->body : NULL, survey_statement,
              &survey);
  bool starts_afresh = function->is_main;
  FOR_EACH(const Function, each, analyser->program->functions)
    starts_afresh &= !each->is_run_around_main;
  FOR_EACH(const Variable, global, survey.globals) {
    heap_declare(analyser, heaps->pdata[0], global);
    runner->has_globals |= !global->read_only;
    // What it held may be cut off.
    analyser->may_leak |=
        !starts_afresh && !global->read_only && type_holds_pointer(analyser->program, global->type);
  }
  FOR_EACH(const Variable, global, survey.globals) {
    bool is_known =
        (starts_afresh || global->read_only) && !global->is_string_literal && !global->is_volatile;
    take_step(runner, step_bind, &(Binding){global, is_known ? global->initializer : NULL}, heaps,
              NULL);
  }
  FOR_EACH(const Variable, parameter, function->parameters)
    take_step(runner, step_bind, &(Binding){parameter, NULL}, heaps, NULL);
  FOR_EACH(const Clause, clause, function->contract ? function->contract->requires : NULL)
    if (clause->role != CLAUSE_CHECK)
      take_step(runner, step_test, clause->predicate, heaps, NULL);
  run_body(runner, context_new(analyser, function, NULL, NULL), heaps);
  FOR_EACH(const AbstractHeap, heap, analyser->fuel < 0 ? NULL : heaps)
    analyser->may_leak |= !heap_keeps_all(analyser, heap);
}

static bool note_loop(const Stmt *stmt, void *loops) {
  if (stmt->kind == STMT_LOOP && !g_ptr_array_find(loops, stmt, NULL))
    list_add(loops, stmt);
  return true;
}

static GPtrArray *describe_loops(Arena *arena, Analyser *analyser, const Function *function) {
  GPtrArray *descriptions = arena_list(arena), *loops = arena_list(analyser->arena);
  const GPtrArray *reached = function_reachable(analyser->arena, function);
  FOR_EACH(const Function, each, reached)
    stmt_walk(each->is_library ? NULL : each->body, note_loop, loops);
  FOR_EACH(const Stmt, loop, loops) {
    LoopShapes described = {loop, tables_describe(arena, analyser,
                                                  g_hash_table_lookup(analyser->tables, loop),
                                                  loop->loop->visible)};
    if (described.texts->len > 0)
      list_add(descriptions, arena_copy(arena, &described, sizeof described));
  }
  return descriptions;
}

static bool find_object_rule(const Expr *expr, void *found) {
  *(bool *)found |= expr->kind == EXPR_FITS_TYPE || expr->kind == EXPR_HOLDS_VALUE;
  return true;
}

// The prover knows too little of what a loop has stored to settle such a check in its place.
static gboolean is_about_stored_values(void *clause, G_GNUC_UNUSED void *value,
                                       G_GNUC_UNUSED void *data) {
  bool is_found = false;
  expr_walk(((const Clause *)clause)->predicate, find_object_rule, &is_found);
  return is_found;
}

// `watched_depth` is as in Analyser.
static Shapes run_once(Arena *arena, const Program *program, const Function *function,
                       const Try *try, unsigned watched_depth) {
  g_autoptr(GHashTable) numbers =
      g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
  g_autoptr(GArray) thresholds = g_array_new(false, false, sizeof(Wide));
  g_autoptr(GArray) exits = g_array_new(false, false, sizeof(Exit));
  g_autoptr(GPtrArray) heaps = g_ptr_array_new();
  Analyser analyser = {.arena = arena_new(),
                       .program = program,
                       .variants = try->variants,
                       .follows_data = try->follows_data,
                       .fuel = try->steps * (watched_depth ? STEPS_TO_WATCH : 1),
                       .numbers = numbers,
                       .thresholds = thresholds,
                       .failed = arena_pointer_map(arena),
                       .reached = arena_pointer_map(arena),
                       .watched_depth = watched_depth,
                       .endless = arena_pointer_map(arena)};
  analyser.types = arena_list(analyser.arena);
  analyser.labelled = arena_list(analyser.arena);
  analyser.tables = arena_pointer_map(analyser.arena);
  list_add(analyser.types, type_void());
  list_add(heaps, heap_copy(&analyser, &(AbstractHeap){0}));
  const Function *client = client_of(program, function);
  run_function(&(Runner){.analyser = &analyser, .exits = exits}, client ? client : function, heaps);
  if (g_getenv("PROVISO_TRACE"))
    fprintf(stderr, "shapes of %s: %s, %ld steps left\n", function->name,
            analyser.reason ? analyser.reason : "it ran", analyser.fuel);
  Shapes shapes = {.function = function,
                   .failed = analyser.failed,
                   .reached = client ? analyser.reached : NULL,
                   .may_leak = analyser.may_leak && program->checks_leaks && !client,
                   // A client says nothing of what one call loses.
                   .proves_leaks = !client,
                   .is_finished = analyser.fuel >= 0,
                   .is_out_of_steps = analyser.fuel < 0 && !analyser.reason,
                   .try = try,
                   .deepest = analyser.deepest,
                   .endless = watched_depth ? analyser.endless : NULL};
  if (shapes.is_finished && !watched_depth)
    shapes.loops = describe_loops(arena, &analyser, function);
  arena_free(analyser.arena);
  return shapes;
}

Shapes *shapes_analyse(Arena *arena, const Program *program, const Function *function,
                       const Shapes *last) {
  const Try *try = next_try(last);
  if (!try)
    return NULL;
  Shapes shapes = run_once(arena, program, function, try, 0);
  return arena_copy(arena, &shapes, sizeof shapes);
}

// Loops inside each other need weights of their own, so each depth has a run.
void shapes_watch_loops(Arena *arena, const Program *program, Shapes *shapes) {
  GHashTable *endless = shapes->is_finished ? arena_pointer_map(arena) : NULL;
  for (unsigned depth = 1; endless && depth <= shapes->deepest; depth++) {
    Shapes watched = run_once(arena, program, shapes->function, shapes->try, depth);
    GHashTableIter each;
    void *loop = NULL;
    for (g_hash_table_iter_init(&each, watched.endless);
         g_hash_table_iter_next(&each, &loop, NULL);)
      g_hash_table_add(endless, loop);
    endless = watched.is_finished ? endless : NULL;
  }
  shapes->endless = endless;
}

const GPtrArray *shapes_of_loops(const Shapes *shapes) {
  return shapes->loops;
}

bool shapes_prove_all(const Shapes *shapes) {
  return shapes->is_finished && g_hash_table_size(shapes->failed) == 0 && !shapes->may_leak;
}

bool shapes_prove(const Shapes *shapes, const Goal *goal) {
  if (!shapes->is_finished || g_hash_table_find(shapes->failed, is_about_stored_values, NULL))
    return false;
  if (goal->kind == GOAL_LEAK)
    return shapes->proves_leaks && !shapes->may_leak;
  if (goal->kind == GOAL_TERMINATES)
    return goal->statement && goal->statement->kind == STMT_LOOP && shapes->endless &&
           !g_hash_table_contains(shapes->endless, goal->statement);
  return goal->statement && goal->statement->kind == STMT_ASSERT &&
         goal->statement->clause == goal->clause &&
         (!shapes->reached || g_hash_table_contains(shapes->reached, goal->clause)) &&
         !g_hash_table_contains(shapes->failed, goal->clause);
}

typedef struct {
  Arena *arena;
  const Program *program;
  bool is_found;
} LoopSearch;

static bool find_allocating_loop(const Stmt *stmt, void *data) {
  LoopSearch *search = data;
  search->is_found |= stmt->kind == STMT_LOOP &&
                      effects_of_statement(search->arena, search->program, stmt).allocates;
  return stmt->kind != STMT_LOOP && !search->is_found;
}

bool shapes_may_help(Arena *arena, const Program *program, const Function *function) {
  LoopSearch search = {arena, program, client_of(program, function) != NULL};
  const GPtrArray *reached =
      function->interface->effects.allocates ? function_reachable(arena, function) : NULL;
  FOR_EACH(const Function, each, reached)
    stmt_walk(each->is_library ? NULL : each->body, find_allocating_loop, &search);
  return search.is_found;
}
