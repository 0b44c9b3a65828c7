// Which sides of the branches some test has taken, and roughly how often in one run.
#pragma once

#include "core/stmt.h"

typedef struct {
  GHashTable *seen; // a side of a STMT_IF to the greatest power of two of times that a run took it
  GHashTable *counts; // the same to that number, in this run
  GPtrArray *met;     // Stmt: the branches in `seen`, in the order that they were met
  uint64_t path;      // a digest of the sides that this run has taken
  bool is_new;        // this run has seen more
} Coverage;

Coverage coverage_new(Arena *arena);
void coverage_begin_run(Coverage *coverage);
bool coverage_has(const Coverage *coverage, const Stmt *branch, bool is_taken);
// Stmt: those that have only gone one way so far. The caller frees the list.
GPtrArray *coverage_one_sided(const Coverage *coverage);
// The last number in the branch's test, or 0.
long branch_number(const Stmt *branch);
// As RunOptions.on_branch.
bool coverage_note(const Stmt *branch, bool is_taken, void *coverage);
