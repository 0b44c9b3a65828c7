// Verification conditions: one pass over a function that merges states where paths join, so their
// size is linear. With its options it is also the bounded search and the symbolic executor.
//
// Goals arise in this order, which the interpreter follows too:
//   entry       assume requires; coverage
//   loop top    invariants; then, after an iteration, loop assigns and the variant
//   call        requires; decreases; terminates
//   return      ensures; assigns
#pragma once

#include "analysis/interface.h"
#include "base/settings.h"
#include "encode/encoder.h"
#include "prove/grounds.h"

// facts[0 .. fact_count) && guard ==> formula. A goal has one for each time it is reached.
typedef struct {
  Goal goal;
  unsigned fact_count;
  Term guard, formula;
  const State *state;
  bool is_hint;    // of an invariant that nobody wrote; see hints.h
  bool is_foreign; // inside a callee that has a contract, and so that callee's own affair
} Obligation;

typedef enum {
  // A STMT_INPUT gave `value`. Where initialisation is not checked, also a STMT_BLOCK or STMT_UNSET
  // that left locals with any value in `after`.
  EVENT_INPUT,
  EVENT_LOOP_TOP,  // a loop's contract took it from `before` to `after`, the top of some iteration
  EVENT_LOOP_BACK, // that iteration came round to the top again, in `after`
  EVENT_CALL,      // a contract took a call from `before` to `after`, with the result `value`
  EVENT_ALLOCATE,  // `value` points to a new block, for a STMT_ALLOCATE
  EVENT_CUT,       // a bound ended the path at this loop or call
  EVENT_RETURN,    // the function returns `value` in `after`; `statement` is NULL
  EVENT_EXIT,      // the program ends with status `value`
} EventKind;

// It happens in the executions where `guard` holds, in the order of the list.
typedef struct {
  EventKind kind;
  const Stmt *statement, *site; // as in Goal
  unsigned fact_count;
  Term guard;
  const State *before, *after;
  Value value;
} Event;

// Where the Initialization of a callee comes from.
typedef struct {
  const Initialization *(*of)(const Function *callee, Given given, void *data);
  void *data;
} Initializations;

typedef enum { BRANCH_BOTH, BRANCH_THEN, BRANCH_ELSE, BRANCH_NEITHER } Branch;

typedef struct Conditions Conditions;
typedef struct LoopHints LoopHints;

typedef struct {
  const Settings *settings;
  const Additions *additions; // may be NULL
  LoopHints *hints;           // may be NULL, for none
  // Without them, a call is taken to read nothing unset: that will do for guesses, not for proofs.
  Initializations initializations;
  // If not NULL, the only goals are that the function keeps to this, and those of the hints.
  const Initialization *trial;
  // What the function is given in that trial. In any proof, GIVEN_ANYTHING passes on to the
  // callees.
  Given given;
  void *data; // for the callbacks, each of which may be NULL

  // Whether to run this loop or call for real instead of through its contract. The contract is
  // still checked along the way. Never asked of a callee that is inlined or has no body.
  bool (*runs_for_real)(const Stmt *statement, const Stmt *site, void *data);
  const GPtrArray *bodies; // Function: with that, the only ones that it will enter; NULL for any
  // In a proof: whether loops with no written annotation, and callees with no written contract, run
  // for real. Each path that a bound then cuts short owes that no run takes it.
  bool is_exhaustive;
  unsigned unroll;     // the top of such a loop is passed at most `unroll` + 1 times
  unsigned call_depth; // of real calls to one function inside each other
  unsigned step_limit; // after this many statements every path is cut; 0 for no limit
  // Only the function's own precondition, assertions and what body-less callees require count.
  bool ignores_annotations;
  bool is_frugal;  // only short loops with a constant number of turns are unrolled
  bool is_sketch;  // no goal will be tried, so those that are dear to state are soon left undecided
  unsigned expand; // if not 0, encoder_expand with this width and depth

  // Which sides of a STMT_IF to follow. It is not asked if `condition` is a literal.
  Branch (*choose)(const Conditions *so_far, const Stmt *statement, Term guard, Term condition,
                   void *data);
  // Whether the obligation of a frame is of any use. It is dear to state, and nothing assumes it.
  bool (*wants_frame)(const Obligation *obligation, void *data);
  // Sees each statement before it runs. Returning false ends the path.
  bool (*observe)(const Conditions *so_far, const Stmt *statement, Term guard, const State *state,
                  void *data);
} ConditionOptions;

struct Conditions {
  Encoder *encoder;
  const State *entry;     // with the parameters bound
  GPtrArray *facts;       // Term: true of every execution that gets that far with no goal broken
  unsigned entry_facts;   // how many of them are the precondition and what memory promises
  GPtrArray *obligations; // Obligation
  GPtrArray *events;      // Event
  GPtrArray *grounds;     // Ground
  bool is_out_of_steps;   // the options' `step_limit` cut it short
  // It is a sketch that grew long. From there on it has no formulas, and inlines no user's callee.
  bool is_abridged;
  Unsupported unsupported;
  // Only gaps make it unsupported, so its obligations stand. Those from `first_past_gap` on may
  // fail for no other reason than a gap's worst effects.
  bool has_only_gaps;
  unsigned first_past_gap;
};

static inline bool conditions_are_void(const Conditions *conditions) {
  return conditions->unsupported.what && !conditions->has_only_gaps;
}

// Everything is allocated in the arena of `terms`.
Conditions *conditions_generate(Terms *terms, const Program *program, const Function *function,
                                const ConditionOptions *options);
