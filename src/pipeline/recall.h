// Whole outcomes in the cache, so that a function or lemma that nothing has touched costs no work.
// An outcome is keyed by every part of the program that its verification can see, and its places
// move with those parts.
#pragma once

#include "diagnose/diagnose.h"
#include "pipeline/outcome.h"

typedef struct Slot Slot;

// NULL if the settings allow no outcome to be kept.
Recall *recall_new(Arena *arena, const Prover *prover);
// For a function whose contract has changed since.
void recall_note_change(Recall *recall, const Function *function);
// For a function, a lemma or, with neither, the axioms as a whole.
Slot *recall_slot(Recall *recall, const char *question, const Function *function,
                  const Lemma *lemma);
// For a guess that a proof will check. It is kept through edits to the bodies of callees whose
// contracts say all that they do.
Slot *recall_slot_of_guess(Recall *recall, const char *question, const Function *function);
// A new reference, or NULL.
json_t *slot_load(const Slot *slot);
void slot_store(const Slot *slot, const json_t *outcome);

// The verdict that a function of this name and file last got after it had no easy proof, or NULL.
// It may be stale, so it only orders the work.
const char *recall_hard_verdict(Recall *recall, const Function *function);
void recall_set_hard_verdict(Recall *recall, const Function *function, const char *verdict);

// Explaining a failed proof is dear, and seldom enters every callee. So that outcome, and the
// answer of each stage on the way, is also kept under the proof's conditions and the bodies that
// were entered, and outlives edits to the others. The whole outcome answers the question "".
const Archive *recall_archive(Recall *recall, const Proof *proof);
