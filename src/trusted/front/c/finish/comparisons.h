// The comparison that qsort or bsearch calls may not change the array.
#pragma once

#include "front/c/link/loader.h"

// Checks that after each call in their models of a function that writes something. It needs the
// effects.
void check_comparisons(Loader *loader);
