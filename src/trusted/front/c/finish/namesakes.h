// A compiler may take a function of the program's own, such as strlen, for the standard one of that
// name, and work out a call of it without running it. So each such call may be one of either.
#pragma once

#include "front/c/link/loader.h"

// Before the library is loaded.
void namesakes_want_standard(Loader *loader);
// After that, and before calls are matched.
void namesakes_offer_standard(Loader *loader);
