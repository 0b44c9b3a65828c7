#pragma once

#include "front/c/link/loader.h"

// Checks what `noreturn`, `nonnull` and `returns_nonnull` promise.
void check_promises(Loader *loader, Function *function);
