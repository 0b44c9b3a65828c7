// A concrete starting point for one function, and the choices that its run makes. This is what a
// model becomes, what the interpreter runs, and what a test driver rebuilds in C.
#pragma once

#include "core/program.h"

typedef struct InputBlock InputBlock;

typedef struct Datum {
  const Type *type;
  mpz_srcptr integer; // of integers, and 0 or 1 of a truth value
  double real;        // of floats
  // A pointer: into `block`, to `function`, or with neither the plain address `offset`.
  const InputBlock *block;
  const Function *function;
  int64_t offset;     // in bytes
  GPtrArray *members; // Datum: each field or element; of a union its bytes; of a map its entries
  GPtrArray *keys;    // Datum: the index of each entry of a map, whose other entries are zero
} Datum;

typedef struct {
  uint64_t offset; // in bytes; of a bit-field, its struct's
  const Field *bit_field;
  const Datum *value; // a scalar
} InputCell;

// One object. What no cell covers is zero.
struct InputBlock {
  const Variable *global; // or NULL, for memory that the caller provides
  uint64_t size;          // in bytes
  bool read_only, is_allocated, is_dead;
  GPtrArray *cells; // InputCell
};

typedef struct {
  const Variable *variable;
  const Datum *value;
} InputVariable;

// What a STMT_INPUT gives, or what a contract makes of a loop or call: the plain variables and the
// cells that change, and the result.
typedef struct {
  const Stmt *statement;
  const Datum *value;
  GPtrArray *variables; // InputVariable
  GPtrArray *blocks;    // InputBlock: only the cells that change; `global` may be a local here
  GPtrArray *targets; // InputBlock: for each of `blocks`, the one of the inputs it changes, if any
} Choice;

typedef struct {
  const Function *function;
  GPtrArray *variables; // InputVariable: the parameters in order, then the plain globals
  GPtrArray *blocks;    // InputBlock
  GPtrArray *choices;   // Choice, in the order that the run meets them
} Inputs;
