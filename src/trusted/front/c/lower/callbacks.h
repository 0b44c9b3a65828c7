// What --auto takes on trust of the outside code that a call through a pointer reaches.
#pragma once

#include "front/c/lower/calls.h"

// For IndirectCall.const_arguments, of a call to a function of this type.
uint64_t callback_const_arguments(ClangType called);
// Gives the placeholder a contract by which it changes only what the call hands it.
void callback_confine(Program *program, Function *placeholder, const IndirectCall *call);
