#pragma once

#include "front/c/link/loader.h"

// Adds goals for what attributes promise of arguments and results.
void check_promises(Loader *loader, Function *function);
