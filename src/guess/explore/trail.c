#include "explore/trail.h"

typedef struct {
  const Stmt *loop;
  unsigned forks_at_top, forked_iterations;
} LoopCount;

typedef struct {
  const Explorer *explorer;
  Arena *arena;
  Trail *trail;
  Route given;
  unsigned pause_step;
  bool is_over;
  unsigned obligations_seen, events_seen, facts_asserted;
  const Expr *check; // what the latest STMT_ASSERT comes to
  GPtrArray *loops;  // LoopCount, the latest entry last
} Follower;

static GPtrArray *copy_list(Arena *arena, GPtrArray *list) {
  GPtrArray *copy = arena_list(arena);
  g_ptr_array_extend(copy, list, NULL, NULL);
  return copy;
}

void explorer_start(Explorer *explorer) {
  explorer->solver = solver_new(explorer->terms, SOLVER_SEARCH);
  explorer->prover = solver_new(explorer->terms, SOLVER_PROVE);
}

void explorer_end(Explorer *explorer) {
  solver_free(explorer->prover);
  solver_free(explorer->solver);
}

Route route_new(Arena *arena) {
  return (Route){arena_list(arena), arena_list(arena)};
}

Route route_turn(Arena *arena, Route route, bool holds) {
  route.turns = copy_list(arena, route.turns);
  list_add(route.turns, arena_copy(arena, &(Turn){holds, true}, sizeof(Turn)));
  return route;
}

Route route_assume(Arena *arena, Route route, Assumed assumed) {
  route.assumed = copy_list(arena, route.assumed);
  list_add(route.assumed, arena_copy(arena, &assumed, sizeof assumed));
  return route;
}

static bool stop(Follower *follower, End end) {
  follower->trail->end = end;
  follower->is_over = true;
  return false;
}

static void stand_at(Follower *follower, unsigned fact_count, Term guard) {
  follower->trail->fact_count = fact_count;
  follower->trail->guard = guard;
}

static void constrain(Follower *follower, const Test *test, bool holds) {
  Trail *trail = follower->trail;
  Constraint *constraint = ARENA_NEW(follower->arena, Constraint);
  constraint->term = holds ? test->term : term_not(test->term);
  constraint->text = display_test(trail->display, test, holds);
  list_add(trail->constraints, constraint);
  solver_assert(follower->explorer->solver, constraint->term);
}

static Answer can_hold(Follower *follower, Term condition) {
  const Trail *trail = follower->trail;
  Solver *solver = follower->explorer->solver;
  for (; follower->facts_asserted < trail->fact_count; follower->facts_asserted++)
    solver_assert(solver, trail->conditions->facts->pdata[follower->facts_asserted]);
  Answer answer = solver_check(solver, follower->explorer->settings->timeout / 2, 2,
                               (Term[]){trail->guard, condition});
  bool is_excluded =
      answer == ANSWER_UNKNOWN && trail_excludes(follower->explorer, trail, condition);
  return is_excluded ? ANSWER_UNSAT : answer;
}

// NULL at a new fork, where the trail is over.
static const Turn *next_turn(Follower *follower, const Test *test) {
  static const Turn forced[] = {{false, false}, {true, false}};
  Trail *trail = follower->trail;
  if (trail->route.turns->len < follower->given.turns->len)
    return follower->given.turns->pdata[trail->route.turns->len];
  Answer fails = can_hold(follower, term_not(test->term));
  Answer holds = fails == ANSWER_UNSAT ? ANSWER_SAT : can_hold(follower, test->term);
  if (fails == ANSWER_UNSAT || holds == ANSWER_UNSAT)
    return &forced[holds != ANSWER_UNSAT];
  trail->fork = *test;
  trail->answers[false] = fails;
  trail->answers[true] = holds;
  stop(follower, END_FORK);
  return NULL;
}

// Which way the test goes, unless the trail is over afterwards.
static bool decide(Follower *follower, Test test) {
  Trail *trail = follower->trail;
  Term known = follower->is_over ? NULL : display_known(trail->display, test.term);
  if (known || follower->is_over)
    return known && known->kind == TERM_TRUE;
  const Turn *turn = next_turn(follower, &test);
  if (!turn)
    return false;
  list_add(trail->route.turns, turn);
  if (turn->is_fork)
    constrain(follower, &test, turn->holds);
  display_learn(trail->display, test.term, turn->holds);
  return turn->holds;
}

static Test test_of(Follower *follower, const Expr *condition, const Expr *shown) {
  Trail *trail = follower->trail;
  Term term = encode_predicate(trail->conditions->encoder, trail->state, condition);
  trail->fact_count = trail->conditions->facts->len;
  return (Test){term, condition, shown, trail->state, NULL, NULL};
}

// Splits on whether the cells that have just been met are ones that were written before.
static void decide_aliases(Follower *follower) {
  Trail *trail = follower->trail;
  const GPtrArray *cells = display_cells(trail->display);
  for (unsigned i = 0; i < cells->len && !follower->is_over; i++) {
    Cell *cell = cells->pdata[i];
    for (unsigned j = 0; cell->is_recent && j < cells->len; j++) {
      const Cell *other = cells->pdata[j];
      if (other->is_written && cell->heap && cell->heap == other->heap &&
          cell->address.block != other->address.block)
        decide(follower,
               (Test){.term = term_and(term_equal(cell->address.block, other->address.block),
                                       term_equal(cell->index, other->index)),
                      .first = cell,
                      .second = other});
    }
    cell->is_recent = false;
  }
}

static bool decide_condition(Follower *follower, const Expr *condition);

// Takes one side of each ?: that is evaluated.
static const Expr *resolve_choice(const Expr *expr, void *data) {
  Follower *follower = data;
  if (expr_has_binders(expr) || expr->kind == EXPR_AT)
    return expr;
  if (expr->kind == EXPR_AND || expr->kind == EXPR_OR)
    return expr_boolean(follower->arena, decide_condition(follower, expr));
  if (expr->kind != EXPR_CONDITIONAL)
    return NULL;
  const Expr *side = expr->operands[decide_condition(follower, expr->operands[0]) ? 1 : 2];
  return expr_rewrite(follower->arena, side, resolve_choice, follower);
}

// Forks as the evaluation of `expr` does. Returns what is left of it.
static const Expr *go_through(Follower *follower, const Expr *expr, bool is_written) {
  expr = expr_rewrite(follower->arena, expr, resolve_choice, follower);
  if (!follower->is_over)
    display_see(follower->trail->display, expr, follower->trail->state, is_written);
  decide_aliases(follower);
  return expr;
}

static bool decide_condition(Follower *follower, const Expr *condition) {
  const Expr *const *operands = condition->operands;
  switch (condition->kind) {
  case EXPR_NOT: return !decide_condition(follower, operands[0]);
  case EXPR_AND:
    return decide_condition(follower, operands[0]) && decide_condition(follower, operands[1]);
  case EXPR_OR:
    return decide_condition(follower, operands[0]) || decide_condition(follower, operands[1]);
  default: {
    const Expr *shown = go_through(follower, condition, false);
    return decide(follower, test_of(follower, condition, shown));
  }
  }
}

// A run-time check carries the tests that its operation lies under. Returns the check itself, or
// NULL if the operation is not reached.
static const Expr *go_through_check(Follower *follower, const Clause *clause) {
  const Expr *predicate = clause->predicate;
  for (; clause->kind != GOAL_ASSERT && predicate->kind == EXPR_IMPLIES;
       predicate = predicate->operands[1])
    if (!decide_condition(follower, predicate->operands[0]))
      return NULL;
  display_see(follower->trail->display, predicate, follower->trail->state, false);
  decide_aliases(follower);
  return predicate;
}

static void meet_obligation(Follower *follower, const Obligation *obligation) {
  const Goal *goal = &obligation->goal;
  if (goal->clause && goal->clause->role == CLAUSE_CHECK)
    return;
  Trail *trail = follower->trail;
  stand_at(follower, obligation->fact_count, obligation->guard);
  trail->goal = *goal;
  bool is_assertion = goal->statement && goal->statement->kind == STMT_ASSERT;
  Test test = {.term = obligation->formula,
               .shown = is_assertion ? follower->check : NULL,
               .state = obligation->state};
  if (!decide(follower, test) && !follower->is_over)
    stop(follower, END_ERROR);
  if (!follower->is_over)
    trail->goal = (Goal){0};
}

static void meet_event(Follower *follower, const Event *event) {
  Trail *trail = follower->trail;
  const Stmt *statement = event->statement;
  if (event->guard->kind == TERM_FALSE)
    return;
  if (event->kind == EVENT_INPUT) {
    trail->last_input = statement;
    display_add(trail->display, statement->text ? statement->text : "input", event->value);
  } else if (event->kind == EVENT_CALL) {
    display_add(trail->display, arena_printf(follower->arena, "%s()", statement->callee->name),
                event->value);
  } else if (event->kind == EVENT_ALLOCATE) {
    display_add_block(trail->display, event->value);
  } else if (event->kind == EVENT_CUT || event->kind == EVENT_RETURN || event->kind == EVENT_EXIT) {
    stand_at(follower, event->fact_count, event->guard);
    trail->state = event->after ? event->after : trail->state;
    trail->result = event->value;
    stop(follower, event->kind == EVENT_CUT    ? END_CUT
                   : event->kind == EVENT_EXIT ? END_EXIT
                                               : END_RETURN);
  }
}

// Goes through what the last statement gave rise to. Returns whether the trail goes on.
static bool catch_up(Follower *follower, const Conditions *so_far) {
  Trail *trail = follower->trail;
  trail->conditions = so_far;
  if (!trail->display) {
    trail->display = display_new(so_far->encoder, so_far->entry, follower->explorer->function,
                                 follower->explorer->program->language);
    trail->state = so_far->entry;
  }
  while (!follower->is_over && follower->obligations_seen < so_far->obligations->len)
    meet_obligation(follower, so_far->obligations->pdata[follower->obligations_seen++]);
  while (!follower->is_over && follower->events_seen < so_far->events->len)
    meet_event(follower, so_far->events->pdata[follower->events_seen++]);
  return !follower->is_over;
}

// Returns whether the bound on loops lets the path go on.
static bool count_iteration(Follower *follower, const Stmt *statement) {
  unsigned forks = follower->trail->constraints->len;
  if (statement->kind == STMT_LOOP)
    list_add(follower->loops,
             arena_copy(follower->arena, &(LoopCount){statement, forks, 0}, sizeof(LoopCount)));
  for (unsigned i = follower->loops->len; i-- > 0;) {
    LoopCount *count = follower->loops->pdata[i];
    if (count->loop->body != statement)
      continue;
    count->forked_iterations += forks > count->forks_at_top;
    count->forks_at_top = forks;
    if (count->forked_iterations < follower->explorer->unroll)
      break;
    follower->trail->statement = count->loop;
    return false;
  }
  return true;
}

static bool is_users(const Stmt *statement) {
  bool is_check = statement->kind == STMT_ASSERT && statement->clause->kind != GOAL_ASSERT;
  return statement->range.file && !statement->range.file->is_library && !statement->is_synthetic &&
         !is_check && statement->kind != STMT_BLOCK && statement->kind != STMT_LEAVE &&
         statement->kind != STMT_LOOP && statement->kind != STMT_MARK &&
         statement->kind != STMT_UNSET;
}

static void assume(Follower *follower, const Expr *predicate) {
  display_see(follower->trail->display, predicate, follower->trail->state, false);
  follower->trail->is_at_assumption = true;
  if (!decide(follower, test_of(follower, predicate, predicate)) && !follower->is_over)
    stop(follower, END_BLOCKED);
  follower->trail->is_at_assumption = follower->is_over;
}

static void go_through_statement(Follower *follower, const Stmt *statement) {
  if (statement->kind == STMT_IF) {
    Decision decision = {statement, decide_condition(follower, statement->value)};
    if (!follower->is_over)
      list_add(follower->trail->decisions, arena_copy(follower->arena, &decision, sizeof decision));
  } else if (statement->kind == STMT_ASSUME) {
    assume(follower, statement->value);
  } else if (statement->kind == STMT_ASSERT && statement->clause->role == CLAUSE_ADMIT) {
    assume(follower, statement->clause->predicate);
  } else if (statement->kind == STMT_ASSERT) {
    follower->check = go_through_check(follower, statement->clause);
  } else {
    if (statement->value)
      go_through(follower, statement->value, false);
    FOR_EACH(const Expr, argument, statement->arguments)
      go_through(follower, argument, false);
    if (statement->kind == STMT_ASSIGN)
      go_through(follower, statement->target, true);
  }
}

static bool observe(const Conditions *so_far, const Stmt *statement, Term guard, const State *state,
                    void *data) {
  Follower *follower = data;
  Trail *trail = follower->trail;
  if (follower->is_over || guard->kind == TERM_FALSE || !catch_up(follower, so_far))
    return false;
  trail->step++;
  trail->statement = statement;
  if (statement->range.file && !statement->range.file->is_library)
    trail->user_range = statement->range;
  trail->state = state;
  stand_at(follower, so_far->facts->len, guard);
  FOR_EACH(const Assumed, assumed, trail->route.assumed)
    if (assumed->step == trail->step) {
      display_see(trail->display, assumed->predicate, state, false);
      Test test = test_of(follower, assumed->predicate, assumed->predicate);
      constrain(follower, &test, true);
    }
  if (trail->step > TRAIL_MOST_STEPS || !count_iteration(follower, statement))
    return stop(follower, END_CUT);
  if (follower->pause_step && trail->step >= follower->pause_step && is_users(statement))
    return stop(follower, END_PAUSE);
  go_through_statement(follower, statement);
  return !follower->is_over;
}

static Branch choose(const Conditions *so_far, const Stmt *statement, Term guard, Term condition,
                     void *data) {
  (void)so_far, (void)statement, (void)guard, (void)condition;
  const Follower *follower = data;
  const GPtrArray *decisions = follower->trail->decisions;
  if (follower->is_over)
    return BRANCH_NEITHER;
  const Decision *last = decisions->pdata[decisions->len - 1];
  return last->is_taken ? BRANCH_THEN : BRANCH_ELSE;
}

static bool always(const Stmt *statement, const Stmt *site, void *data) {
  (void)statement, (void)site, (void)data;
  return true;
}

Trail *trail_follow(const Explorer *explorer, Route route, unsigned pause_step) {
  Arena *arena = terms_arena(explorer->terms);
  Trail *trail = ARENA_NEW(arena, Trail);
  *trail = (Trail){.route = {arena_list(arena), route.assumed},
                   .constraints = arena_list(arena),
                   .decisions = arena_list(arena),
                   .guard = term_bool(explorer->terms, true)};
  Follower follower = {.explorer = explorer,
                       .arena = arena,
                       .trail = trail,
                       .given = route,
                       .pause_step = pause_step,
                       .loops = arena_list(arena)};
  ConditionOptions options = {.settings = explorer->settings,
                              .data = &follower,
                              .runs_for_real = always,
                              .ignores_annotations = true,
                              .unroll = TRAIL_MOST_STEPS,
                              .call_depth = explorer->unroll,
                              .expand = explorer->expand,
                              .choose = choose,
                              .observe = observe};
  solver_push(explorer->solver);
  const Conditions *conditions =
      conditions_generate(explorer->terms, explorer->program, explorer->function, &options);
  if (conditions->unsupported.what) {
    trail->conditions = conditions;
    stop(&follower, END_UNSUPPORTED);
  } else if (catch_up(&follower, conditions)) {
    // Only a callee that does not return ends a path with no event.
    stop(&follower, END_BLOCKED);
  }
  solver_pop(explorer->solver);
  return trail;
}
