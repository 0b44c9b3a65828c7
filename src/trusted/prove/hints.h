// The guesses about loops that a proof is trying, and those that it has dropped.
#pragma once

#include "encode/effects.h"
#include "prove/conditions.h"
#include "prove/guessers.h"

LoopHints *loop_hints_new(Arena *arena, const Guessers *guessers);
// Appends the loop's hints that have not been dropped. `entry` is the state before the loop.
void hints_add(LoopHints *hints, const LoopQuestion *question, Encoder *encoder, const State *entry,
               GPtrArray *invariants, GPtrArray *frames);
// After hints_add: the hint that the loop unsets nothing, or NULL if it has been dropped.
const Clause *hints_keep_set_bits(const LoopHints *hints, const Stmt *loop);
// Whether the clause is a hint. `hints` and `clause` may be NULL.
bool hints_hold(const LoopHints *hints, const Clause *clause);
void hints_drop(LoopHints *hints, const Clause *clause);
