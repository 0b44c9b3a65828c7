// Claims that need no solver: a fact says them outright, or the bounds that facts put on sums do.
#pragma once

#include "tactic/tactic.h"

// Marks those Claims proved. They are open, and in order of their fact counts.
void prove_evident(const Problem *problem, const GPtrArray *claims);
