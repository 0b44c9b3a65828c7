// Runs the core language on concrete inputs, annotations included. It is the referee: it shares no
// code with the encoder, and where it cannot tell whether a clause holds it says so.
//
// Goals are met in the order that prove/conditions.h gives. Callees run for real, with their
// contracts checked, unless the inputs hold a Choice for the call. Everything is allocated in the
// caller's arena, at some tens of bytes a step, so give each batch of runs an arena of its own.
#pragma once

#include "run/inputs.h"

typedef enum { TRUTH_FALSE, TRUTH_TRUE, TRUTH_UNKNOWN } Truth;

// The variables, memory and labels at one point of a run. It stays valid as long as the arena.
typedef struct Snapshot Snapshot;
typedef struct Supplier Supplier;

typedef enum {
  RUN_RETURNED,
  RUN_EXITED,
  RUN_BROKEN,   // at `breach`
  RUN_REPEATS,  // the loop or call `statement` came back to the same state, or is trapped
  RUN_COVERED,  // a loop that stood under its contract came round to its top, with all goals met
  RUN_EXCLUDED, // the precondition or an assumption is false, or a contract forbids its Choice
  RUN_STOPPED,  // by the step limit or a callback, or at something that cannot be run
} RunStatus;

// A goal that does not hold.
typedef struct {
  Goal goal;
  bool is_foreign;     // inside a callee that has a contract
  const Snapshot *at;  // where its clause was read
  unsigned iteration;  // of a loop's goal: how many iterations were complete
  const char *because; // for a frame or a measure: "count changes from 0 to 1"; may be NULL
  bool is_undefined;   // it has no value there, as `because` explains; see RunOptions.suspect
} Breach;

typedef struct {
  Range range;
  const Function *function;
  const char *text;  // "k = 1", "t[k] != 0 is false"
  GPtrArray *values; // NamedValue: what it changes
  bool is_branch;
  const Choice *choice; // if a contract stood in for the statement
} Step;

typedef struct {
  unsigned long step_limit; // statements and expression nodes; 0 for a million
  bool traces;
  // Checks only each STMT_ASSERT, and the preconditions of the library and of body-less callees.
  bool ignores_annotations;
  bool skips_assertions;   // those that the user wrote, which can be slow to evaluate
  bool passes_annotations; // any that fails is treated like a `check`
  bool stays_inside;       // what an annotation reads outside any valid object has no value
  // Ends at the first call of a function with no body. If that has no contract either, the verified
  // function's frames are checked there, but for the objects that the call is given.
  bool ends_at_unknown_call;
  // This goal counts as broken also where its value rests on a division by zero or an unset cell
  // or, if it is about termination, where a contract stands in that does not promise an end.
  const Goal *suspect;
  // A loop that is known never to leave the states where `trap` holds, once the choices are used
  // up. The run ends there with RUN_REPEATS.
  const Goal *trapping;
  const Expr *trap;
  unsigned most_choices; // that the supplier makes; 0 for no limit
  bool records_zeros;    // a nondet call with no Choice gets one of zero, while others are to come
  Supplier *supplier;    // asked for what the inputs lack, which is then added to them; may be NULL

  // Each may be NULL, and stops the run by returning false.
  void *data;
  // At the top of a loop, before its invariants are checked. `iteration` counts from 0.
  bool (*on_loop_top)(const Stmt *loop, const Stmt *site, unsigned iteration, const Snapshot *now,
                      void *data);
  // At the entry of a body that runs, the verified function's own included (`call` is then NULL).
  bool (*on_entry)(const Function *function, const Stmt *call, const Snapshot *now, void *data);
  // Where a call whose body ran returns. `exit` reads postconditions.
  void (*on_return)(const Function *function, const Snapshot *exit, void *data);
  // At each STMT_IF.
  bool (*on_branch)(const Stmt *statement, bool is_taken, void *data);
} RunOptions;

typedef struct {
  RunStatus status;
  Breach breach;
  const Stmt *statement, *site; // where it ended, unless it returned
  const char *reason;           // of RUN_EXCLUDED and RUN_STOPPED: a phrase for the user
  // Some precondition, assumption or contract of a Choice could not be evaluated, so this may not
  // be a run that counts.
  bool is_uncertain;
  bool reads_cycle;         // some nondet call had no Choice
  bool reads_outside;       // an annotation read an input from outside any valid object
  unsigned longest_loop;    // the most iterations that a loop made in one go
  unsigned deepest_call;    // the most calls that were under way at once
  GPtrArray *failed_checks; // Breach: the first of each `check` that failed on the way
  GPtrArray *undecided;     // Breach: the first of each goal that could not be evaluated
  const Datum *result;      // the value returned or the exit status; NULL if there is none
  const Snapshot *entry, *end;
  GPtrArray *choices;            // Choice: those that were taken
  unsigned choices_before_cycle; // of a loop that repeats: how many came before what it repeats
  GPtrArray *steps;              // Step, with `traces`; a long run keeps its start and its end
  unsigned long steps_taken;
} Run;

// `options` may be NULL. `inputs` changes only if there is a supplier.
Run *run_function(Arena *arena, const Program *program, Inputs *inputs, const RunOptions *options);
// The inputs give the lemma's outermost universal variables. A counterexample is RUN_BROKEN.
Run *run_lemma(Arena *arena, const Program *program, const Lemma *lemma, Inputs *inputs,
               const RunOptions *options);

// These read `expr` as an annotation that stands at the snapshot, during the run or after it. At
// Run.end, \result has its value, and so have the parameters as they were passed.
Truth snapshot_test(const Snapshot *snapshot, const Expr *predicate);
// NULL if it has no known value, and for sets.
const Datum *snapshot_value(const Snapshot *snapshot, const Expr *expr);
// The fast way to an integer or truth value. False if there is none, or it does not fit.
bool snapshot_integer(const Snapshot *snapshot, const Expr *expr, long *value);
// NamedValue: the parts of a false predicate that show why, with a witness for each \forall.
GPtrArray *snapshot_explain(const Snapshot *snapshot, const Expr *predicate);
