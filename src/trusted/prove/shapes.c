#include "prove/shapes.h"

void proof_use_shapes(Proof *proof, const GPtrArray *shapes) {
  FOR_EACH(const Shapes, each, shapes) {
    FOR_EACH(const ProofGoal, goal, proof->goals) {
      FOR_EACH(Claim, claim, shapes_prove(each, &goal->goal) ? goal->claims : NULL)
        claim->status = CLAIM_PROVED;
    }
  }
}

// Without hints, a check that seems too plain to be listed may not be.
bool proof_is_complete_by_shapes(const Proof *proof, const GPtrArray *shapes) {
  return proof_is_complete(proof) && shapes->len > 0 &&
         shapes_prove_all(shapes->pdata[shapes->len - 1]);
}
