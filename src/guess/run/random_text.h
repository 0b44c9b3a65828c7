// Seeded text for the buffers and strings of a parser, made of the characters that its code names.
#pragma once

#include "core/program.h"

typedef struct Vocabulary Vocabulary;

// From the function and all that it calls.
const Vocabulary *vocabulary_new(Arena *arena, const Function *function);
// One of its words, and a length near one at which the code may change its ways.
GBytes *vocabulary_word(const Vocabulary *vocabulary, GRand *random);
long vocabulary_length(const Vocabulary *vocabulary, GRand *random);
// Some `scale` bytes long, or as long as one of the code's constants. It has no terminator.
const GByteArray *vocabulary_write(Arena *arena, const Vocabulary *vocabulary, GRand *random,
                                   long scale);
