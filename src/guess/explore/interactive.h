// Symbolic execution under the user's control.
#pragma once

#include "explore/trail.h"

#include <stdio.h>

// Reads commands until `quit` or the end of `input`. Returns whether all were understood.
bool interactive_run(const Explorer *explorer, FILE *input, FILE *output);
