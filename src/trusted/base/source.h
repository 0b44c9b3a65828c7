// Source files and places in them. A file's text is its bytes as saved; ranges are byte offsets.
#pragma once

#include "base/arena.h"

typedef struct {
  const char *path; // as the user or the preprocessor spelled it
  const char *text; // NUL-terminated
  size_t length;
  GArray *line_starts;    // uint32_t; the first line starts after a byte-order mark
  bool is_library;        // a system header, or one of the product's own models
  const GPtrArray *flags; // of a C input: the words that have clang read it as it is built
} SourceFile;

typedef struct {
  const SourceFile *file; // NULL for code that nobody wrote
  uint32_t start, end;
} Range;

// Both count from 1. A column counts characters, a tab as one.
typedef struct {
  unsigned line, column;
} Position;

SourceFile *source_new(Arena *arena, const char *path, const char *text, size_t length);
// The last part of its path.
const char *source_base_name(const SourceFile *file);
Position source_position(const SourceFile *file, uint32_t offset);
// The line without its ending, as valid UTF-8.
const char *source_line(Arena *arena, const SourceFile *file, unsigned line);

Position range_start(Range range);
Position range_end(Range range);
// The smallest range that holds both; `first` if they lie in different files.
Range range_join(Range first, Range second);
// The text on one line, as valid UTF-8: each line break with its margin becomes one space.
const char *range_text(Arena *arena, Range range);
