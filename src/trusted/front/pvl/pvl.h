// The part of VerCors' PVL that has pure functions and methods over int and boolean.
//
// A file is read in passes, since a call may come before its callee: the signatures, then the
// contracts and the bodies of pure functions, then their definitions, then the code.
#pragma once

#include "front/small/reader.h"

typedef struct {
  Function *function;
  // What a call is an EXPR_APPLY of. Only that of a pure function outlives the front end.
  LogicFunction *logic;
  bool is_pure;
  unsigned contract_start, contract_end, body_start; // token positions
  const Expr *expression;                            // the body of a pure function
  GPtrArray *everywhere;                             // Clause: its context_everywhere
  Measure *measure;                                  // as written or, for a definition, guessed
  GHashTable *reached; // the set of PvlRoutine that its definition depends on
  bool is_in_annotation;
} PvlRoutine;

typedef struct {
  GPtrArray *routines;
  GHashTable *by_name;
  PvlRoutine *current;
  bool in_annotation, allows_result;
  unsigned block_start;    // where the innermost block's variables begin in the scope
  const Stmt *loop, *turn; // what `break` and `continue` leave
  GPtrArray *calls;        // PvlCall
} PvlFile;

// A call of a pure function in code, and the statement after it that can tie the two together.
typedef struct {
  const PvlRoutine *caller, *callee;
  const Expr *application, *result;
  Stmt *tie;
} PvlCall;

// The feature that the next token belongs to, if that is not modelled; else NULL.
const char *pvl_unsupported_feature(const SmallReader *reader);
const Expr *pvl_operand(SmallReader *reader);
const Expr *pvl_call(SmallReader *reader, Stmt *block, const Expr *application);
// Goes past the clause that is next, to be read later.
void pvl_skip_clause(SmallReader *reader);
// Reads the block that is next, as the current routine's body.
const Stmt *pvl_read_body(SmallReader *reader);
// Reads that block as an expression.
const Expr *pvl_read_pure_body(SmallReader *reader);
// Reads what follows the `decreases` at `start`; NULL if that is nothing.
Measure *pvl_read_measure(SmallReader *reader, GoalKind kind, Range start);

PvlRoutine *pvl_callee(const PvlFile *file, const Expr *application);
bool pvl_call_each_other(const PvlRoutine *a, const PvlRoutine *b);
// NULL if the recursive calls step no parameter that the body tests.
Measure *pvl_guess_measure(Arena *arena, const PvlFile *file, const PvlRoutine *routine);
// Gives each pure function a definition for annotations to use, where that is sound.
void pvl_define(SmallReader *reader);
// Tells the callers of pure functions that the result is the one that annotations speak of.
void pvl_tie_calls(SmallReader *reader);
