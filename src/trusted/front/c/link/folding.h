// Clang folds some expressions by itself: enumerators, cases, and lengths and widths in types. It
// gives them a value even where C does not, and another compiler may give another.
#pragma once

#include "front/c/read/reader.h"

typedef struct Folding Folding;

Folding *folding_new(Arena *arena, const GPtrArray *units);
// What is wrong with the constant parts of `expression`, as a noun phrase. NULL if nothing is.
const char *folding_fault(Folding *folding, Cursor expression);
