// Variable arguments. A call puts them in an array, whose address is one more parameter. A va_list
// points to a cursor on that array.
//
// In a function's own proof that parameter is null, and so is each va_list that it receives: what
// it reads is then an input. So that each call is checked, a call runs the body.
#pragma once

#include "front/c/lower/lowering.h"

// For each parameter before the body is lowered, and for the body afterwards.
void receive_list(Lowering *lowering, Cursor declaration, const Variable *parameter);
void frame_lists(Lowering *lowering, const Stmt *body);

const Expr *lower_va_start(Lowering *lowering, const Node *call);
const Expr *lower_va_copy(Lowering *lowering, const Node *call);
const Expr *lower_va_end(Lowering *lowering, const Node *call);
const Expr *lower_va_arg(Lowering *lowering, const Node *node);

// Replaces each of the arguments of a call that is a received list. Returns the statements that
// must follow the call.
GPtrArray *lend_lists(Lowering *lowering, GPtrArray *arguments);
// For vprintf and its kin: uses the list up, and gives the address of the arguments that it has
// left, which is null if they are not known.
const Expr *hand_over_list(Lowering *lowering, const Node *operand, const Node *call);
// The member `name` of the argument that `call` picks with such an address and an index.
const Expr *lower_argument_member(Lowering *lowering, const Node *call, const char *name);

// How many of its parameters are declared.
unsigned named_parameter_count(const Function *function);
// Emits the array for the arguments of `call` past the named ones, which have these `types`, and
// puts its address in their place.
void pack_arguments(Lowering *lowering, Stmt *call, const GPtrArray *types);
