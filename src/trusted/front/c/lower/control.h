#pragma once

#include "front/c/lower/statements.h"

// Whether some target of `entry` lies in `node`.
const Expr *entry_reaches(Lowering *lowering, Entry entry, const Node *node);
void lower_items(Lowering *lowering, const Node *compound, Entry entry, const Expr *result);
void lower_loop(Lowering *lowering, const Node *node, Entry entry, const GPtrArray *annotations);
void lower_switch(Lowering *lowering, const Node *node, Entry entry);
void lower_jump(Lowering *lowering, const Node *node);
