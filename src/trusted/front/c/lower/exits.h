// What must happen on each way out of a scope: the end of a variable-length array or of a block
// from alloca, a `cleanup` function, and the checks on a va_list.
#pragma once

#include "front/c/lower/lowering.h"

// The scope of the parameters, which only a return leaves.
Scope *function_scope(const Lowering *lowering);
// A temporary that lives as long as `scope`, and holds `initial` at its start unless that is NULL.
const Expr *scope_temporary(Lowering *lowering, Scope *scope, const Type *type,
                            const Expr *initial);
// Has `statements` run on each later way out. Those of a `declaration` also run on a jump back
// above it; that may be NULL.
void on_scope_exit(Lowering *lowering, Scope *scope, const Node *declaration,
                   GPtrArray *statements);
bool has_scope_exits(const Lowering *lowering);
// For the scopes that do not hold `destination`, and the declarations in the goto loop `repeated`.
// Each may be NULL.
void emit_scope_exits(Lowering *lowering, const Node *destination, const Node *repeated,
                      Range range);
// Before a goto loop is lowered a second time.
void forget_scope_exits(Lowering *lowering, const Node *loop);

// After the declaration of a local, which may have the attribute.
void lower_cleanup(Lowering *lowering, const Node *declaration, Variable *variable);
const Expr *lower_alloca(Lowering *lowering, const Node *call);
