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
} Cell;

Display *display_new(Encoder *encoder, const State *entry, const Function *function,
                     Language language);
// Learns what a statement that is about to run reads and writes.
void display_see(Display *display, const Stmt *statement, const State *state);
void display_see_expr(Display *display, const Expr *expr, const State *state);
// These name an input, and a new block, that arise on the way.
void display_add(Display *display, const char *name, Value value);
void display_add_block(Display *display, Value pointer);

const char *display_term(Display *display, Term term);
const char *display_value(Display *display, Value value);
// `term`, which is the value of `condition` in `state` or, unless `holds`, of its negation.
const char *display_condition(Display *display, const Expr *condition, const State *state,
                              bool holds, Term term);

const GPtrArray *display_cells(const Display *display);    // Cell
const GPtrArray *display_integers(const Display *display); // Term: each named integer
const GPtrArray *display_pointers(const Display *display); // Address: each pointer that is an input
// An lvalue for the cell, or a pointer, that means the same to the interpreter on the model's
// inputs. NULL if there is none, as for a local.
const Expr *display_cell_expr(Display *display, const Cell *cell, Model *model);
const Expr *display_address_expr(Display *display, Address address, Model *model);
