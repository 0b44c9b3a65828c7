// How far allocated blocks and variable-length arrays are aligned.
#pragma once

#include "front/c/lower/lowering.h"

// Gives each STMT_ALLOCATE its alignment, unless that suits every type of the program.
void align_allocations(Loader *loader);
