// Ways to say that cells are set.
#pragma once

#include "core/program.h"

// Of an lvalue or a set of them. One with an address is found in the state `where`, if not NULL.
const Expr *said_set(const Program *program, Arena *arena, const Expr *place, const Label *where);
// The scalar lvalues that the conclusion of a \forall or ==> reads outside any \at.
GPtrArray *conclusion_reads(Arena *arena, const Expr *predicate);
const Expr *conclusion_of(const Expr *predicate);
// `whole` with `conclusion` in the place of its own.
const Expr *with_conclusion(Arena *arena, const Expr *whole, const Expr *conclusion);
const Expr *for_all(Arena *arena, const Variable *binder, const Expr *body);
// `premise` may be NULL.
const Expr *implied_by(Arena *arena, const Expr *premise, const Expr *conclusion);
// Without the cast to a pointer to void that a slice or a copy has put on it.
const Expr *pointer_before_void(const Expr *pointer);
// The scalar type that all of its cells have, with no padding between them, or NULL.
const Type *uniform_cell(const Type *type);
