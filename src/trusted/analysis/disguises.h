// The types under which the program hides objects that hold pointers.
#pragma once

#include "core/program.h"

// Whether code makes a pointer to `type` stand for an object with pointers where `type` has none:
// by a conversion, or as the address of its first member.
bool type_may_hide_pointers(const Program *program, const Type *type);
