// What calls of the C library need of the whole program.
#pragma once

#include "front/c/link/loader.h"

// Refuses the calls that the library's contracts do not cover. They must still have all their
// arguments.
void check_library_calls(Loader *loader, Function *function);
// Once calls match their callees: completes errno, the standard streams and frames.
void finish_library(Loader *loader);
