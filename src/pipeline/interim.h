// What is known of a function that is not finished: an outcome whose entry has "cut_off", as has
// each goal that is still open. It is never `proved`, and never cached.
#pragma once

#include "diagnose/diagnose.h"
#include "pipeline/outcome.h"

// From a job, sends on `outcome` with the goals as they are now, unless all are proved. `failures`
// has one for each goal, or is NULL.
void interim_tell(const Prover *prover, const json_t *outcome, const Proof *proof,
                  const Failure *failures);
// Makes the outcome such a one, for the reason that holds now.
void interim_mark(json_t *outcome);
// Adds to an outcome, finished or not, what an earlier and unfinished one knew better.
void interim_hand_on(const json_t *earlier, json_t *outcome);
// The bugs that a few tests show, before any proof is tried. If there is none, it only sends on
// the list of goals, and gives NULL.
json_t *interim_from_tests(const Prover *prover, const Function *function);
