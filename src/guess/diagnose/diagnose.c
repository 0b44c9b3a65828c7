#include "analysis/callers.h"
#include "analysis/inlining.h"
#include "analysis/links.h"
#include "base/json.h"
#include "base/pool.h"
#include "diagnose/causes.h"
#include "diagnose/finding.h"
#include "diagnose/stage.h"

#include <math.h>
#include <stdio.h>

enum {
  MANY_INPUTS = 10,
  FEW_GOALS = 8,
  FEW_STATEMENTS = 100,
  LAYERED_STATEMENTS = 200,
  FIRST_GOALS = 16
};
enum { LONGEST_FIXED_LOOP = 300, FEW_TESTS = 100, MANY_GOALS = 64, GOALS_A_SECOND = 15 };

double diagnose_overhead(const Proof *proof) {
  return (double)proof->goals->len / GOALS_A_SECOND;
}

double inquiry_seconds(const Inquiry *inquiry) {
  double timeout = inquiry->prover->settings->timeout;
  if (inquiry->prover->is_settled || diagnose_is_long_and_bare(inquiry->prover, inquiry->proof))
    return MIN(timeout, 0.05);
  return inquiry->effort == EFFORT_QUICK ? MIN(timeout, 0.25) : timeout / 8;
}

GPtrArray *inquiry_open_cases(const Inquiry *inquiry) {
  GPtrArray *open = arena_list(inquiry->arena);
  for (unsigned i = 0; i < inquiry->count; i++)
    if (inquiry->cases[i].is_open)
      list_add(open, &inquiry->cases[i]);
  return open;
}

GPtrArray *inquiry_open_goals(const Inquiry *inquiry) {
  GPtrArray *goals = arena_list(inquiry->arena);
  FOR_EACH(const Case, which, inquiry_open_cases(inquiry))
    list_add(goals, &which->failure->goal);
  return goals;
}

// With no contract, most of what else the solver could find has the same cause.
static bool is_past_settling_bug(const Inquiry *inquiry) {
  return (diagnose_expects_bug(inquiry->prover, inquiry->function) &&
          inquiry_has_pointer_bug(inquiry)) ||
         (inquiry_has_bug(inquiry) && diagnose_is_long_and_bare(inquiry->prover, inquiry->proof));
}

static void run_stage(Inquiry *inquiry, const char *name, Stage *run) {
  inquiry_spare_needy(inquiry);
  unsigned open = inquiry_open_cases(inquiry)->len;
  if (open == 0 || inquiry_has_enough(inquiry) ||
      ((run == stage_search || run == stage_blame) && is_past_settling_bug(inquiry)))
    return;
  double start = pool_seconds_used();
  if (!inquiry->isolates_stages)
    run(inquiry);
  else if (!stage_isolate(inquiry, name, run,
                          1.5 + inquiry->extra_seconds + inquiry_seconds(inquiry) * (3 + open)))
    *(run == stage_search ? &inquiry->reach.is_stuck : &inquiry->reach.is_unsure) = true;
  if (g_getenv("PROVISO_TRACE"))
    fprintf(stderr, "diagnosis of %s: %s, bound %u: %u of %u goals left, after %.3f s\n",
            inquiry->function->name, name, inquiry->bound, inquiry_open_cases(inquiry)->len, open,
            pool_seconds_used() - start);
}

static void test_briefly(Inquiry *inquiry) {
  run_stage(inquiry, "a few tests", stage_test_briefly);
}

// They are seeded, so a second time adds nothing until there are more of them.
static void test(Inquiry *inquiry) {
  bool are_many = inquiry_wants_many_tests(inquiry);
  if (inquiry->tests_made <= are_many)
    run_stage(inquiry, "tests", stage_test);
  inquiry->tests_made = MAX(inquiry->tests_made, 1U + are_many);
}

bool inquiry_has_bug(const Inquiry *inquiry) {
  for (unsigned i = 0; i < inquiry->count; i++)
    if (failure_is(inquiry->cases[i].failure, "bug"))
      return true;
  return false;
}

bool inquiry_has_enough(const Inquiry *inquiry) {
  return inquiry->is_layered && inquiry_has_bug(inquiry);
}

static void search_up_to(Inquiry *inquiry, unsigned bound) {
  inquiry->bound = bound;
  if (!inquiry->reach.is_complete && !inquiry->reach.is_stuck)
    run_stage(inquiry, "search", stage_search);
}

static bool asks_for_end(const Inquiry *inquiry) {
  FOR_EACH(const Case, which, inquiry_open_cases(inquiry))
    if (which->failure->goal.kind == GOAL_TERMINATES)
      return true;
  return false;
}

bool diagnose_has_many_inputs(const Function *function) {
  Arena *arena = arena_new();
  unsigned count = function_count_nondet(arena, function);
  arena_free(arena);
  return count >= MANY_INPUTS;
}

static void look_deep(Inquiry *inquiry) {
  if (!inquiry_has_bug(inquiry) && !inquiry->has_been_guided &&
      function_count_nondet(inquiry->arena, inquiry->function) > 1)
    run_stage(inquiry, "guided tests", stage_test_guided);
  if (!inquiry_has_bug(inquiry))
    run_stage(inquiry, "long tests", stage_test_deeply);
  if (!inquiry_has_bug(inquiry) && asks_for_end(inquiry))
    run_stage(inquiry, "traps", stage_trap);
}

static void look_for_bugs(Inquiry *inquiry) {
  search_up_to(inquiry, 2);
  if (!inquiry->reach.is_complete)
    test(inquiry);
  // Few random inputs meet a narrow precondition.
  if (inquiry->reach.is_stuck && inquiry->reach.tests < FEW_TESTS)
    run_stage(inquiry, "samples", stage_sample);
  inquiry_set_aside(inquiry);
  if (inquiry->reach.is_vast && diagnose_is_long_and_bare(inquiry->prover, inquiry->proof))
    return;
  search_up_to(inquiry, 4);
  // With one bug to mend already, the other goals get less attention.
  if (!inquiry_has_bug(inquiry))
    search_up_to(inquiry, 8);
  if (!inquiry->reach.is_complete && !inquiry->has_looked_deep)
    look_deep(inquiry);
  // Loops that always run longer than the bound have hidden everything behind them so far.
  unsigned shortest = inquiry->reach.shortest_run;
  if (shortest >= MAX(inquiry->reach.bound, 2) && shortest <= LONGEST_FIXED_LOOP) {
    inquiry->reach.is_stuck = false;
    search_up_to(inquiry, shortest + 1);
  }
  // This one differs in leaving quantifiers whole, of which code with no contract has few.
  bool is_hopeless =
      inquiry->reach.is_vast ||
      (inquiry->reach.is_stuck && diagnose_expects_bug(inquiry->prover, inquiry->function));
  if (inquiry->effort == EFFORT_FULL && !inquiry_has_bug(inquiry) && !inquiry->reach.is_complete &&
      !is_hopeless) {
    inquiry->bound = 0;
    run_stage(inquiry, "search", stage_search);
  }
}

static bool are_all_refuted(const Inquiry *inquiry) {
  FOR_EACH(const Case, which, inquiry_open_cases(inquiry))
    if (!which->is_refuted)
      return false;
  return true;
}

static bool lacks_precondition(const Inquiry *inquiry) {
  for (unsigned i = 0; i < inquiry->count; i++)
    if (finding_lacks_precondition(inquiry->cases[i].failure->finding))
      return true;
  return false;
}

static void test_without_solver(Inquiry *inquiry) {
  stage_test_briefly(inquiry);
  stage_test_bare(inquiry);
}

// Whether a long function with no contract has failed its proof, and no test says why.
static bool is_in_dark(const Inquiry *inquiry) {
  for (unsigned i = 0; i < inquiry->count; i++)
    if (inquiry->cases[i].failure->finding)
      return false;
  return inquiry->prover->is_settled && inquiry->proof->hints &&
         diagnose_is_long_and_bare(inquiry->prover, inquiry->proof);
}

// For a stage that needs no solver, and so no worker. The others then each get one.
static void run_here(Inquiry *inquiry, const char *name, Stage *run) {
  inquiry->isolates_stages = false;
  run_stage(inquiry, name, run);
  inquiry->isolates_stages = true;
}

// The verdict is known, so only the bugs that come cheaply are worth having. If a precondition is
// missing, the others are looked for under it.
static void look_in_passing(Inquiry *inquiry) {
  // A few goals can each have an input of their own, which only models give.
  bool is_tiny = inquiry->proof->hints && inquiry->proof->goals->len <= FEW_GOALS;
  run_here(inquiry, "a few tests", stage_test_briefly);
  if (is_tiny)
    run_stage(inquiry, "models", stage_refute);
  if (!is_tiny || !inquiry_has_pointer_bug(inquiry))
    run_here(inquiry, "bare inputs", stage_test_bare);
  if (lacks_precondition(inquiry))
    return;
  if (!inquiry_has_bug(inquiry))
    run_stage(inquiry, "tests", stage_test);
  if (is_in_dark(inquiry)) {
    search_up_to(inquiry, 2);
    inquiry->reach.is_vast = true;
    run_stage(inquiry, "blame", stage_blame);
  }
  if (diagnose_tests_first(inquiry->prover, inquiry->proof))
    return;
  if (!is_tiny)
    run_stage(inquiry, "models", stage_refute);
  if (!inquiry_has_bug(inquiry) &&
      statements_in_callees(inquiry->function, FEW_STATEMENTS) < FEW_STATEMENTS)
    search_up_to(inquiry, 2);
}

static bool is_layered(const Function *function) {
  FOR_EACH(const Function, callee, function->callees)
    if (function_has_written_contract(callee) && !function_is_opaque(callee))
      return statements_in_callees(function, LAYERED_STATEMENTS) == LAYERED_STATEMENTS;
  return false;
}

static void look_through_layers(Inquiry *inquiry) {
  if (!inquiry_has_bug(inquiry))
    test(inquiry);
  if (!inquiry->has_looked_deep)
    look_deep(inquiry);
  inquiry->has_looked_deep = true;
  if (!inquiry_has_bug(inquiry))
    run_stage(inquiry, "descent", stage_descend);
}

static void run_stages(Inquiry *inquiry) {
  if (!inquiry_has_bug(inquiry) && function_follows_links(inquiry->arena, inquiry->function))
    run_stage(inquiry, "small heaps", stage_test_heaps);
  if (inquiry->effort == EFFORT_QUICK) {
    // Most goals that come here are true and merely hard, so a glance decides which ones stay.
    test_briefly(inquiry);
    // In a vast function the models may settle a goal, so the tests come first.
    bool is_vast = inquiry->function->is_vast;
    if (is_vast)
      test(inquiry);
    if (!inquiry_has_bug(inquiry))
      run_stage(inquiry, "models", stage_refute);
    if (inquiry_has_bug(inquiry) && (is_vast || inquiry_open_cases(inquiry)->len >= MANY_GOALS))
      return;
    if (!inquiry_has_bug(inquiry) && !are_all_refuted(inquiry) && !inquiry->reach.is_complete)
      test(inquiry);
    for (unsigned i = 0; i < inquiry->count && !inquiry_has_bug(inquiry); i++)
      inquiry->cases[i].is_open &= inquiry->cases[i].is_refuted;
  }
  if (inquiry->is_layered)
    look_through_layers(inquiry);
  look_for_bugs(inquiry);
  inquiry_set_aside(inquiry);
  run_stage(inquiry, "blame", stage_blame);
  inquiry_set_aside(inquiry);
}

static Inquiry inquiry_new(Arena *arena, const Prover *prover, const Proof *proof,
                           const GPtrArray *failures) {
  Inquiry inquiry = {.arena = arena,
                     .prover = prover,
                     .proof = proof,
                     .function = proof->function,
                     .effort = EFFORT_QUICK,
                     .end = INFINITY,
                     .cases = ARENA_ARRAY(arena, Case, failures->len + 1)};
  FOR_EACH(Failure, failure, failures)
    inquiry.cases[inquiry.count++] = (Case){.failure = failure, .is_open = !failure->finding};
  return inquiry;
}

static void note_stalls(const Inquiry *inquiry) {
  for (unsigned i = 0; i < inquiry->count; i++)
    inquiry->cases[i].failure->has_stalled_solver |=
        inquiry->reach.is_stuck || inquiry->reach.is_unsure;
}

static void look_from_entry(Inquiry *inquiry, const Inquiry *own) {
  if (own->prover->is_settled || diagnose_is_long_and_bare(own->prover, own->proof)) {
    run_stage(inquiry, "first tests", test_without_solver);
    run_stage(inquiry, "tests", stage_test);
    return;
  }
  test_briefly(inquiry);
  look_for_bugs(inquiry);
}

// A recursion whose callers are known has a bug only if a run of one of them comes to it.
static void look_from_entries(const Inquiry *own, const GPtrArray *entries,
                              const GPtrArray *failures) {
  Arena *arena = own->arena;
  const Stmt **sites = ARENA_ARRAY(arena, const Stmt *, own->count + 1);
  for (unsigned i = 0; i < own->count; i++) {
    sites[i] = own->cases[i].failure->goal.site;
    own->cases[i].failure->goal.site = site_anywhere();
  }
  FOR_EACH(const Function, entry, entries) {
    Proof none = {.function = entry, .goals = arena_list(arena)};
    Inquiry inquiry = inquiry_new(arena, own->prover, &none, failures);
    inquiry.effort = own->effort;
    inquiry.end = own->end;
    inquiry.isolates_stages = true;
    const GPtrArray *open = inquiry_open_cases(&inquiry);
    look_from_entry(&inquiry, own);
    note_stalls(&inquiry);
    FOR_EACH(const Case, which, open) {
      json_t *finding = which->failure->finding;
      if (!finding)
        continue;
      json_object_set_new(finding, "entry", json_text(entry->name));
      json_array_insert_new(json_object_get(finding, "details"), 0,
                            json_text(arena_printf(arena, "in a run of %s,", entry->name)));
    }
  }
  for (unsigned i = 0; i < own->count; i++) {
    own->cases[i].failure->goal.site = sites[i];
    own->cases[i].is_open = !own->cases[i].failure->finding;
  }
}

static void doubt_own_bugs(const Inquiry *inquiry) {
  for (unsigned i = 0; i < inquiry->count; i++) {
    Failure *failure = inquiry->cases[i].failure;
    if (!failure_is(failure, "bug") || json_object_get(failure->finding, "entry"))
      continue;
    json_auto_t *bug = failure->finding;
    failure->finding = finding_unreached(bug, inquiry->function);
  }
}

// For a function that no recursion's callers answer for.
static void inquire(const Prover *prover, const Proof *proof, const GPtrArray *failures,
                    Stage *stages) {
  Arena *arena = arena_new();
  Inquiry inquiry = inquiry_new(arena, prover, proof, failures);
  inquiry.isolates_stages = true;
  if (!recursion_entries(arena, prover->program, proof->function))
    stages(&inquiry);
  failures_join(failures);
  arena_free(arena);
}

static void look_first(Inquiry *inquiry) {
  if (diagnose_has_many_inputs(inquiry->function))
    run_stage(inquiry, "guided tests", stage_test_guided);
}

void diagnose_first(const Prover *prover, const Proof *proof, const GPtrArray *failures) {
  inquire(prover, proof, failures, look_first);
}

static void look_early(Inquiry *inquiry) {
  inquiry->has_been_guided = diagnose_has_many_inputs(inquiry->function);
  inquiry->extra_seconds = inquiry->prover->settings->timeout;
  test_briefly(inquiry);
  look_deep(inquiry);
  inquiry->extra_seconds = 0;
  // With a contract, a search is dear and seldom finds what the tests did not.
  for (unsigned bound = 2; bound <= 8 && !inquiry_has_bug(inquiry) && !inquiry->function->contract;
       bound *= 4)
    search_up_to(inquiry, bound);
}

void diagnose_early(const Prover *prover, const Proof *proof, const GPtrArray *failures) {
  inquire(prover, proof, failures, look_early);
}

void diagnose_by_tests(const Prover *prover, const Proof *proof, const GPtrArray *failures) {
  inquire(prover, proof, failures, test_briefly);
}

// The first goals need the least of the solver.
static void look_at_start(Inquiry *inquiry) {
  inquiry->end = pool_seconds_used() + MAX(inquiry->prover->settings->timeout / 2, 1);
  run_stage(inquiry, "first tests", test_without_solver);
  for (unsigned most = FIRST_GOALS; most <= MANY_GOALS; most *= 4) {
    for (unsigned i = 0; i < inquiry->count; i++) {
      Case *which = &inquiry->cases[i];
      which->is_open = i < most && !which->failure->finding && !which->is_refuted;
    }
    if (inquiry_has_bug(inquiry))
      return;
    run_stage(inquiry, "models", stage_refute);
    if (most >= inquiry->count)
      return;
  }
}

bool diagnose_at_once(const Prover *prover, const Proof *proof, const GPtrArray *failures) {
  if (prover->is_settled)
    diagnose_function(prover, proof, failures, EFFORT_QUICK, NULL, INFINITY);
  else
    inquire(prover, proof, failures, look_at_start);
  FOR_EACH(const Failure, failure, failures)
    if (failure->finding)
      return true;
  return false;
}

void diagnose_bugs(const Prover *prover, const Proof *proof, const GPtrArray *failures,
                   Effort effort, double seconds) {
  Arena *arena = arena_new();
  Inquiry inquiry = inquiry_new(arena, prover, proof, failures);
  inquiry.end = pool_seconds_used() + seconds;
  inquiry.isolates_stages = inquiry.has_looked_deep = true;
  test_briefly(&inquiry);
  if (!inquiry_has_bug(&inquiry) && effort == EFFORT_LEAST)
    search_up_to(&inquiry, 2);
  if (!inquiry_has_bug(&inquiry) && effort == EFFORT_QUICK)
    run_stage(&inquiry, "tests", stage_test);
  if (!inquiry_has_bug(&inquiry) && effort == EFFORT_FULL)
    look_for_bugs(&inquiry);
  failures_join(failures);
  arena_free(arena);
}

static void test_on_heaps(Inquiry *inquiry) {
  run_stage(inquiry, "small heaps", stage_test_heaps);
  if (!inquiry_has_bug(inquiry))
    run_stage(inquiry, "tests", stage_test);
}

bool diagnose_on_heaps(const Prover *prover, const Proof *proof, const GPtrArray *failures) {
  Arena *arena = arena_new();
  Inquiry inquiry = inquiry_new(arena, prover, proof, failures);
  stage_isolate(&inquiry, "heaps", test_on_heaps, 3 + (0.25 * inquiry.count));
  failures_join(failures);
  const Failure *bug = NULL;
  FOR_EACH(const Failure, failure, failures)
    bug = !bug && failure_is(failure, "bug") ? failure_root(failure) : bug;
  FOR_EACH(Failure, failure, bug ? failures : NULL) {
    if (failure->finding)
      continue;
    failure->finding = finding_postponed(&bug->goal);
    failure->follows = bug;
  }
  arena_free(arena);
  return bug != NULL;
}

void diagnose_function(const Prover *prover, const Proof *proof, const GPtrArray *failures,
                       Effort effort, const Archive *archive, double seconds) {
  Arena *arena = arena_new();
  Inquiry inquiry = inquiry_new(arena, prover, proof, failures);
  inquiry.effort = effort;
  inquiry.archive = archive;
  inquiry.is_layered = is_layered(proof->function);
  inquiry.has_looked_deep = prover->settings->infer && proof->additions;
  inquiry.end = pool_seconds_used() + seconds;
  const GPtrArray *entries = recursion_entries(arena, prover->program, proof->function);
  if (entries)
    look_from_entries(&inquiry, entries, failures);
  // One worker for all stages is the cheapest. If it is lost, each gets its own. So does each stage
  // of a long function, whose answer is worth keeping, and must then not depend on what came
  // before.
  inquiry.isolates_stages =
      effort == EFFORT_FULL || proof->goals->len >= MANY_GOALS || inquiry.is_layered;
  if (prover->is_settled && effort == EFFORT_QUICK) {
    look_in_passing(&inquiry);
  } else if (inquiry.isolates_stages ||
             !stage_isolate(&inquiry, "the first look", run_stages, 3 + 0.25 * inquiry.count)) {
    inquiry.isolates_stages = true;
    run_stages(&inquiry);
  }
  note_stalls(&inquiry);
  if (entries)
    doubt_own_bugs(&inquiry);
  if (inquiry.count > 0 && is_in_dark(&inquiry))
    inquiry.cases[0].failure->finding = finding_unknown(&inquiry, &inquiry.cases[0]);
  for (unsigned i = 0; i < inquiry.count && effort == EFFORT_FULL; i++)
    if (!inquiry.cases[i].failure->finding)
      inquiry.cases[i].failure->finding = finding_unknown(&inquiry, &inquiry.cases[i]);
  failures_join(failures);
  arena_free(arena);
}
