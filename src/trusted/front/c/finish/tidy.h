#pragma once

#include "front/c/link/loader.h"

// Drops the checks and temporaries that the whole program shows to be needless.
void tidy_program(Loader *loader);
