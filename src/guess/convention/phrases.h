// The predicates that conventions, invariants and summaries are made of. Each passes a NULL operand
// on as its result.
#pragma once

#include "infer/forms.h"

// No buffer or string has more bytes.
#define MOST_BYTES INT32_MAX

const Expr *phrase_not_null(Arena *arena, const Expr *pointer);
// `pointer` is null, or `predicate` holds.
const Expr *phrase_if_not_null(Arena *arena, const Expr *pointer, const Expr *predicate);
// As a pointer to `type`, and to bytes if that is void.
const Expr *phrase_seen_as(const Program *program, const Expr *pointer, const Type *type);
// That `count` elements are valid, or one object if it is NULL.
const Expr *phrase_valid(Arena *arena, const Expr *pointer, const Expr *count, bool writes);
// That the element after those is not, so that an access to it is seen to fail.
const Expr *phrase_ends_at(Arena *arena, const Expr *pointer, const Expr *count);
// All of the block that it leads into.
const Expr *phrase_block(const Program *program, const Expr *pointer);
// That the two lead into different blocks.
const Expr *phrase_apart(const Program *program, const Expr *a, const Expr *b);
const Expr *phrase_aligned(Arena *arena, const Expr *pointer, unsigned alignment);
const Expr *phrase_at_most(Arena *arena, const Expr *number, long most);
// NULL if the program has no such function, or its own.
const Expr *phrase_strlen(const Program *program, const Expr *pointer);
// The address of an lvalue, and the start of an array.
const Expr *phrase_address(const Program *program, const Expr *place);
// Each `from` in `expr` becomes `to`. Unlike form_replace, it keeps every conversion.
const Expr *phrase_replace(Arena *arena, const Expr *expr, const Expr *from, const Expr *to);
