#include "convention/sieve.h"

#include "base/pool.h"
#include "convention/phrases.h"
#include "core/builder.h"
#include "core/print.h"
#include "encode/effects.h"
#include "infer/checker.h"
#include "tactic/search.h"

enum { MOST_TIMEOUTS = 2 };
static const double seconds_a_check = 0.2, seconds_a_function = 6;

struct Sieve {
  Arena *arena;
  const Prover *prover;
  GHashTable *guesses; // Clause to Guess
  GPtrArray *flagged;  // Guess
  GPtrArray *excused;  // Function
};

// One function, and the guesses that its last pass rested on.
typedef struct {
  const Conditions *conditions;
  GPtrArray *premises;
  Encoding encoding;
  GHashTable *flags;    // Guess to Term
  GPtrArray *assumable; // Guess: those that its facts mention
  GHashTable *needed;
  bool is_stale;
  unsigned timeouts; // from MOST_TIMEOUTS on, its quantified facts are left out
  bool is_excused;
} Debtor;

typedef struct {
  Sieve *sieve;
  Debtor *debtor;
  Solver *solver;
  unsigned asserted;
} Pass;

Guess *guess_new(Arena *arena, const Expr *predicate) {
  return arena_copy(arena, &(Guess){predicate, .holds = true}, sizeof(Guess));
}

GPtrArray *guesses_holding(Arena *arena, const GPtrArray *guesses) {
  GPtrArray *holding = arena_list(arena);
  FOR_EACH(const Guess, guess, guesses)
    if (guess->holds)
      list_add(holding, guess);
  return holding;
}

Sieve *sieve_new(Arena *arena, const Prover *prover) {
  return arena_copy(
      arena,
      &(Sieve){arena, prover, arena_pointer_map(arena), arena_list(arena), arena_list(arena)},
      sizeof(Sieve));
}

static const Expr *flag_of(Sieve *sieve, Guess *guess) {
  Arena *arena = sieve->arena;
  if (guess->flag)
    return guess->flag;
  LogicFunction function = {arena_printf(arena, "guess%u", sieve->flagged->len),
                            .labels = arena_list(arena),
                            .parameters = arena_list(arena),
                            .type = type_boolean(),
                            .reads = arena_list(arena),
                            .is_library = true};
  Expr *flag = expr_new(arena, EXPR_APPLY, type_boolean(), (Range){0}, 0, NULL);
  flag->logic_function = arena_copy(arena, &function, sizeof function);
  g_hash_table_insert(sieve->guesses, (void *)flag->logic_function, guess);
  list_add(sieve->flagged, guess);
  return guess->flag = flag;
}

const Clause *sieve_clause(Sieve *sieve, Guess *guess, GoalKind kind, const Expr *predicate) {
  Clause *clause = clause_new(
      sieve->arena, kind, expr_test(sieve->arena, EXPR_IMPLIES, flag_of(sieve, guess), predicate),
      (Range){0});
  clause->text = "a guess";
  g_hash_table_insert(sieve->guesses, clause, guess);
  return clause;
}

void sieve_excuse(Sieve *sieve, const Function *function) {
  list_add(sieve->excused, function);
}

// --- One function ---

static bool never(G_GNUC_UNUSED const Conditions *so_far, G_GNUC_UNUSED const Stmt *statement,
                  G_GNUC_UNUSED Term guard, G_GNUC_UNUSED const State *state,
                  G_GNUC_UNUSED void *data) {
  return false;
}

static Debtor *debtor_new(Sieve *sieve, const Function *function, bool stops_at_entry) {
  Arena *arena = sieve->arena;
  const Prover *prover = sieve->prover;
  const Conditions *conditions = conditions_generate(
      terms_new(arena), prover->program, function,
      &(ConditionOptions){.settings = prover->settings, .observe = stops_at_entry ? never : NULL});
  Debtor debtor = {conditions,
                   prover_premises(prover, conditions->encoder, function, NULL),
                   checker_plain_encoding(),
                   arena_pointer_map(arena),
                   arena_list(arena),
                   arena_pointer_map(arena),
                   !conditions->unsupported.what,
                   .is_excused = g_ptr_array_find(sieve->excused, function, NULL)};
  FOR_EACH(const LogicFunction, applied, encoder_applied(conditions->encoder)) {
    Guess *guess = g_hash_table_lookup(sieve->guesses, applied);
    if (guess)
      list_add(debtor.assumable, guess);
  }
  FOR_EACH(Guess, guess, debtor.assumable)
    g_hash_table_insert(
        debtor.flags, guess,
        (void *)encode_predicate(conditions->encoder, conditions->entry, guess->flag));
  Survey survey = {g_hash_table_new(NULL, NULL), 0};
  FOR_EACH(TermNode, fact, conditions->facts)
    survey_add(&survey, fact);
  g_hash_table_unref(survey.seen);
  debtor.encoding.arithmetic =
      survey.features & FEATURE_PRODUCTS ? ARITHMETIC_NONLINEAR : ARITHMETIC_SIMPLEX;
  debtor.encoding.depth = 4;
  return arena_copy(arena, &debtor, sizeof debtor);
}

static Pass pass_begin(Sieve *sieve, Debtor *debtor) {
  Encoding encoding = debtor->encoding;
  encoding.drops_quantifiers = debtor->timeouts >= MOST_TIMEOUTS;
  Solver *solver = solver_new_encoded(encoder_terms(debtor->conditions->encoder), encoding);
  FOR_EACH(const Premise, premise, debtor->premises)
    solver_assert_premise(solver, premise->formula);
  FOR_EACH(const Guess, guess, debtor->assumable)
    if (!guess->holds)
      solver_assert(solver, term_not(g_hash_table_lookup(debtor->flags, guess)));
  return (Pass){sieve, debtor, solver, 0};
}

static void give_up(const Pass *pass, Guess *guess) {
  Term flag = g_hash_table_lookup(pass->debtor->flags, guess);
  if (guess->holds && flag)
    solver_assert(pass->solver, term_not(flag));
  guess->holds = false;
}

// Whether `breach` can happen while all that still holds does, `spared` aside.
static Answer ask(Pass *pass, unsigned fact_count, Term breach, const Guess *spared) {
  Debtor *debtor = pass->debtor;
  if (breach->kind == TERM_FALSE)
    return ANSWER_UNSAT;
  for (; pass->asserted < fact_count; pass->asserted++)
    solver_assert(pass->solver, debtor->conditions->facts->pdata[pass->asserted]);
  g_autoptr(GPtrArray) assumptions = g_ptr_array_new(), owners = g_ptr_array_new();
  FOR_EACH(const Guess, guess, debtor->assumable)
    if (guess->holds && guess != spared) {
      list_add(assumptions, g_hash_table_lookup(debtor->flags, guess));
      list_add(owners, guess);
    }
  list_add(assumptions, breach);
  Answer answer = solver_check(pass->solver, seconds_a_check, assumptions->len,
                               (const Term *)assumptions->pdata);
  for (unsigned i = 0; answer == ANSWER_UNSAT && i < owners->len; i++)
    if (solver_needed(pass->solver, i))
      g_hash_table_add(debtor->needed, owners->pdata[i]);
  if (answer != ANSWER_UNKNOWN || solver_meets_instances(pass->solver))
    return answer == ANSWER_UNSAT ? answer : ANSWER_SAT;
  if (++debtor->timeouts != MOST_TIMEOUTS)
    return answer;
  solver_free(pass->solver);
  *pass = pass_begin(pass->sieve, debtor);
  return ask(pass, fact_count, breach, spared);
}

static Guess *guess_behind(const Pass *pass, const Obligation *obligation) {
  const Goal *goal = &obligation->goal;
  bool is_excused = pass->debtor->is_excused && goal->kind == GOAL_REQUIRES &&
                    !goal->statement->callee->is_callback;
  return goal->clause && !is_excused
             ? g_hash_table_lookup(pass->sieve->guesses, obligation->goal.clause)
             : NULL;
}

// Returns whether the model refutes any.
static bool fell(const Pass *pass, const GPtrArray *open) {
  Model *model = solver_model(pass->solver);
  g_autoptr(GPtrArray) refuted = g_ptr_array_new();
  FOR_EACH(const Obligation, obligation, model ? open : NULL)
    if (model_refutes(model, obligation->formula))
      list_add(refuted, guess_behind(pass, obligation));
  if (model)
    model_free(model);
  FOR_EACH(Guess, guess, refuted)
    give_up(pass, guess);
  return refuted->len > 0;
}

// Where the solver is out of its depth, a likely guess is left for the real proof to judge.
static bool is_in_question(const Pass *pass, const Guess *guess) {
  return guess->holds && !(guess->is_likely && pass->debtor->timeouts >= MOST_TIMEOUTS);
}

// `batch` (Obligation) is owed at one point, where `first` is the first and has the guard for all.
static void sift(Pass *pass, const Obligation *first, Obligation *const *batch, unsigned count) {
  Answer answer = ANSWER_SAT;
  g_autoptr(GPtrArray) open = g_ptr_array_new(), formulas = g_ptr_array_new();
  do {
    g_ptr_array_set_size(open, 0);
    g_ptr_array_set_size(formulas, 0);
    for (unsigned i = 0; i < count; i++)
      if (is_in_question(pass, guess_behind(pass, batch[i]))) {
        list_add(open, batch[i]);
        list_add(formulas, batch[i]->formula);
      }
    Term all = term_all(encoder_terms(pass->debtor->conditions->encoder), formulas->len,
                        (const Term *)formulas->pdata);
    // What a loop owes only helps, so it must leave time for the rest.
    bool is_loop = first->goal.kind != GOAL_ENSURES && first->goal.kind != GOAL_REQUIRES;
    bool has_time = pool_seconds_left() > seconds_a_function * (is_loop ? 0.6 : 0.15);
    answer = has_time || all->kind == TERM_TRUE
                 ? ask(pass, first->fact_count, term_and(first->guard, term_not(all)), NULL)
                 : ANSWER_UNKNOWN;
  } while (answer == ANSWER_SAT && fell(pass, open));
  if (answer == ANSWER_UNSAT)
    return;
  if (open->len == 1) {
    give_up(pass, guess_behind(pass, open->pdata[0]));
    return;
  }
  sift(pass, first, (Obligation *const *)open->pdata, open->len / 2);
  sift(pass, first, (Obligation *const *)open->pdata + open->len / 2, open->len - open->len / 2);
}

static bool are_owed_together(const Obligation *a, const Obligation *b) {
  return a->goal.kind == b->goal.kind && a->goal.statement == b->goal.statement &&
         a->state == b->state && a->guard == b->guard;
}

// The first of these, given also what the encoding of the others has made known, such as the
// initial value of a global. That each is assumed once it is checked is left out.
static Obligation head_of(const Conditions *conditions, Obligation *const *batch, unsigned count) {
  Obligation head = *batch[0];
  g_autoptr(GHashTable) assumed = g_hash_table_new(NULL, NULL);
  for (unsigned i = 0; i < count; i++) {
    Term formula = batch[i]->formula;
    g_hash_table_add(assumed, (void *)term_implies(head.guard, formula));
    for (unsigned k = 0; formula->kind == TERM_AND && k < formula->count; k++)
      g_hash_table_add(assumed, (void *)term_implies(head.guard, formula->arguments[k]));
  }
  g_autoptr(GPtrArray) known = g_ptr_array_new();
  list_add(known, head.guard);
  for (unsigned i = head.fact_count; i < batch[count - 1]->fact_count; i++)
    if (!g_hash_table_contains(assumed, conditions->facts->pdata[i]))
      list_add(known, conditions->facts->pdata[i]);
  head.guard = term_all(encoder_terms(conditions->encoder), known->len, (const Term *)known->pdata);
  return head;
}

enum { FATE_HOLDS = 1, FATE_NEEDED = 2 };

// The fate of each flagged guess. One may be needed early in the pass, and fall later.
static json_t *pass_fates(G_GNUC_UNUSED size_t index, void *data) {
  Sieve *sieve = ((const Pass *)data)->sieve;
  Debtor *debtor = ((const Pass *)data)->debtor;
  Pass pass = pass_begin(sieve, debtor);
  const GPtrArray *obligations = debtor->conditions->obligations;
  for (unsigned at = 0; at < obligations->len;) {
    const Obligation *first = obligations->pdata[at];
    if (!guess_behind(&pass, first)) {
      at++;
      continue;
    }
    g_autoptr(GPtrArray) ground = g_ptr_array_new(), quantified = g_ptr_array_new();
    unsigned start = at;
    for (; at < obligations->len && guess_behind(&pass, obligations->pdata[at]) &&
           are_owed_together(first, obligations->pdata[at]);
         at++) {
      const Obligation *each = obligations->pdata[at];
      list_add(each->formula->has_quantifier ? quantified : ground, each);
    }
    Obligation head =
        head_of(debtor->conditions, (Obligation *const *)obligations->pdata + start, at - start);
    sift(&pass, &head, (Obligation *const *)ground->pdata, ground->len);
    sift(&pass, &head, (Obligation *const *)quantified->pdata, quantified->len);
  }
  json_t *fates = json_array();
  FOR_EACH(const Guess, guess, sieve->flagged) {
    int needed = g_hash_table_contains(debtor->needed, guess) ? FATE_NEEDED : 0;
    json_array_append_new(fates, json_integer(needed | (guess->holds ? FATE_HOLDS : 0)));
  }
  return json_pack("{so si}", "fates", fates, "timeouts", debtor->timeouts);
}

// A solver that does not stop costs what this function owes, and no more.
static void run_pass(Sieve *sieve, Debtor *debtor) {
  Pass pass = {sieve, debtor, NULL, 0};
  g_hash_table_remove_all(debtor->needed);
  json_t *answer = pool_isolate(pass_fates, &pass, seconds_a_function);
  for (unsigned i = 0; answer && i < sieve->flagged->len; i++) {
    Guess *guess = sieve->flagged->pdata[i];
    json_int_t fate = json_integer_value(json_array_get(json_object_get(answer, "fates"), i));
    guess->holds = fate & FATE_HOLDS;
    if (fate & FATE_NEEDED)
      g_hash_table_add(debtor->needed, guess);
  }
  FOR_EACH(const Obligation, obligation, answer ? NULL : debtor->conditions->obligations)
    if (guess_behind(&pass, obligation))
      guess_behind(&pass, obligation)->holds = false;
  FOR_EACH(Guess, guess, sieve->flagged)
    guess->holds &= !guess->ground || guess->ground->holds;
  debtor->timeouts = (unsigned)json_integer_value(json_object_get(answer, "timeouts"));
  json_decref(answer);
}

static gboolean has_fallen(void *guess, G_GNUC_UNUSED void *value, G_GNUC_UNUSED void *data) {
  return !((const Guess *)guess)->holds;
}

void sieve_run(Sieve *sieve, const GPtrArray *functions) {
  Debtor **debtors = ARENA_ARRAY(sieve->arena, Debtor *, functions->len + 1);
  for (bool is_settled = false; !is_settled;) {
    is_settled = true;
    for (unsigned i = 0; i < functions->len; i++) {
      const Function *function = functions->pdata[i];
      Debtor *debtor = debtors[i] = debtors[i] ? debtors[i] : debtor_new(sieve, function, false);
      while (debtor->is_stale || g_hash_table_find(debtor->needed, has_fallen, NULL)) {
        double start = pool_seconds_used();
        debtor->is_stale = is_settled = false;
        run_pass(sieve, debtor);
        g_debug("sieve: %s leaves %u guesses, after %.3f s", function->name,
                guesses_holding(sieve->arena, sieve->flagged)->len, pool_seconds_used() - start);
      }
    }
  }
}

// --- Thinning ---

typedef struct {
  Arena *arena;
  GPtrArray *parameters; // Variable
  GPtrArray *meanings;   // Expr: what each of the last stands for
} Probe;

// What only a postcondition can name becomes an input.
static const Expr *as_input(const Expr *expr, void *data) {
  const Probe *probe = data;
  if (expr->kind != EXPR_AT &&
      !(expr->kind == EXPR_VARIABLE && expr->variable->kind == VARIABLE_RESULT))
    return NULL;
  if (forms_add(probe->meanings, expr))
    list_add(probe->parameters,
             variable_new(probe->arena, "other", expr->type, VARIABLE_PARAMETER, (Range){0}));
  unsigned at = 0;
  while (!expr_equal(probe->meanings->pdata[at], expr))
    at++;
  return expr_variable(
      probe->arena, probe->parameters->pdata[probe->parameters->len - probe->meanings->len + at]);
}

void sieve_thin(Sieve *sieve, const Function *function, const GPtrArray *guesses,
                const GPtrArray *predicates) {
  Arena *arena = sieve->arena;
  Function own = *function;
  Probe probe = {arena, own.parameters = arena_list(arena), arena_list(arena)};
  g_ptr_array_extend(probe.parameters, function->parameters, NULL, NULL);
  own.contract = contract_new(arena, function->range);
  const Expr **said = ARENA_ARRAY(arena, const Expr *, guesses->len + 1);
  for (unsigned i = 0; i < guesses->len; i++) {
    said[i] =
        predicates->pdata[i] ? expr_rewrite(arena, predicates->pdata[i], as_input, &probe) : NULL;
    if (said[i])
      list_add(own.contract->requires,
               sieve_clause(sieve, guesses->pdata[i], GOAL_REQUIRES, said[i]));
  }
  Debtor *debtor = debtor_new(sieve, &own, true);
  const Conditions *conditions = debtor->conditions;
  Pass pass = pass_begin(sieve, debtor);
  for (unsigned i = guesses->len; i-- > 0;) {
    Term holds = said[i] ? encode_predicate(conditions->encoder, conditions->entry, said[i]) : NULL;
    if (holds &&
        ask(&pass, conditions->entry_facts, term_not(holds), guesses->pdata[i]) == ANSWER_UNSAT)
      give_up(&pass, guesses->pdata[i]);
  }
  solver_free(pass.solver);
}
