// Which of a proof's goals are put to the tactics, in what groups, and when to stop.
#include "prove/proof.h"

typedef struct {
  bool (*is_due)(const ProofGoal *goal);
  void (*attempt)(const Proof *proof, const GPtrArray *goals);
  unsigned group;         // so many goals are tried together
  unsigned most_failures; // after which it stops
  bool grows;             // each group is twice the last, until a goal fails
} Policy;

// Returns whether it tried all the goals that were due.
static bool attempt_by(const Proof *proof, Policy policy) {
  g_autoptr(GPtrArray) goals = g_ptr_array_new();
  for (unsigned next = 0, failures = 0;; policy.group *= policy.grows && !failures ? 2 : 1) {
    g_ptr_array_set_size(goals, 0);
    for (; next < proof->goals->len && goals->len < policy.group; next++)
      if (policy.is_due(proof->goals->pdata[next]))
        list_add(goals, proof->goals->pdata[next]);
    if (goals->len == 0 || failures >= policy.most_failures)
      return goals->len == 0;
    policy.attempt(proof, goals);
    FOR_EACH(const ProofGoal, goal, goals)
      failures += proof_goal_status(goal) != CLAIM_PROVED;
  }
}

static bool is_open(const ProofGoal *goal) {
  return !goal->is_explained && proof_goal_status(goal) == CLAIM_OPEN;
}

static bool is_untried(const ProofGoal *goal) {
  FOR_EACH(const Claim, claim, goal->claims)
    if (claim->status != CLAIM_PROVED && claim->has_climbed)
      return false;
  return is_open(goal);
}

static void attempt_at_once(const Proof *proof, const GPtrArray *goals, Effort effort) {
  g_autoptr(GPtrArray) claims = g_ptr_array_new();
  FOR_EACH(const ProofGoal, goal, goals)
    FOR_EACH(Claim, claim, goal->claims)
      if (claim->status == CLAIM_OPEN && !claim->has_climbed)
        list_add(claims, claim);
  if (claims->len > 0)
    tactic_prove(&proof->problem, claims, effort);
}

// A goal that is reached many times has one budget. So its claims take turns, until one fails.
static void attempt_in_turns(const Proof *proof, const GPtrArray *goals) {
  g_autofree double *spent = g_new0(double, goals->len);
  g_autofree Claim **latest = g_new0(Claim *, goals->len);
  g_autoptr(GPtrArray) claims = g_ptr_array_new();
  do {
    g_ptr_array_set_size(claims, 0);
    for (unsigned i = 0; i < goals->len; i++) {
      if (latest[i] && latest[i]->status != CLAIM_PROVED)
        continue;
      spent[i] += latest[i] ? latest[i]->seconds : 0;
      latest[i] = NULL;
      FOR_EACH(Claim, claim, ((const ProofGoal *)goals->pdata[i])->claims)
        if (!latest[i] && claim->status == CLAIM_OPEN &&
            spent[i] < MAX(proof->problem.settings->timeout, 1))
          list_add(claims, latest[i] = claim);
    }
    if (claims->len > 0)
      tactic_prove(&proof->problem, claims, EFFORT_FULL);
  } while (claims->len > 0);
}

// Before inference, most goals that fail once fail each time that they are reached. So each goal
// gets a few claims at a time, and more only while all succeed.
static void attempt_warily(const Proof *proof, const GPtrArray *goals) {
  g_autoptr(GPtrArray) claims = g_ptr_array_new();
  for (unsigned most = 1; most == 1 || claims->len > 0; most *= 4) {
    g_ptr_array_set_size(claims, 0);
    FOR_EACH(const ProofGoal, goal, goals) {
      unsigned known = claims->len;
      bool has_failed = false;
      FOR_EACH(Claim, claim, goal->claims) {
        has_failed |=
            claim->status == CLAIM_REFUTED || (claim->status == CLAIM_OPEN && claim->has_climbed);
        if (claim->status == CLAIM_OPEN && claims->len - known < most)
          list_add(claims, claim);
      }
      g_ptr_array_set_size(claims, (int)(has_failed ? known : claims->len));
    }
    if (claims->len > 0)
      tactic_prove(&proof->problem, claims, EFFORT_QUICK);
  }
}

static void attempt_least(const Proof *proof, const GPtrArray *goals) {
  attempt_at_once(proof, goals, EFFORT_LEAST);
}

static void attempt_quickly(const Proof *proof, const GPtrArray *goals) {
  bool is_wary = proof->problem.settings->automatic;
  attempt_at_once(proof, goals, is_wary ? EFFORT_LEAST : EFFORT_QUICK);
  if (is_wary)
    attempt_warily(proof, goals);
}

static void attempt_fully(const Proof *proof, const GPtrArray *goals) {
  attempt_quickly(proof, goals);
  attempt_in_turns(proof, goals);
}

// After many hard claims that held, the next is worth more tries than starting afresh costs.
static void attempt_easily(const Proof *proof, const GPtrArray *goals) {
  enum { MANY_HARD_CLAIMS = 4 };
  unsigned hard = 0;
  FOR_EACH(const ProofGoal, goal, proof->goals)
    FOR_EACH(const Claim, claim, goal->claims)
      hard += claim->has_climbed || list_length(claim->used) > 0;
  FOR_EACH(const ProofGoal, goal, goals) {
    FOR_EACH(Claim, claim, goal->claims)
      claim->is_hurried = true;
    tactic_prove(&proof->problem, goal->claims,
                 hard < MANY_HARD_CLAIMS ? EFFORT_QUICK : EFFORT_FULL);
  }
}

static Policy all_at_once(void (*attempt)(const Proof *proof, const GPtrArray *goals)) {
  return (Policy){is_open, attempt, .group = UINT_MAX, .most_failures = UINT_MAX};
}

static void set_waits_after(const Proof *proof, unsigned failures) {
  FOR_EACH(const ProofGoal, goal, proof->goals)
    FOR_EACH(Claim, claim, goal->claims)
      claim->waits_after = failures;
}

void proof_set_hurried(const Proof *proof, bool is_hurried) {
  FOR_EACH(const ProofGoal, goal, proof->goals)
    FOR_EACH(Claim, claim, goal->claims)
      claim->is_hurried = is_hurried;
}

void proof_glance(const Proof *proof) {
  enum { MANY_FAILURES = 24 };
  set_waits_after(proof, MANY_FAILURES);
  attempt_by(proof, all_at_once(attempt_least));
  set_waits_after(proof, 0);
}

static bool has_waited(const GPtrArray *goals) {
  FOR_EACH(const ProofGoal, goal, goals)
    FOR_EACH(const Claim, claim, goal->claims)
      if (claim->status == CLAIM_OPEN && !claim->tried)
        return true;
  return false;
}

static void attempt_after_glance(const Proof *proof, const GPtrArray *goals) {
  if (has_waited(goals))
    proof_glance(proof);
  attempt_warily(proof, goals);
}

void proof_attempt(Proof *proof, Effort effort) {
  attempt_by(proof, all_at_once(effort == EFFORT_LEAST   ? attempt_least
                                : effort == EFFORT_QUICK ? attempt_quickly
                                                         : attempt_fully));
}

void proof_attempt_each_until(Proof *proof, unsigned failures) {
  attempt_by(proof,
             (Policy){is_open, attempt_in_turns, .group = failures, .most_failures = failures});
}

bool proof_attempt_while_hopeful(Proof *proof) {
  // In a vast function each failure is dear, and the first finding ends the work.
  unsigned count = proof->function->is_vast ? 1 : 4;
  return attempt_by(proof, (Policy){is_untried, attempt_after_glance, .group = count,
                                    .most_failures = count, .grows = true});
}

static void attempt_flawlessly(const Proof *proof, const GPtrArray *goals) {
  enum { FEW_FAILURES = 4 };
  set_waits_after(proof, FEW_FAILURES);
  attempt_least(proof, goals);
  set_waits_after(proof, 0);
  g_autoptr(GPtrArray) alone = g_ptr_array_new();
  FOR_EACH(const ProofGoal, goal, goals) {
    g_ptr_array_set_size(alone, 0);
    list_add(alone, goal);
    attempt_warily(proof, alone);
    if (proof_goal_status(goal) != CLAIM_PROVED)
      return;
  }
}

static bool is_unproved(const ProofGoal *goal) {
  return proof_goal_status(goal) != CLAIM_PROVED;
}

void proof_attempt_while_flawless(Proof *proof) {
  attempt_by(proof, (Policy){is_unproved, attempt_flawlessly, .group = 8, .most_failures = 1,
                             .grows = true});
}

bool proof_attempt_if_easy(Proof *proof) {
  proof_attempt(proof, EFFORT_LEAST);
  FOR_EACH(const ProofGoal, goal, proof->goals)
    if (proof_goal_status(goal) == CLAIM_REFUTED)
      return false;
  attempt_by(proof, (Policy){is_open, attempt_easily, .group = 1, .most_failures = 1});
  return proof_is_complete(proof);
}
