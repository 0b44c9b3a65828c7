// The functions of libclang, under their own names. Loading it takes a third of a small run, so
// that waits until a file has to be parsed.
#pragma once

#include "base/arena.h"

#include <clang-c/Index.h>
#include <libclang_functions.h>

typedef struct {
#define MEMBER(name) __typeof__(name) *of_##name;
  LIBCLANG_FUNCTIONS(MEMBER)
#undef MEMBER
} Libclang;
extern Libclang libclang;

#include <libclang_names.h>

// Sets variables of the environment, so it comes before any thread that may read those.
void libclang_prepare(void);
// Comes before any call. Ends the process if it fails. Several threads may do this at once.
void libclang_load(void);
// Changes whenever another build of it is installed.
const char *libclang_identity(Arena *arena);
