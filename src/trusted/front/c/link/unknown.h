// Which functions an attribute or a pragma of unknown meaning bears on: one that holds it, or that
// names a function, object or type whose declaration does.
#pragma once

#include "front/c/link/loader.h"

Unknowns *unknowns_new(Reader *reader, Arena *arena, const GPtrArray *units);
// NULL if all is known.
const Unsupported *unknown_in_function(Loader *loader, Cursor definition);
