// The checks of types, alignments and inner arrays, for the pointers that the analysis doubts.
#pragma once

#include "front/c/finish/optional.h"

// Copies the statement, unless it is such a check that cannot fail.
void objects_place(Placing *placing, const Stmt *stmt);
// Adds to `claims`, which may be NULL, that what they call valid lies in the arrays that it comes
// from. Whoever assumes them does not know of those arrays. `loop` is NULL for postconditions.
void objects_confine_claims(Placing *placing, GPtrArray *claims, const Loop *loop);
// Adds to the postconditions that what they say of the result suits the type of its object.
void objects_type_results(Placing *placing, GPtrArray *claims);
// What the callee's own proof takes for granted of the pointers that it receives.
void objects_check_call(Placing *placing, const Stmt *call);
// The pointer type that needs the most alignment, of those that the function or a callee converts a
// looser pointer to. NULL if there is none.
const Type *strictest_conversion(Arena *arena, const Function *function);
// Whether an object of the one type may have a part that the other may access, or the reverse.
bool types_may_meet(const Type *a, const Type *b);
// Of the pointers in memory that `expr`, from the callee's precondition, may read. With `with_own`,
// of the arguments that it names too.
unsigned doubts_at_call(const Program *program, const Expr *expr, const Stmt *call, bool with_own);
