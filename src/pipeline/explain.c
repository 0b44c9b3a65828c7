// What the quick proof leaves open. Cheap steps come first: a quick search for what breaks it, then
// the prover's whole budget, a thorough search, and last the suggestions.
#include "analysis/inlining.h"
#include "analysis/links.h"
#include "base/pool.h"
#include "convention/conventions.h"
#include "core/document.h"
#include "core/print.h"
#include "diagnose/presumption.h"
#include "encode/effects.h"
#include "hints/hints.h"
#include "infer/infer.h"
#include "pipeline/budget.h"
#include "pipeline/verification.h"
#include "prove/guessed.h"
#include "prove/siblings.h"

#include <math.h>
#include <stdio.h>

enum { MOST_SUGGESTIONS = 3, MANY_OPEN_GOALS = 24, MOST_DOUBTFUL_STATEMENTS = 30000 };

// The goals that are neither proved nor explained, or only those of them that the ladder will try.
static unsigned count_unexplained(const Verification *run, bool only_unrefuted) {
  unsigned count = 0;
  FOR_EACH(const ProofGoal, goal, run->proof->goals) {
    ClaimStatus status = proof_goal_status(goal);
    count +=
        !goal->is_explained && (only_unrefuted ? status == CLAIM_OPEN : status != CLAIM_PROVED);
  }
  return count;
}

// Where nobody has written a contract, goals fail by the dozen, and mostly for want of one.
static bool shares_one_budget(const Verification *run) {
  return diagnose_is_unspecified(run->prover, run->proof->function);
}

// That share for each of those.
static double seconds_for(const Verification *run, double share, bool only_unrefuted) {
  unsigned count = count_unexplained(run, only_unrefuted);
  return (shares_one_budget(run) ? MIN(count, 1) : count) * share *
         goal_budget(run->prover->settings);
}

static void attempt_long_tries(const Verification *run) {
  enum { FEW_FAILURES = 2 };
  if (diagnose_is_long_and_bare(run->prover, run->proof))
    proof_attempt_each_until(run->proof, 1);
  else if (shares_one_budget(run))
    proof_attempt_each_until(run->proof, FEW_FAILURES);
  else
    proof_attempt(run->proof, EFFORT_FULL);
}

static double seconds_left(const Verification *run, Effort effort) {
  double kept = effort == EFFORT_FULL ? run->ladder_kept
                                      : seconds_for(run, SHARE_OF_LADDER, true) +
                                            seconds_for(run, SHARE_OF_THOROUGH_SEARCH, false);
  return run->end - pool_seconds_used() - kept;
}

void begin_failures(Verification *run) {
  const GPtrArray *goals = run->proof->goals;
  run->failures = ARENA_ARRAY(run->arena, Failure, goals->len + 1);
  for (unsigned i = 0; i < goals->len; i++)
    run->failures[i] = (Failure){.goal = goal_at(run, i)->goal, .blamed = arena_list(run->arena)};
}

static void take_findings(Verification *run, const GPtrArray *failures) {
  FOR_EACH(Failure, failure, failures) {
    json_t *finding = failure->finding;
    arena_json(run->arena, finding);
    goal_at(run, (unsigned)(failure - run->failures))->is_explained = finding != NULL;
    if (finding && failure->follows)
      json_object_set_new(finding, "follows", json_integer(failure->follows - run->failures));
  }
}

typedef bool BugSearch(const Prover *prover, const Proof *proof, const GPtrArray *failures);

static bool fails_early(Verification *run, BugSearch *finds_bug) {
  GPtrArray *open = arena_list(run->arena);
  begin_failures(run);
  for (unsigned i = 0; i < run->proof->goals->len; i++)
    if (proof_goal_status(goal_at(run, i)) != CLAIM_PROVED)
      list_add(open, &run->failures[i]);
  const Function *function = run->proof->function;
  const Conditions *conditions = run->proof->conditions;
  // The run that settled it came to no gap.
  bool has_bug = (run->prover->is_settled ? !conditions_are_void(conditions)
                                          : !conditions->unsupported.what) &&
                 open->len > 0 && !function->is_summarised &&
                 !conventions_apply_to(run->prover->program, function) &&
                 finds_bug(run->prover, run->proof, open);
  take_findings(run, open);
  // A later proof has other goals.
  run->failures = has_bug ? run->failures : NULL;
  return has_bug;
}

bool fails_on_heaps(Verification *run) {
  return fails_early(run, diagnose_on_heaps);
}

static void diagnose(Verification *run, Effort effort) {
  GPtrArray *failed = arena_list(run->arena), *open = arena_list(run->arena);
  for (unsigned i = 0; i < run->proof->goals->len; i++) {
    if (proof_goal_status(goal_at(run, i)) == CLAIM_PROVED)
      continue;
    list_add(failed, &run->failures[i]);
    if (!goal_at(run, i)->is_explained)
      list_add(open, &run->failures[i]);
  }
  // A helper's callers answer for what its summary does not prove.
  if (open->len == 0 || run->proof->function->is_summarised)
    return;
  double seconds = seconds_left(run, effort);
  // Tests on small heaps have found what a long search could.
  if (function_has_linked_contract(run->proof->function))
    seconds = MIN(seconds, SHARE_ON_HEAPS * goal_budget(run->prover->settings));
  bool is_conventional = conventions_apply_to(run->prover->program, run->proof->function);
  (is_conventional ? conventions_diagnose : diagnose_function)(run->prover, run->proof, failed,
                                                               effort, run->archive, seconds);
  take_findings(run, open);
  tell(run);
}

static void presume(Verification *run, Effort effort) {
  if (has_entries(run))
    return;
  // Inference has a budget of its own.
  bool infers = run->prover->settings->infer;
  double start = pool_seconds_used();
  diagnose_presumptions(run->arena, run->prover, run->proof, run->failures,
                        infers ? INFINITY : seconds_left(run, effort));
  run->end += infers ? pool_seconds_used() - start : 0;
}

// Stmt: what all the weak goals blame. NULL if a goal has a bug, which no annotation mends.
static GPtrArray *all_blamed(const Verification *run) {
  GPtrArray *blamed = arena_list(run->arena);
  for (unsigned i = 0; i < run->proof->goals->len; i++) {
    if (report_is(run->failures[i].finding, "bug"))
      return NULL;
    g_ptr_array_extend(blamed, run->failures[i].blamed, NULL, NULL);
  }
  return blamed;
}

typedef struct {
  const Verification *run;
  const Failure *failure;
  const GPtrArray *all_blamed; // may be NULL
} Request;

static json_t *find_suggestion(G_GNUC_UNUSED size_t index, void *data) {
  const Request *request = data;
  Prover prover = *request->run->prover;
  Settings settings = *prover.settings;
  settings.is_expendable = true;
  prover.settings = &settings;
  return infer_suggestion(&prover, request->run->proof, &request->failure->goal,
                          request->failure->blamed, request->all_blamed);
}

// All that a suggestion for that goal starts from, besides the proof.
static char *suggestion_question(const Verification *run, unsigned index) {
  json_auto_t *question = json_pack("[si]", "suggestion", index);
  for (unsigned i = 0; i < run->proof->goals->len; i++) {
    const json_t *finding = run->failures[i].finding;
    if (proof_goal_status(goal_at(run, i)) != CLAIM_PROVED)
      json_array_append_new(question, json_pack("[iO?O?O?]", i, json_object_get(finding, "verdict"),
                                                json_object_get(finding, "follows"),
                                                json_object_get(finding, "blame")));
  }
  return json_dumps(question, JSON_COMPACT);
}

// It seldom depends on as many bodies as the search for a bug does, so it is kept on its own.
static json_t *recall_or_find_suggestion(Request *request, unsigned index) {
  const Verification *run = request->run;
  const Archive *archive = run->archive;
  g_autofree char *question = archive ? suggestion_question(run, index) : NULL;
  json_auto_t *answer = archive ? archive->load(question, archive->data) : NULL;
  double seconds = seconds_left(run, EFFORT_FULL);
  if (!answer && seconds > 0) {
    Visits visits = visits_from_now(run->prover->program);
    unsigned kills = pool_kill_count();
    answer = json_pack("{so*}", "suggestion", pool_isolate(find_suggestion, request, seconds));
    if (archive && kills == pool_kill_count())
      archive->store(question, visits, answer, archive->data);
  }
  return json_incref(json_object_get(answer, "suggestion"));
}

static void suggest(const Verification *run) {
  unsigned attempts = 0;
  for (unsigned i = 0; i < run->proof->goals->len && attempts < MOST_SUGGESTIONS; i++) {
    const Failure *failure = &run->failures[i];
    if (!failure->finding || !report_is(failure->finding, "weak") ||
        json_object_get(failure->finding, "follows"))
      continue;
    attempts++;
    double start = pool_seconds_used();
    Request request = {run, failure, attempts == 1 ? all_blamed(run) : NULL};
    json_t *suggestion = recall_or_find_suggestion(&request, i);
    if (g_getenv("PROVISO_TRACE"))
      fprintf(stderr, "diagnosis of %s: %s suggestion, after %.3f s\n", run->proof->function->name,
              suggestion ? "a" : "no", pool_seconds_used() - start);
    if (suggestion)
      json_object_update_new(failure->finding, suggestion);
    if (json_object_get(failure->finding, "fix"))
      return;
  }
}

// Puts what is still open down to the first finding with that verdict. False if there is none.
static bool leave_rest(const Verification *run, const char *verdict) {
  unsigned cause = 0, count = run->proof->goals->len;
  while (cause < count &&
         (!report_is(run->failures[cause].finding, verdict) || run->failures[cause].follows))
    cause++;
  const char *message = g_str_equal(verdict, "bug")
                            ? "this was not pursued, as the function has a bug"
                        : g_str_equal(verdict, "unknown")
                            ? "this was not pursued, for want of a precondition"
                            : "this was not pursued, as a contract is too weak for another goal";
  for (unsigned i = 0; cause < count && i < count; i++) {
    if (goal_at(run, i)->is_explained || proof_goal_status(goal_at(run, i)) == CLAIM_PROVED)
      continue;
    goal_at(run, i)->is_explained = true;
    if (run->failures[i].finding)
      continue;
    run->failures[i].finding =
        arena_json(run->arena, json_pack("{ss ss si}", "verdict", "unknown", "message", message,
                                         "follows", cause));
  }
  return cause < count;
}

static bool leave_rest_to_any(const Verification *run) {
  return leave_rest(run, "bug") || leave_rest(run, "weak") || leave_rest(run, "unknown");
}

static Prover *own_prover(Verification *run) {
  Prover *prover = arena_copy(run->arena, run->prover, sizeof *prover);
  run->prover = prover;
  return prover;
}

static void settle(Verification *run) {
  own_prover(run)->is_settled = true;
}

// Merely to state the goals of all that it inlines would take seconds.
static void leave_untried(Verification *run) {
  begin_failures(run);
  goal_at(run, 0)->is_explained = true;
  run->failures[0].finding = arena_json(
      run->arena,
      json_pack("{ss ss}", "verdict", "unknown", "message",
                "this was not tried, as the function seems to need a precondition and is very long "
                "with all that it inlines; give it and its largest callees contracts"));
}

bool fails_at_once(Verification *run, const Function *function) {
  if (!diagnose_expects_bug(run->prover, function))
    return false;
  run->proof = proof_outline(run->arena, run->prover, function);
  Outlook outlook = diagnose_outlook(run->prover, run->proof);
  if (outlook == OUTLOOK_HOPELESS)
    settle(run);
  if (!diagnose_tests_first(run->prover, run->proof) || !fails_early(run, diagnose_at_once)) {
    if (outlook != OUTLOOK_POOR || inlining_stays_under(function, MOST_DOUBTFUL_STATEMENTS)) {
      run->is_prejudged = outlook == OUTLOOK_POOR;
      if (run->is_prejudged)
        settle(run);
      return false;
    }
    leave_untried(run);
  }
  tell(run);
  settle(run);
  if (!has_entries(run))
    diagnose_presumptions(run->arena, run->prover, run->proof, run->failures,
                          goal_budget(run->prover->settings));
  leave_rest_to_any(run);
  return true;
}

static bool has_finding(const Verification *run, const char *verdict) {
  for (unsigned i = 0; i < run->proof->goals->len; i++)
    if (report_is(run->failures[i].finding, verdict))
      return true;
  return false;
}

// With a bug to mend, the function's verdict is settled. Under --auto, what else is open often
// lacks only the invariants that the bug breaks.
static void hurry_past_bugs(const Verification *run) {
  if (run->prover->settings->automatic)
    leave_rest(run, "bug");
  proof_set_hurried(run->proof, has_finding(run, "bug"));
}

static void doubt_siblings(Verification *run) {
  GHashTable *causes = siblings_reconsider(run->arena, run->proof);
  for (unsigned i = 0; i < run->proof->goals->len; i++) {
    unsigned cause = 0;
    if (!g_ptr_array_find(run->proof->goals, g_hash_table_lookup(causes, goal_at(run, i)), &cause))
      continue;
    const Failure *root = run->failures[cause].follows;
    run->failures[i].finding = arena_json(
        run->arena, json_pack("{ss ss sI}", "verdict", "unknown", "message",
                              "this is proved only with the help of an earlier clause that is not",
                              "follows", (json_int_t)(root ? root - run->failures : cause)));
  }
}

// What is still open past a gap is put down to that, unless a run has broken it before any gap.
static void blame_gaps(const Verification *run) {
  const Conditions *conditions = run->proof->conditions;
  g_autoptr(GHashTable) past = g_hash_table_new(NULL, NULL);
  for (unsigned i = conditions->first_past_gap; i < conditions->obligations->len; i++)
    g_hash_table_add(past, conditions->obligations->pdata[i]);
  for (unsigned i = 0; i < run->proof->goals->len; i++) {
    ProofGoal *goal = goal_at(run, i);
    if (proof_goal_status(goal) == CLAIM_PROVED || report_is(run->failures[i].finding, "bug") ||
        !g_hash_table_contains(past, goal->obligations->pdata[goal->obligations->len - 1]))
      continue;
    goal->is_explained = true;
    run->failures[i].finding =
        arena_json(run->arena, json_pack("{ss ss}", "verdict", "unsupported", "message",
                                         "this may depend on what is not modelled"));
  }
}

// NULL if the proof has no such goal that is still open.
static Failure *failure_like(const Verification *run, const Failure *other) {
  for (unsigned i = 0; other && i < run->proof->goals->len; i++) {
    if (goal_equal(&goal_at(run, i)->goal, &other->goal) &&
        proof_goal_status(goal_at(run, i)) != CLAIM_PROVED)
      return &run->failures[i];
  }
  return NULL;
}

static void take_early_bugs(const Verification *run) {
  FOR_EACH(const Failure, bug, run->shortcuts.bugs) {
    Failure *failure = failure_like(run, bug);
    if (!failure)
      continue;
    failure->finding = bug->finding;
    failure->follows = failure_like(run, bug->follows);
    goal_at(run, (unsigned)(failure - run->failures))->is_explained = true;
    if (failure->follows)
      json_object_set_new(bug->finding, "follows", json_integer(failure->follows - run->failures));
  }
  if (list_length(run->shortcuts.bugs) > 0)
    tell(run);
}

// Goals that are still open may need what nobody has stated of a logic function.
static void try_lemmas(const Verification *run) {
  GPtrArray *guesses = arena_list(run->arena);
  FOR_EACH(const LogicFunction, function,
           proof_is_complete(run->proof) ? NULL : encoder_applied(run->proof->conditions->encoder))
    g_ptr_array_extend(guesses, guess_lemmas(run->arena, run->prover->program, function), NULL,
                       NULL);
  const GPtrArray *used = proof_try_lemmas(run->proof, guesses);
  json_auto_t *texts = json_array();
  FOR_EACH(const Lemma, lemma, used)
    json_array_append_new(texts, json_text(expr_print(run->arena, lemma->clause->predicate)));
  if (used->len > 0)
    json_object_set(outcome_entry(run->outcome), "guessed_lemmas", texts);
}

static void search_thoroughly(Verification *run) {
  tell(run);
  diagnose(run, EFFORT_FULL);
  presume(run, EFFORT_FULL);
}

// Inference has looked for bugs already, and leaves goals that are more often hard than false.
static void prove_then_search(Verification *run) {
  hurry_past_bugs(run);
  proof_attempt(run->proof, EFFORT_FULL);
  try_lemmas(run);
  search_thoroughly(run);
}

// A written goal that the shorter tries leave open is more often false than hard. So the longest
// come last, and only if nothing else settles the function's verdict.
static void search_then_prove(Verification *run) {
  double start = pool_seconds_used();
  if (run->prover->is_settled && leave_rest_to_any(run))
    return;
  if (has_finding(run, "bug") && !proof_attempt_while_hopeful(run->proof))
    leave_rest(run, "bug");
  // Further tries would take long, and the verdict is settled.
  if ((run->proof->function->is_vast || count_unexplained(run, false) >= MANY_OPEN_GOALS) &&
      (leave_rest(run, "bug") || leave_rest(run, "weak")))
    return;
  proof_set_hurried(run->proof, true);
  attempt_long_tries(run);
  try_lemmas(run);
  double unspent = seconds_for(run, SHARE_OF_LADDER, true) - (pool_seconds_used() - start);
  run->ladder_kept = MAX(unspent, 0);
  // Many hard proofs are no reason to search less.
  run->end += shares_one_budget(run) ? MAX(-unspent, 0) : 0;
  double given = seconds_left(run, EFFORT_FULL);
  search_thoroughly(run);
  bool was_pressed = seconds_left(run, EFFORT_FULL) < given / 2 || given <= 0;
  run->ladder_kept = 0;
  if (proof_is_complete(run->proof) || has_finding(run, "bug") || has_finding(run, "weak") ||
      diagnose_is_long_and_bare(run->prover, run->proof) ||
      function_has_linked_contract(run->proof->function))
    return;
  for (unsigned i = 0; i < run->proof->goals->len; i++)
    goal_at(run, i)->is_explained &= !report_is(run->failures[i].finding, "unknown");
  proof_set_hurried(run->proof, false);
  attempt_long_tries(run);
  if (!was_pressed || seconds_left(run, EFFORT_FULL) <= given)
    return;
  for (unsigned i = 0; i < run->proof->goals->len; i++)
    if (!goal_at(run, i)->is_explained)
      run->failures[i].finding = NULL;
  search_thoroughly(run);
}

// A function with no contract needs one, or its callees do, before more tries are of any use.
static void settle_if_hopeless(Verification *run) {
  if (!diagnose_expects_bug(run->prover, run->proof->function))
    return;
  bool has_bad_pointer = false;
  for (unsigned i = 0; i < run->proof->goals->len; i++)
    has_bad_pointer |= json_object_get(run->failures[i].finding, "pointer") != NULL;
  if (has_bad_pointer || (diagnose_is_long_and_bare(run->prover, run->proof) &&
                          (has_finding(run, "bug") || has_finding(run, "weak"))))
    settle(run);
}

// Each further goal would cost as much again. One that is alone still gets all the tries.
static void doubt_if_stalled(Verification *run) {
  unsigned stalled = 0;
  for (unsigned i = 0; i < run->proof->goals->len; i++)
    stalled += run->failures[i].has_stalled_solver;
  if (stalled > 1 && diagnose_expects_bug(run->prover, run->proof->function))
    own_prover(run)->is_doubted = true;
}

void explain_failures(Verification *run) {
  begin_failures(run);
  take_early_bugs(run);
  run->end = pool_seconds_used() + seconds_for(run, SHARE_IN_ALL, false) -
             MIN(run->quick_seconds, seconds_for(run, SHARE_OF_QUICK_PROOF, false)) +
             (2 * MIN(diagnose_overhead(run->proof), shares_one_budget(run) ? 1 : INFINITY));
  if (run->proof->function->is_summarised && list_length(run->shortcuts.bugs) > 0)
    return;
  if (run->prover->settings->automatic)
    hurry_past_bugs(run);
  diagnose(run, EFFORT_QUICK);
  blame_gaps(run);
  doubt_if_stalled(run);
  settle_if_hopeless(run);
  presume(run, EFFORT_QUICK);
  const Settings *settings = run->prover->settings;
  (settings->infer || settings->automatic ? prove_then_search : search_then_prove)(run);
  if (!proof_is_complete(run->proof))
    doubt_siblings(run);
  if (!run->additions && !run->prover->settings->infer &&
      !run->proof->conditions->unsupported.what && !run->prover->is_settled &&
      !diagnose_is_long_and_bare(run->prover, run->proof))
    suggest(run);
}
