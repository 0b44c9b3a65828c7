#pragma once

#include "prove/guessers.h"

// Adds each SetGuess to `invariants`.
void guess_open_streams(Arena *arena, const LoopQuestion *question, GPtrArray *invariants);
