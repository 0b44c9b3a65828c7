// The one table of compiler flags. Each is modelled or harmless; any other is not modelled.
#pragma once

#include "base/arena.h"

// The matters on which the last flag decides.
typedef enum {
  CHOICE_NONE,
  CHOICE_TARGET,
  CHOICE_SYSROOT,
  CHOICE_STANDARD,
  CHOICE_OPTIMISATION,
  CHOICE_ABI,
  CHOICE_WRAPPING,
  CHOICE_STRICT_OVERFLOW,
  CHOICE_TRAPPING,
  CHOICE_ALIASING,
  CHOICE_BUILTINS,
  CHOICE_HOSTING,
  CHOICE_FAST_MATH,
  CHOICE_CONTRACTION,
  CHOICE_FLOAT_UNIT,
  CHOICE_SANITIZERS, // these add up instead
  CHOICE_COUNT,
} FlagChoice;

typedef struct {
  Arena *arena;
  GPtrArray *source;                // for clang: how the user's text is read
  GPtrArray *machine;               // for clang: what holds of the C library too
  const char *chosen[CHOICE_COUNT]; // the flag, or its value if it takes one; "" if there is none
  GPtrArray *unmodelled;
} Flags;

Flags *flags_new(Arena *arena);
// `directory` is where the compiler runs; NULL for here.
void flags_read(Flags *flags, const GPtrArray *words, const char *directory);
// Where `#include "NAME"` leads among the folders that the flags name; NULL if nowhere.
const char *flags_find_header(const Flags *flags, const char *name);
// How many words the flag that starts with `word` has; 0 if it is in no row.
unsigned flag_length(const char *word);
