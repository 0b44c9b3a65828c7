// The checks of characters that are read by way of a struct or union, as in `s->bytes[i]` or a copy
// of `*s`. GCC takes a store at another type to leave those alone. An array of characters may serve
// as storage all the same, so a run that breaks one of these shows no bug.
#pragma once

#include "front/c/finish/optional.h"

// For a read through a pointer, after the `check` of its validity.
void characters_check_access(Placing *placing, const Stmt *check);
// For what the statement reads by name.
void characters_check_names(Placing *placing, const Stmt *stmt);
// For what a callee that is not inlined may read.
void characters_check_call(Placing *placing, const Stmt *call);
// Fills in `retypes` of the statement, if it is a call, and of the loops round it.
void characters_note_stores(Placing *placing, Stmt *stmt);
// Whether the function or a callee reads in that way any part of a `type`.
bool characters_are_read(Placing *placing, const Function *function, const Type *type);
// Whether the place lies at a constant offset in a variable, even for a compiler that looks at no
// other function and follows no pointer through memory.
bool place_is_in_sight(Placing *placing, const Expr *place);
