// What the parts of the driver writer share. Each part returns C statements as text.
#pragma once

#include "driver/copy.h"
#include "driver/driver.h"
#include "driver/native.h"

typedef struct {
  Arena *arena;
  const DriverRequest *request;
  const Function *function;
  GPtrArray *reachable;     // Function
  GPtrArray *globals;       // Variable: those that they or their annotations name
  GPtrArray *units;         // SourceFile: what is compiled; the driver includes the first
  GPtrArray *copies;        // Copy
  GPtrArray *blocks;        // InputBlock: the index is that in pv_block
  GPtrArray *notes;         // char
  GPtrArray *models;        // Function: those of the library that run as their models
  GPtrArray *model_inputs;  // Stmt: what those take
  Native *native;           // of the driver's own file
  const char *declarations; // that it needs after the user's code
  unsigned name_count;
  bool with_ghosts;
  bool needs_ghosts, needs_memory_sanitizer;
  bool is_incomplete; // it cannot show the goal, so it must not say "passed"
} Writer;

#define WRITE(...) arena_printf(writer->arena, __VA_ARGS__)

void writer_note(Writer *writer, const char *format, ...) G_GNUC_PRINTF(2, 3);
Copy *writer_copy(Writer *writer, const SourceFile *file);
// Whether the C library, or another that any program may load, has this name too.
bool is_system_name(const char *name);

// checks.c. A clause that has no translation gets a note, and its check is empty.
const char *check_description(Writer *writer, const Goal *goal);
const char *check_clause(Writer *writer, Native *native, const Goal *goal);
// That only the frame's locations, read in `reading`, differ from the snapshot `before`.
const char *check_frame(Writer *writer, Native *native, const Goal *goal, const GPtrArray *frames,
                        const char *reading, const char *before);
// That since the snapshot `before`, only the blocks that those frames name were made and freed.
const char *check_lifetimes(Writer *writer, Native *native, const Goal *goal,
                            const GPtrArray *allocations, const GPtrArray *deallocations,
                            const char *before);
// Stores the components in the array `into`.
const char *check_store_measure(Native *native, const Measure *measure, const char *state,
                                const char *into);
const char *check_measure(Writer *writer, Native *native, const Goal *goal, const Measure *measure,
                          const char *before, const char *after);

// values.c
const char *values_assign(Writer *writer, const char *place, const Datum *datum);
const char *values_compare(Writer *writer, const char *place, const Datum *datum);
// Carries out the next of `choices` at each call, and then `and_then`. `result` may be NULL.
const char *values_choose(Writer *writer, const GPtrArray *choices, const char *result,
                          const char *and_then);
// Builds the inputs, as lines of main. Comes last, since the others may add blocks.
const char *values_set_up(Writer *writer);
bool values_is_local(const Variable *variable);
// Whether the STMT_INPUT is a nondeterministic call or a volatile read.
bool values_is_supplied(const Stmt *input);

// history.c: the body of a function that `is_history`.
const char *history_text(Writer *writer);

// models.c
void models_find(Writer *writer);
// The name of the model that runs in the function's place, and its declaration; NULL if none does.
const char *models_callee(Writer *writer, Native *native, const Function *function,
                          const char **declaration);
// A file that defines them all. Adds the path of each folder that holds its headers.
const char *models_text(Writer *writer, GPtrArray *folders);

// instrument.c: edits the copies for the goal and the choices.
void instrument(Writer *writer);
// Of the driver's function that stands for all those of this type outside the run.
const char *callback_name(Writer *writer, const Type *type);
// Whether the goal is shown by the driver's own code, after or before its call.
bool goal_is_outside(const Goal *goal);
