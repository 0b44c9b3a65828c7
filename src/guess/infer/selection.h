// One tier's job. Counterexamples first weed the candidates down to those that look inductive
// together. Then each target is proved from them, and only what those proofs rest on is proved in
// turn. Last, whatever a cheaper candidate can replace is dropped.
#pragma once

#include "infer/checker.h"

#include <jansson.h>

typedef struct {
  const Hunt *hunt;
  unsigned count; // of the hunt's candidates that take part
  Tier tier;
  bool salvages;
  // From one tier to the next:
  unsigned hardest;       // the target that failed, which is tried first
  const GPtrArray *alive; // Candidate: the linear ones that seemed inductive
  bool is_plausible;      // no target had a counterexample, though some proof failed
} SelectionRequest;

// Its budget of solver work.
double selection_seconds(const SelectionRequest *request);
// Indexes in "chosen", "alive", "met" and each of "variants"; and "hardest" and "plausible".
json_t *selection_run(const SelectionRequest *request);

// The rest is shared by the job's stages.

typedef enum {
  STANDING_ALIVE,
  STANDING_SHELVED, // it seems to follow from others, and waits in case they fall
  STANDING_DORMANT, // no counterexample has called for it yet
  STANDING_FALLEN,
} Standing;

typedef struct {
  const Hunt *hunt;
  GPtrArray *candidates; // Candidate, cheapest first
  Standing *standings;   // by id
  Checker *exact, *ground;
  Checker *rough;  // a bounded one, or else `ground`
  Checker *fine;   // that one again, but with products if a candidate has one
  double seconds;  // what is left of the budget, but for the checkers' own work
  bool is_blind;   // the targets rest on recursive functions, of which short arrays tell little
  bool is_patient; // the prover's whole search may be spent on one question
  Problem problem; // for that search; its premises are filled in when first needed
} Selection;

bool selection_has_time(const Selection *selection);
// checker_ask under all that is alive, for a counterexample.
Answer selection_refute(Selection *selection, Checker *checker, Question question,
                        GPtrArray *needed);
// Those that are alive and that the checker handles.
GPtrArray *selection_alive(const Selection *selection, Checker *checker);
// Fells each candidate that the checker's last model refutes at the checkpoint. Returns how many.
unsigned selection_fell(Selection *selection, Checker *checker, const Checkpoint *point);

// Brings those with that standing alive. Returns whether there was any.
bool selection_recall(Selection *selection, Standing from);

// Fells candidates until the checker finds no counterexample to any that is alive. One that a
// dormant candidate rules out wakes that candidate instead.
void weed_candidates(Selection *selection, Checker *checker);
// Wakes candidates until the question has no counterexample that they rule out. Returns the
// checker's last answer, and sets `*has_woken` if any woke.
Answer weed_probe(Selection *selection, Checker *checker, Question question, bool *has_woken);
void weed_shelve_implied(Selection *selection);
// Keeps the preconditions that can hold along with the cheaper ones.
void weed_preconditions(Selection *selection);
