// Reports, drivers and problems. Each ends in a seal, which holds its kind and its digest, so that
// a later one replaces nobody's work. Each function returns NULL, or what is wrong.
#pragma once

#include "base/arena.h"

typedef enum {
  OUTPUT_PAGE,
  OUTPUT_SARIF,
  OUTPUT_DRIVER,
  OUTPUT_DRIVER_SUPPORT,
  OUTPUT_SMTLIB,
  OUTPUT_TPTP,
} OutputKind;

// An output may replace only an empty file, or an earlier one of its kind that nobody has edited.
const char *output_obstacle(Arena *arena, const char *path, OutputKind kind);
// Writes it whole, unless there is an obstacle.
const char *output_write(Arena *arena, const char *path, OutputKind kind, const char *text);
