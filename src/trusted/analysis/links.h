// Which functions deal with lists and trees. It only chooses among methods.
#pragma once

#include "core/program.h"

// Whether it or a callee goes through a member that points to a list or a tree.
bool function_follows_links(Arena *arena, const Function *function);
// Whether the loop sets a variable to such a member.
bool loop_walks_links(const Stmt *loop);
// Whether its annotations use a recursive or inductive definition that does.
bool function_has_linked_contract(const Function *function);
// Field: the members along which those definitions go from one struct of that type to the next.
GPtrArray *contract_links(Arena *arena, const Function *function, const Type *type);

// A pointer that a loop goes on by, and what it is compared with if that is not null.
typedef struct {
  const Expr *place, *end;
} Cursor;
GPtrArray *loop_cursors(Arena *arena, const Stmt *loop);
