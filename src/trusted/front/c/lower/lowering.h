// What the files that turn clang's trees into the core language share.
//
// Lowering an expression appends its effects and checks to `out`, and returns a pure expression
// that holds until the next effect. What is not modelled marks the function and yields a
// placeholder.
#pragma once

#include "front/c/link/loader.h"

typedef struct Schedule Schedule;
typedef struct Scope Scope;
struct Scope {
  Scope *outer;
  GHashTable *names, *tags; // name to Cursor; made on demand
  GHashTable *labels;       // name to Label
  const Node *node;
  Stmt *block;
  GPtrArray *variables;
  GPtrArray *literals; // Variable: compound literals
  GPtrArray *prologue; // Stmt: to put at the start of `block`
  GPtrArray *exits;    // see exits.h
};

// Where `break` or `continue` goes.
typedef struct {
  const Stmt *leaves;
  const Node *owner;
} Exit;

// One function, or the initialiser of one global.
typedef struct {
  Loader *loader;
  Arena *arena;
  Function *function; // NULL outside functions
  Unsupported *unsupported;
  Scope *scope;
  Stmt *block;    // owns new temporaries
  GPtrArray *out; // Stmt
  Exit on_break, on_continue;
  const Loop *loop;
  Schedule *schedule;
  const Expr *selector;  // what the switch about to be entered tests
  GHashTable *landings;  // Node to the Stmt that a jump to it leaves
  GHashTable *selectors; // goto loop to the variable that says where its gotos aim
  GHashTable *values;    // Node to its Expr, if that was lowered ahead of its parent
  GHashTable *lengths; // clang's variable-length type to the Expr of its length; also their locals
  GHashTable *lists;   // Variable to its state, for each va_list
  GPtrArray *cursors;  // Expr: the places of theirs
  GPtrArray *loops;    // Loop: all so far
  GPtrArray *waiting;  // Node: annotations on the next statement
  const Calls *calls;  // on the statement being lowered
  unsigned temporaries, goto_loops;
  bool is_ghost;
  bool in_clause;  // of CBMC's: nothing is checked, and signed arithmetic wraps
  bool is_refused; // as a whole, so that no gap can stand for what is not modelled
} Lowering;
