#include "diagnose/search.h"

#include "diagnose/horizon.h"
#include "diagnose/outlook.h"
#include "tactic/search.h"

enum {
  MOST_STATEMENTS = 20000,
  MOST_BARE_STATEMENTS = 2000,
  MOST_TERMS = 30000,
  SAMPLE_STEPS = 50000,
  DEEPEST_CALL = 6,
  MODEL_ROUNDS = 3, // they hardly count against the budget, and every model is replayed anyway
  MOST_OPAQUE_CALLS = 8
};

struct Search {
  Arena *arena;
  const Prover *prover;
  const Function *function;
  const Additions *additions;
  Plan plan;
  Horizon horizon;
  bool is_at_last_call; // the next statement is that callee's body
  Terms *terms;
  const Conditions *conditions;
  Question question;
  Answered answered;
  // For each count of facts, a constant that implies that many. They are told to the solver only as
  // far as some goal needs them.
  GPtrArray *prefixes;
  Term limits;
  const GPtrArray *pinned; // the readings that `pins` are of
  GPtrArray *pins;
};

bool places_hold(const GPtrArray *places, Place place) {
  FOR_EACH(const Place, other, places) {
    if (other->statement == place.statement && other->site == place.site)
      return true;
  }
  return false;
}

void places_add(Arena *arena, GPtrArray *places, Place place) {
  if (!places_hold(places, place))
    list_add(places, arena_copy(arena, &place, sizeof place));
}

static bool is_opened(const Plan *plan, const Stmt *statement) {
  FOR_EACH(const Place, place, plan->opened)
    if (place->statement == statement)
      return true;
  return false;
}

static bool runs_for_real(const Stmt *statement, const Stmt *site, void *data) {
  Search *search = data;
  const Plan *plan = &search->plan;
  bool is_real = plan->opened ? is_opened(plan, statement)
                              : !places_hold(plan->replaced, (Place){statement, site});
  search->is_at_last_call = is_real && statement == search->horizon.last_call;
  return is_real;
}

static bool is_worth_walking(const Conditions *so_far, const Stmt *statement, Term guard,
                             const State *state, void *data) {
  (void)so_far, (void)guard, (void)state;
  Search *search = data;
  bool stops = search->plan.stops_at_entry || search->is_at_last_call ||
               g_hash_table_contains(search->horizon.beyond, statement);
  search->is_at_last_call = false;
  return !stops;
}

typedef struct {
  const Search *search;
  GPtrArray *bodies;
  GHashTable *seen;
} Tour;

static bool note_body(const Stmt *statement, void *data) {
  const Tour *tour = data;
  const Search *search = tour->search;
  if (g_hash_table_contains(search->horizon.beyond, statement))
    return false;
  const Function *callee = statement->callee;
  bool may_run = callee && (function_is_inlined(callee) || callee->presumed ||
                            (statement != search->horizon.last_call &&
                             (!search->plan.opened || is_opened(&search->plan, statement))));
  if (may_run && g_hash_table_add(tour->seen, (void *)callee))
    list_add(tour->bodies, callee);
  return true;
}

// Function: those that it may enter. The tables that others read would only slow the solver.
static GPtrArray *bodies_of(const Search *search) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  Tour tour = {search, arena_list(search->arena), seen};
  list_add(tour.bodies, search->function);
  FOR_EACH(const Function, function, tour.bodies)
    stmt_walk(function->body, note_body, &tour);
  return tour.bodies;
}

static bool is_obligation_of(const Obligation *obligation, const Goal *goal) {
  if (!obligation->is_foreign || goal->site == site_anywhere())
    return goal_is_met_as(goal, &obligation->goal, obligation->is_foreign);
  // With the callee run for real, what it reads is checked inside it.
  return goal->kind == GOAL_INITIALIZED && !goal->clause &&
         obligation->goal.kind == GOAL_INITIALIZED &&
         obligation->goal.site == (goal->site ? goal->site : goal->statement);
}

static bool is_sought(const Obligation *obligation, void *data) {
  const Search *search = data;
  FOR_EACH(const Goal, goal, search->plan.goals) {
    if (is_obligation_of(obligation, goal))
      return true;
  }
  return false;
}

static Term all_of(Terms *terms, const GPtrArray *formulas) {
  return term_all(terms, list_length(formulas), formulas ? (const Term *)formulas->pdata : NULL);
}

// Simplex is several times as fast, where it is enough.
static Encoding encoding_for(const Conditions *conditions) {
  Survey survey = {g_hash_table_new(NULL, NULL), 0};
  FOR_EACH(TermNode, fact, conditions->facts)
    survey_add(&survey, fact);
  FOR_EACH(const Obligation, obligation, conditions->obligations) {
    survey_add(&survey, obligation->guard);
    survey_add(&survey, obligation->formula);
  }
  g_hash_table_unref(survey.seen);
  bool is_linear = !(survey.features & (FEATURE_PRODUCTS | FEATURE_BITS));
  return (Encoding){.arithmetic = is_linear ? ARITHMETIC_SIMPLEX : ARITHMETIC_NONLINEAR,
                    .models_quantifiers = true,
                    .shuns_tables = true,
                    .model_rounds = MODEL_ROUNDS};
}

Search *search_new(Arena *arena, const Prover *prover, const Proof *proof, Plan plan) {
  const Function *function = proof->function;
  bool uses_contracts = !plan.replaced || plan.replaced->len > 0;
  bool runs_code = plan.replaced || plan.opened;
  const Additions *additions = uses_contracts ? proof->additions : NULL;
  Search *search = ARENA_NEW(arena, Search);
  *search = (Search){.arena = arena,
                     .prover = prover,
                     .function = function,
                     .additions = additions,
                     .plan = plan,
                     .horizon = horizon_of(arena, function, plan.goals),
                     .terms = terms_new(arena),
                     .prefixes = arena_list(arena)};
  unsigned most_statements =
      diagnose_is_long_and_bare(prover, proof) ? MOST_BARE_STATEMENTS : MOST_STATEMENTS;
  ConditionOptions options = {.settings = prover->settings,
                              .additions = additions,
                              .hints = uses_contracts ? proof->hints : NULL,
                              .data = search,
                              .wants_frame = is_sought,
                              .observe = is_worth_walking,
                              .runs_for_real = runs_code ? runs_for_real : NULL,
                              .bodies = runs_code ? bodies_of(search) : NULL,
                              .unroll = plan.bound,
                              .call_depth = MIN(plan.bound, DEEPEST_CALL),
                              .step_limit = runs_code ? most_statements : 0,
                              .expand = plan.keeps_quantifiers ? 0 : plan.bound + 1};
  const Conditions *conditions = search->conditions =
      conditions_generate(search->terms, prover->program, function, &options);
  if (conditions_are_void(conditions))
    return NULL;

  Encoder *encoder = conditions->encoder;
  Solver *solver = arena_own(arena, solver_new_encoded(search->terms, encoding_for(conditions)),
                             (GDestroyNotify)solver_free);
  search->question =
      (Question){.arena = arena,
                 .solver = solver,
                 .source = {encoder, NULL, arena_list(arena), .events = conditions->events},
                 .assumptions = arena_list(arena),
                 .seconds = plan.seconds};
  list_add((GPtrArray *)search->question.source.states, conditions->entry);
  const GPtrArray *typically = function->contract ? function->contract->typically : NULL;
  FOR_EACH(const Clause, clause, typically)
    solver_assert(solver, encode_predicate(encoder, conditions->entry, clause->predicate));
  search->limits = all_of(search->terms, encoder_expansion_limits(encoder));
  list_add(search->prefixes, term_bool(search->terms, true));
  return search;
}

bool search_replaces(const Search *search, Place place) {
  FOR_EACH(const Event, event, search->conditions->events) {
    if (event->statement == place.statement && event->site == place.site)
      return true;
  }
  return false;
}

bool search_is_cut(const Search *search) {
  FOR_EACH(const Event, event, search->conditions->events) {
    if (event->kind == EVENT_CUT && event->guard->kind != TERM_FALSE)
      return true;
  }
  return search->limits->kind != TERM_TRUE;
}

bool search_is_unfinished(const Search *search) {
  return search->conditions->is_out_of_steps;
}

bool search_is_vast(const Search *search) {
  return search_is_unfinished(search) || terms_count(search->terms) > MOST_TERMS;
}

bool search_is_strained(const Search *search) {
  return search_is_vast(search) || solver_spent(search->question.solver) > search->plan.seconds / 4;
}

static Term prefix(Search *search, unsigned count) {
  GPtrArray *prefixes = search->prefixes;
  while (prefixes->len <= count) {
    Term last = prefixes->pdata[prefixes->len - 1];
    Term fact = search->conditions->facts->pdata[prefixes->len - 1];
    bool is_about_globals = encoder_is_static_fact(search->conditions->encoder, fact);
    Term next = is_about_globals ? last : term_fresh("so_far", sort_bool(search->terms));
    solver_assert(search->question.solver,
                  is_about_globals ? fact : term_implies(next, term_and(last, fact)));
    list_add(prefixes, next);
  }
  return prefixes->pdata[count];
}

bool search_falls_short(const Search *search) {
  FOR_EACH(const Obligation, obligation, search->conditions->obligations) {
    if (is_sought(obligation, (void *)search))
      return false;
  }
  return search_is_unfinished(search);
}

static Term violation(Search *search, const Goal *goal) {
  g_autoptr(GPtrArray) ways = g_ptr_array_new();
  FOR_EACH(const Obligation, obligation, search->conditions->obligations) {
    if (!is_obligation_of(obligation, goal))
      continue;
    Term fails = term_and(obligation->guard, term_not(obligation->formula));
    if (fails->kind != TERM_FALSE)
      list_add(ways, term_and(prefix(search, obligation->fact_count), fails));
  }
  // A run that never ends is among those that the bound cuts short.
  bool is_about_ending = goal->kind == GOAL_TERMINATES && search->plan.replaced;
  FOR_EACH(const Event, event, search->conditions->events) {
    if (is_about_ending && event->kind == EVENT_CUT &&
        (event->statement == goal->statement || event->site == goal->statement))
      list_add(ways, term_and(prefix(search, event->fact_count), event->guard));
  }
  return term_any(search->terms, ways->len, (const Term *)ways->pdata);
}

Answer search_ask(Search *search, const GPtrArray *goals, unsigned *which) {
  g_autoptr(GPtrArray) violations = g_ptr_array_new();
  FOR_EACH(const Goal, goal, goals)
    list_add(violations, violation(search, goal));
  Term any = term_any(search->terms, violations->len, (const Term *)violations->pdata);
  if (any->kind == TERM_FALSE)
    return ANSWER_UNSAT;
  GPtrArray *assumptions = search->question.assumptions;
  g_ptr_array_set_size(assumptions, 0);
  list_add(assumptions, search->limits);
  list_add(assumptions, any);
  double start = solver_spent(search->question.solver);
  Answer answer = question_check(&search->question, NULL);
  search->question.cost = solver_spent(search->question.solver) - start;
  // Even a model that the solver does not vouch for may replay.
  Model *model = answer == ANSWER_UNSAT ? NULL : solver_model(search->question.solver);
  if (!model)
    return answer == ANSWER_UNSAT ? answer : ANSWER_UNKNOWN;
  search->answered = (Answered){model, NULL};
  for (*which = 0; *which < violations->len; ++*which) {
    Term truth = violations->len > 1 ? model_value(model, violations->pdata[*which]) : NULL;
    if (violations->len == 1 || (truth && truth->kind == TERM_TRUE)) {
      assumptions->pdata[1] = violations->pdata[*which];
      return ANSWER_SAT;
    }
  }
  return ANSWER_UNKNOWN;
}

static Witness witness_for(const Search *search, const Goal *goal) {
  const Additions *additions = search->additions;
  return (Witness){.program = search->prover->program,
                   .is_total = search->prover->settings->total,
                   .goal = *goal,
                   .inputs = inputs_new(search->arena, search->function),
                   .is_from_model = true,
                   .keeps_outcomes = additions && additions->invariants &&
                                     g_hash_table_size(additions->invariants) > 0};
}

bool search_witness(Search *search, const Goal *goal, bool tidies, Witness *witness) {
  *witness = witness_for(search, goal);
  return question_witness(&search->question, witness, tidies, &search->answered);
}

// That one of the numbers last read moves up or down: left alone, a solver varies only the last.
static Term nudge(const Search *search, GRand *random) {
  const GPtrArray *readings = search->answered.readings;
  const Reading *reading = list_length(readings)
                               ? readings->pdata[g_rand_int_range(random, 0, (int)readings->len)]
                               : NULL;
  Term number = reading && type_is_integral(reading->value.type) ? reading->value.parts[0] : NULL;
  Term value = number ? model_value(search->answered.model, number) : NULL;
  if (!value)
    return term_bool(search->terms, true);
  return g_rand_boolean(random) ? term_less(value, number) : term_less(number, value);
}

bool search_sample(Search *search, GRand *random, Witness *witness) {
  Question *question = &search->question;
  GPtrArray *assumptions = question->assumptions;
  g_ptr_array_set_size(assumptions, 0);
  list_add(assumptions, search->limits);
  list_add(assumptions, prefix(search, search->conditions->entry_facts));
  g_autoptr(GPtrArray) nudges = g_ptr_array_new();
  list_add(nudges, nudge(search, random));
  if (question_check(question, nudges) != ANSWER_SAT &&
      question_check(question, NULL) != ANSWER_SAT)
    return false;
  search->answered = (Answered){solver_model(question->solver), NULL};
  *witness = witness_for(search, &(Goal){0});
  witness->is_from_model = false;
  witness->step_limit = SAMPLE_STEPS;
  if (!search->answered.model)
    return false;
  question_replay(question, witness, &search->answered);
  Term same = term_bool(search->terms, true);
  FOR_EACH(const Reading, reading, search->answered.readings) {
    if (reading->value.type->kind != TYPE_POINTER)
      same = term_and(same, reading_pin(question, search->answered.model, reading));
  }
  solver_assert(question->solver, term_not(same));
  return true;
}

// Term: for each reading, that it is as in the model.
static const GPtrArray *pins_of(Search *search) {
  if (search->pinned != search->answered.readings) {
    search->pinned = search->answered.readings;
    search->pins = arena_list(search->arena);
    FOR_EACH(const Reading, reading, search->pinned)
      list_add(search->pins, reading_pin(&search->question, search->answered.model, reading));
  }
  return search->pins;
}

// Whether the goal can hold on the same input, when only the outcomes of `loose` may differ.
static bool can_hold(Search *search, Question question, const Goal *goal, const GPtrArray *loose,
                     Term given) {
  g_autoptr(GPtrArray) assumptions = question.assumptions = g_ptr_array_new();
  unsigned fact_count = 0;
  FOR_EACH(const Obligation, obligation, search->conditions->obligations) {
    if (is_obligation_of(obligation, goal)) {
      list_add(assumptions, term_implies(obligation->guard, obligation->formula));
      fact_count = obligation->fact_count;
    }
  }
  list_add(assumptions, term_and(prefix(search, fact_count), given));
  const GPtrArray *pins = pins_of(search);
  for (unsigned i = 0; i < list_length(pins); i++) {
    const Reading *reading = search->pinned->pdata[i];
    bool is_loose = false;
    FOR_EACH(const Place, place, loose)
      is_loose |= place->statement == reading->outcome_of;
    if (!is_loose)
      list_add(assumptions, pins->pdata[i]);
  }
  return question_check(&question, NULL) != ANSWER_UNSAT;
}

// Code that nothing is known of is not expected to undo the function's own writes.
static bool breaks_frame_by_itself(Arena *arena, const Witness *witness) {
  return witness->goal.kind == GOAL_ASSIGNS && !witness->goal.statement &&
         witness_breach(arena, witness,
                        witness_run(arena, witness, &(RunOptions){.ends_at_unknown_call = true}));
}

GPtrArray *search_needed_outcomes(Search *search, const Witness *witness) {
  GPtrArray *opaque = arena_list(search->arena), *needed = arena_list(search->arena);
  FOR_EACH(const Choice, choice, witness->inputs->choices) {
    if (choice_is_contract(choice) && statement_is_opaque(choice->statement) &&
        !statement_is_callback(choice->statement))
      places_add(search->arena, opaque, (Place){choice->statement, choice->site});
  }
  const Goal *goal = &witness->goal;
  if (goal_asks_for_end(goal) && places_hold(opaque, (Place){goal->statement, goal->site})) {
    places_add(search->arena, needed, (Place){goal->statement, goal->site});
    return needed;
  }
  Term always = term_bool(search->terms, true);
  if (opaque->len == 0 || breaks_frame_by_itself(search->arena, witness) ||
      !can_hold(search, search->question, goal, opaque, always))
    return needed;
  if (opaque->len == 1 || opaque->len > MOST_OPAQUE_CALLS)
    return opaque;
  g_autoptr(GPtrArray) loose = g_ptr_array_new();
  FOR_EACH(const Place, place, opaque) {
    list_add(loose, place);
    if (can_hold(search, search->question, goal, loose, always))
      list_add(needed, g_ptr_array_steal_index(loose, loose->len - 1));
  }
  return needed->len > 0 ? needed : opaque;
}

// That the run comes to each of `places` and to the goal, wherever the model does.
static Term takes_same_way(const Search *search, const Goal *goal, const GPtrArray *places) {
  g_autoptr(GPtrArray) guards = g_ptr_array_new();
  FOR_EACH(const Event, event, search->conditions->events) {
    if (places_hold(places, (Place){event->statement, event->site}))
      list_add(guards, event->guard);
  }
  FOR_EACH(const Obligation, obligation, search->conditions->obligations) {
    if (is_obligation_of(obligation, goal))
      list_add(guards, obligation->guard);
  }
  Term all = term_bool(search->terms, true);
  FOR_EACH(TermNode, guard, guards) {
    Term truth = model_value(search->answered.model, guard);
    all = truth && truth->kind == TERM_TRUE ? term_and(all, guard) : all;
  }
  return all;
}

GPtrArray *search_deciding_outcomes(Search *search, const Goal *goal, const GPtrArray *places) {
  Term same_way = takes_same_way(search, goal, places);
  // With so much pinned a conflict shows at once, and only a conflict clears a place.
  Question glance = search->question;
  glance.seconds /= 8;
  GPtrArray *deciding = arena_list(search->arena);
  FOR_EACH(const Place, place, places) {
    g_autoptr(GPtrArray) loose = g_ptr_array_new();
    list_add(loose, place);
    if (can_hold(search, glance, goal, loose, same_way))
      list_add(deciding, place);
  }
  return deciding;
}
