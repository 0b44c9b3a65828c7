#pragma once

#include "front/c/lower/lowering.h"

Stmt *c_emit(Lowering *lowering, StmtKind kind, Range range);
Stmt *emit_assign(Lowering *lowering, const Expr *target, const Expr *value, Range range);
void emit_leave(Lowering *lowering, const Stmt *leaves, Range range);
// A run-time check; nothing if `predicate` is plainly true.
void emit_check(Lowering *lowering, GoalKind kind, const Expr *predicate, Range range,
                const char *text);
// An assertion that --no-safety keeps.
void emit_assertion(Lowering *lowering, const Expr *predicate, Range range, const char *text);
const Expr *emit_input(Lowering *lowering, const Type *type, const char *name, Range range);
// Emits `statements` if `condition` holds.
void emit_if(Lowering *lowering, const Expr *condition, GPtrArray *statements, GPtrArray *otherwise,
             Range range);
// Whether they only check, so that emit_guarded can take them.
bool only_checks(const GPtrArray *statements);
void emit_guarded(Lowering *lowering, const Expr *condition, const GPtrArray *checks);
// Sends what follows to a new list. Returns the old one, for end_capture, which returns the new.
GPtrArray *begin_capture(Lowering *lowering);
GPtrArray *end_capture(Lowering *lowering, GPtrArray *previous);
const Expr *c_temporary(Lowering *lowering, const Type *type, Range range);
// A copy of `value` that later effects cannot change.
const Expr *c_snapshot(Lowering *lowering, const Expr *value, const Type *type);
void c_mark_unsupported(Lowering *lowering, Range range, const char *what);
// Marks the function, and returns a placeholder for the node's value.
const Expr *unsupported_value(Lowering *lowering, const Node *node, const char *what);
// Turns `stmt` into an empty block, to which statements go from now on. Returns what it was.
Stmt *begin_around(Lowering *lowering, Stmt *stmt);
