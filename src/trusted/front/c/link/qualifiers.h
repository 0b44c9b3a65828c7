#pragma once

#include "front/c/link/loader.h"

// Fills in what the declaration says of the variable's alignment, and of `restrict`.
void read_qualifiers(Loader *loader, Variable *variable, Cursor declaration);
// Tells the annotations by which names its declared `type` goes.
void note_spellings(Loader *loader, const Variable *variable, ClangType type);
