// ACSL expressions that the user types at a point of a path.
#pragma once

#include "explore/trail.h"

// These return NULL, and set `problem`, if the text means nothing there.
const Expr *question_predicate(const Explorer *explorer, const Trail *trail, const char *text,
                               const char **problem);
// A term or a predicate.
const Expr *question_value(const Explorer *explorer, const Trail *trail, const char *text,
                           const char **problem);
