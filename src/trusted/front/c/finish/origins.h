// Where the pointers in plain variables come from, and what each function does with those that it
// gets. It only chooses which optional checks are worth a goal.
#pragma once

#include "core/program.h"

typedef struct Origins Origins;

typedef enum {
  FROM_ELSEWHERE = 1 << 0,   // memory, a global, a number or an allocation
  FROM_CONVERSION = 1 << 1,  // a pointer to another type
  FROM_ENDED_SCOPE = 1 << 2, // a local that the variable which holds the pointer outlives
  FROM_RESTRICT = 1 << 3,    // a restrict member or global, or a call that got a restrict pointer
  FROM_GLOBAL = 1 << 4,      // the address of a global
  FROM_NUMBER = 1 << 5,
} OriginFlag;

typedef struct {
  unsigned flags;
  // Variable: the function's locals in memory that it may point into, and its plain parameters,
  // restrict pointers and copies of loaded pointers that it may be based on. May be NULL.
  GPtrArray *variables;
} Origin;

// What may be done with the pointers that come from a variable, here or in a callee.
typedef enum {
  USE_READ = 1 << 0,
  USE_WRITE = 1 << 1,
  USE_OWN_TYPE = 1 << 2, // an access that the rule on types holds for, with no conversion before it
  USE_OTHER_TYPE = 1 << 3, // such an access after a conversion
  USE_EXAMINE = 1 << 4,    // compared, converted or returned
  USE_KEEP = 1 << 5,       // stored in memory or in a global
  USE_SUBTRACT = 1 << 6,   // an operand of a difference of pointers
  USE_COPY = 1 << 7,       // a side of an assignment of one struct to another
} Use;

Origins *origins_find(Arena *arena, const Program *program);
// Whether the lvalue is a restrict member or global.
bool is_held_restrict(const Expr *place);
// Also of a set of pointers. In a function that is inlined, the flags take in its arguments.
Origin origin_of(Origins *origins, const Expr *pointer);
bool origin_has(Origin origin, const Variable *variable);
unsigned origins_uses(Origins *origins, const Variable *variable);
// What the callee does with its argument at `position`.
unsigned origins_argument_uses(Origins *origins, const Function *callee, unsigned position);
// The same, and what it may do with a copy that goes through memory or a number.
unsigned origins_uses_with_copies(Origins *origins, const Function *callee, unsigned position);
// How many blocks lie round its declaration: 0 for a global, 1 for a parameter.
unsigned origins_depth(Origins *origins, const Variable *variable);
// Whether the rule on types holds for an access through a pointer in memory, here or in a callee.
bool origins_types_memory(const Origins *origins, const Function *function);
// Type: what a write, by the statement that checks it, or a call may store through a pointer that
// is converted from another type. NULL for none.
const GPtrArray *origins_retypes(const Origins *origins, const Stmt *stmt);
// USE_SUBTRACT and USE_COPY, if it or a callee does that with a pointer in memory.
unsigned origins_loaded_pairs(const Origins *origins, const Function *function);
// Whether an object that a pointer in memory, or an argument, leads to may die during its proof.
bool origins_may_see_death(const Origins *origins, const Function *function);

// The predicate of a run-time check without its guards, or NULL for any other statement.
const Expr *check_conclusion(const Stmt *stmt);
// The EXPR_VALID or EXPR_VALID_READ, if this is the check before an access.
const Expr *checked_access(const Stmt *stmt);
// The pointer, if this is the check that its object is not dead.
const Expr *checked_alive(const Stmt *stmt);
// USE_SUBTRACT or USE_COPY, if the conclusion of this check has such a pair as its operands. Else
// 0.
unsigned checked_pair(const Stmt *stmt);
