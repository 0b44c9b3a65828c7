// Calls that stand for code which is not there: what a pointer leads to outside the run, and the
// constructs that are not modelled. Those are the *gaps* of a function.
#pragma once

#include "front/c/lower/statements.h"

// A function with no body that takes the arguments of `call`, and gives what its target takes.
Function *placeholder_for(Loader *loader, const Stmt *call, const char *name);
// Makes the call a gap.
void refuse_call(Lowering *lowering, Stmt *call, const char *what);
// Like lower_statement, but a statement that is not modelled becomes a gap where it can.
void lower_or_skip(Lowering *lowering, const Node *node, Entry entry);
// Counts the globals that this code, which is not modelled, may write by name as assigned.
void note_unread(Lowering *lowering, const Node *node);
// For a construct that may bear on any other statement of its function.
void refuse_function(Lowering *lowering, Range range, const char *what);
