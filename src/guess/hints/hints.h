// Guesses at what C programmers take for granted without writing it down.
#pragma once

#include "analysis/frames.h"
#include "prove/guessers.h"

// Those that every proof uses.
extern const Guessers usual_guessers;

// loops.c
LoopGuesses guess_loop(Arena *arena, const LoopQuestion *question);
// cells.c
CellGuesses guess_cells(Arena *arena, const CellQuestion *question);

// lemmas.c
// Lemma: what may be true of the function, the most basic first.
GPtrArray *guess_lemmas(Arena *arena, const Program *program, const LogicFunction *function);

// cursors.c
// Gives each loop, in `invariants`, the clause that a pointer which it only moves stays in its
// block.
void guess_cursors(const Program *program, const Function *function, GHashTable *invariants);
