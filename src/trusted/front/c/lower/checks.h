#pragma once

#include "front/c/lower/lowering.h"

// Records what --no-check leaves out, and lists it as assumed.
void skip_checks(Program *program, const FrontOptions *options);
// Like emit_check, for one of kind GOAL_MEMORY that is never assumed in its place: NULL if an
// option leaves it out.
Clause *emit_optional(Lowering *lowering, Check check, const Expr *predicate, Range range,
                      const char *text);
// The same for a check that asks more than C does.
void emit_cautious(Lowering *lowering, Check check, const Expr *predicate, Range range,
                   const char *text);
// Lists an assumption in place of a check that ordinary right code would fail.
void assume_optional(Lowering *lowering, Check check, Range range, const char *text);
// The condition under which a check asks for anything.
const Expr *check_guard(Lowering *lowering, const Expr *predicate);
// Checks `value` if it is a pointer that the operator `node` has moved. Returns what to use for it.
const Expr *check_move(Lowering *lowering, const Node *node, const Expr *value);
// The same for the address of `place`, if that is a member of what a pointer points to.
void check_member_address(Lowering *lowering, const Expr *place, Range range);
// That `value`, if it is a pointer, is not to a dead object. Returns it.
const Expr *check_alive(Lowering *lowering, const Expr *value, Range range);
// The check of an access: `kind` is EXPR_VALID or EXPR_VALID_READ, of a pointer or a set of them.
// Returns the validity that it asks for.
Expr *check_access(Lowering *lowering, ExprKind kind, const Expr *pointers, Range range,
                   const char *text);
// Notes whether reading the lvalue `node` reads characters by way of a struct or union.
void mark_character_read(Lowering *lowering, const Expr *place, const Node *node);
// That the object at `address` may be accessed as the lvalue `node`. With `is_wider`, the address
// is that of the struct round a bit-field or a packed member, which asks more than C does.
void check_access_type(Lowering *lowering, const Expr *address, const Node *node, bool is_wider);
// `name` is that of a function of the C library.
void check_null_arguments(Lowering *lowering, const Node *call, const char *name,
                          const GPtrArray *arguments);
// That the bytes which such a function is given stay in the arrays that its pointers come from.
void check_spans(Lowering *lowering, Range range, const char *name, const GPtrArray *arguments);
// A pointer to no bytes, which is valid just past an array too.
const Expr *empty_at(Lowering *lowering, const Expr *pointer);
