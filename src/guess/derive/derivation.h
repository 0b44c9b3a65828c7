// What the backward and the forward derivation share: their steps, the shape of a loop, and what
// loops, calls and writes do to a formula.
#pragma once

#include "analysis/frames.h"
#include "derive/formula.h"
#include "prove/conditions.h"

#include <jansson.h>

typedef struct {
  Arena *arena;
  Terms *terms;
  const Program *program;
  const Function *function;
  const Additions *additions; // may be NULL
  Frames *frames;
  bool mixes_types; // some memory may be read at another type than it was written
  json_t *steps, *notes;
  unsigned depth, memory_count, measure_count;
  Unsupported unsupported; // once it is set, the rules do nothing
} Derivation;

// Each returns the result, and sets `*condition` to the verification condition, or to NULL if
// nothing is asked.
const Expr *derive_backwards(Derivation *derivation, const Expr **condition);
const Expr *derive_forwards(Derivation *derivation, const Expr **condition);

const char *derivation_print(const Derivation *derivation, const Expr *formula);
// Adds a step, to which a formula may then be given. `stmt` may be NULL.
json_t *derivation_step(Derivation *derivation, const char *rule, const Stmt *stmt,
                        const char *format, ...) G_GNUC_PRINTF(4, 5);
// Gives `step` its formula, and returns that simplified.
const Expr *derivation_conclude(Derivation *derivation, json_t *step, const Expr *formula);
void derivation_note(Derivation *derivation, const char *format, ...) G_GNUC_PRINTF(2, 3);
// Whether the derivation shows it. Initialization and frames are left to the prover.
bool derivation_shows(Derivation *derivation, const Stmt *stmt);
// The statements of nested blocks that nothing leaves, in order.
void derivation_flatten(Derivation *derivation, const Stmt *stmt, GPtrArray *statements);
// With the parameters that the body changes read at the entry. NULL if none is written.
const Expr *derivation_postcondition(const Derivation *derivation);

// while [invariant] condition do body
typedef struct {
  const Expr *invariant, *condition;
  GPtrArray *components; // Expr: of the variant
  GPtrArray *measures;   // Variable: their values at the top
  const Expr *progress;  // that the variant is below those; NULL if there is none
  GPtrArray *checks;     // Stmt: what the condition needs
  GPtrArray *body;       // Stmt
  const char *description;
} LoopShape;

LoopShape derivation_loop(Derivation *derivation, const Stmt *loop);

// What a loop, a call or a built-in operation may change.
typedef struct {
  GPtrArray *variables;     // plain
  GPtrArray *locations;     // Expr: in memory
  bool changes_all;         // of memory
  bool changes_blocks;      // which are alive
  const char *other_memory; // completes "M1 is ..."
  const Label *label;       // of that memory, once it is needed
  Derivation *derivation;
} Effect;

// `when` is "before" or "after": where the other memory lies.
Effect effect_of(Derivation *derivation, const Stmt *stmt, const char *when);
// `formula` with what `effect` may change read in the other memory.
const Expr *effect_on_memory(Effect *effect, const Expr *formula);
// `formula` as it would be with `value` in the cell `target`.
const Expr *effect_of_write(Effect *effect, const Expr *formula, const Expr *target,
                            const Expr *value);
// Whether effect_of_write describes the assignment.
bool derivation_writes_cell(const Derivation *derivation, const Stmt *stmt);

// The contract of a call, in the caller's terms. Its Pre is the label `before`.
typedef struct {
  const Expr *requires, *ensures;
  const Variable *result; // stands for the result in `ensures`; may be NULL
  const Label *before;
} CallContract;

CallContract derivation_call(Derivation *derivation, const Stmt *call);
