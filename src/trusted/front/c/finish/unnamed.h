// The places that a function reaches by an index or a walk of its own, as a call can speak of them.
#pragma once

#include "front/c/finish/optional.h"

// Whether it is made of the globals, and of parameters that the function does not assign.
bool call_can_name(const Expr *expr);
// The lvalue, with a bound variable for each index and pointer that a call cannot name. NULL if it
// lies in the function's own locals. `limits`, if not NULL, maps an index Variable to its greatest
// value.
const Expr *unnamed_place(Placing *placing, const Expr *place, GHashTable *limits);
// An element of the array or behind the pointer, by such a variable.
const Expr *unnamed_element(Placing *placing, const Expr *base);
// Any object of the type, likewise.
const Expr *unnamed_object(Placing *placing, const Type *type);
// Variable: those in the place. May be NULL.
const GPtrArray *unnamed_binders(Arena *arena, const Expr *place);
// The claim for all their values.
const Expr *for_all_unnamed(Arena *arena, const Expr *place, const Expr *claim);
// Whether they may be one cell, to judge by their types and members alone.
bool places_are_alike(const Expr *a, const Expr *b);
// Whether one of its binders is a pointer.
bool is_found_by_walk(Arena *arena, const Expr *place);
// Those that the callee's precondition puts on the index of such a place. May be plainly true.
const Expr *unnamed_bounds(Lowering *lowering, const Function *callee, const Expr *place);
// Whether the pointer that a walk finds in the place during the call may have the Doubt.
bool walk_may_find(const Program *program, const Expr *place, const Stmt *call, unsigned doubt);
// The call of a recursion, with arguments that stand for those of all its depths.
const Stmt *call_at_any_depth(Placing *placing, const Stmt *call);
