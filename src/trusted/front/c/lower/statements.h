#pragma once

#include "front/c/lower/lowering.h"

// Jumps from outside into a statement: `selector` holds 1 + the index of the target, or 0.
typedef struct {
  const Expr *selector;
  const GPtrArray *targets; // Node; some may lie elsewhere
} Entry;

void lower_function(Loader *loader, Function *function, const Item *definition);
void lower_statement(Lowering *lowering, const Node *node, Entry entry);
// Into a new block that is not yet emitted. With `result`, the last item's value goes there.
Stmt *lower_compound(Lowering *lowering, const Node *compound, Entry entry, const Expr *result);
