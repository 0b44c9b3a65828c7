// stdin, stdout and stderr, which are open wherever a function starts.
#pragma once

#include "front/c/link/loader.h"

// Makes each point to an object of its own. Where a function may close one, its later calls owe
// that they do not use it. Calls must match their callees.
void model_standard_streams(Loader *loader);
