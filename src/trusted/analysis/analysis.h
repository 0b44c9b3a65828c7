// The one analysis of the whole program. It fills in each function's interface, and the members of
// Function and Variable that say so. Whatever it does not recognise has the worst effect.
#pragma once

#include "analysis/interface.h"

// The call graph, what escapes, and the effects. It may be repeated while bodies still change.
void program_summarise(Program *program);
// All of that, then the regions, the view of memory in each proof, the constants and the doubts.
// After it, a front end only adds and drops checks. False if it has instead made functions
// unsupported: drop their bodies and ask again.
bool program_analyse(Program *program);
// Chooses the views again, so that they take in the contracts that have been added since.
void program_review(Program *program);
// Draws the consequences of there being no code but the program's: more globals are constants, and
// a function that it calls has no other callers, unless outside code may be handed its address.
void program_close(Program *program);
// The part of that which only says who calls what.
void program_close_calls(Program *program);
