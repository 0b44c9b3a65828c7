// Lists and trees among the inputs, as drawings: head -> {1} -> {2} -> NULL.
#pragma once

#include "run/names.h"

typedef struct Drawing Drawing;

// A member that points to a node of the same type.
typedef struct {
  const char *member;
  const Drawing *node; // NULL unless this is the pointer that names it
  const char *value;   // otherwise: "NULL", or another name
} DrawnLink;

struct Drawing {
  const char *name;                 // of the pointer to it
  GPtrArray *values;                // NamedValue: its other members
  GPtrArray *links;                 // DrawnLink
  bool has_one_value, has_one_link; // in its type
};

// NULL unless the pointer names a whole node. Adds each InputBlock that it shows to `drawn`.
const Drawing *drawing_of(Arena *arena, const Names *names, const Datum *pointer,
                          GHashTable *drawn);
const char *drawing_print(Arena *arena, const Drawing *drawing);
// Drawing: those that inputs_print shows.
GPtrArray *inputs_drawings(Arena *arena, const Inputs *inputs);
