// Runs through contracts: whether a goal can be proved at all, and which contracts are to blame.
#include "diagnose/evidence.h"
#include "diagnose/finding.h"

enum { MOST_SUSPECTS = 12, FEW_SUSPECTS = 3, REAL_BOUND = 3, FEW_TESTS = 4 };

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

static Answer gather(Searches *searches, Plan plan, const Goal *goal, Evidence *evidence) {
  Search *search = searches_get(searches, plan);
  Witness witness;
  Answer answer = search_find_witness(search, goal, !searches->inquiry->reach.is_vast, &witness);
  if (answer == ANSWER_SAT)
    *evidence = (Evidence){search, witness, search_needed_outcomes(search, &witness)};
  return answer;
}

// Most suspects of a long run only let it get as far as the goal, so they are first tried at once.
// That also gives inputs on which the real code comes to the deciding ones. False if there are
// none.
static bool acquit_bystanders(Searches *searches, Plan plan, Evidence *evidence) {
  const Goal goal = evidence->witness.goal;
  const GPtrArray *suspects = inputs_suspects(searches->inquiry->arena, evidence->witness.inputs);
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
  const GPtrArray *first = inputs_suspects(arena, evidence->witness.inputs);
  plan.bound = MAX(plan.bound, REAL_BOUND);
  for (unsigned i = 0; i < 2 * first->len && first->len <= MOST_SUSPECTS; i++) {
    const Place *suspect = first->pdata[i % first->len];
    GPtrArray *suspects = inputs_suspects(arena, evidence->witness.inputs);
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
    if (others->len == 0 && !inputs_use_contracts(inputs_for_real(arena, evidence->witness.inputs)))
      continue;
    // So long a search is dear, and of many suspects the deciding ones are found without it.
    const Search *search = searches_get(searches, plan);
    if (search && search_falls_short(search) && suspects->len > FEW_SUSPECTS)
      return;
    if (gather(searches, plan, &goal, evidence) == ANSWER_UNKNOWN && searches->inquiry->is_layered)
      return;
  }
}

// Suspects that could not be run for real may only have let the run get as far as the goal.
static GPtrArray *culprits_of(const Evidence *evidence, Arena *arena, bool is_vast) {
  const Witness *witness = &evidence->witness;
  GPtrArray *suspects = inputs_suspects(arena, witness->inputs);
  if (suspects->len <= (is_vast ? 1 : FEW_SUSPECTS))
    return suspects;
  GPtrArray *deciding = search_deciding_outcomes(evidence->search, &witness->goal, suspects);
  return deciding->len > 0 ? deciding : suspects;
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
  if (inquiry_reports_real_run(inquiry, which, &evidence.witness))
    return;
  if (!inquiry->reach.is_vast) {
    bool had_bystanders = acquit_bystanders(searches, plan, &evidence);
    if (had_bystanders && inquiry_reports_real_run(inquiry, which, &evidence.witness))
      return;
    if (!had_bystanders || !inquiry->is_layered)
      acquit(searches, plan, &evidence);
  }
  Witness *witness = &evidence.witness;
  if (inputs_suspects(inquiry->arena, witness->inputs)->len + evidence.needed->len == 0) {
    inquiry_report_bug(inquiry, which, witness);
    return;
  }
  witness_shrink(inquiry->arena, witness);
  if (inquiry_reports_real_run(inquiry, which, witness))
    return;
  GPtrArray *blamed =
      culprits_of(&evidence, inquiry->arena, inquiry->reach.is_vast || inquiry->is_layered);
  g_ptr_array_extend(blamed, evidence.needed, NULL, NULL);
  if (blamed->len > 0)
    inquiry_report_weak(inquiry, which, witness, blamed);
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
  if (!calls_vast(inputs_suspects(arena, witness->inputs)) ||
      inquiry_reports_real_run(inquiry, which, witness))
    return;
  GPtrArray *blamed = culprits_of(&evidence, arena, true);
  if (!calls_vast(blamed))
    return;
  g_ptr_array_extend(blamed, search_needed_outcomes(evidence.search, witness), NULL, NULL);
  witness_shrink(arena, witness);
  if (inquiry_reports_real_run(inquiry, which, witness))
    return;
  inquiry_report_weak(inquiry, which, witness, blamed);
  // What else that statement owes is best looked at once this is mended.
  FOR_EACH(Case, other, inquiry_open_cases(inquiry))
    other->is_open = other->failure->goal.statement != witness->goal.statement;
}

static bool are_all_that_is_open(const Inquiry *inquiry, const GPtrArray *goals) {
  FOR_EACH(const Goal, goal, goals)
    if (!goal_is_told_by_contracts(goal))
      return false;
  return goals->len == inquiry_open_cases(inquiry)->len;
}

static void replay_refutation(Inquiry *inquiry, Search *search, Case *which) {
  const Goal *goal = &which->failure->goal;
  Witness witness;
  bool replays = search_witness(search, goal, false, &witness);
  which->is_refuted = replays || !goal->clause;
  if (replays && !inputs_use_contracts(witness.inputs) &&
      search_witness(search, goal, true, &witness) && !inputs_use_contracts(witness.inputs))
    inquiry_report_bug(inquiry, which, &witness);
  else if (replays)
    blame_if_vast(inquiry, which, (Evidence){search, witness, NULL});
}

void stage_refute(Inquiry *inquiry) {
  enum { MOST_ASKED_ALONE = 5 };
  Searches searches = searches_new(inquiry);
  Plan plan;
  modular_plan(inquiry, 0, &plan);
  Search *search = searches_get(&searches, plan);
  GPtrArray *cases = inquiry_open_cases(inquiry);
  for (unsigned asked = 0; search && cases->len > 0; asked++) {
    // A later goal brings all the code before it into the question.
    bool is_alone = inquiry->function->is_vast && asked < MOST_ASKED_ALONE;
    g_autoptr(GPtrArray) goals = g_ptr_array_new();
    for (unsigned i = 0; i < (is_alone ? 1 : cases->len); i++)
      list_add(goals, &((const Case *)cases->pdata[i])->failure->goal);
    unsigned index = 0;
    Answer answer = search_ask(search, goals, &index);
    inquiry->reach.is_unsure |= answer == ANSWER_UNKNOWN;
    if (answer == ANSWER_UNKNOWN && inquiry->reach.tests < FEW_TESTS)
      stage_sample(inquiry);
    if (answer == ANSWER_UNSAT && !search_is_cut(search) && are_all_that_is_open(inquiry, goals))
      inquiry->reach.is_complete = true;
    if (answer != ANSWER_SAT && !is_alone)
      return;
    Case *which = g_ptr_array_steal_index(cases, index);
    if (answer == ANSWER_SAT)
      replay_refutation(inquiry, search, which);
    cases_drop_closed(cases);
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
