#pragma once

#include "front/c/link/loader.h"

Linkage *linkage_new(Arena *arena, const GPtrArray *units);
// How many names are known to be weak, shared or ambiguous. What was lowered before it grew may be
// wrong.
unsigned linkage_doubts(const Linkage *linkage);
void note_linkage(Loader *loader, Cursor declaration, const char *name);
// Notes the declarations at file scope.
void survey_linkage(Loader *loader);
// Notes that an address is taken, and of which function: an alias has that of its target.
const Function *function_addressed(Loader *loader, Cursor declaration, const char **unmodelled);
// Whether the run gives the linker a function of this name, with a body or as an alias.
bool linkage_defines(const Linkage *linkage, const char *name);
// Declares what a call by this name reaches: the target of an alias, or else the function itself.
Cursor declaration_linked(Loader *loader, Cursor declaration, const char *name);
const Function *function_named_in_call(Loader *loader, Cursor declaration, Cursor linked);
// What such a call reaches. The attributes of both hold for it.
const Function *function_linked(Loader *loader, const Function *named);
// What such a call runs, once all is loaded: an alias with no contract runs its target. NULL if
// that is not known.
const Function *function_called(Loader *loader, const Function *named);
// Why it is not known which object or function this name stands for. NULL if it is.
const char *ambiguous_linkage(Loader *loader, Cursor declaration, const char *name);
// Why this object, or the address of this function, is not modelled. NULL if it is.
const char *unmodelled_linkage(Loader *loader, Cursor declaration);
// For a weak function with no definition: a constant that says whether the linker finds one. NULL
// for any other function.
const Variable *presence_of_weak(Loader *loader, Cursor declaration);
