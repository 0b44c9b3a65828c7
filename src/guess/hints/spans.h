// Loops that fill memory from left to right, however many cells one turn writes, and whoever does.
#pragma once

#include "prove/guessers.h"

// SetGuess: for each array that is so filled, that its cells are set as far as the loop has come.
GPtrArray *guess_spans(Arena *arena, const LoopQuestion *question);
