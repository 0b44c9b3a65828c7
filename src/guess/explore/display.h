// Symbolic values in the user's names. A name always stands for the value at the function's entry:
// `t[1] + x` adds what t[1] and x held then. For display only.
#pragma once

#include "encode/encoder.h"
#include "solver/solver.h"

typedef struct Display Display;

// A scalar in memory that the path touches.
typedef struct {
  const char *name, *address_name;
  const Type *type;
  Address address;
  bool is_written, is_local;
  bool is_recent;   // set each time that it is touched, for the caller to clear
  Term heap, index; // of its value at the entry; NULL if that is no single cell of a heap
} Cell;

// Something that a path can fork on.
typedef struct {
  Term term;
  const Expr *source; // as it is written; may be NULL
  const Expr *shown;  // the same on this path, in `state`; may be NULL
  const State *state;
  const Cell *first, *second; // or whether these are one
} Test;

Display *display_new(Encoder *encoder, const State *entry, const Function *function,
                     Language language);
// Learns the cells that an expression reads, or is.
void display_see(Display *display, const Expr *expr, const State *state, bool is_written);
// From now on, what is shown takes this truth value for granted.
void display_learn(Display *display, Term condition, bool holds);
// The literal that `condition` is, or has been learnt to be; else NULL.
Term display_known(const Display *display, Term condition);
// These name an input, and a new block, that arise on the way.
void display_add(Display *display, const char *name, Value value);
void display_add_block(Display *display, Value pointer);

const char *display_term(Display *display, Term term);
const char *display_value(Display *display, Value value);
// The test or, unless `holds`, its negation.
const char *display_test(Display *display, const Test *test, bool holds);

const GPtrArray *display_cells(const Display *display);    // Cell
const GPtrArray *display_integers(const Display *display); // Term: each named integer
const GPtrArray *display_pointers(const Display *display); // Cell: where each input pointer points
// An lvalue for the cell, or a pointer, that means the same to the interpreter on the model's
// inputs. NULL if there is none, as for a local.
const Expr *display_cell_expr(Display *display, const Cell *cell, Model *model);
const Expr *display_address_expr(Display *display, Address address, Model *model);
