// The outcome of a public function in which tests have found a bug, and which is not proved at all.
#pragma once

#include "diagnose/fuzzing.h"
#include "pipeline/outcome.h"

// In a worker, whose copy of the program it changes. NULL if they find none. Its member "texts"
// holds those that show the bugs.
json_t *fuzzed_outcome(const Prover *prover, const Function *function, TestPlan plan);
// Adds the function's contract, once that is settled.
void fuzzed_complete(const Program *program, const Function *function, json_t *outcome);
// Gives an outcome that is undecided the bugs that tests find.
void fuzzed_add_to(const Prover *prover, const Function *function, json_t *outcome);
