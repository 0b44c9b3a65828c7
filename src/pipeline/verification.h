// The work on one function, which function.c leads and explain.c finishes if the proof fails.
#pragma once

#include "analysis/callers.h"
#include "pipeline/interim.h"
#include "pipeline/recall.h"
#include "pipeline/shortcuts.h"

typedef struct {
  Arena *arena;
  const Prover *prover;
  Recall *recall;         // may be NULL
  const Archive *archive; // may be NULL
  Visits visits;
  const Additions *additions; // may be NULL
  Proof *proof;
  Failure *failures; // one for each goal of the proof
  Shortcuts shortcuts;
  GPtrArray *shapes; // Shapes; may be NULL
  json_t *outcome;
  bool is_prejudged;    // it was settled by its looks, with no run to show for that
  double quick_seconds; // that the quick proof took
  double ladder_kept;   // what a thorough search leaves to the longest tries, if they come after it
  double end;           // of the time for the open goals, as pool_seconds_used counts
} Verification;

static inline ProofGoal *goal_at(const Verification *run, unsigned index) {
  return run->proof->goals->pdata[index];
}

static inline void tell(const Verification *run) {
  interim_tell(run->prover, run->outcome, run->proof, run->failures);
}

// Its callers say what it may presume.
static inline bool has_entries(const Verification *run) {
  return recursion_entries(run->arena, run->prover->program, run->proof->function) != NULL;
}

// explain.c:
void begin_failures(Verification *run);
// Whether tests on small heaps show a bug. The solver's searches are at their slowest there.
bool fails_on_heaps(Verification *run);
// Whether a function in which a bug is expected shows one before any goal is tried.
bool fails_at_once(Verification *run, const Function *function);
// Gives each goal that is left a longer proof or a finding.
void explain_failures(Verification *run);
