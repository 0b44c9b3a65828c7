// Trails as members of the JSON document of docs/explore.md.
#pragma once

#include "explore/trail.h"
#include "run/inputs.h"

#include <jansson.h>

// Of the statement or check where it stopped.
Range describe_range(const Explorer *explorer, const Trail *trail);
// One side of the fork where it stopped: "label", "constraint", "feasibility" and a place.
json_t *describe_side(const Explorer *explorer, const Trail *trail, bool holds);
const char *describe_value(const Trail *trail, Value value);
json_t *describe_precondition(const Explorer *explorer);
json_t *describe_path_condition(const Trail *trail);
// Each variable or cell that has changed and outlives the call; with `has_locals`, all that live.
json_t *describe_state(const Trail *trail, bool has_locals);
// "outcome", "message", "path_condition", "result", "state" and "goal". A fork counts as cut.
json_t *describe_leaf(const Explorer *explorer, const Trail *trail);
// Inputs that take this path; NULL if the solver finds none.
Inputs *describe_sample(const Explorer *explorer, const Trail *trail);
