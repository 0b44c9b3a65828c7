// The optional checks that depend on the whole program.
#pragma once

#include "front/c/finish/origins.h"
#include "front/c/lower/lowering.h"

// A function whose statements are being copied to `lowering.out`, with checks among them.
typedef struct {
  Lowering lowering;
  Origins *origins;
  GPtrArray *blocks; // Stmt: those round the statement
} Placing;

// Drops the checks that cannot fail, and adds those at calls and returns.
void place_optional_checks(Loader *loader);
// `predicate`, which reads one state, with arguments for its parameters and Here for its labels.
const Expr *with_arguments(Arena *arena, const Expr *predicate, const GPtrArray *parameters,
                           unsigned count, const Expr *const *arguments);
// `predicate`, from the callee's precondition, in terms of the call's arguments.
const Expr *at_call(Arena *arena, const Expr *predicate, const Stmt *call);
