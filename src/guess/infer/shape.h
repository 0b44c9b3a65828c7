// What the guesses about one loop are made from. Every expression here is a tidy guess (forms.h),
// read at the top of the loop.
#pragma once

#include "infer/paths.h"

// An integer or pointer that the loop changes.
typedef struct {
  Arena *arena;
  const Expr *place;
  const Expr *start;  // its value at the entry, in terms that the loop leaves alone
  const Expr *base;   // of a pointer: the one that it is counted from; may be NULL
  const Expr *value;  // as an integer: `place`, or place - base; may be NULL
  const Expr *origin; // `value` at the entry
  int direction;      // 1 if it seems never to fall, -1 never to rise, else 0
  long step;          // what every iteration adds, or 0 if that varies
} Mover;

typedef struct Shape {
  Arena *arena;
  const Program *program;
  const Function *function; // that holds the loop
  const Stmt *loop;         // NULL in the shape of a function's entry
  const struct Shape *outer;
  const GPtrArray *neighbours; // Shape: all that were made with it
  GPtrArray *visible;          // Variable

  GPtrArray *locations; // Expr: all that it may change
  GPtrArray *movers;    // Mover
  GPtrArray *arrays;    // Expr: the roots of the elements that it may change
  const Label *before;  // names their state at the entry: Pre if that will do, else LoopEntry
  // Path: the ways round the loop. What is read through a moving pointer is indexed from its base.
  GPtrArray *paths;
  GPtrArray *checks; // Expr: what an iteration must meet
  GPtrArray *guard;  // Expr: the conjuncts that every way round meets

  // Expr: the assertions, invariants and contract of the function, which may hold \result and
  // variables that the loop cannot see.
  GPtrArray *claims;
  bool has_proof_steps; // the function asserts something of a recursive logic function
  GPtrArray *tests;     // Expr: the comparisons in the function's code and in `claims`
  GPtrArray *fixed;     // Expr: integers that it leaves alone, the most telling first
  GPtrArray *constants; // Expr: the function's integer literals, likewise
  GPtrArray *samples;   // Snapshot: states that real runs had at its top
  // What the abstract interpreter has found, with no cases and with them. NULL until it has run.
  const struct LoopWatch *watch, *split_watch;
} Shape;

// Shape: for each loop of the function and of the callees inlined in it, outer loops first.
GPtrArray *shapes_of_function(Arena *arena, const Program *program, const Function *function);
// Only says what the function's contract can name.
Shape *shape_of_names(Arena *arena, const Program *program, const Function *function);
// For guessing the function's contract: its paths return, and its checks are those of the body.
Shape *shape_of_entry(Arena *arena, const Program *program, const Function *function);

// NULL if the loop leaves that lvalue alone.
const Mover *shape_mover(const Shape *shape, const Expr *place);
// Whether `expr` holds a mover; and whether it holds anything that the loop may change.
bool shape_moves(const Shape *shape, const Expr *expr);
bool shape_changes(const Shape *shape, const Expr *expr);
// How far it has moved since the entry.
Affine mover_progress(const Mover *mover);
// What sets this way round apart from the others.
const Expr *shape_own_condition(const Shape *shape, const Path *path);
// What one way round adds to the mover.
Affine shape_advance(const Path *path, const Mover *mover);
// `expr` with each mover at its start.
const Expr *shape_at_start(const Shape *shape, const Expr *expr);
bool shape_has_deep_claim(const Shape *shape);
// Whether an annotation on the loop can say this.
bool shape_can_name(const Shape *shape, const Expr *expr);
// Whether it can name each state that this speaks of.
bool shape_can_name_labels(const Shape *shape, const Expr *expr);
// A guess as the annotation that means it, with bound variables named apart from the loop's own.
const Expr *shape_annotation(const Shape *shape, const Expr *guess);
// An annotation of the function as a guess.
const Expr *shape_guess(const Shape *shape, const Expr *annotation, bool is_in_contract);
