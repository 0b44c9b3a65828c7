#pragma once

#include "front/c/link/loader.h"

// Fills in what the declaration says of the variable's alignment, and of `restrict`.
void read_qualifiers(Loader *loader, Variable *variable, Cursor declaration);
// Whether the declaration asks for an alignment that the global lacks, or disagrees with its
// definition on whether each thread has its own.
bool is_stored_otherwise(Loader *loader, const Variable *global, Cursor declaration,
                         Cursor definition);
// Tells the annotations by which names its declared `type` goes.
void note_spellings(Loader *loader, const Variable *variable, ClangType type);
// Of a parameter that is written as an array, as in `a[const]`.
bool has_in_brackets(Loader *loader, Cursor parameter, const char *qualifier);
