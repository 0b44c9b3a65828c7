// A spec file: annotations for code that cannot be edited, each under a heading that names a place.
#pragma once

#include "front/acsl/acsl.h"

#define SPEC_FIRST_LINE "proviso spec 1"

typedef enum { PLACE_FUNCTION, PLACE_LOOP, PLACE_LOOP_BODY, PLACE_LABEL } PlaceKind;

typedef struct {
  Range heading;
  PlaceKind kind;
  const char *function;
  const char *file;      // the end of the path of the function's file; may be NULL
  const char *label;     // of PLACE_LABEL, or of a loop that is made by `goto`
  unsigned loop;         // from 1, unless it has a label
  unsigned first, count; // among the annotations
} SpecEntry;

typedef struct {
  SourceFile *file;
  GPtrArray *entries;     // SpecEntry
  GPtrArray *annotations; // Annotation
} Spec;

// NULL after an error.
Spec *spec_read(Arena *arena, SourceFile *file, Diagnostics *diagnostics);
