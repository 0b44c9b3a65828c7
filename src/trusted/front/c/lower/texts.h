// String arguments whose text is known, and what C asks of those that are not formats.
#pragma once

#include "front/c/lower/lowering.h"

// Adds each text that `string` may point to. False if they are not all known.
bool find_texts(Arena *arena, const Expr *string, GPtrArray *texts);
// If `argument` is a variable that starts out as a literal, checks that it still holds that, and
// returns the literal's value. Otherwise returns `value`.
const Expr *first_value_of(Lowering *lowering, const Node *argument, const Expr *value);
// A mode of fopen and a format of strftime must be one, and a number for atoi must fit.
void check_texts(Lowering *lowering, const Node *call, const char *name,
                 const GPtrArray *arguments);
// The part of that for strtol and its kin, which a call through a pointer gets too.
void check_end_pointer(Lowering *lowering, Range range, const char *name,
                       const GPtrArray *arguments);
