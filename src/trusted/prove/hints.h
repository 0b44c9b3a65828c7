// Facts about loops that users take for granted, and that no ordinary clause says: which cells the
// iterations so far have set, and how far a loop with no `loop assigns` has written. They are
// guesses. Each is proved like a written clause, and those that fail are dropped without a word.
#pragma once

#include "encode/effects.h"
#include "prove/conditions.h"

typedef struct {
  Encoder *encoder;
  const State *entry;
  const Stmt *loop;
  const Contract *contract; // of the function that holds it; may be NULL
  const Frame *computed;
} HintRequest;

LoopHints *loop_hints_new(Arena *arena, const Program *program);
// Appends the loop's hints that have not been dropped.
void hints_add(LoopHints *hints, const HintRequest *request, GPtrArray *invariants,
               GPtrArray *frames);
// After hints_add: the hint that the loop unsets nothing, or NULL if it has been dropped.
const Clause *hints_keep_set_bits(const LoopHints *hints, const Stmt *loop);
// Whether the clause is a hint. `hints` and `clause` may be NULL.
bool hints_hold(const LoopHints *hints, const Clause *clause);
void hints_drop(LoopHints *hints, const Clause *clause);
