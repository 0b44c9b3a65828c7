// What one body or contract does with types: the accesses, conversions and unions that it holds.
#pragma once

#include "encode/leaves.h"

// A pointer that has no pointee of its own flows between holders: a void * or incomplete-struct
// variable, or any such pointer in memory.
typedef struct {
  const void *holder;
  const void *other; // a holder, or
  const Type *type;  // a pointee that it is converted to or from
} Flow;

typedef struct {
  const Type *record;
  const Field *field;
} UnionAccess;

typedef struct {
  const Program *program;
  GPtrArray *leaves;            // Leaf
  GHashTable *signs;            // key to how many more accesses are signed than unsigned
  GPtrArray *puns, *value_puns; // Type: cast to another; passed or held as a value with a union
  GPtrArray *flows, *accesses, *escaped;
  GPtrArray *exposed;      // UnionAccess: those whose address is taken
  GHashTable *definitions; // LogicFunction: those already read
  const Function *function;
} Summary;

typedef struct {
  Summary *contract, *body;
} Summaries;

// For a NULL `function`, the contract is that of all the lemmas.
const Summaries *summaries_of(const Program *program, const Function *function);
