// Data invariants and `volatile` clauses, and the code that each bears on.
#pragma once

#include "front/acsl/parser.h"

typedef struct {
  const char *name;
  Range range;
  Unsupported why;               // if set, what it bears on is unsupported
  bool is_unread;                // so it may bear on anything
  bool is_strong;                // it holds after each statement, and not only at calls and returns
  const Expr *predicate;         // of a global invariant
  const LogicFunction *of_value; // of a type invariant
  const char *spelling;          // of that type, unless it is named by the tag of a struct
  GHashTable *earlier;   // of a `volatile` clause: each Function that was lowered without it
  GHashTable *variables; // that it speaks of, and the logic functions through which it does
  bool follows_pointers; // so a write to any variable may change it
  GPtrArray *cells;      // Type: of what it reads that a pointer may reach
} DataClause;

DataClause *data_clause_new(Arena *arena);
// Notes that the clause speaks of what `expr` reads.
void data_clause_add_subjects(DataClause *clause, const Expr *expr);
// Whether the statement names its variables, or may change its cells. Callees with bodies aside.
bool data_clause_bears_on(const DataClause *clause, const Stmt *stmt);
bool data_clause_is_named_in(const DataClause *clause, const Contract *contract);
