// What the parts of the generator of conditions share.
#pragma once

#include "analysis/frames.h"
#include "encode/ledger.h"
#include "prove/conditions.h"

// The executions that are at some point. A NULL state is none at all.
typedef struct {
  Term guard;
  const State *state;
} Path;

// A path on its way out of a block or loop or, with no `leaves`, out of the function.
typedef struct {
  const Stmt *leaves;
  Path path;
  Value result; // no type if none is returned
} Exit;

// A function whose body is being run.
typedef struct Activation {
  const Function *function;
  const Contract *contract; // may be NULL
  Scope scope;              // of its contract, at its entry
  GPtrArray *labels;        // Label: those it has marked
  bool is_foreign;
  const struct Activation *caller;
} Activation;

typedef struct Fence Fence;

typedef struct {
  Arena *arena;
  Terms *terms;
  const Program *program;
  const ConditionOptions *options;
  Conditions *conditions;
  Encoder *encoder;
  Frames *frames;
  Ledger *ledger; // NULL unless leaks are checked

  const Activation *top, *activation;
  const Stmt *site;
  Term must_terminate;
  Fence *fence;           // the innermost strict frame; may be NULL
  GPtrArray *stack;       // stack.c's; may be NULL
  GArray *exits;          // Exit
  unsigned steps, losses; // `losses` counts the paths that have ended or left
  unsigned copies; // of the running statement, made by the loops that are unrolled; 0 for one
} Walk;

// walk.c
void walk_refuse(Walk *walk, Unsupported unsupported);
// A proof that enters a body with a gap is unsupported, whether or not it gets that far.
void walk_note_gaps(Walk *walk, const Function *function);
void walk_note_assumption(Walk *walk, Range range, const char *text);
void walk_focus(Walk *walk, Path path, Range place);
// Lists what those of the clauses that nobody wrote take on trust.
void walk_note_inferred(Walk *walk, Range range, const GPtrArray *clauses);
void walk_assume(Walk *walk, Path path, Term fact);
// Raises the goal, and with `is_assumed` lets what follows rely on it.
void walk_oblige(Walk *walk, Path path, Goal goal, Term formula, bool is_assumed);
bool walk_wants_frame(const Walk *walk, Goal goal);
// Raises or assumes the clause, as its role says.
void walk_clause(Walk *walk, Path path, Goal goal, Scope scope);
// Assumes those that somebody proves or admits, and that are not only checked.
void walk_assume_clauses(Walk *walk, Path path, const GPtrArray *clauses, Scope scope);
void walk_event(Walk *walk, Path path, Event event);
Path path_where(Walk *walk, Path path, Term condition);
Path path_join(Walk *walk, Path a, Path b);
Path path_lost(Walk *walk);
// Ends the path at a bound.
Path path_cut(Walk *walk, Path path, const Stmt *stmt);
// Removes the exits from `first` on that leave `target`, and joins them with `path`.
Path walk_gather_exits(Walk *walk, unsigned first, const Stmt *target, Path path);
bool walk_is_search(const Walk *walk);
bool walk_runs_for_real(const Walk *walk, const Stmt *statement);
const Contract *walk_contract_of(const Walk *walk, const Function *function);
const State *walk_mark(Walk *walk, const State *state, const Label *label);

// infallible.c
bool walk_is_needless(const Walk *walk, const Function *function);

// statements.c
Path walk_statement(Walk *walk, Path path, const Stmt *stmt);
// Leaves the program with `status`.
void walk_exit(Walk *walk, Path path, const Stmt *stmt, Value status);

// loops.c
Path walk_loop(Walk *walk, Path path, const Stmt *loop);

// stack.c
void stack_note_block(Walk *walk, Path path, const Stmt *allocation);
// Ends those that were noted since `walk->stack` had `first` entries.
const State *stack_end_blocks(Walk *walk, const State *state, unsigned first);

// turns.c
// How often the top of the loop is passed, if that is a small constant; else 0.
unsigned turns_to_unroll(Walk *walk, const State *state, const Stmt *loop);
// The same, by its `loop unroll`.
unsigned turns_asked_for(const Walk *walk, const Stmt *loop);

// calls.c
Path walk_call(Walk *walk, Path path, const Stmt *call);
Path walk_statement_contract(Walk *walk, Path path, const Stmt *stmt);
// Binds the parameters to `arguments` (Value), both in the state and for the contract.
Path walk_enter(Walk *walk, Path path, Activation *activation, const GPtrArray *arguments);
// Raises the postcondition and frames of the running function.
void walk_postcondition(Walk *walk, Path path, Value result);
// Runs the body of the running function. Appends an Exit for each way that it returns.
void walk_body(Walk *walk, Path path, GArray *returns);
Exit exits_join(Walk *walk, const GArray *returns);
// Runs the callee's body for the call; `result` gets its value.
Path walk_inlined(Walk *walk, Path path, const Stmt *call, const GPtrArray *arguments,
                  Value *result);

// fences.c
// Puts the strict ones among `frames` in force, until `walk->fence` gets the value returned. `loop`
// is NULL for those of the running function.
Fence *fences_enter(Walk *walk, const GPtrArray *frames, const Stmt *loop, Scope scope);
void fences_check_statement(Walk *walk, Path path, const Stmt *stmt);
// Of code that keeps to `frame`, which is read in `scope`.
void fences_check_frame(Walk *walk, Path path, const Frame *frame, Scope scope, bool is_callee);
// The loop has come round. With `is_last` the path ends here.
void fences_check_turn(Walk *walk, Path back, const Stmt *loop, bool is_last);
// Assumes that nothing outside the verified function's strict frames has changed.
void fences_assume(Walk *walk, Path path);

// objects.c
// Forgets the frame's `objects`, which are read in `scope`.
const State *objects_forget(const Walk *walk, const State *state, const Frame *frame, Scope scope);

// scratch.c
// Whether nothing in this proof can tell that the callee allocates and frees blocks of its own.
bool scratch_is_unseen(const Walk *walk, const Function *callee, const Frame *frame);
// The same for all that the loop allocates and frees.
bool scratch_is_unseen_in(const Walk *walk, const Stmt *loop);

// unwritten.c. For a callee that is not inlined.
void unwritten_check_call(Walk *walk, Path path, const Stmt *call, bool is_run);

// set_bits.c
// What a call does to the set bits of its frame, and what is known of them afterwards.
typedef struct {
  SetBits change;
  const Initialization *initialization; // may be NULL
} CallBits;

// Checks that the cells are set which the callee needs. `scope` is that of its contract.
CallBits set_bits_enter_call(Walk *walk, Path *path, const Stmt *call, const GPtrArray *arguments,
                             Scope scope, const Frame *frame);
Path set_bits_leave_call(Walk *walk, Path path, CallBits bits, Scope after);
// Whether `check` asks for the type last stored in an argument of the call that follows in `block`,
// although the callee reads none of its cells before it has stored them.
bool set_bits_excuse(Walk *walk, Path path, const Stmt *block, const Stmt *check);
ReceivedBits set_bits_received(const Walk *walk, const Contract *contract);
// Assumes a predicate on which cells are set. `asks_reads` is as for encode_as_reads.
Path set_bits_assume(Walk *walk, Path path, Scope scope, const Expr *predicate, bool asks_reads);
Path set_bits_begin_trial(Walk *walk, Path path);
void set_bits_end_trial(Walk *walk, Path path, Scope after);
// Whether a trial has to prove the goal.
bool set_bits_concern(const Walk *walk, const Goal *goal);

// leaks.c. These do nothing unless leaks are checked.
void leaks_begin(Walk *walk, Path path, const GPtrArray *arguments);
// `path` has come through the callee's contract.
void leaks_note_call(Walk *walk, Path path, const Stmt *call, const Frame *frame,
                     const GPtrArray *arguments, Value result);
// At the top of any iteration, and when it has come round. The first gives `mark`.
unsigned leaks_enter_loop(Walk *walk, Path top, const Stmt *loop);
void leaks_check_iteration(Walk *walk, Path back, const Stmt *loop, unsigned mark);
void leaks_check_return(Walk *walk, Path path, Value result);

// termination.c
Term termination_requirement(Walk *walk, const Activation *activation);
// That the measure falls from `before` to `after`, where `next` takes its place.
Term measure_falls(Walk *walk, const Measure *measure, Scope before, const Measure *next,
                   Scope after);
// For a loop with no variant, on the path that goes round.
void termination_check_loop(Walk *walk, const State *top, Path back, const Stmt *loop);
void termination_check_call(Walk *walk, Path path, const Stmt *call, Scope callee, bool is_run);
