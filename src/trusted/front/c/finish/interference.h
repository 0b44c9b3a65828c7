#pragma once

#include "front/c/link/loader.h"

// Sets Node.interfering and Node.interleaves. True if the program must be lowered
// again.
bool find_interference(Loader *loader);
// Whether it may write anything but its own locals and ghost globals.
bool function_has_effects(Loader *loader, const Function *function);
