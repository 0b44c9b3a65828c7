// Memory and values in the user's names. A block is named after the first pointer that reaches it.
#pragma once

#include "run/inputs.h"

typedef struct Names Names;

// `inputs` may be NULL.
Names *names_new(Arena *arena, const Inputs *inputs);
// The lvalue of `type` at that place: "t[2]", "s->size". If `type` is NULL, the scalar that holds
// that byte, whose place and type are then written back through `where` and `found`.
const char *names_place(const Names *names, const InputBlock *block, InputCell *where,
                        const Type *type, const Type **found);
const char *names_value(const Names *names, const Datum *datum);
const char *names_variable(const Names *names, const Variable *variable);
void named_value_add(Arena *arena, GPtrArray *list, const char *name, const char *value);

// How a block came by its name.
typedef struct {
  const char *pointer; // "p", "p->next"
  const Datum *datum;  // the value of `pointer`
  const Type *element;
  bool is_array;
} BlockName;

// NULL for a variable, and for a block that no input reaches.
const BlockName *names_block(const Names *names, const InputBlock *block);
// InputBlock, in the order that the inputs reach them.
const GPtrArray *names_order(const Names *names);
