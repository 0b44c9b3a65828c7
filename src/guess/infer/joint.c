#include "infer/joint.h"

#include "base/json.h"
#include "base/pool.h"
#include "core/builder.h"
#include "infer/checker.h"
#include "infer/extents.h"

enum { MOST_WEIGHED = 24 };
static const double seconds_to_check = 0.04;

// An obligation, as a question.
typedef struct {
  Checker *checker;
  Question question;
  const Obligation *obligation;
  Candidate *of; // the switch of the guess that owes it; NULL for a goal of the program
} Duty;

typedef struct {
  Arena *arena;
  const Prover *prover;
  const GPtrArray *functions, *guesses;
  Shape anywhere;      // of the switches, which hold from each entry on
  GPtrArray *switches; // Candidate, one for each guess
  GHashTable *owners;  // a Clause that checks a guess to its switch
  Additions additions;
  GPtrArray *duties; // Duty
} Joint;

static const Expr *switch_new(Arena *arena, unsigned index) {
  LogicFunction *flag = ARENA_NEW(arena, LogicFunction);
  *flag = (LogicFunction){.name = arena_printf(arena, "guess %u", index),
                          .labels = arena_list(arena),
                          .parameters = arena_list(arena),
                          .type = type_boolean(),
                          .reads = arena_list(arena)};
  Expr *apply = expr_new(arena, EXPR_APPLY, type_boolean(), (Range){0}, 0, NULL);
  apply->logic_function = flag;
  return apply;
}

static GPtrArray *home_of(const Joint *joint, const JointGuess *guess) {
  GHashTable *table = guess->loop ? joint->additions.invariants : joint->additions.contracts;
  void *owner = guess->loop ? (void *)guess->loop : (void *)guess->function;
  if (!g_hash_table_contains(table, owner))
    g_hash_table_insert(table, owner,
                        guess->loop ? (void *)arena_list(joint->arena)
                                    : (void *)contract_new(joint->arena, (Range){0}));
  void *home = g_hash_table_lookup(table, owner);
  if (!guess->loop)
    ((Contract *)home)->is_inferred = true;
  return guess->loop                    ? home
         : guess->kind == GOAL_REQUIRES ? ((Contract *)home)->requires
                                        : ((Contract *)home)->ensures;
}

// All checks come before all assumptions, so that no guess helps to prove its neighbour.
static void add_clauses(Joint *joint) {
  Arena *arena = joint->arena;
  FOR_EACH(const JointGuess, guess, joint->guesses) {
    Candidate *on = ARENA_NEW(arena, Candidate);
    *on = (Candidate){.shape = &joint->anywhere,
                      .predicate = switch_new(arena, joint->switches->len),
                      .cost = form_size(guess->predicate),
                      .id = joint->switches->len};
    list_add(joint->switches, on);
    extent_publish(joint->prover->program, guess->predicate);
    Clause *check = clause_new(arena, guess->kind, guess->predicate, (Range){0});
    check->role = CLAUSE_CHECK;
    list_add(home_of(joint, guess), check);
    g_hash_table_insert(joint->owners, check, on);
  }
  FOR_EACH(const Candidate, on, joint->switches) {
    const JointGuess *guess = joint->guesses->pdata[on->id];
    Clause *assumption =
        clause_new(arena, guess->kind,
                   expr_test(arena, EXPR_IMPLIES, on->predicate, guess->predicate), (Range){0});
    assumption->role = CLAUSE_ADMIT;
    assumption->text = "a guess";
    list_add(home_of(joint, guess), assumption);
  }
}

static void add_duties(Joint *joint, const Function *function) {
  Arena *arena = joint->arena;
  const Conditions *conditions = conditions_generate(
      terms_new(arena), joint->prover->program, function,
      &(ConditionOptions){.settings = joint->prover->settings, .additions = &joint->additions});
  Encoding encoding = checker_plain_encoding();
  FOR_EACH(const JointGuess, guess, joint->guesses)
    if (form_has_product(guess->predicate))
      encoding.arithmetic = ARITHMETIC_NONLINEAR;
  GPtrArray *shapes = arena_list(arena);
  list_add(shapes, &joint->anywhere);
  Checker *checker = checker_new(conditions, CHECK_EXACT, encoding, shapes, joint->switches->len);
  solver_pop(checker->solver);
  const GPtrArray *premises = prover_premises(joint->prover, conditions->encoder, function, NULL);
  FOR_EACH(const Premise, premise, premises)
    solver_assert_premise(checker->solver, premise->formula);
  solver_push(checker->solver);
  FOR_EACH(const Obligation, obligation, conditions->obligations) {
    Duty duty = {checker, checker_question(checker, obligation), obligation,
                 g_hash_table_lookup(joint->owners, obligation->goal.clause)};
    duty.question.top_count = 1;
    if (obligation->formula->kind != TERM_TRUE && !goal_lacks_measure(&obligation->goal))
      list_add(joint->duties, arena_copy(arena, &duty, sizeof duty));
  }
}

static bool is_among(const GPtrArray *switches, const Candidate *on) {
  return g_ptr_array_find((GPtrArray *)switches, on, NULL);
}

static bool holds(const Duty *duty, const GPtrArray *assumed, GPtrArray *needed) {
  return checker_ask(duty->checker, duty->question, assumed, seconds_to_check, needed) ==
         ANSWER_UNSAT;
}

static bool stand_together(const Duty *a, const Duty *b) {
  const Obligation *one = a->obligation, *other = b->obligation;
  return a->of && b->of && one->state == other->state && one->guard == other->guard &&
         one->goal.kind == other->goal.kind && one->goal.statement == other->goal.statement;
}

// Drops from `alive` the guesses that fail among `duties`, which stand at one point.
static void weed_point(const GPtrArray *duties, GPtrArray *alive) {
  Duty all = *(const Duty *)duties->pdata[duties->len - 1];
  for (unsigned count = 0; count != alive->len;) {
    count = alive->len;
    all.question.formula = term_bool(term_table(all.question.guard), true);
    FOR_EACH(const Duty, duty, duties)
      if (is_among(alive, duty->of))
        all.question.formula = term_and(all.question.formula, duty->question.formula);
    Answer answer = checker_ask(all.checker, all.question, alive, seconds_to_check, NULL);
    if (answer == ANSWER_UNSAT)
      return;
    Model *model = answer == ANSWER_SAT ? solver_model(all.checker->solver) : NULL;
    FOR_EACH(const Duty, duty, model ? duties : NULL)
      if (model_refutes(model, duty->question.formula))
        g_ptr_array_remove(alive, duty->of);
    if (model)
      model_free(model);
  }
  FOR_EACH(const Duty, duty, duties)
    if (is_among(alive, duty->of) && !holds(duty, alive, NULL))
      g_ptr_array_remove(alive, duty->of);
}

static GPtrArray *copy_of(Arena *arena, const GPtrArray *list) {
  GPtrArray *copy = arena_list(arena);
  g_ptr_array_extend(copy, (GPtrArray *)list, NULL, NULL);
  return copy;
}

static GPtrArray *weed(const Joint *joint) {
  GPtrArray *alive = copy_of(joint->arena, joint->switches), *point = arena_list(joint->arena);
  for (unsigned count = 0; count != alive->len;) {
    count = alive->len;
    for (unsigned i = 0; i < joint->duties->len; i++) {
      const Duty *duty = joint->duties->pdata[i];
      if (!duty->of)
        continue;
      list_add(point, duty);
      if (i + 1 < joint->duties->len && stand_together(duty, joint->duties->pdata[i + 1]))
        continue;
      weed_point(point, alive);
      g_ptr_array_set_size(point, 0);
    }
  }
  return alive;
}

static void add_needs(const Duty *duty, const GPtrArray *alive, GPtrArray *needed) {
  g_autoptr(GPtrArray) more = g_ptr_array_new();
  if ((needed->len > 0 && holds(duty, needed, NULL)) || !holds(duty, alive, more))
    return;
  FOR_EACH(const Candidate, on, more)
    if (!is_among(needed, on))
      list_add(needed, on);
}

static void close_needs(const Joint *joint, const GPtrArray *alive, GPtrArray *needed) {
  g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
  for (unsigned count = 0; count != needed->len;) {
    count = needed->len;
    FOR_EACH(const Duty, duty, joint->duties)
      if (duty->of && is_among(needed, duty->of) && g_hash_table_add(done, (void *)duty))
        add_needs(duty, alive, needed);
  }
}

// Whether `kept` proves its own duties and the `targets`.
static bool is_enough(const Joint *joint, const GPtrArray *kept, const GPtrArray *targets) {
  FOR_EACH(const Duty, duty, joint->duties)
    if ((duty->of ? is_among(kept, duty->of)
                  : g_ptr_array_find((GPtrArray *)targets, duty, NULL)) &&
        !holds(duty, kept, NULL))
      return false;
  return true;
}

static int by_cost(const void *a, const void *b) {
  const Candidate *one = *(Candidate *const *)a, *other = *(Candidate *const *)b;
  return one->cost != other->cost ? (int)one->cost - (int)other->cost
                                  : (int)one->id - (int)other->id;
}

// The solver's cores hold more than they need.
static void trim(const Joint *joint, GPtrArray *needed, const GPtrArray *targets) {
  g_ptr_array_sort(needed, by_cost);
  for (unsigned i = needed->len <= MOST_WEIGHED ? needed->len : 0; i-- > 0;) {
    Candidate *on = g_ptr_array_steal_index(needed, i);
    if (((const JointGuess *)joint->guesses->pdata[on->id])->is_row ||
        !is_enough(joint, needed, targets))
      g_ptr_array_insert(needed, (int)i, on);
  }
}

static json_t *indexes_of(const GPtrArray *switches) {
  json_t *indexes = json_array();
  FOR_EACH(const Candidate, on, switches)
    json_array_append_new(indexes, json_integer(on->id));
  return indexes;
}

static json_t *select_in_worker(G_GNUC_UNUSED size_t index, void *data) {
  Joint *joint = data;
  Arena *arena = joint->arena;
  solver_share_context();
  add_clauses(joint);
  FOR_EACH(const Function, function, joint->functions)
    add_duties(joint, function);
  GPtrArray *alive = weed(joint), *needed = arena_list(arena), *targets = arena_list(arena);
  int open = 0;
  FOR_EACH(const Duty, duty, joint->duties) {
    if (duty->of || holds(duty, NULL, NULL))
      continue;
    if (!holds(duty, alive, NULL)) {
      open++;
      continue;
    }
    list_add(targets, duty);
    add_needs(duty, alive, needed);
  }
  close_needs(joint, alive, needed);
  trim(joint, needed, targets);
  return json_pack("[iioo]", open, targets->len, indexes_of(needed), indexes_of(alive));
}

// In their first order.
static GPtrArray *guesses_at(Arena *arena, const GPtrArray *guesses, const json_t *indexes) {
  g_autofree bool *is_named = g_new0(bool, guesses->len + 1);
  for (size_t i = 0; i < json_array_size(indexes); i++)
    is_named[json_integer_value(json_array_get(indexes, i))] = true;
  GPtrArray *named = arena_list(arena);
  for (unsigned i = 0; i < guesses->len; i++)
    if (is_named[i])
      list_add(named, guesses->pdata[i]);
  return named;
}

bool joint_select(Arena *arena, const Prover *prover, const GPtrArray *functions,
                  const GPtrArray *guesses, GHashTable *measures, double seconds,
                  JointResult *result) {
  Joint joint = {arena,
                 prover,
                 functions,
                 guesses,
                 .switches = arena_list(arena),
                 .owners = arena_pointer_map(arena),
                 .additions = {.invariants = arena_pointer_map(arena),
                               .decreases = measures,
                               .contracts = arena_pointer_map(arena)},
                 .duties = arena_list(arena)};
  solver_warm_up();
  json_auto_t *answer = pool_isolate(select_in_worker, &joint, seconds);
  *result = (JointResult){(unsigned)json_integer_value(json_array_get(answer, 0)),
                          (unsigned)json_integer_value(json_array_get(answer, 1)),
                          guesses_at(arena, guesses, json_array_get(answer, 2)),
                          guesses_at(arena, guesses, json_array_get(answer, 3))};
  return answer != NULL;
}
