// Guards against proofs that say nothing: contradictory axioms, a precondition that no input meets,
// and recursive definitions that never end.
#pragma once

#include "pipeline/outcome.h"

// For an outcome whose goals are proved. Each makes its verdict worse if there is cause.
void vacuity_check_definitions(json_t *outcome, const Prover *prover, const Problem *problem,
                               Encoder *encoder);
// Returns whether the axioms among the premises are contradictory.
bool vacuity_check_axioms(json_t *outcome, const Problem *problem);
void vacuity_check_precondition(json_t *outcome, const Proof *proof);

// An outcome for all the program's axioms together.
json_t *vacuity_of_program(const Prover *prover);
