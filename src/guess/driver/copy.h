// An edited copy of a source file. Offsets are always those of the original.
#pragma once

#include "base/source.h"

typedef struct {
  Arena *arena;
  const SourceFile *file;
  char *text;       // the original, with its ghost code made real if that was asked for
  char *code;       // the same, with comments and the insides of literals blanked
  GArray *comments; // Range
  GPtrArray *edits;
  bool has_ghosts;
} Copy;

Copy *copy_new(Arena *arena, const SourceFile *file, bool with_ghosts);
// Edits at one offset come out in the order they were made. They must not overlap.
void copy_replace(Copy *copy, uint32_t start, uint32_t end, const char *text);
void copy_insert(Copy *copy, uint32_t offset, const char *text);
// Compilers report the original's name and line numbers for it.
const char *copy_print(const Copy *copy);

// The comment around `offset`; its file is NULL if there is none.
Range copy_comment_at(const Copy *copy, uint32_t offset);
// The first offset from `offset` on that holds code, or the file's length.
uint32_t copy_skip_space(const Copy *copy, uint32_t offset);
// The last character of code before `offset`, directives aside; NUL if there is none.
char copy_previous(const Copy *copy, uint32_t offset);
// The first `wanted` from `offset` on that is outside any brackets opened since; 0 if none.
uint32_t copy_find(const Copy *copy, uint32_t offset, char wanted);
bool copy_has_word(const Copy *copy, uint32_t offset, const char *word);
