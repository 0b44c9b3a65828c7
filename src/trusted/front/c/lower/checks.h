#pragma once

#include "front/c/lower/lowering.h"

// Records what --no-check leaves out, and lists it as assumed.
void skip_checks(Program *program, const FrontOptions *options);
// Like emit_check, for one of kind GOAL_MEMORY that --no-check can leave out. NULL if it is.
Clause *emit_optional(Lowering *lowering, Check check, const Expr *predicate, Range range,
                      const char *text);
// Checks `value` if it is a pointer that the operator `node` has moved. Returns what to use for it.
const Expr *check_move(Lowering *lowering, const Node *node, const Expr *value);
// `name` is that of a function of the C library.
void check_null_arguments(Lowering *lowering, const Node *call, const char *name,
                          const GPtrArray *arguments);
