// Guards against proofs that say nothing: contradictory axioms, a precondition that no input meets,
// and recursive definitions that never end.
#pragma once

#include "prove/judgement.h"

// For a judgement whose goals are proved. Each makes its verdict worse if there is cause.
void vacuity_check_definitions(Judgement *judgement, const Prover *prover, const Problem *problem,
                               Encoder *encoder);
// Returns whether the axioms among the premises are contradictory.
bool vacuity_check_axioms(Judgement *judgement, const Problem *problem);
void vacuity_check_precondition(Judgement *judgement, const Proof *proof);
