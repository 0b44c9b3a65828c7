#pragma once

#include "prove/guessers.h"

// Adds each SetGuess to `invariants`.
void guess_library_state(Arena *arena, const LoopQuestion *question, GPtrArray *invariants);
