#pragma once

#include "analysis/accesses.h"
#include "front/c/lower/lowering.h"

bool c_is_place(const Node *node);
// With `may_be_past`, its last index may be one past the end.
const Expr *lower_place(Lowering *lowering, const Node *node, bool may_be_past);
const Expr *c_address_of(Lowering *lowering, const Expr *place, const Node *node);
const Expr *c_dereference(Lowering *lowering, const Expr *pointer, Range range);
// `node` gives the qualifiers and the range.
const Expr *read_place(Lowering *lowering, const Expr *place, const Node *node);
void write_place(Lowering *lowering, const Expr *place, const Expr *value, const Node *node,
                 Range range);
// The checks of write_place alone.
void check_writable(Lowering *lowering, const Expr *place, const Node *node);
