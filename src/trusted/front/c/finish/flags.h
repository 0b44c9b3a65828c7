// Marks as unsupported what is built in a way that is not modelled.
#pragma once

#include "front/c/link/loader.h"

// The functions of `unit` are those of `loader->defined` from `first` on.
void refuse_inexact_floats(Loader *loader, const Unit *unit, unsigned first);
// One file's flag can change a layout or a constant for all of them.
void refuse_unmodelled_flags(Loader *loader, const GPtrArray *units);
// Marks every function that does more with floats than copy them.
void refuse_float_computation(Loader *loader, const char *what);
