// What to expect of a function that has no contract, before anything is proved of it. Each proof
// here may be an outline.
#pragma once

#include "prove/proof.h"

// Whether it has no written contract, and none is being inferred.
bool diagnose_is_unspecified(const Prover *prover, const Function *function);
// Whether it says nothing of the pointers that it takes, so that a bug is likely.
bool diagnose_expects_bug(const Prover *prover, const Function *function);
// Whether the proof is so long that such a bug costs far less to find than the goals do to try.
bool diagnose_is_cheaper(const Proof *proof);
// Whether both hold, or it is doubted; and no contract was inferred for it either.
bool diagnose_is_long_and_bare(const Prover *prover, const Proof *proof);
// Whether the proof is that long, or the verdict is settled and the proof is not short.
bool diagnose_tests_first(const Prover *prover, const Proof *proof);

typedef enum {
  BARE_PASSES,
  BARE_IS_SUSPECT, // a run breaks something else, or may not count
  BARE_FAILS,      // at one of its own accesses or calls
} BareFailure;
// Runs a function of which a bug is expected on null pointers and on empty objects.
BareFailure diagnose_on_bare_inputs(const Prover *prover, const Function *function);

typedef enum {
  OUTLOOK_OPEN,
  OUTLOOK_POOR,     // it is long, and is suspect or takes for granted that its pointers are valid
  OUTLOOK_HOPELESS, // a run breaks one of its own goals
} Outlook;
Outlook diagnose_outlook(const Prover *prover, const Proof *proof);
