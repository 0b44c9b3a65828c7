// What a callee's contract could say besides, and its body proves.
#pragma once

#include "core/builder.h"
#include "infer/shape.h"
#include "prove/proof.h"

// Expr: postconditions that the body proves, smallest first.
GPtrArray *contract_provable_ensures(Arena *arena, const Prover *prover, const Function *callee);
// A frame that the body proves, to replace the one written `assigns` clause; or NULL.
const Frame *contract_narrower_frame(Arena *arena, const Prover *prover, const Function *callee);
// Tries the goals of the proof that `wanted` accepts. Returns whether all of them hold.
bool proof_check(Proof *proof, Effort effort, bool (*wanted)(const Goal *goal, const void *data),
                 const void *data);
