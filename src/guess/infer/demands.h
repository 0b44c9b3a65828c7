// What a function's checks ask of its inputs, by a rough symbolic run (paths.h). Every expression
// speaks of the entry, apart from the temporaries that stand for what the run could not follow.
#pragma once

#include "infer/shape.h"

// One check on one path.
typedef struct {
  const Stmt *statement;
  const Clause *clause;
  const Expr *claim;     // without its premises
  GPtrArray *conditions; // Expr: those premises, and the tests on the way
  bool is_first_of_many; // it goes through a pointer that a loop moves from object to object
} Demand;

typedef struct {
  const Shape *entry;
  GPtrArray *demands;     // Demand, in the order of the code
  GPtrArray *null_tested; // Expr: the pointers that the code compares with null
  GHashTable *counts;     // the temporaries that start at 0 and only rise, as a set of Variable
  GPtrArray *limits;      // Expr: comparisons that the loops keep to
  GPtrArray *premises;    // Expr: what those limits take for granted of the inputs
} Demands;

const Demands *demands_of(Arena *arena, const Program *program, const Function *function);

typedef struct {
  const Expr *last; // NULL if no bound was found
  bool is_open;     // it rises, and nothing compares it with anything
  bool needs_order; // it stops on meeting its bound, which must so lie ahead
} Bound;

// The greatest value of `index` there, in terms of the inputs.
Bound demand_bound(const Demands *all, const Demand *demand, Affine index);
// The length or last index with which the code has compared `index`, as a last index; or NULL.
const Expr *demand_tested_bound(const Demands *all, const Demand *demand, Affine index);
// Whether a loop goes on only while what it reads through `pointer` is not zero.
bool demands_stop_at_zero(const Demands *all, const Expr *pointer);
// Whether `expr` holds `input`, or a temporary that started out from it.
bool demand_comes_of(const Expr *expr, const Variable *input);
// Without the conversions from one pointer to another.
const Expr *pointer_uncast(const Expr *pointer);
