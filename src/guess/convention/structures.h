// Which calls an ordinary caller makes on a list or a tree. No clause says what they can build, so
// each function that takes one gets a client (analysis/clients.h).
#pragma once

#include "convention/library.h"

// Whether the struct holds nodes, of which the function can free no more than a few.
bool structure_outlives(Arena *arena, const Subject *subject);
// Once the entries have their contracts.
void structures_add_clients(const Library *library);
