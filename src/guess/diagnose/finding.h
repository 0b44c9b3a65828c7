// What the report says of a failed goal: the members that docs/json.md lists. Each function returns
// a new reference.
#pragma once

#include "diagnose/inquiry.h"

// NULL unless the witness makes its goal false.
json_t *finding_bug(Arena *arena, const Witness *witness, const Settings *settings);
// For Case.undefined. NULL unless the witness leaves its goal without a value.
const char *finding_undefined(Arena *arena, const Witness *witness);
json_t *finding_weak(const Inquiry *inquiry, const Witness *witness, const GPtrArray *blamed);
json_t *finding_unknown(const Inquiry *inquiry, const Case *which);
// In the place of `bug`, whose input no caller was found to pass.
json_t *finding_unreached(const json_t *bug, const Function *function);
// For a goal of a loop that breaks `cause`.
json_t *finding_set_aside(const Goal *cause);
json_t *finding_postponed(const Goal *bug);

// Leaves out a `line` that is NULL or empty.
void finding_add_detail(json_t *finding, const char *line);
// precondition.c. For a bug that comes of what callers may pass, adds the clauses that rule it out.
void finding_add_precondition(Inquiry *inquiry, json_t *finding, const Witness *witness);
// Whether those are the usual ones for a pointer. `finding` may be NULL.
bool finding_lacks_precondition(const json_t *finding);
// Once one bug lacks them, the quick search leaves alone the other goals that need them too.
void inquiry_spare_needy(Inquiry *inquiry);
