// Puts the annotations of a spec file where they would have been written. Clang reads their markers
// at the end of each unit, to expand macros; from there they move among its items and into bodies.
#pragma once

#include "front/c/read/node.h"

// Reads the spec file that the options name, if any. Clang finds its markers at `path`.
void placement_begin(Reader *reader, const char *path);
// Moves the markers of each Unit, and reports the entries that name no function.
void placement_place_items(Reader *reader, const GPtrArray *units);
// Names the loops of a function's body, and puts in its annotations. Jumps are not yet resolved.
void placement_place_nodes(Reader *reader, Cursor definition, Node *root, Diagnostics *diagnostics);
