#pragma once

#include "front/c/lower/lowering.h"

// False if `name` is an ordinary function. `result` is NULL for void.
bool lower_memory_function(Lowering *lowering, const Node *call, const char *name,
                           const Expr **result);
// The pointers to `bytes` bytes from `pointer` on, in whole elements where that can be.
const Expr *pointer_span(Lowering *lowering, const Expr *pointer, const Expr *bytes);
const Expr *is_addressable_size(Lowering *lowering, const Expr *bytes);
// A new block is given the type that the result of `call` is converted to at once.
const Type *allocated_type(Lowering *lowering, const Node *call);
// That of each block from malloc, its kin or alloca.
uint64_t fundamental_alignment(Loader *loader);
// That such a block, which has just been made, suits the type of its pointer.
void check_allocated_alignment(Lowering *lowering, const Expr *block, Range range);
