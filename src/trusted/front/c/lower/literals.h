// How long compound literals live, and the frames that must allow them.
#pragma once

#include "front/c/lower/statements.h"

// Like lower_statement, for an item of a compound.
void lower_item(Lowering *lowering, const Node *item, Entry entry);
// Takes the scope's literals from number `known` on, and the statements from number `emitted` on.
void frame_literals(Lowering *lowering, unsigned known, unsigned emitted);
