// The arguments of `aligned` and `_Alignas` on a variable, which libclang does not evaluate.
#pragma once

#include "front/c/link/loader.h"

// 0 if the declaration asks for none, and ANY_ALIGNMENT if what it asks for cannot be read.
uint64_t written_alignment(Loader *loader, Cursor declaration);
