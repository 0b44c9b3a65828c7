// The inputs of a test, in a form that can be changed a little and run again. Each number, buffer
// and source of input has a gene: the row of values that it gives.
#pragma once

#include "run/random_inputs.h"
#include "run/random_text.h"

typedef struct Genome Genome;

// Without genes. A run gives it those that it reads.
Genome *genome_new(Arena *arena, const Hints *hints, const Vocabulary *vocabulary, GRand *random);
Genome *genome_copy(Arena *arena, const Genome *genome);
void genome_mutate(Genome *genome);
// It adds its blocks to `inputs`.
Supplier *genome_supplier(Arena *arena, Genome *genome, Inputs *inputs);
