#include "infer/support.h"

#include "core/print.h"

#include <string.h>

static const double seconds_to_prove = 0.03, share_when_blind = 0.3;
// What the prover's own search is taken to cost, as its steps are not counted here.
static const double quick_search_seconds = 0.03, full_search_seconds = 0.1, lost_search_seconds = 1;

typedef enum { MEANS_SOLVER, MEANS_QUICK_SEARCH, MEANS_FULL_SEARCH } Means;

// Something to prove: part of a target, or a candidate at a checkpoint.
typedef struct {
  Question question;
  unsigned target;
  const Candidate *candidate;
  const Checkpoint *point;
  const GPtrArray *rests_on; // Candidate; NULL until it is proved
  Means means;               // that proved it last
  bool has_failed;
} Duty;

struct Support {
  Selection *selection;
  Arena *arena;
  GArray *duties;                           // Duty: the targets' first
  bool *is_wanted, *has_duties, *is_needed; // by candidate id
  bool is_trimming;
};

Support *support_new(Selection *selection) {
  Arena *arena = selection->exact->arena;
  unsigned count = selection->candidates->len + 1;
  Support *support = ARENA_NEW(arena, Support);
  *support = (Support){
      selection,
      arena,
      arena_own(arena, g_array_new(false, false, sizeof(Duty)), (GDestroyNotify)g_array_unref),
      ARENA_ARRAY(arena, bool, count),
      ARENA_ARRAY(arena, bool, count),
      ARENA_ARRAY(arena, bool, count),
      false};
  return support;
}

static Duty *duty_at(const Support *support, unsigned index) {
  return &g_array_index(support->duties, Duty, index);
}

void support_add_target(Support *support, unsigned target, Question question) {
  Duty duty = {.question = question, .target = target};
  g_array_append_val(support->duties, duty);
}

void support_add_candidate(Support *support, const Candidate *candidate) {
  support->is_wanted[candidate->id] = true;
}

static bool is_alive(const Support *support, const Candidate *candidate) {
  return support->selection->standings[candidate->id] == STANDING_ALIVE;
}

static bool is_done(const Support *support, const Duty *duty) {
  FOR_EACH(const Candidate, candidate, duty->rests_on)
    if (!is_alive(support, candidate))
      return false;
  return duty->rests_on != NULL;
}

static bool need(Support *support, const Candidate *candidate) {
  if (support->is_needed[candidate->id])
    return false;
  support->is_needed[candidate->id] = true;
  if (support->has_duties[candidate->id])
    return true;
  support->has_duties[candidate->id] = true;
  Checker *checker = support->selection->exact;
  FOR_EACH(const Checkpoint, point, checker->checkpoints)
    if (point->shape == candidate->shape) {
      Duty duty = {.question = point->question, .candidate = candidate, .point = point};
      duty.question.formula = checker_claim(checker, candidate, point->state);
      g_array_append_val(support->duties, duty);
    }
  return true;
}

static bool counts(const Support *support, const Duty *duty) {
  return duty->candidate ? support->is_needed[duty->candidate->id] : !duty->has_failed;
}

static void mark_needed(Support *support) {
  const GPtrArray *candidates = support->selection->candidates;
  memset(support->is_needed, 0, candidates->len);
  FOR_EACH(const Candidate, candidate, candidates)
    if (support->is_wanted[candidate->id] && is_alive(support, candidate))
      need(support, candidate);
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    for (unsigned i = 0; i < support->duties->len; i++) {
      const GPtrArray *rests_on = duty_at(support, i)->rests_on;
      if (counts(support, duty_at(support, i)) && is_done(support, duty_at(support, i)))
        FOR_EACH(const Candidate, candidate, rests_on)
          has_grown |= need(support, candidate);
    }
  }
}

// Candidates come before targets, so that no more is built on one that falls.
static Duty *next_duty(Support *support) {
  mark_needed(support);
  Duty *target = NULL;
  for (unsigned i = 0; i < support->duties->len; i++) {
    Duty *duty = duty_at(support, i);
    if (!counts(support, duty) || is_done(support, duty))
      continue;
    if (duty->candidate)
      return duty;
    target = target ? target : duty;
  }
  return target;
}

// The prover's search does not say what it used, so its proof rests on all that is alive.
static bool search(Support *support, Duty *duty, const GPtrArray *alive, bool is_patient) {
  Selection *selection = support->selection;
  const Prover *prover = selection->hunt->prover;
  const Conditions *conditions = selection->exact->conditions;
  Claim claim = checker_pose(selection->exact, duty->question, alive);
  if (!selection->problem.premises)
    selection->problem =
        (Problem){encoder_terms(conditions->encoder), NULL, conditions->facts,
                  prover_premises(prover, conditions->encoder, selection->hunt->function, NULL)};
  Settings settings = *prover->settings;
  settings.second_opinion = false;
  Problem problem = selection->problem;
  problem.settings = &settings;
  g_autoptr(GPtrArray) claims = g_ptr_array_new();
  list_add(claims, &claim);
  tactic_prove(&problem, claims, EFFORT_QUICK);
  selection->seconds -= quick_search_seconds;
  Means means = MEANS_QUICK_SEARCH;
  if (claim.status == CLAIM_OPEN && is_patient) {
    // Many wrong candidates get this far where counterexamples tell little.
    double share = selection->is_blind && duty->candidate ? share_when_blind : 1;
    settings.timeout = share * selection->hunt->seconds;
    tactic_prove(&problem, claims, EFFORT_FULL);
    selection->seconds -=
        claim.status == CLAIM_OPEN ? share * lost_search_seconds : full_search_seconds;
    means = MEANS_FULL_SEARCH;
  }
  g_debug("search %d: %d", means, claim.status);
  if (claim.status != CLAIM_PROVED)
    return false;
  GPtrArray *rests_on = arena_list(support->arena);
  FOR_EACH(const Candidate, candidate, alive)
    if (checker_reaches(selection->exact, candidate, duty->question))
      list_add(rests_on, candidate);
  duty->rests_on = rests_on;
  duty->means = means;
  return true;
}

// Whether the prover's whole search may succeed where the solver has just given that answer.
static bool deserves_patience(const Support *support, const Duty *duty, Answer answer) {
  const Selection *selection = support->selection;
  const Candidate *candidate = duty->candidate;
  // A candidate that no counterexample was sought to is likely to be wrong.
  if (!selection->is_patient || support->is_trimming ||
      (selection->is_blind && candidate && !duty->point->is_back && !candidate->is_deep) ||
      (candidate && !checker_handles(selection->fine, candidate)))
    return false;
  // With nothing left to instantiate, it takes a lemma or a witness to get further.
  return answer != ANSWER_UNKNOWN || !solver_meets_instances(selection->exact->solver) ||
         list_length(selection->hunt->prover->program->lemmas) > 0 ||
         (candidate && (candidate->is_deep || candidate->is_nonlinear));
}

// Tries what is needed anyway, then the plain candidates too, then all: each step invites a proof
// that needs more, and makes the solver slower.
static bool discharge(Support *support, Duty *duty) {
  Selection *selection = support->selection;
  const GPtrArray *alive = selection_alive(selection, selection->exact);
  GPtrArray *rests_on = arena_list(support->arena);
  Answer answer = ANSWER_UNKNOWN;
  unsigned tried = G_MAXUINT;
  for (unsigned step = 0; step < 3 && selection_has_time(selection) && duty->means == MEANS_SOLVER;
       step++) {
    g_autoptr(GPtrArray) assumed = g_ptr_array_new();
    FOR_EACH(const Candidate, candidate, alive)
      if (support->is_needed[candidate->id] ||
          step > (candidate->is_deep || candidate->is_nonlinear))
        list_add(assumed, candidate);
    if (assumed->len == tried)
      continue;
    tried = assumed->len;
    double seconds = assumed->len == alive->len ? seconds_to_prove : seconds_to_prove / 4;
    answer = checker_ask(selection->exact, duty->question, assumed, seconds, rests_on);
    if (answer == ANSWER_UNSAT) {
      duty->rests_on = rests_on;
      return true;
    }
  }
  if (answer == ANSWER_SAT && tried == alive->len && solver_is_exact(selection->exact->solver) &&
      list_length(selection->hunt->prover->program->lemmas) == 0) {
    if (duty->candidate)
      selection_fell(selection, selection->exact, duty->point);
    return false;
  }
  if (support->is_trimming && duty->means != MEANS_QUICK_SEARCH)
    return false;
  return selection_has_time(selection) &&
         search(support, duty, alive, deserves_patience(support, duty, answer));
}

bool support_settle(Support *support, bool persists) {
  bool all_hold = true;
  for (Duty *duty = NULL; (all_hold || persists) && (duty = next_duty(support));) {
    if (discharge(support, duty))
      continue;
    if (duty->candidate) {
      g_debug("not proved %s: %s", duty->point->is_back ? "after an iteration" : "on entry",
              expr_print(support->arena, duty->candidate->predicate));
      support->selection->standings[duty->candidate->id] = STANDING_FALLEN;
    } else {
      duty->has_failed = true;
      all_hold = false;
    }
  }
  return all_hold;
}

GPtrArray *support_needed(const Support *support) {
  GPtrArray *needed = arena_list(support->arena);
  FOR_EACH(const Candidate, candidate, support->selection->candidates)
    if (support->is_needed[candidate->id])
      list_add(needed, candidate);
  return needed;
}

static unsigned total_cost(const Support *support) {
  unsigned total = 0;
  // Each clause costs something beyond its size.
  FOR_EACH(const Candidate, candidate, support_needed(support))
    total += candidate->cost + 4;
  return total;
}

static void try_without(Support *support, const Candidate *unwanted) {
  Selection *selection = support->selection;
  size_t size = selection->candidates->len * sizeof(Standing);
  g_autofree Standing *standings = g_memdup2(selection->standings, size);
  g_autoptr(GArray) duties = g_array_copy(support->duties);
  unsigned cost = total_cost(support);
  FOR_EACH(const Candidate, candidate, selection->candidates)
    if (candidate == unwanted ||
        (candidate->cost >= unwanted->cost && !support->is_needed[candidate->id]))
      selection->standings[candidate->id] = STANDING_SHELVED;
  if (support_settle(support, false) && total_cost(support) < cost) {
    standings[unwanted->id] = STANDING_SHELVED;
  } else {
    for (unsigned i = 0; i < support->duties->len; i++)
      if (i < duties->len)
        *duty_at(support, i) = g_array_index(duties, Duty, i);
      else
        duty_at(support, i)->rests_on = NULL;
  }
  memcpy(selection->standings, standings, size);
  mark_needed(support);
}

void support_trim(Support *support) {
  const GPtrArray *candidates = support->selection->candidates;
  support->is_trimming = true;
  for (unsigned i = candidates->len; i-- > 0 && selection_has_time(support->selection);) {
    const Candidate *candidate = candidates->pdata[i];
    if (support->is_needed[candidate->id] && !support->is_wanted[candidate->id])
      try_without(support, candidate);
  }
  support->is_trimming = false;
}

bool support_meets(const Support *support, unsigned target) {
  for (unsigned i = 0; i < support->duties->len; i++) {
    const Duty *duty = duty_at(support, i);
    if (!duty->candidate && duty->target == target && (duty->has_failed || !is_done(support, duty)))
      return false;
  }
  return true;
}

unsigned support_failure(const Support *support) {
  for (unsigned i = 0; i < support->duties->len; i++)
    if (duty_at(support, i)->has_failed)
      return duty_at(support, i)->target;
  return 0;
}
