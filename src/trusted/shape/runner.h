// Running statements on abstract heaps.
#pragma once

#include "shape/heap.h"

// One chain of calls.
typedef struct Context {
  const Function *function;
  const Stmt *call;
  struct Context *caller;
  GHashTable *inner; // a loop to its Table, and a call to its Context
  Variable *result;  // holds what it returns
} Context;

// A heap on its way out of a block or loop or, with no `leaves`, out of the function.
typedef struct {
  const Stmt *leaves;
  AbstractHeap *heap;
} Exit;

typedef struct {
  Analyser *analyser;
  Context *context;
  GArray *exits; // Exit
  bool has_globals;
} Runner;

// steps.c. A step gives whether the heap goes on, unless it splits.
typedef bool (*Step)(Evaluation *evaluation, const void *what);
typedef struct {
  const Variable *variable;
  const Expr *value; // NULL for any
} Binding;
bool step_test(Evaluation *evaluation, const void *test);
bool step_end(Evaluation *evaluation, const void *variable);
bool step_unset(Evaluation *evaluation, const void *variable);
bool step_bind(Evaluation *evaluation, const void *what);        // Binding
bool step_take_result(Evaluation *evaluation, const void *what); // Binding
bool step_plain(Evaluation *evaluation, const void *what);       // Stmt
int32_t heap_declare(Analyser *analyser, AbstractHeap *heap, const Variable *variable);
// The library's own variables are not followed, so they may hold anything when they are read.
bool global_is_followed(const Variable *global);

// execute.c
// Leaves in the list the heaps that go on, and adds the rest to `others`, which may be NULL.
void take_step(Runner *runner, Step step, const void *what, GPtrArray *heaps, GPtrArray *others);
Context *context_new(Analyser *analyser, const Function *function, const Stmt *call,
                     Context *caller);
// Its parameters are bound already.
void run_body(Runner *runner, Context *context, GPtrArray *heaps);

// progress.c
// Gives each object its full weight again.
void progress_forget(Analyser *analyser, AbstractHeap *heap);
// False if too many turns in a row have made none.
bool progress_begin_turn(Analyser *analyser, AbstractHeap *heap);
// A variable is set to the node.
void progress_visit(Analyser *analyser, AbstractHeap *heap, int32_t node);
void progress_free(Analyser *analyser, AbstractHeap *heap, const Object *object);
Mark progress_mark_of_new(const Analyser *analyser);

// describe.c. char: a sentence for each Variable that leads to a linked structure in the tables.
GPtrArray *tables_describe(Arena *arena, Analyser *analyser, const GPtrArray *tables,
                           const GPtrArray *variables);
