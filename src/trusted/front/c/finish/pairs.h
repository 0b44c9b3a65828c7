// Two pointers that must agree: the operands of a difference, and the sides of a struct assignment.
#pragma once

#include "front/c/finish/optional.h"

// Places a statement that checked_pair knows, with the checks that the doubts on its pointers need.
void pairs_place(Placing *placing, const Stmt *check);
// A callee's own proof takes for granted that the pointers which it receives agree.
void pairs_check_call(Placing *placing, const Stmt *call);
