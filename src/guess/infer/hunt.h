// The search for invariants and variants of one function. Tier by tier it makes candidates, and a
// pool job picks a small inductive set of them that proves the targets.
#pragma once

#include "infer/guesses.h"
#include "prove/proof.h"

typedef struct {
  Arena *arena;
  const Prover *prover;
  const Function *function;
  Additions given;   // taken as if written
  GPtrArray *shapes; // Shape: where annotations may go
  // Candidate: preconditions that may be assumed, for the shape with no loop. May be NULL.
  const GPtrArray *preconditions;
  const Goal *only;         // if set, the one target
  const GPtrArray *settled; // Goal: none of these is a target
  double seconds;           // of solver work, for each tier
  Tier first_tier, last_tier;
  const struct Shortcut *shortcut; // may be NULL
  bool lacks_samples; // it takes them if the first tier fails, and settles the goals they break
  bool salvages;  // where some target stays open, still proves the rest and all that is inductive
  bool tells_all; // does that even with no target

  // Filled by hunt_run:
  const Conditions *conditions;

  GPtrArray *targets;    // Goal
  GPtrArray *unranked;   // Shape: the loops that need a variant
  GHashTable *measures;  // each of those to its candidate measures, a GPtrArray of Expr
  GPtrArray *candidates; // Candidate
} Hunt;

typedef struct {
  GPtrArray *chosen;    // Candidate
  GHashTable *variants; // Shape to the components of its measure, a GPtrArray of Expr
  GPtrArray *met;       // Goal: the targets that hold with these
  bool is_complete;
} Haul;

Haul *hunt_run(Hunt *hunt);
// `hunt->given` with the haul's invariants and variants. The haul may be NULL.
Additions hunt_additions(const Hunt *hunt, const Haul *haul);
// The haul's annotations for one shape. Expr.
GPtrArray *haul_predicates(const Haul *haul, const Shape *shape);

bool goals_have(const GPtrArray *goals, const Goal *goal);
// Whether it stands for a variant or `decreases` that nobody wrote.
bool goal_lacks_measure(const Goal *goal);
// A measure of that kind for annotations that nobody wrote, reported at `range`.
const Measure *measure_new(Arena *arena, GoalKind kind, GPtrArray *components, Range range);
