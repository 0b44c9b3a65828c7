// The inputs of a test, in a form that can be changed a little and run again. Each number, buffer
// and source of input has a gene: the row of values that it gives.
#pragma once

#include "run/random_inputs.h"
#include "run/random_text.h"

#include <jansson.h>

typedef struct Genome Genome;

// Without genes. A run gives it those that it reads. Its texts start as `text`, a list of
// bytes, with a few changes, or else at random.
Genome *genome_new(Arena *arena, const Hints *hints, const Vocabulary *vocabulary, GRand *random,
                   const json_t *text);
json_t *genome_texts(const Genome *genome);
Genome *genome_copy(Arena *arena, const Genome *genome);
// `wanted` is a number that some test in the code has not met yet, or 0.
void genome_mutate(Genome *genome, long wanted);
// The length of its longest text, and a way to take so much off the end of that.
unsigned genome_length(const Genome *genome);
void genome_shorten(Genome *genome, unsigned amount);
// It adds its blocks to `inputs`.
Supplier *genome_supplier(Arena *arena, Genome *genome, Inputs *inputs);
