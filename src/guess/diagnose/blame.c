// Runs through contracts: whether a goal can be proved at all, and which contracts are to blame.
#include "diagnose/finding.h"

enum {
  REAL_RUN_STEPS = 2000000,
  MOST_SUSPECTS = 12,
  FEW_SUSPECTS = 3,
  REAL_BOUND = 3,
  FEW_TESTS = 4
};

// The searches that several goals share, made when first needed.
typedef struct {
  Inquiry *inquiry;
  GPtrArray *plans, *searches;
} Searches;

static bool same_places(const GPtrArray *a, const GPtrArray *b) {
  if (!a || !b || a->len != b->len)
    return a == b;
  FOR_EACH(const Place, place, a) {
    if (!places_hold(b, *place))
      return false;
  }
  return true;
}

static Search *search_for(Searches *searches, Plan plan) {
  Inquiry *inquiry = searches->inquiry;
  for (unsigned i = 0; i < searches->plans->len; i++) {
    const Plan *made = searches->plans->pdata[i];
    if (made->bound == plan.bound && made->keeps_quantifiers == plan.keeps_quantifiers &&
        same_places(made->replaced, plan.replaced) && same_places(made->opened, plan.opened))
      return searches->searches->pdata[i];
  }
  // A descent is only a shortcut.
  plan.seconds = inquiry_seconds(inquiry) / (plan.opened ? 4 : 1);
  plan.goals = inquiry_open_goals(inquiry);
  Search *search = search_new(inquiry->arena, inquiry->prover, inquiry->proof, plan);
  list_add(searches->plans, arena_copy(inquiry->arena, &plan, sizeof plan));
  list_add(searches->searches, search);
  return search;
}

static Searches searches_new(Inquiry *inquiry) {
  return (Searches){inquiry, arena_list(inquiry->arena), arena_list(inquiry->arena)};
}

// The plans of the proof's own conditions, with ever longer quantifiers. False after the last.
static bool modular_plan(const Inquiry *inquiry, unsigned index, Plan *plan) {
  enum { LONG_BOUND = 100 };
  static const Plan plans[] = {
      {.bound = 2}, {.bound = 5}, {.keeps_quantifiers = true}, {.bound = 12}};
  if (index >=
      (inquiry->effort == EFFORT_QUICK || inquiry->reach.is_vast ? 1 : G_N_ELEMENTS(plans)))
    return false;
  // A quantifier over a long constant range would be spelled out in full, whatever the bound.
  bool is_long = inquiry->bound > LONG_BOUND && !inquiry->reach.is_vast;
  *plan = plans[is_long && index < 3 ? (index + 2) % 3 : index];
  return true;
}

static Answer find_witness(Search *search, const Goal *goal, bool tidies, Witness *witness) {
  g_autoptr(GPtrArray) goals = g_ptr_array_new();
  list_add(goals, goal);
  unsigned index = 0;
  Answer answer = search ? search_ask(search, goals, &index) : ANSWER_UNKNOWN;
  return answer == ANSWER_SAT && !search_witness(search, goal, tidies, witness) ? ANSWER_UNKNOWN
                                                                                : answer;
}

static bool uses_contracts(const Inputs *inputs) {
  FOR_EACH(const Choice, choice, inputs->choices) {
    if (choice_is_contract(choice))
      return true;
  }
  return false;
}

// Place: the loops and calls that the inputs replace, although they could run.
static GPtrArray *suspects_of(Arena *arena, const Inputs *inputs) {
  GPtrArray *suspects = arena_list(arena);
  FOR_EACH(const Choice, choice, inputs->choices) {
    if (choice_is_contract(choice) && !statement_is_opaque(choice->statement))
      places_add(arena, suspects, (Place){choice->statement, choice->site});
  }
  return suspects;
}

typedef struct {
  Search *search;
  Witness witness;
  GPtrArray *needed; // Place: the opaque ones
} Evidence;

static Answer gather(Searches *searches, Plan plan, const Goal *goal, Evidence *evidence) {
  Search *search = search_for(searches, plan);
  Witness witness;
  Answer answer = find_witness(search, goal, !searches->inquiry->reach.is_vast, &witness);
  if (answer == ANSWER_SAT)
    *evidence = (Evidence){search, witness, search_needed_outcomes(search, &witness)};
  return answer;
}

// Most suspects of a long run only let it get as far as the goal, so they are first tried at once.
// That also gives inputs on which the real code comes to the deciding ones. False if there are
// none.
static bool acquit_bystanders(Searches *searches, Plan plan, Evidence *evidence) {
  const Goal goal = evidence->witness.goal;
  const GPtrArray *suspects = suspects_of(searches->inquiry->arena, evidence->witness.inputs);
  if (suspects->len <= FEW_SUSPECTS && !searches->inquiry->is_layered)
    return false;
  plan.replaced = search_deciding_outcomes(evidence->search, &goal, suspects);
  plan.bound = MAX(plan.bound, REAL_BOUND);
  if (plan.replaced->len == 0 || plan.replaced->len == suspects->len)
    return false;
  gather(searches, plan, &goal, evidence);
  return true;
}

// Lets each suspect in turn run for real, and keeps it so if the goal can still be broken. Loops go
// first: of a loop and a call in it that are both too weak, the call is the easier to mend.
static void acquit(Searches *searches, Plan plan, Evidence *evidence) {
  Arena *arena = searches->inquiry->arena;
  const Goal goal = evidence->witness.goal;
  const GPtrArray *first = suspects_of(arena, evidence->witness.inputs);
  plan.bound = MAX(plan.bound, REAL_BOUND);
  for (unsigned i = 0; i < 2 * first->len && first->len <= MOST_SUSPECTS; i++) {
    const Place *suspect = first->pdata[i % first->len];
    GPtrArray *suspects = suspects_of(arena, evidence->witness.inputs);
    if ((suspect->statement->kind == STMT_LOOP) != (i < first->len) ||
        !places_hold(suspects, *suspect) ||
        (goal_asks_for_end(&goal) && suspect->statement == goal.statement))
      continue;
    GPtrArray *others = arena_list(arena);
    FOR_EACH(const Place, place, suspects) {
      if (place->statement != suspect->statement || place->site != suspect->site)
        list_add(others, place);
    }
    // With none left it would be the search for a bug over again.
    plan.replaced = others;
    if (others->len == 0 && !uses_contracts(inputs_for_real(arena, evidence->witness.inputs)))
      continue;
    // So long a search is dear, and of many suspects the deciding ones are found without it.
    const Search *search = search_for(searches, plan);
    if (search && search_falls_short(search) && suspects->len > FEW_SUSPECTS)
      return;
    if (gather(searches, plan, &goal, evidence) == ANSWER_UNKNOWN && searches->inquiry->is_layered)
      return;
  }
}

// Suspects that could not be run for real may only have let the run get as far as the goal.
static GPtrArray *culprits_of(const Evidence *evidence, Arena *arena, bool is_vast) {
  const Witness *witness = &evidence->witness;
  GPtrArray *suspects = suspects_of(arena, witness->inputs);
  if (suspects->len <= (is_vast ? 1 : FEW_SUSPECTS))
    return suspects;
  GPtrArray *deciding = search_deciding_outcomes(evidence->search, &witness->goal, suspects);
  return deciding->len > 0 ? deciding : suspects;
}

// The real code may break the goal on this very input, further on than the search went.
static bool reports_bug(Inquiry *inquiry, Case *which, const Witness *weak) {
  Arena *arena = inquiry->arena;
  Witness real = *weak;
  real.inputs = inputs_for_real(arena, weak->inputs);
  real.step_limit = REAL_RUN_STEPS;
  real.is_from_model = false;
  for (unsigned passes = 0; passes < 2; passes++) {
    real.passes_annotations = passes;
    const Run *run = witness_run(arena, &real, NULL);
    if (witness_breach(arena, &real, run) && !run_uses_contracts(run)) {
      inquiry_report_bug(inquiry, which, &real);
      return !which->is_open;
    }
    if (run->status != RUN_BROKEN)
      break;
  }
  return false;
}

// An earlier bug that the real code runs into on the same input, or NULL.
static const Failure *bug_in_the_way(const Inquiry *inquiry, const Case *which,
                                     const Witness *weak) {
  Witness real = *weak;
  real.inputs = inputs_for_real(inquiry->arena, weak->inputs);
  real.is_from_model = false;
  const Run *run = witness_run(inquiry->arena, &real, NULL);
  for (const Case *earlier = inquiry->cases; earlier < which; earlier++) {
    real.goal = earlier->failure->goal;
    if (earlier->failure->finding && witness_breach(inquiry->arena, &real, run))
      return earlier->failure;
  }
  return NULL;
}

static void report_weak(const Inquiry *inquiry, Case *which, const Witness *witness,
                        const GPtrArray *blamed) {
  which->failure->finding = finding_weak(inquiry, witness, blamed);
  which->failure->follows = bug_in_the_way(inquiry, which, witness);
  which->is_open = false;
  FOR_EACH(const Place, place, blamed) {
    if (!g_ptr_array_find(which->failure->blamed, place->statement, NULL))
      list_add(which->failure->blamed, place->statement);
  }
}

static void blame(Searches *searches, Case *which) {
  Inquiry *inquiry = searches->inquiry;
  Evidence evidence = {0};
  Plan plan;
  for (unsigned i = 0; !evidence.search; i++) {
    if (!modular_plan(inquiry, i, &plan))
      return;
    gather(searches, plan, &which->failure->goal, &evidence);
  }
  if (reports_bug(inquiry, which, &evidence.witness))
    return;
  if (!inquiry->reach.is_vast) {
    bool had_bystanders = acquit_bystanders(searches, plan, &evidence);
    if (had_bystanders && reports_bug(inquiry, which, &evidence.witness))
      return;
    if (!had_bystanders || !inquiry->is_layered)
      acquit(searches, plan, &evidence);
  }
  Witness *witness = &evidence.witness;
  if (suspects_of(inquiry->arena, witness->inputs)->len + evidence.needed->len == 0) {
    inquiry_report_bug(inquiry, which, witness);
    return;
  }
  witness_shrink(inquiry->arena, witness);
  if (reports_bug(inquiry, which, witness))
    return;
  GPtrArray *blamed =
      culprits_of(&evidence, inquiry->arena, inquiry->reach.is_vast || inquiry->is_layered);
  g_ptr_array_extend(blamed, evidence.needed, NULL, NULL);
  if (blamed->len > 0)
    report_weak(inquiry, which, witness, blamed);
}

static bool calls_vast(const GPtrArray *places) {
  FOR_EACH(const Place, place, places) {
    const Function *callee = place->statement->callee;
    if (callee && callee->is_vast && function_has_written_contract(callee))
      return true;
  }
  return false;
}

// No search gets through a vast callee. If its outcome decides the goal, there is no more to learn.
static void blame_if_vast(Inquiry *inquiry, Case *which, Evidence evidence) {
  Arena *arena = inquiry->arena;
  Witness *witness = &evidence.witness;
  if (!calls_vast(suspects_of(arena, witness->inputs)) || reports_bug(inquiry, which, witness))
    return;
  GPtrArray *blamed = culprits_of(&evidence, arena, true);
  if (!calls_vast(blamed))
    return;
  g_ptr_array_extend(blamed, search_needed_outcomes(evidence.search, witness), NULL, NULL);
  witness_shrink(arena, witness);
  if (reports_bug(inquiry, which, witness))
    return;
  report_weak(inquiry, which, witness, blamed);
  // What else that statement owes is best looked at once this is mended.
  FOR_EACH(Case, other, inquiry_open_cases(inquiry))
    other->is_open = other->failure->goal.statement != witness->goal.statement;
}

void stage_refute(Inquiry *inquiry) {
  Searches searches = searches_new(inquiry);
  Plan plan;
  modular_plan(inquiry, 0, &plan);
  Search *search = search_for(&searches, plan);
  GPtrArray *cases = inquiry_open_cases(inquiry);
  while (search && cases->len > 0) {
    g_autoptr(GPtrArray) goals = g_ptr_array_new();
    FOR_EACH(const Case, open, cases)
      list_add(goals, &open->failure->goal);
    unsigned index = 0;
    Answer answer = search_ask(search, goals, &index);
    if (answer == ANSWER_UNKNOWN && inquiry->reach.tests < FEW_TESTS)
      stage_sample(inquiry);
    inquiry->reach.is_complete |= answer == ANSWER_UNSAT && !search_is_cut(search) &&
                                  cases->len == inquiry_open_cases(inquiry)->len;
    if (answer != ANSWER_SAT)
      return;
    Case *which = g_ptr_array_steal_index(cases, index);
    const Goal *goal = &which->failure->goal;
    Witness witness;
    bool replays = search_witness(search, goal, false, &witness);
    which->is_refuted = replays || !goal->clause;
    if (replays && !uses_contracts(witness.inputs) &&
        search_witness(search, goal, true, &witness) && !uses_contracts(witness.inputs))
      inquiry_report_bug(inquiry, which, &witness);
    else if (replays)
      blame_if_vast(inquiry, which, (Evidence){search, witness, NULL});
    cases_drop_closed(cases);
  }
}

// Place: those of `places` that the search also replaces, or else the others.
static GPtrArray *places_among(Arena *arena, const GPtrArray *places, const Search *search,
                               bool are_replaced) {
  GPtrArray *kept = arena_list(arena);
  FOR_EACH(const Place, place, places)
    if (search_replaces(search, *place) == are_replaced)
      list_add(kept, place);
  return kept;
}

// What is known of a goal while the loops and calls that decide it are opened in turn.
typedef struct {
  Plan plan;
  const Search *modular;
  Evidence evidence; // the last in which the function's own loops and calls decide it
  GPtrArray *blamed; // Place: those
  Reach reach;       // of the last search that could not break it
} Descent;

// Opens the deciding places inside what is open already, or else the first of the function's own.
static bool descend(Arena *arena, Descent *descent, Search *search, const Witness *witness) {
  const GPtrArray *deciding =
      search_deciding_outcomes(search, &witness->goal, suspects_of(arena, witness->inputs));
  GPtrArray *next = places_among(arena, deciding, descent->modular, false);
  if (next->len == 0 && deciding->len > 0) {
    descent->evidence = (Evidence){search, *witness, search_needed_outcomes(search, witness)};
    descent->blamed = places_among(arena, deciding, descent->modular, true);
    list_add(next, deciding->pdata[0]);
  }
  unsigned count = next->len;
  FOR_EACH(const Place, place, descent->plan.opened)
    list_add(next, place);
  descent->plan.opened = next;
  descent->reach.bound = 0;
  return count > 0;
}

// A contract allows all that the code does. So if no run breaks the goal while only the deciding
// loops and calls run for real, none does with the rest, which are never entered.
static void blame_by_descent(Searches *searches, Case *which) {
  enum { MOST_SEARCHES = 10, GREATEST_BOUND = 8 };
  Inquiry *inquiry = searches->inquiry;
  Descent descent = {.plan = {.bound = 2}, .reach = {.tests = inquiry->reach.tests}};
  descent.modular = search_for(searches, descent.plan);
  for (unsigned i = 0; i < MOST_SEARCHES && descent.plan.bound <= GREATEST_BOUND; i++) {
    Search *search = search_for(searches, descent.plan);
    Witness witness;
    Answer answer = find_witness(search, &which->failure->goal, i == 0, &witness);
    if (answer == ANSWER_SAT && (reports_bug(inquiry, which, &witness) ||
                                 !descend(inquiry->arena, &descent, search, &witness)))
      return;
    if (answer == ANSWER_SAT)
      continue;
    if (answer == ANSWER_UNKNOWN || !descent.blamed || search_is_unfinished(search)) {
      descent.reach.bound = descent.reach.bound > 2 ? descent.reach.bound : 0;
      break;
    }
    descent.reach.bound = descent.plan.bound;
    descent.reach.is_complete = !search_is_cut(search);
    if (descent.reach.is_complete || (descent.plan.bound > 2 && search_is_strained(search)))
      break;
    descent.plan.bound *= 2;
  }
  Witness *witness = &descent.evidence.witness;
  if (descent.reach.bound == 0)
    return;
  witness_shrink(inquiry->arena, witness);
  if (reports_bug(inquiry, which, witness))
    return;
  g_ptr_array_extend(descent.blamed, descent.evidence.needed, NULL, NULL);
  Inquiry cleared = *inquiry;
  cleared.reach = descent.reach;
  report_weak(&cleared, which, witness, descent.blamed);
}

void stage_descend(Inquiry *inquiry) {
  Searches searches = searches_new(inquiry);
  FOR_EACH(Case, open, inquiry_open_cases(inquiry)) {
    const Goal *goal = &open->failure->goal;
    // No contract stands for what a callee reads unset, or for its running for ever.
    if (!inquiry_has_bug(inquiry) && goal->kind != GOAL_INITIALIZED && !goal_asks_for_end(goal))
      blame_by_descent(&searches, open);
  }
}

void stage_blame(Inquiry *inquiry) {
  Searches searches = searches_new(inquiry);
  const GPtrArray *cases = inquiry_open_cases(inquiry);
  unsigned past_bug = 0;
  bool is_bare = diagnose_is_long_and_bare(inquiry->prover, inquiry->proof);
  FOR_EACH(Case, open, cases) {
    past_bug += open->is_open && (is_bare || inquiry_has_bug(inquiry));
    if (open->is_open && past_bug <= MOST_SEARCHES_PAST_A_BUG && !inquiry_has_enough(inquiry))
      blame(&searches, open);
  }
}
