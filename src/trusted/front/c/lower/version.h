// The text of a version of printf or scanf, while its format is read. See formats.h.
#pragma once

#include "front/c/lower/lowering.h"

// Where the text goes to, or comes from.
typedef enum {
  MEDIUM_CONSOLE,
  MEDIUM_STREAM,
  MEDIUM_DESCRIPTOR,
  MEDIUM_STRING,
  MEDIUM_BOUNDED
} Medium;

typedef struct {
  Lowering *lowering;
  const Node *call;
  const GPtrArray *arguments; // Expr: the values that it passes
  Medium medium;
  const char *at; // the rest of the format
  unsigned used;  // the number of the last argument that was taken, from 1
  GString *preamble, *parameters, *contract, *model;
  bool lacks_model;
  const char *fault; // what must hold of the call, and does not
  bool is_unmodelled;
} VersionText;

// Each returns false, having set `fault` or `is_unmodelled`.
bool version_is_invalid(VersionText *text);
bool version_is_unmodelled(VersionText *text);

// Reads a number, or gives -1. One past INT_MAX is as good as any larger.
int64_t version_read_number(VersionText *text);
// Reads a length modifier, which may be empty.
const char *version_read_modifier(VersionText *text);
// The integer type that a modifier names, and its size. NULL if it names none.
const char *version_integer_type(const VersionText *text, const char *modifier, bool is_signed,
                                 uint64_t *size);
// The type of the next argument, after its promotions. Void if there is none.
const Type *version_next_type(const VersionText *text);
// Gives the next argument a parameter of `type`, and returns its name. Unless it `fits`, sets
// `fault` and returns NULL.
const char *version_take(VersionText *text, bool fits, const char *type);
bool points_to_characters(const Type *type);
