// Formulas of a derivation: core expressions, built and taken apart as they are, with no
// simplification.
//
// Here \at stands only around a plain variable or one read of memory, and says when that is read.
// The address of the read has its own states, so substitution goes on inside it.
#pragma once

#include "core/program.h"

bool formula_is(const Expr *formula, bool value);
bool formula_is_comparison(const Expr *formula);
// `a && b` or `a || b`; a NULL operand is left out.
const Expr *formula_join(Arena *arena, ExprKind kind, const Expr *a, const Expr *b);
const Expr *formula_join_all(Arena *arena, ExprKind kind, const GPtrArray *parts);
// Adds the operands of a nest of `kind` to `parts`.
void formula_flatten(const Expr *formula, ExprKind kind, GPtrArray *parts);
// With the negation moved into an equation or a comparison of integers, or dropped if it is double.
const Expr *formula_negate(Arena *arena, const Expr *formula);
// A copy whose operands may be changed.
Expr *formula_copy(Arena *arena, const Expr *expr);
// The number of nodes, counted no further than just past `limit`.
unsigned formula_size(const Expr *expr, unsigned limit);
// Adds each Variable that is free and read in the current state, once.
void formula_variables(const Expr *expr, GPtrArray *variables);

// `expr` in the form above, without \let and the casts that change nothing.
const Expr *formula_of(Arena *arena, const Expr *expr);
// The conjunction of the predicates; NULL if there are none.
const Expr *formula_of_clauses(Arena *arena, const GPtrArray *clauses);
// Replaces, all at once, the current values of the variables that `values` maps.
const Expr *formula_substitute_all(Arena *arena, const Expr *formula, GHashTable *values);
const Expr *formula_substitute(Arena *arena, const Expr *formula, const Variable *variable,
                               const Expr *value);
// Binds new variables in place of those of `variables` that it mentions.
const Expr *formula_bind(Arena *arena, ExprKind kind, const GPtrArray *variables,
                         const Expr *formula);
// What it says where `label` is the current state.
const Expr *formula_arrive(Arena *arena, const Expr *formula, const Label *label);

// Whether its value comes from memory, beyond that of its operands.
bool formula_reads_memory(const Expr *expr);
// Replaces each current read of memory, innermost first, by what `change` makes of it.
const Expr *formula_map_reads(Arena *arena, const Expr *formula,
                              const Expr *(*change)(const Expr *read, void *data), void *data);
// That read, in the memory of `label`.
const Expr *formula_read_at(Arena *arena, const Expr *read, const Label *label);

// With bound variables renamed where they would hide another of the same name.
const char *formula_print(Arena *arena, const Expr *formula, Language language);
