// The comparison of qsort must be an order, and the array of bsearch sorted by it. Their models
// claim both.
#pragma once

#include "front/c/link/loader.h"

// Keeps those claims where a proof can follow the comparison and knows the array, and lists the
// others as assumptions. It needs the call graph.
void check_orderings(Loader *loader);
