#pragma once

#include "front/c/link/loader.h"

// Reports ghost code that can change real state.
void check_ghost_code(Loader *loader);
