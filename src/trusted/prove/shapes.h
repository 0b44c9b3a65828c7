// Goals that the shape analysis proves. Like the conditions, it takes for granted only the checks
// that a run has passed, so a proof may take some goals from each.
#pragma once

#include "prove/proof.h"
#include "shape/shape.h"

// `shapes` (Shapes) may be NULL.
void proof_use_shapes(Proof *proof, const GPtrArray *shapes);
// Whether they have settled a proof that has no hints.
bool proof_is_complete_by_shapes(const Proof *proof, const GPtrArray *shapes);
