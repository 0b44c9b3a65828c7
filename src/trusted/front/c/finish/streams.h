// stdin, stdout and stderr, which are open wherever a function starts.
#pragma once

#include "front/c/link/loader.h"

// The name of the one that a function of the library uses unasked, or NULL.
const char *standard_stream_of(const char *function);
// Makes each point to an object of its own. Where a function may close one, its later calls owe
// that they do not use it. Calls must match their callees.
void model_standard_streams(Loader *loader);
