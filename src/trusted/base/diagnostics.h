// Errors and warnings about the user's input, collected as values.
#pragma once

#include "base/source.h"

typedef enum { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_NOTE } Severity;

typedef struct {
  Severity severity;
  const char *code; // a stable word: "syntax", "type", "name", "ghost", "limit", "vacuous", ...
  const char *message;
  Range range;
} Diagnostic;

typedef struct {
  Arena *arena;
  GPtrArray *items; // Diagnostic
  unsigned error_count;
} Diagnostics;

Diagnostics *diagnostics_new(Arena *arena);
// A repeat of an earlier diagnostic, as from a header that two files include, is dropped.
void diagnostics_add(Diagnostics *diagnostics, Severity severity, const char *code, Range range,
                     const char *format, ...) G_GNUC_PRINTF(5, 6);
