// CBMC's contracts and built-ins, as the rest of the C front end meets them.
#pragma once

#include "front/c/lower/lowering.h"

// `clauses` (CbmcClause) are those of one declaration, whose parameters are in scope.
void cbmc_read_contract(Lowering *lowering, const GPtrArray *clauses);
// CbmcClause: those in front of a loop's body. NULL for none.
const GPtrArray *cbmc_loop_clauses(const Node *body);
void cbmc_read_loop(Lowering *lowering, const Node *body, Loop *loop);

// False if `name` is left to others. `result` is NULL for void.
bool cbmc_lower_call(Lowering *lowering, const Node *call, const char *name, const Expr **result);
bool cbmc_is_implication(Lowering *lowering, const Node *conditional);

// Once every function has its body: puts the predicates in place, and the contracts together.
void cbmc_finish(Loader *loader);
// Once calls are linked: adds to the frames what CBMC adds unasked.
void cbmc_complete_frames(Loader *loader);
