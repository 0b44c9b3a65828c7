// One turn of a guarded-command loop, as terms over constants that stand for the state before it.
//
// The commands ignore the tests that end the loop, so exactly one applies in every state. They
// describe an endless trace, which is the real run up to the first state where `goes_on` fails.
#pragma once

#include "derive/abstraction.h"

typedef struct {
  Term guard;
  const Term *next; // for each changing variable
} Turn;

typedef struct {
  Abstraction *abstraction; // gives the constants of the state
  unsigned count;           // of the variables that change
  const Variable **variables;
  Term *now;
  GPtrArray *turns;
  Term goes_on;
} Transition;

Transition transition_of(Terms *terms, const Stmt *loop);
// `term` after `turn`.
Term transition_after(const Transition *transition, const Turn *turn, Term term);
