// Lets a GCC project's own code take GCC's branches, while the system's headers take clang's.
//
// In the project's files the macros that tell compilers apart get other names, of the same length,
// which a prelude defines as that GCC would. What is not known is an error where it is used.
#pragma once

#include "base/arena.h"

bool gcc_is_tested_in(const char *text);
const char *gcc_rename_tests(Arena *arena, const char *text);
// A part of `version` is -1 if it is not known.
const char *gcc_prelude(Arena *arena, const int version[3]);
// Our own words for an error of clang's that the prelude caused; NULL for any other.
const char *gcc_explain(const char *message);
