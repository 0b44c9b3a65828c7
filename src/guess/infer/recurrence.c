#include "infer/recurrence.h"

#include "infer/checker.h"

static const double seconds_to_check = 0.05;

// A way in which a run may not come round again.
typedef struct {
  Question question;
  unsigned event_count; // that came before
} Escape;

struct Recurrence {
  Arena *arena;
  const Goal *goal;
  const Shape *shape;
  GHashTable *inside; // the statements of the loop's body
  GPtrArray *escapes; // Escape
  const Conditions *conditions;
  Checker *checker;
  long input; // what each nondet call gives
  const Snapshot *sample;
};

static bool note_inside(const Stmt *statement, void *inside) {
  g_hash_table_add(inside, (void *)statement);
  return true;
}

static bool leaves(const Recurrence *recurrence, const Stmt *statement) {
  bool is_own = g_hash_table_contains(recurrence->inside, statement);
  switch (statement->kind) {
  case STMT_LEAVE: return is_own && !g_hash_table_contains(recurrence->inside, statement->leaves);
  case STMT_RETURN: return is_own;
  case STMT_CALL: return !function_is_inlined(statement->callee) || !statement->callee->body;
  case STMT_EXIT:
  case STMT_CONTRACT: return true;
  default: return false;
  }
}

// What --no-safety assumes away does not end a run.
static bool note_escape(const Conditions *so_far, const Stmt *statement, Term guard,
                        const State *state, void *data) {
  const Recurrence *recurrence = data;
  const Expr *needed = statement->kind == STMT_ASSERT ? statement->clause->predicate
                       : statement->kind == STMT_ASSUME && !statement->is_synthetic
                           ? statement->value
                           : NULL;
  if (needed || leaves(recurrence, statement)) {
    Term formula = needed ? encode_predicate(so_far->encoder, state, needed)
                          : term_bool(term_table(guard), false);
    Escape escape = {{so_far->facts->len, 0, guard, formula}, so_far->events->len};
    list_add(recurrence->escapes, arena_copy(recurrence->arena, &escape, sizeof escape));
  }
  return true;
}

static Term all_hold(const Recurrence *recurrence, const State *state, const GPtrArray *set) {
  Encoder *encoder = recurrence->conditions->encoder;
  Term all = term_bool(encoder_terms(encoder), true);
  FOR_EACH(const Expr, fact, set)
    all = term_and(all, encode_predicate(encoder, state, fact));
  return all;
}

static Answer ask(const Recurrence *recurrence, Question question, Term given) {
  question.guard = term_and(question.guard, given);
  return checker_ask(recurrence->checker, question, NULL, seconds_to_check, NULL);
}

// Drops what the turn that ends at `back` does not keep. False if the solver does not say.
static bool keep_inductive(const Recurrence *recurrence, const Event *back, Term inputs,
                           GPtrArray *set) {
  for (;;) {
    Term given = term_and(inputs, all_hold(recurrence, back->before, set));
    Answer answer =
        ask(recurrence,
            (Question){back->fact_count, 0, back->guard, all_hold(recurrence, back->after, set)},
            given);
    if (answer != ANSWER_SAT)
      return answer == ANSWER_UNSAT;
    Model *model = solver_model(recurrence->checker->solver);
    unsigned count = set->len;
    for (unsigned i = count; model && i-- > 0;)
      if (model_refutes(
              model, encode_predicate(recurrence->conditions->encoder, back->after, set->pdata[i])))
        g_ptr_array_remove_index(set, i);
    model_free(model);
    if (set->len == count)
      return false;
  }
}

static bool is_event_of_loop(const Recurrence *recurrence, const Event *event, EventKind kind) {
  return event->kind == kind && event->statement == recurrence->goal->statement &&
         event->site == recurrence->goal->site;
}

// Of the one turn whose events start at `first`.
static bool closes_turn(const Recurrence *recurrence, unsigned first, GPtrArray *set) {
  const GPtrArray *events = recurrence->conditions->events;
  Terms *terms = encoder_terms(recurrence->conditions->encoder);
  Term inputs = term_bool(terms, true);
  unsigned last = first + 1;
  for (; last < events->len && !is_event_of_loop(recurrence, events->pdata[last], EVENT_LOOP_BACK);
       last++) {
    const Event *event = events->pdata[last];
    if (is_event_of_loop(recurrence, event, EVENT_LOOP_TOP))
      return false;
    if (event->kind == EVENT_INPUT && statement_is_nondet(event->statement))
      inputs =
          term_and(inputs, term_equal(event->value.parts[0], term_small(terms, recurrence->input)));
  }
  if (last == events->len || !keep_inductive(recurrence, events->pdata[last], inputs, set))
    return false;
  Term given = term_and(inputs, all_hold(recurrence, ((Event *)events->pdata[first])->after, set));
  FOR_EACH(const Escape, escape, recurrence->escapes) {
    if (first < escape->event_count && escape->event_count <= last &&
        ask(recurrence, escape->question, given) != ANSWER_UNSAT)
      return false;
  }
  return true;
}

// Drops from `set` (Expr) what is not kept, and returns whether no run leaves the rest.
static bool closes(const Recurrence *recurrence, GPtrArray *set) {
  const GPtrArray *events = recurrence->conditions->events;
  unsigned count = set->len, turns = 0;
  for (unsigned i = 0; i < events->len; i++) {
    if (!is_event_of_loop(recurrence, events->pdata[i], EVENT_LOOP_TOP))
      continue;
    if (!closes_turn(recurrence, i, set))
      return false;
    turns++;
  }
  return turns == 1 || (turns > 1 && (set->len == count || closes(recurrence, set)));
}

static void add_if_true(const Recurrence *recurrence, GPtrArray *set, const Expr *guess) {
  const Expr *fact =
      guess && guess->kind != EXPR_BOOLEAN && shape_can_name(recurrence->shape, guess)
          ? shape_annotation(recurrence->shape, guess)
          : NULL;
  if (fact && snapshot_test(recurrence->sample, fact) == TRUTH_TRUE)
    forms_add(set, fact);
}

// Those that say least come first.
static GPtrArray *facts_of_sample(const Recurrence *recurrence) {
  Arena *arena = recurrence->arena;
  const Shape *shape = recurrence->shape;
  GPtrArray *set = arena_list(arena), *places = arena_list(arena);
  FOR_EACH(const Expr, test, shape->guard)
    add_if_true(recurrence, set, test);
  FOR_EACH(const Expr, test, shape->tests) {
    add_if_true(recurrence, set, test);
    add_if_true(recurrence, set, form_not(arena, test));
    forms_collect(test, form_is_lvalue, places);
  }
  FOR_EACH(const Mover, mover, shape->movers)
    forms_add(places, mover->place);
  FOR_EACH(const Expr, term, shape->fixed)
    forms_add(places, term);
  static const ExprKind kinds[] = {EXPR_REMAINDER, EXPR_GREATER_EQUAL, EXPR_LESS_EQUAL, EXPR_EQUAL};
  const Expr *zero = expr_small(arena, 0);
  for (unsigned i = 0; i < G_N_ELEMENTS(kinds); i++)
    FOR_EACH(const Expr, place, places) {
      long value = 0;
      if (!type_is_integral(place->type) || !shape_can_name(shape, place) ||
          !snapshot_integer(recurrence->sample, shape_annotation(shape, place), &value))
        continue;
      if (kinds[i] == EXPR_REMAINDER) {
        const Expr *parity =
            expr_binary(arena, EXPR_REMAINDER, type_integer(), place, expr_small(arena, 2));
        add_if_true(recurrence, set,
                    expr_test(arena, value % 2 ? EXPR_NOT_EQUAL : EXPR_EQUAL, parity, zero));
        continue;
      }
      add_if_true(recurrence, set, expr_test(arena, kinds[i], place, zero));
      add_if_true(recurrence, set, expr_test(arena, kinds[i], place, expr_small(arena, value)));
    }
  return set;
}

const Expr *recurrence_find(Recurrence *recurrence, const Snapshot *sample, long input) {
  if (recurrence->conditions->unsupported.what)
    return NULL;
  recurrence->sample = sample;
  recurrence->input = input;
  GPtrArray *set = facts_of_sample(recurrence);
  if (!closes(recurrence, set))
    return NULL;
  for (unsigned i = set->len; i-- > 0;) {
    GPtrArray *fewer = arena_list(recurrence->arena);
    g_ptr_array_extend(fewer, set, NULL, NULL);
    g_ptr_array_remove_index(fewer, i);
    if (closes(recurrence, fewer) && fewer->len + 1 == set->len)
      set = fewer;
  }
  const Expr *all = NULL;
  FOR_EACH(const Expr, fact, set)
    all = all ? expr_test(recurrence->arena, EXPR_AND, all, fact) : fact;
  return all ? all : expr_boolean(recurrence->arena, true);
}

Recurrence *recurrence_new(Arena *arena, const Prover *prover, const Function *function,
                           const Goal *goal) {
  Recurrence *recurrence = ARENA_NEW(arena, Recurrence);
  *recurrence =
      (Recurrence){arena, goal, .inside = arena_pointer_map(arena), .escapes = arena_list(arena)};
  const GPtrArray *shapes = shapes_of_function(arena, prover->program, function);
  FOR_EACH(const Shape, shape, shapes)
    recurrence->shape = shape->loop == goal->statement ? shape : recurrence->shape;
  if (!recurrence->shape)
    return NULL;
  stmt_walk(goal->statement->body, note_inside, recurrence->inside);
  recurrence->conditions = conditions_generate(terms_new(arena), prover->program, function,
                                               &(ConditionOptions){.settings = prover->settings,
                                                                   .data = recurrence,
                                                                   .ignores_annotations = true,
                                                                   .observe = note_escape});
  recurrence->checker =
      checker_new(recurrence->conditions, CHECK_EXACT, checker_plain_encoding(), NULL, 0);
  return recurrence;
}
