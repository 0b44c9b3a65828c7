// What a function does with each thing that it receives, its callees included. It follows where
// values flow and not what they are, so it copes with code of any size.
#pragma once

#include "convention/cells.h"
#include "core/program.h"

// Where a value may come from.
typedef struct {
  Cells targets; // of a pointer
  Cells numbers; // the inputs that it, or a pointer's offset, is computed from
  Cells linear;  // those of them that it rises or falls with
  Cells limits;  // the inputs that it is compared with
  bool is_moved, may_be_null;
} Origin;

// A variable, an object behind a pointer, or a part of one. All elements of an array are one cell.
typedef struct Cell {
  unsigned number;
  const Type *type;     // of an object behind `void *`, the first that it is seen at
  const Expr *place;    // at the entry; NULL if it has no name there
  struct Cell *outer;   // the struct or array that it is a part of
  const Field *field;   // which part; NULL for an element
  struct Cell *pointer; // that leads to it, if it is an object that the function receives
  struct Cell *target;  // what its value at the entry leads to; may be NULL
  GPtrArray *parts;     // Cell
  Origin stored;
  bool is_input, is_fresh;
  bool is_read, is_written;
  bool is_remembered; // a global variable gets its address
  bool is_handed_on;  // to a callback, or to a function with no body
  bool is_filled;     // all of it at once
  bool is_read_first; // on some path, before it is written
  GPtrArray *kept_in; // Field: the members that get its value or its address

  // Of what a pointer leads to:
  bool is_walked;  // the pointer is moved or indexed, or a span of it is used
  bool is_scanned; // a loop that walks it ends by what it holds
  bool is_steered; // how far it is read depends on tests of its text against constants
  bool has_header; // the code goes back from where the pointer leads, by a constant
  bool is_string;  // the C library takes it for one
  bool is_stream, is_freed, is_closed;
  bool is_null_tested, is_null_tested_by_callee, is_used_untested;
  unsigned alignment;            // the greatest of the types that a `void *` to it is converted to
  Cells offsets, limits, guards; // the inputs in its indexes, their bounds, and its loops' tests
  Cells recorded;                // the inputs that are stored in it, at places that they do not fix
  Cells ends;                    // objects with whose pointers its own is ordered
  Cells rivals;                  // objects with whose pointers its own is compared in any way

  // Of a number:
  Cells compared;    // the inputs that it is ordered with
  bool is_allocated; // it is the size of a new block
  bool is_tested, meets_constant, meets_zero, may_be_negative, may_be_huge;
} Cell;

// What a check or a call depends on.
typedef struct {
  Cells targets, numbers, linear; // as in Origin, with its limits among the numbers
  Cells steering;                 // the numbers whose tests decide whether a run gets there
} Stakes;

typedef struct {
  const Expr *value;
  unsigned written; // how many cells are sure to have been written by then
  unsigned stores;  // how many writes to memory come before it in the code
  bool is_on_null;  // it is reached only where some pointer has been found null
} Return;

typedef struct {
  const Function *function;
  GPtrArray *cells;      // Cell, by number
  Cell *beyond;          // stands for all that is too deep, or too much, to tell apart
  GHashTable *variables; // Variable to Cell
  GHashTable *stakes;    // Stmt to Stakes
  GPtrArray *returns;    // Return: of the function's own body, in order
  GPtrArray *wild;       // Field: those that it writes in `beyond`
  Origin result;
} Usage;

// The value of `expr` where no pointer that it tests is null. False if that does not settle it.
bool value_without_nulls(const Expr *expr, long *value);

Usage *usage_of(Arena *arena, const Program *program, const Function *function);
// The same, with each callee that has a contract known only by that.
Usage *usage_of_own_body(Arena *arena, const Program *program, const Function *function);
// What the function keeps in a struct is used as the others (Usage) use that member.
void usage_inherit(Usage *usage, const GPtrArray *others);

// The whole variable or object that it is a part of.
Cell *cell_object(const Cell *cell);
// The parameter or global that it is reached from.
const Cell *cell_root(const Cell *cell);
// The struct or array around it, or else the pointer to it; NULL for a variable.
Cell *cell_parent(const Cell *cell);
// Whether its place names all that it stands for.
bool cell_is_single(const Cell *cell);
// Whether the code allows for a null pointer in the place of the object. A callee that does so
// speaks only for itself.
bool cell_may_be_null(const Cell *object);
bool cell_lies_under(const Cell *cell, const Cell *ancestor);

// NOLINTBEGIN(bugprone-macro-parentheses)
#define FOR_EACH_CELL(cell, usage, set)                                                            \
  for (Cell *cell = usage_next_cell(usage, set, NULL); cell;                                       \
       cell = usage_next_cell(usage, set, cell))
// NOLINTEND(bugprone-macro-parentheses)

static inline Cell *usage_next_cell(const Usage *usage, Cells set, const Cell *after) {
  unsigned number = cells_next(set, after ? after->number + 1 : 0);
  return number < usage->cells->len ? usage->cells->pdata[number] : NULL;
}
