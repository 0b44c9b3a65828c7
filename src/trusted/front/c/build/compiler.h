// What a compiler is, told from its name and the files around it. It is never run.
#pragma once

#include "front/c/build/command.h"

typedef struct {
  enum { COMPILER_UNKNOWN, COMPILER_CLANG, COMPILER_GCC } family;
  const char *triple; // as its name has it; "" if it has none
  const char *prefix; // the folder that holds its bin/; NULL if it is not installed here
  int version[3];     // -1 where it is not known
} Compiler;

Compiler compiler_of(Arena *arena, const CompileCommand *command);
