// What the core's types leave out, and a conversion or an assignment must yet respect.
#pragma once

#include "front/c/lower/lowering.h"

// Evaluates the lengths in the type that `holder` spells, for their checks. With `has_value`, its
// last child is an operand or an initialiser.
void lower_lengths(Lowering *lowering, Cursor holder, bool has_value);
// Marks the function if the conversion `cast` is not modelled. `value` is that of its operand.
void refuse_odd_cast(Lowering *lowering, const Node *cast, const Expr *value);
// A typedef may ask for more alignment than its type has. `node` is that of `pointer`.
void check_typedef_alignment(Lowering *lowering, const Node *node, const Expr *pointer);
// Whether the places lie in different members of unions of one type.
bool are_in_rival_members(const Expr *a, const Expr *b);
// That a value which comes from another member of a union does not half overlap its target.
void check_overlap(Lowering *lowering, const Expr *target, const Expr *value, Range range);
// Whether the two pointers come from one, and at least one of them through a cast.
bool are_converted_views(const Expr *a, const Expr *b);
// NULL unless the pointer is plainly one into a variable.
const Variable *variable_pointed_to(const Expr *pointer);
