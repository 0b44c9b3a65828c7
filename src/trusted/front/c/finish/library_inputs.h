// What the library reads beside its arguments: `optind`, and the member `tm_zone`. No contract can
// ask for them without failing callers that never touch them, so the program's writes are checked.
#pragma once

#include "front/c/link/loader.h"

void check_library_inputs(Loader *loader);
