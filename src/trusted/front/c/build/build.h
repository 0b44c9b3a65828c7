// How one file is built: what clang must be told to read it so, and what else its flags mean.
#pragma once

#include "front/c/build/command.h"
#include "front/common/loaders.h"

typedef struct {
  GPtrArray *flags;       // those of the user's that bear on meaning, as clang spells them
  GPtrArray *arguments;   // all that clang needs: with the target, its headers and its defaults
  GPtrArray *for_library; // the same for the C library's contracts
  const char *prelude;    // to be read before the file
  const char *unmodelled; // "the flag -fopenmp"; NULL if all is modelled
  const char *float_unit; // -mfpmath=..., or ""
  const char *fast_math;  // the flag that lets the compiler break IEEE 754; NULL if none does
  enum { FUSES_NEVER, FUSES_IF_ABLE, FUSES_ALWAYS } fuses; // a multiplication with an addition
  bool is_gcc, is_cross;
  bool signed_wraps, no_strict_aliasing, no_builtins;
} Build;

// What the target's floating point can do, as clang's macros tell.
typedef struct {
  bool is_wide;        // it computes in a wider format, as the x87 does
  bool is_wide_in_gcc; // unless -mfpmath=sse
  bool can_fuse;
  unsigned long_double_digits;
} FloatHardware;

// The options' flags come after those of `command`, which may be NULL.
const Build *build_new(Arena *arena, const CompileCommand *command, const FrontOptions *options);
// For the C library's contracts, in a program that is built as `user`.
const Build *build_for_library(Arena *arena, const Build *user);
