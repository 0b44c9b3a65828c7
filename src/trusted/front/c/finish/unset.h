#pragma once

#include "front/c/link/loader.h"

typedef struct Unset Unset;
// `sources` holds each EXPR_VARIABLE of a local that may lack a value there. Sets
// Stmt.reaches_only_set.
Unset *unset_find(Arena *arena, const Program *program, GHashTable *sources, bool is_everywhere);
bool place_may_be_unset(const Unset *unset, const Expr *place);
