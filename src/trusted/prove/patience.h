// How much may be spent on guesses that fail, in the trials of a callee with no contract and where
// the verdict is settled. It counts facts and tries, so neither load nor the cache bears on it.
#pragma once

#include "prove/proof.h"

typedef struct {
  bool is_endless;
  bool pays_for_success; // where even that is dear: trials that repeat, or a long function
  bool pays_for_evident; // where the conditions themselves are dear
  unsigned long wasted;
} Patience;

// For the guesses in one proof of the function, or in the trials of its recursion.
Patience patience_for(const Prover *prover, const Function *function, bool is_on_trial);
bool patience_is_over(const Patience *patience);
// Works on each Claim with EFFORT_QUICK, and with ever less as more of them fail.
void patience_prove(Patience *patience, const Problem *problem, const GPtrArray *claims);
