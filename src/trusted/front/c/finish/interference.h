#pragma once

#include "front/c/link/loader.h"

// Sets Node.interfering, Node.stopping and Node.interleaves. True if the program must be lowered
// again.
bool find_interference(Loader *loader);
