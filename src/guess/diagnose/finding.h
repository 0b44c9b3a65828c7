// What the report says of a failed goal: the members that docs/json.md lists. Each function returns
// a new reference.
#pragma once

#include "diagnose/inquiry.h"

// NULL unless the witness makes its goal false. `function` is NULL for a lemma.
json_t *finding_bug(Arena *arena, const Witness *witness, const Settings *settings,
                    const Function *function);
// For Case.undefined. NULL unless the witness leaves its goal without a value.
const char *finding_undefined(Arena *arena, const Witness *witness);
json_t *finding_weak(const Inquiry *inquiry, const Witness *witness, const GPtrArray *blamed);
json_t *finding_unknown(const Inquiry *inquiry, const Case *which);
// For a goal of a loop that breaks `cause`.
json_t *finding_set_aside(const Goal *cause);

// precondition.c. For a bug that comes of what callers may pass: the clause that would rule it out,
// or NULL. Goals with one `subject` lack the same clause.
const char *missing_precondition(Arena *arena, const Function *function, const Breach *breach,
                                 const Run *run, const char **subject);
