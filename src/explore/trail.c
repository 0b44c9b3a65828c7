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
  GPtrArray *loops; // LoopCount, the latest entry last
} Follower;

static GPtrArray *copy_list(Arena *arena, GPtrArray *list) {
  GPtrArray *copy = arena_list(arena);
  g_ptr_array_extend(copy, list, NULL, NULL);
  return copy;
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

static void constrain(Follower *follower, Constraint constraint) {
  list_add(follower->trail->constraints,
           arena_copy(follower->arena, &constraint, sizeof constraint));
  solver_assert(follower->explorer->solver, constraint.term);
}

static Answer can_hold(Follower *follower, Term condition) {
  const Trail *trail = follower->trail;
  Solver *solver = follower->explorer->solver;
  for (; follower->facts_asserted < trail->fact_count; follower->facts_asserted++)
    solver_assert(solver, trail->conditions->facts->pdata[follower->facts_asserted]);
  return solver_check(solver, follower->explorer->settings->timeout, 2,
                      (Term[]){trail->guard, condition});
}

// Which way `condition` goes. At a new fork the trail is over.
static bool decide(Follower *follower, Term condition, const Expr *source, const State *state) {
  Trail *trail = follower->trail;
  if (condition->kind == TERM_TRUE || condition->kind == TERM_FALSE)
    return condition->kind == TERM_TRUE;
  GPtrArray *turns = trail->route.turns;
  if (turns->len < follower->given.turns->len) {
    const Turn *turn = follower->given.turns->pdata[turns->len];
    list_add(turns, turn);
    if (turn->is_fork)
      constrain(follower, (Constraint){turn->holds ? condition : term_not(condition), source, state,
                                       turn->holds});
    return turn->holds;
  }
  Answer fails = can_hold(follower, term_not(condition));
  Answer holds = fails == ANSWER_UNSAT ? ANSWER_SAT : can_hold(follower, condition);
  if (fails == ANSWER_UNSAT || holds == ANSWER_UNSAT) {
    list_add(turns,
             arena_copy(follower->arena, &(Turn){holds != ANSWER_UNSAT, false}, sizeof(Turn)));
    return holds != ANSWER_UNSAT;
  }
  trail->fork = (Constraint){condition, source, state, true};
  trail->answers[false] = fails;
  trail->answers[true] = holds;
  return stop(follower, END_FORK);
}

static void meet_obligation(Follower *follower, const Obligation *obligation) {
  const Goal *goal = &obligation->goal;
  if (goal->clause && goal->clause->role == CLAUSE_CHECK)
    return;
  Trail *trail = follower->trail;
  stand_at(follower, obligation->fact_count, obligation->guard);
  trail->goal = *goal;
  bool is_assertion = goal->statement && goal->statement->kind == STMT_ASSERT;
  if (!decide(follower, obligation->formula, is_assertion ? goal->clause->predicate : NULL,
              obligation->state) &&
      !follower->is_over)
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

static bool observe(const Conditions *so_far, const Stmt *statement, Term guard, const State *state,
                    void *data) {
  Follower *follower = data;
  Trail *trail = follower->trail;
  if (follower->is_over || guard->kind == TERM_FALSE || !catch_up(follower, so_far))
    return false;
  trail->step++;
  trail->statement = statement;
  trail->state = state;
  stand_at(follower, so_far->facts->len, guard);
  FOR_EACH(const Assumed, assumed, trail->route.assumed)
    if (assumed->step == trail->step) {
      display_see_expr(trail->display, assumed->predicate, state);
      constrain(follower, (Constraint){encode_predicate(so_far->encoder, state, assumed->predicate),
                                       assumed->predicate, state, true});
    }
  if (trail->step > TRAIL_MOST_STEPS || !count_iteration(follower, statement))
    return stop(follower, END_CUT);
  if (follower->pause_step && trail->step >= follower->pause_step && is_users(statement))
    return stop(follower, END_PAUSE);
  display_see(trail->display, statement, state);

  bool is_admitted = statement->kind == STMT_ASSERT && statement->clause->role == CLAUSE_ADMIT;
  const Expr *test = is_admitted ? statement->clause->predicate : statement->value;
  if (statement->kind != STMT_IF && statement->kind != STMT_ASSUME && !is_admitted)
    return true;
  Term condition = encode_predicate(so_far->encoder, state, test);
  stand_at(follower, so_far->facts->len, guard);
  bool holds = decide(follower, condition, test, state);
  if (follower->is_over)
    return false;
  if (statement->kind == STMT_IF)
    list_add(trail->decisions,
             arena_copy(follower->arena, &(Decision){statement, holds}, sizeof(Decision)));
  return holds || statement->kind == STMT_IF || stop(follower, END_BLOCKED);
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

GPtrArray *trail_premises(const Trail *trail) {
  GPtrArray *premises = arena_list(terms_arena(term_table(trail->guard)));
  for (unsigned i = 0; i < trail->fact_count; i++)
    list_add(premises, trail->conditions->facts->pdata[i]);
  FOR_EACH(const Constraint, constraint, trail->constraints)
    list_add(premises, constraint->term);
  list_add(premises, trail->guard);
  return premises;
}

static void push_premises(const Explorer *explorer, const Trail *trail) {
  const GPtrArray *premises = trail_premises(trail);
  solver_push(explorer->solver);
  for (unsigned i = 0; i < premises->len; i++)
    solver_assert(explorer->solver, premises->pdata[i]);
}

Answer trail_is_feasible(const Explorer *explorer, const Trail *trail) {
  push_premises(explorer, trail);
  Answer answer = solver_check(explorer->solver, explorer->settings->timeout, 0, NULL);
  solver_pop(explorer->solver);
  return answer;
}

static Term within(Term value, long least, long greatest) {
  Terms *terms = term_table(value);
  return term_and(term_less_equal(term_small(terms, least), value),
                  term_less_equal(value, term_small(terms, greatest)));
}

// Term: what makes a model pleasant to read, the most important first.
static GPtrArray *wishes_for(const Trail *trail, long size) {
  Encoder *encoder = trail->conditions->encoder;
  Terms *terms = encoder_terms(encoder);
  GPtrArray *wishes = arena_list(terms_arena(terms));
  const GPtrArray *pointers = display_pointers(trail->display),
                  *integers = display_integers(trail->display);
  FOR_EACH(const Address, pointer, pointers)
    list_add(wishes, term_and(within(encoder_block_size(encoder, pointer->block), 0, 16 * size),
                              within(pointer->byte_offset, 0, size > 8 ? 16 * size : 0)));
  for (unsigned i = 0; i < integers->len; i++)
    list_add(wishes, within(integers->pdata[i], size > 8 ? -size : 0, size));
  return wishes;
}

bool trail_sample(const Explorer *explorer, const Trail *trail,
                  void (*use)(const Trail *trail, Model *model, void *data), void *data) {
  Solver *solver = explorer->solver;
  double budget = explorer->settings->timeout;
  const GPtrArray *rounds[] = {wishes_for(trail, 8), wishes_for(trail, 300)};
  push_premises(explorer, trail);
  Answer answer = solver_check(solver, budget, rounds[0]->len, (const Term *)rounds[0]->pdata);
  if (answer != ANSWER_SAT) {
    for (unsigned i = 0; i < rounds[0]->len; i++)
      for (size_t round = 0; round < G_N_ELEMENTS(rounds); round++) {
        Term wish = rounds[round]->pdata[i];
        if (solver_check(solver, budget / 20, 1, &wish) == ANSWER_SAT) {
          solver_assert(solver, wish);
          break;
        }
      }
    answer = solver_check(solver, budget, 0, NULL);
  }
  Model *model = answer == ANSWER_SAT ? solver_model(solver) : NULL;
  if (model) {
    use(trail, model, data);
    model_free(model);
  }
  solver_pop(solver);
  return model != NULL;
}
