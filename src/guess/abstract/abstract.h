// An abstract interpreter, which proposes linear invariants for all loops of a function at once. It
// is hopeful rather than sound: pointers that were received do not alias, and wide integers seldom
// wrap. At the top of a loop it keeps only what an annotation there could say.
#pragma once

#include "abstract/hull.h"
#include "analysis/interface.h"

// The states at a loop's top that give its splits the same outcomes.
typedef struct {
  unsigned outcomes; // a bit for each split that holds
  Hull *first;       // on entry
  Hull *later;       // after an iteration
} LoopCase;

typedef struct LoopWatch {
  GPtrArray *terms;     // Expr: the integers and pointers that are the coordinates of the hulls
  unsigned fixed_count; // these come first; the rest are lvalues that the loop may change
  GArray *templates;    // Template
  GPtrArray *splits;    // Expr: tests that tell its cases apart
  GPtrArray *cases;     // LoopCase: the result, for all calls together
} LoopWatch;

// `watches` maps each loop (Stmt) to its LoopWatch. The results go in `arena`. Returns false if it
// ran out of time, and some loops may then have none.
bool abstract_run(Arena *arena, const Program *program, const Function *function,
                  const Additions *additions, GHashTable *watches);
