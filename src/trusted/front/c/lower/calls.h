#pragma once

#include "front/c/lower/lowering.h"

typedef struct {
  Function *caller;
  Stmt *block; // to be filled with the choice among the targets
  const Stmt *call;
  const Expr *pointer;
  const char *name;         // of the pointer, as written
  const Calls *calls;       // may be NULL
  uint64_t const_arguments; // a bit for each of the first that is passed as a pointer to const
} IndirectCall;

// Notes a use of an external function that a compiler may take for the standard one.
void note_namesake(Lowering *lowering, const char *name, Cursor declaration);
const Expr *lower_call(Lowering *lowering, const Node *call, bool is_used);
// Returns the temporary that takes the result, unless `result` is void.
const Expr *emit_call(Lowering *lowering, const Function *callee, GPtrArray *arguments,
                      const Type *result, Range range);
GPtrArray *lower_arguments(Lowering *lowering, const Node *call);
void resolve_indirect_calls(Loader *loader);
// Makes the arguments and results of its calls agree with the callees, now that all are known.
void match_calls(Loader *loader, Function *function);
