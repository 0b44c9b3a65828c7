// What the steps of --auto share.
#pragma once

#include "convention/conventions.h"
#include "pipeline/allowance.h"
#include "pipeline/progress.h"

typedef struct {
  Arena *arena;
  Program *program;
  const Prover *prover;
  const Progress *progress;
  Allowance *allowance;
  Library *library;
  json_t *answer;   // of the sifting
  GPtrArray *level; // Function: helpers that do not wait for each other
  GPtrArray *slots; // Slot: one for each, or NULL
} Preparation;

// For an answer that depends on the guesses and on these functions (Function).
const char *preparation_key(const Preparation *preparation, const char *name,
                            const GPtrArray *functions);
// Makes `outcome`, which it takes over, the function's last.
void preparation_keep(const Preparation *preparation, const Function *function, json_t *outcome);

// first_tests.c. Tests the public functions that are dear to prove. Function: those with a bug.
GPtrArray *preparation_test(const Preparation *preparation);
