// A concrete starting point for one function, and the choices that its run makes. This is what a
// model becomes, what the interpreter runs, and what a test driver rebuilds in C.
//
// Inputs list what a run looked at. Any other cell, entry or global is zero.
#pragma once

#include "base/ieee.h"
#include "core/program.h"

typedef struct InputBlock InputBlock;

typedef struct Datum {
  const Type *type;
  mpz_srcptr integer;  // of integers, and 0 or 1 of a truth value
  mpq_srcptr rational; // of reals
  Real real;           // of floats
  // A pointer: into `block`, to `function`, or with neither the plain address `offset`.
  const InputBlock *block;
  const Function *function;
  int64_t offset; // in bytes
  // Datum: each field or element (those past the end of the list are zero); of a union its bytes;
  // of a map its entries.
  GPtrArray *members;
  GPtrArray *keys; // Datum: the index of each entry of a map
} Datum;

typedef struct {
  // In bytes; of a bit-field, its struct's. It lies outside the block if only an annotation read
  // it.
  int64_t offset;
  const Field *bit_field;
  const Datum *value; // a scalar
  unsigned state;     // 0, but in a lemma the index of a label
} InputCell;

// One object. With neither `variable` nor `allocation`, it is memory that the caller provides.
struct InputBlock {
  const Variable *variable; // a global or, in a Choice, a live local
  unsigned allocation;      // in a Choice: made by the run's n-th STMT_ALLOCATE, counting from 1
  uint64_t size;            // in bytes
  const Type *element;      // what it is an array of, as far as is known; may be NULL
  bool read_only, is_allocated, is_dead;
  bool is_fresh;    // allocated by the contract of the first Choice that points to it
  GPtrArray *cells; // InputCell
};

typedef struct {
  const Variable *variable;
  const Datum *value;
  unsigned state; // as in InputCell
} InputVariable;

typedef struct {
  const InputBlock *block;
  InputCell cell;
} InputWrite;

// One of:
// - what a STMT_INPUT gives: `value`;
// - what a contract makes of a loop, call or STMT_CONTRACT: the plain variables and the cells that
//   change, the blocks that are freed, and a call's result;
// - where initialization is not checked, what the locals of a STMT_BLOCK or STMT_UNSET hold:
//   `variables`, each whole, for those that were read before they were written. Often none.
// Each time the run meets (`statement`, `site`) it takes the next Choice that names them. With none
// left an input is zero, and a loop or a callee's body runs for real.
typedef struct {
  const Stmt *statement, *site; // as in Goal
  const Datum *value;
  GPtrArray *variables; // InputVariable
  GPtrArray *writes;    // InputWrite
  GPtrArray *freed;     // InputBlock
} Choice;

typedef struct {
  const Function *function; // NULL for a lemma
  GPtrArray *variables;     // InputVariable: the parameters in order, then plain globals
  GPtrArray *blocks;        // InputBlock: globals in memory, and what the caller provides
  InputBlock *absolute;     // the cells at plain addresses, null among them
  GPtrArray *choices;       // Choice, in the order that the run meets them
  // Datum: what the nondet calls that have no Choice left give, in turn, round and round. NULL for
  // zeros.
  GPtrArray *cycle;
} Inputs;

Inputs *inputs_new(Arena *arena, const Function *function);
InputBlock *input_block_new(Arena *arena);
// Whether it stands for a function outside the run.
static inline bool block_is_function(const InputBlock *block) {
  return block->element && block->element->kind == TYPE_FUNCTION;
}
// A zero of any type; the caller may fill it in.
Datum *datum_new(Arena *arena, const Type *type);
Datum *datum_small(Arena *arena, const Type *type, long value);
// Whether it is a scalar with no bit set.
bool datum_is_zero(const Datum *datum);
// Plain `char`, which is shown as text.
bool type_is_character(const Type *type);
// A STMT_INPUT that gives an integer for __VERIFIER_nondet_*().
bool statement_is_nondet(const Stmt *statement);
// A STMT_INPUT that says which of two operands is evaluated first.
bool statement_chooses_order(const Stmt *statement);
// Whether it stands in for a loop, call or statement, as opposed to being an input.
bool choice_is_contract(const Choice *choice);

// An lvalue or expression in the user's names, and its value.
typedef struct {
  const char *name, *value;
} NamedValue;

// NamedValue, one for each scalar: "n" is "3", "t[0]" is "7", "s->next" is "NULL", "q" is "p + 1".
GPtrArray *inputs_list(Arena *arena, const Inputs *inputs);
// On one line: n = 3, t = {0, 0, 7}, s = "ab", q = p. Empty if there are none.
const char *inputs_print(Arena *arena, const Inputs *inputs);
// Pointers are named as in inputs_list. `inputs` may be NULL.
const char *datum_print(Arena *arena, const Inputs *inputs, const Datum *datum);
// NamedValue: what a contract's choice changes.
GPtrArray *choice_list(Arena *arena, const Inputs *inputs, const Choice *choice);
// On one line: n = 3, t[0] = 7.
const char *named_values_print(Arena *arena, const GPtrArray *values);
