// Digests of the parts of a program: functions, definitions, lemmas, globals and struct types. A
// digest takes in a part's structure and source text, but not where that text stands, and only the
// identity of the other parts that it names.
#pragma once

#include "base/threads.h"
#include "core/program.h"

typedef enum {
  PART_FUNCTION, // all of a Function but its body
  PART_BODY,     // of a Function
  PART_DEFINITION,
  PART_LEMMA,
  PART_GLOBAL,
  PART_TYPE,
  PART_ASSUMPTION,
  PART_KIND_COUNT,
} PartKind;

// Whole lines of a file.
typedef struct {
  const SourceFile *file;
  unsigned first_line, last_line;
} Passage;

typedef struct {
  PartKind kind;
  const void *item;
  const char *identity; // no other part of the program has it
  const char *digest;   // NULL until part_digest
  GPtrArray *named;     // Part
  GPtrArray *passages;  // Passage: they hold all its ranges
} Part;

typedef struct Parts Parts;

// The same for every caller, so whoever changes the program afterwards calls part_forget.
Parts *parts_of(const Program *program);
Part *parts_find(Parts *parts, PartKind kind, const void *item);
// Fills in its digest, what it names and its passages, once.
void part_digest(Parts *parts, Part *part);
// Starts most of part_digest's work for the functions, with their bodies, and for the globals, on
// other threads. None of those may change, nor any part be asked for, until threads_finish. What is
// not used by the time that `arena` is freed is dropped.
Threads *parts_spell_ahead(Parts *parts, Arena *arena, const GPtrArray *functions);
void part_forget(Parts *parts, Part *part);
uint32_t passage_start(const Passage *passage);

// A struct's bytes go into a digest after its pointers have been taken out and followed. So a
// member that is added and forgotten still counts: a number as itself, and a pointer as an address
// that the next run does not share. Padding that is not cleared can only cost a miss.
#if __has_builtin(__builtin_clear_padding)
#define CLEAR_PADDING(pointer) __builtin_clear_padding(pointer)
#else
#define CLEAR_PADDING(pointer) ((void)(pointer))
#endif
