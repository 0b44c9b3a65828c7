// Seeded inputs made without a solver, for testing and for sampling states.
#pragma once

#include "run/supplier.h"

// Integers are mostly at most `scale` in size, or near a constant of the function or a limit of
// their type. Blocks are as large as the precondition asks. Returns NULL if a few tries give
// nothing that surely meets the precondition.
Inputs *inputs_random(Arena *arena, const Program *program, const Function *function, uint32_t seed,
                      long scale);

// What the function's text says about good inputs: its constants, and the bounds in its
// precondition. `formula` stands in for the function's text if `function` is NULL.
typedef struct Hints Hints;
const Hints *hints_new(Arena *arena, const Function *function, const Expr *formula);
// The greatest of its constants that is at most `limit`, or 0.
long hints_greatest_constant(const Hints *hints, long limit);
// The supplier behind inputs_random, which adds its blocks to `inputs`.
Supplier *random_supplier(Arena *arena, const Hints *hints, Inputs *inputs, uint32_t seed,
                          long scale);
// For Inputs.cycle.
GPtrArray *random_cycle(Arena *arena, const Hints *hints, uint32_t seed, unsigned length);
// `genes` maps each nondet Stmt, and each Variable that is read unset, to the number that it always
// gives. Those that it lacks are rolled and added.
Supplier *random_steady_supplier(Arena *arena, const Hints *hints, Inputs *inputs, uint32_t seed,
                                 GHashTable *genes);
