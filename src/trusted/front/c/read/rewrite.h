// What clang is given in place of a file. Ghost code loses its comment delimiters, and each other
// annotation becomes a marker: a declaration whose name tells the annotation and whose type
// holds its text as a string. So one parse expands the macros of annotations, drops those in
// skipped regions, and leaves the rest at their place in the tree. Line numbers stay as they were.
#pragma once

#include "front/acsl/acsl.h"
#include "front/c/read/expose.h"

#define MARKER_NAME "__proviso_annotation_"
// Where only one statement may stand, the marker is wrapped as `if (0) { marker } else`.
#define PREFIX_MARKER_NAME "__proviso_prefix_"
// The text is quoted twice, since a macro may bring in a backslash that # does not escape.
#define MARKER_MACROS                                                                              \
  EXPOSING_MACROS                                                                                  \
  "#define __PROVISO_TEXT(...) #__VA_ARGS__\n"                                                     \
  "#define __PROVISO_QUOTE(...) __PROVISO_TEXT(__VA_ARGS__)\n"                                     \
  "#define __PROVISO_MARKER(name, ...) "                                                           \
  "extern char name[!!sizeof __PROVISO_QUOTE(__PROVISO_TEXT(__VA_ARGS__))];\n"

typedef struct {
  Annotation annotation;
  const char *text;  // for the preprocessor; NULL if the annotation is malformed
  const char *error; // to report if the marker turns out to be live
  const char *name;  // after its prefix. No edit to another file changes it.
  bool is_prefix, is_in_macro;
  bool is_detached;    // it comes from a spec file
  uint32_t start, end; // in the rewritten text
} Marker;

typedef struct {
  SourceFile *source;
  const char *text;
  size_t length;
  GPtrArray *markers;       // Marker, in order
  GArray *ghost_regions;    // Range, in order
  GArray *ghost_qualifiers; // uint32_t: where \ghost stood, in order
  GPtrArray *includes;      // as written, with the opening quote or bracket but no closing one
  bool is_edited;           // by expose_token, or for CBMC's operators
  bool has_implication;
} Rewritten;

// Adds its markers to `markers`, by name. `acsl` must have diagnostics that nobody reads.
Rewritten *rewrite_file(Arena *arena, SourceFile *source, Acsl *acsl, GHashTable *markers,
                        Diagnostics *diagnostics);
// Nothing but a marker for each Annotation.
Rewritten *rewrite_detached(Arena *arena, SourceFile *source, const GPtrArray *annotations,
                            Acsl *acsl, GHashTable *markers);
// For a file that is known to hold no annotation.
Rewritten *rewrite_nothing(Arena *arena, SourceFile *source);
bool may_hold_annotations(const char *text, size_t length);

// These take offsets in the rewritten text.
uint32_t rewritten_source_offset(const Rewritten *file, uint32_t offset);
const Marker *rewritten_marker_at(const Rewritten *file, uint32_t offset);
// These take offsets in the source.
bool rewritten_is_ghost(const Rewritten *file, uint32_t offset);
bool rewritten_has_ghost_qualifier(const Rewritten *file, uint32_t start, uint32_t end);
