#pragma once

#include "front/c/link/loader.h"

// Marks the functions that start a thread, handle a signal, or change the rounding or the locale,
// and those whose meaning that can change.
void refuse_changed_environment(Loader *loader);
