#pragma once

#include "front/c/link/loader.h"

const void *declaration_key(Cursor declaration);
bool is_external(Cursor declaration);
Function *c_function_of(Loader *loader, Cursor declaration);
Function *function_mentioned(Loader *loader, Cursor declaration);
// The library's function of this name, whether or not the unit declares it.
Function *library_function(Loader *loader, const char *name);
// Takes the parameters, their names and the result from this declaration.
void adopt_signature(Loader *loader, Function *function, Cursor declaration);
#define WIDE_ENUMERATOR "an enumerator of more than 64 bits"
// NULL for such a one, which libclang cuts short.
const Expr *enumerator_value(Loader *loader, Cursor enumerator);
// Atomic objects are modelled as plain ones, which the report then says.
void assume_one_thread(Loader *loader);
