// What a verdict rests on. Each rule that trusts something adds a ground, and a report's
// `assumptions`, `uses` and `relies_on` are printed from the grounds alone.
#pragma once

#include "core/program.h"

typedef enum {
  GROUND_ASSUMPTION, // `text` at `range`, which no run proves
  GROUND_LEMMA,      // `lemma`
  GROUND_CALLEE,     // the interface of `function`, which has a verdict of its own
  GROUND_CALLERS,    // that all its callers meet the preconditions that were taken from them
} GroundKind;

typedef struct {
  GroundKind kind;
  const char *text;
  Range range;
  const Lemma *lemma;
  const Function *function;
} Ground;

// Each adds to a list of Ground what is not in it yet.
void grounds_add(Arena *arena, GPtrArray *grounds, Ground ground);
void grounds_assume(Arena *arena, GPtrArray *grounds, Range range, const char *text);
// For a call that does not go through the callee's own code.
void grounds_add_callee(Arena *arena, GPtrArray *grounds, const Function *callee);
