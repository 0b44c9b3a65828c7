// The work on one program: its functions and lemmas, and the rounds that give them outcomes.
#pragma once

#include "pipeline/progress.h"
#include "pipeline/recall.h"

// A function, a lemma or, with neither, the axioms as a whole.
typedef struct {
  const Function *function;
  const Lemma *lemma;
  bool is_shown, is_queued, has_had_easy_try, was_in_easy_round;
  const char *hard_verdict; // if its easy try is put off: see recall_hard_verdict
  json_t *outcome;          // NULL until it is finished
  json_t *interim;          // what is known meanwhile, as in interim.h; may be NULL
  Slot *slot;               // in the cache; may be NULL
  GPtrArray *callers;       // Unit: of a function; NULL until some verdict rests on callers
  double share;             // of the run's allowance, at its last try; or 0
  json_t *recalled;         // from the slot, until the unit is finished with it
} Unit;

// Of the shown units of all programs.
typedef struct {
  unsigned done, total;
} Tally;

typedef struct {
  Arena *arena;
  Prover prover;
  const char *build;
  Recall *recall; // may be NULL
  const Progress *progress;
  Tally *tally;
  Unit *functions, *lemmas; // one for each of the program's
  Unit axioms;
  GPtrArray *units; // Unit: all those
  GPtrArray *queue; // Unit: those that are to be finished
} Run;

typedef enum {
  ROUND_WHOLE,     // without a time limit: each unit to its end
  ROUND_GLANCE,    // a moment for each, which is over if a test shows a bug
  ROUND_UNDECIDED, // only those that have no verdict yet
  ROUND_REST,
} RoundKind;

// Takes the units that it finishes out of the queue. False if the run's allowance leaves it nothing
// to do.
bool units_work(Run *run, RoundKind kind, double seconds);
// Makes do with what is known of those that are still in the queue.
void units_cut_off(Run *run);
uint32_t unit_size(const Unit *unit);
// The place of the first least load.
unsigned lightest_of(const uint64_t *loads, unsigned count);
