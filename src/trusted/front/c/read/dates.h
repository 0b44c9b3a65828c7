// __DATE__, __TIME__ and __TIMESTAMP__ may give another text at each build. Clang sees stand-ins of
// the same length that no clock shows, and their letters and digits are lowered as unknown.
#pragma once

#include "core/expr.h"

#define SOME_DATE "Dec 39 9997"
#define SOME_TIME "29:61:97"
#define SOME_STAMP "Sun Dec 39 " SOME_TIME " 9997"
#define DATE_FLAGS                                                                                 \
  ("-D__DATE__=\"" SOME_DATE "\""), ("-D__TIME__=\"" SOME_TIME "\""),                              \
      ("-D__TIMESTAMP__=\"" SOME_STAMP "\"")

// Whether the spelling of a literal holds a stand-in.
bool is_dated(const char *spelling);
// An unknown value is an implicit quotient by zero, which no proof knows. A run takes the lowest
// byte of its dividend. For each of a literal's units (uint32_t), its unknown value, or NULL if it
// is as written. NULL if all are. The caller frees the array.
const Expr **dated_units(Arena *arena, const GArray *units, Range range);
bool is_dated_unit(const Expr *unit);
