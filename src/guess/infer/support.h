// Proofs on demand: of the targets, and of just those candidates that some proof rests on.
#pragma once

#include "infer/selection.h"

typedef struct Support Support;

Support *support_new(Selection *selection);
// `target` is any number by which the caller knows the question; several may share one.
void support_add_target(Support *support, unsigned target, Question question);
// Wants the candidate proved for its own sake.
void support_add_candidate(Support *support, const Candidate *candidate);

// Proves what it can, felling the candidates that it needs and cannot prove. Unless it `persists`,
// it stops at the first target that fails. Returns whether every target holds.
bool support_settle(Support *support, bool persists);
// Makes the set of needed candidates cheaper, keeping every target that holds.
void support_trim(Support *support);

bool support_meets(const Support *support, unsigned target);
// The first target that failed.
unsigned support_failure(const Support *support);
// Candidate: those that are proved and needed, cheapest first.
GPtrArray *support_needed(const Support *support);
