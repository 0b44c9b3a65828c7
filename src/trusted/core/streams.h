// Streams of the C library. An open one is a live block. Only fclose and freopen end its life, and
// they set a mark, so code that merely frees memory is known to leave all streams open.
#pragma once

#include "core/program.h"

// Whether it is `FILE *`.
bool type_is_stream(const Type *type);
// Makes the mark if need be.
Variable *streams_mark(Program *program);
// The mark holds its initialiser wherever a proof or a run starts, as what a function receives is
// open.
bool variable_is_streams_mark(const Variable *variable);
// NULL if the program has no mark.
const Expr *stream_is_closed(Arena *arena, const Program *program, const Expr *stream);
