// Puts clauses together into contracts. It knows no syntax: whoever reads or infers a clause hands
// it over here, with the condition under which it applies.
#pragma once

#include "core/stmt.h"

// The executions that a clause speaks of. In a contract it is read at the entry, which it calls
// Here. Anywhere else it is read where the clause stands.
typedef struct {
  const Expr *holds;    // NULL for all
  const char *behavior; // its name; may be NULL
} Condition;

#define ALWAYS ((Condition){0})

typedef enum { SLOT_REQUIRES, SLOT_TYPICALLY, SLOT_ENSURES, SLOT_EXITS, SLOT_TERMINATES } Slot;
typedef enum { FRAME_ASSIGNS, FRAME_ALLOCATES, FRAME_FREES } FrameSlot;

// With every list empty.
Contract *contract_new(Arena *arena, Range range);
// To add to without changing `contract`, which may be NULL.
Contract *contract_copy(Arena *arena, const Contract *contract);

// Adds each conjunct. Clauses of SLOT_TERMINATES add up to one.
void contract_add(Arena *arena, Contract *contract, Slot slot, const Clause *clause,
                  Condition when);
// Adds up with the frame of the same slot and condition among `open`, the frames that were written
// together with it, or else joins them. `open` may be NULL.
void contract_add_frame(Arena *arena, Contract *contract, FrameSlot slot, const Frame *frame,
                        Condition when, GPtrArray *open);
// False if it has another. A measure holds of all executions.
bool contract_set_measure(Contract *contract, const Measure *measure);
// That some of the `cases` (Condition) applies, and that no two do.
void contract_add_complete(Arena *arena, Contract *contract, const GPtrArray *cases, Range range,
                           Condition when);
void contract_add_disjoint(Arena *arena, Contract *contract, const GPtrArray *cases, Range range,
                           Condition when);
// For code that is not there to look at: it frees no more than its behaviors name.
void contract_bound_deallocations(Arena *arena, Contract *contract);

void loop_add_invariant(Arena *arena, LoopContract *loop, const Clause *clause, Condition when);
// Frames of the same condition add up.
void loop_add_frame(Arena *arena, LoopContract *loop, const Frame *frame, Condition when);
// The same for FRAME_ALLOCATES or FRAME_FREES.
void loop_add_lifetimes(Arena *arena, LoopContract *loop, FrameSlot slot, const Frame *frame,
                        Condition when);
// False if it has one.
bool loop_set_variant(LoopContract *loop, const Measure *variant);

// Appends a STMT_ASSERT for each conjunct.
void statements_add_clause(Arena *arena, GPtrArray *statements, const Clause *clause,
                           Condition when);

// That some of the `cases` (Condition) applies; true if there is none.
const Expr *conditions_any(Arena *arena, const GPtrArray *cases);
// `expr`, read in the state `label`, which is also what it means by Here. NULL stays NULL.
const Expr *expr_read_at(Arena *arena, const Expr *expr, const Label *label);
