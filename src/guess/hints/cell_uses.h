// Where a body reads and writes memory that it received, named in the state at its entry.
#pragma once

#include "prove/guessers.h"

typedef struct {
  const Stmt *owner;     // a check, a write or a call
  const Expr *condition; // under which it happens, as far as that can be named; may be NULL
  GPtrArray *counters;   // Variable: bound by `condition`, one for each loop around it
  const Expr *place;     // NULL if it cannot be named, and then perhaps:
  const Expr *root;      // a pointer into the same block
  const Expr *written;   // the lvalue as it stands in the code, or NULL
  const Expr *predicate; // instead of a place: what a callee needs
  const Clause *clause;  // and the clause that says so
  const Expr *source;    // of a copy: where the cells come from
  unsigned order;        // among the uses of all kinds
} CellUse;

typedef struct {
  GPtrArray *reads, *writes;  // CellUse
  GPtrArray *unnamed_sources; // CellUse: of copies that `writes` cannot describe
  GPtrArray *conditions;      // Expr: those under which a local aggregate is written
  GPtrArray
      *pieces; // CellUse: what callees with CBMC's contracts set, which may be less than they write
  GPtrArray *returns; // CellUse: of a result that is no constant
} CellUses;

CellUses cell_uses_find(Arena *arena, const CellQuestion *question);
// The pointer that it is moved from, or that the place lies behind.
const Expr *pointer_base(const Expr *pointer);
