// Horn clauses over linear integer arithmetic, by Z3's Spacer. Its answers are only guesses: what
// is not linear is taken for an unknown. For use inside a pool job.
#pragma once

#include "logic/term.h"

#include <jansson.h>

// Where `condition` and all of `premises` hold, so does `conclusion`.
typedef struct {
  Term condition;
  GPtrArray *premises; // Term: applications of the relations
  Term conclusion;     // likewise; NULL for false
} HornClause;

// `relations` holds Symbol. Gives NULL, or for each a formula that meets the clauses. A formula is
// true, false, a number, {"argument": index}, or [operator, operands...], with one of the operators
// and or not ite = <= < + - * div mod.
json_t *horn_solve(const GPtrArray *relations, const GPtrArray *clauses, double seconds);
