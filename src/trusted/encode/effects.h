// The part of the encoder that only the generator of conditions needs: making and changing states.
#pragma once

#include "encode/encoder.h"

typedef struct Binding Binding;

// Where an expression is evaluated.
typedef struct {
  const State *state;  // what it reads
  const State *anchor; // Here, which also knows the other labels
  const Binding *bindings;
} Scope;

typedef enum {
  BOUNDS_RECEIVED, // of its type; a pointer is into memory that existed at the entry
  BOUNDS_ANY,      // of its type
  BOUNDS_NONE,     // none, so that it can be closed over
} Bounds;

// Which of the cells that the function receives are set.
typedef enum {
  RECEIVED_SET,
  RECEIVED_READABLE, // any, for \initialized to say something, but all may be read
  RECEIVED_ANY,
} ReceivedBits;

// An encoder that can also run the bodies of callees that have contracts.
Encoder *encoder_new_for_search(Terms *terms, const Program *program, const Function *function);
// Term: what the encoder learns is appended here, as are its user's own facts.
GPtrArray *encoder_facts(const Encoder *encoder);
// What follows happens at `place`, in the executions where `path` holds.
void encoder_set_path(Encoder *encoder, Term path, Range place);
// `may_unset_globals`: the function may copy an unset cell into one.
void encoder_receive(Encoder *encoder, ReceivedBits received, bool may_unset_globals);
// Makes the heaps that `expr` can read. An allocation changes only those that exist by then.
void encoder_meet_heaps(Encoder *encoder, const Expr *expr);
// LogicFunction: those that have been applied.
const GPtrArray *encoder_applied(const Encoder *encoder);
// NULL, and no mark on the encoder, if the lemma is not modelled.
Term encoder_try_lemma(Encoder *encoder, const Lemma *lemma);
// Symbol: each part of each function that is defined by recursion, with the function as `origin`.
GPtrArray *encoder_recursive_symbols(Encoder *encoder);
bool encoder_has_byte_view(const Encoder *encoder);

Scope scope_of(const State *state);
Scope scope_with_value(Encoder *encoder, Scope scope, const Variable *variable, Value value);
Scope scope_with_label(Encoder *encoder, Scope scope, const Label *label, const State *state);
Scope scope_moved(Scope scope, const State *state);
Value encode_in(Encoder *encoder, Scope scope, const Expr *expr);
Term encode_term(Encoder *encoder, Scope scope, const Expr *expr);
// Like encode_in, but an aggregate keeps which of its cells are set.
Value encode_copy(Encoder *encoder, Scope scope, const Expr *expr);

Value value_fresh(Encoder *encoder, const Type *type, const char *name, Bounds bounds);
Value value_unset(Encoder *encoder, const Type *type, const char *name);
Value value_choose(Encoder *encoder, Term condition, Value then, Value otherwise);
bool value_is_all_set(Value value);

const State *state_entry(Encoder *encoder, bool has_initial_values);
// `then` where `condition` holds, else `otherwise`.
const State *state_merge(Encoder *encoder, Term condition, const State *then,
                         const State *otherwise);
const State *state_with_label(Encoder *encoder, const State *state, const Label *label,
                              const State *named);
const State *state_label(Encoder *encoder, const State *state, const Label *label); // or NULL
const State *state_with_value(Encoder *encoder, const State *state, const Variable *plain,
                              Value value);
bool state_holds(Encoder *encoder, const State *state, const Variable *variable);
// Gives `variable` the value or block that it has in `source`, or none.
const State *state_restore(Encoder *encoder, const State *state, const Variable *variable,
                           const State *source);

// With `is_set` the cells count as set although they hold any value.
const State *state_declare(Encoder *encoder, const State *state, const Variable *local,
                           bool is_set);
// Ends the local's life. `outer` is the state before its declaration.
const State *state_undeclare(Encoder *encoder, const State *state, const Variable *local,
                             const State *outer);
const State *state_unset(Encoder *encoder, const State *state, const Variable *local);
const State *state_write(Encoder *encoder, const State *state, const Variable *variable,
                         Value value);
const State *state_assign(Encoder *encoder, const State *state, const Expr *target,
                          const Expr *value);
const State *state_allocate(Encoder *encoder, const State *state, const Stmt *allocation,
                            bool is_set);
const State *state_free(Encoder *encoder, const State *state, const Expr *pointer);
const State *state_end_block(Encoder *encoder, const State *state, Term block);
const State *state_copy(Encoder *encoder, const State *state, const GPtrArray *arguments);
const State *state_fill(Encoder *encoder, const State *state, const GPtrArray *arguments);

// What becomes of the set bits of the cells that may be written.
typedef enum { SET_BITS_SET, SET_BITS_GROW, SET_BITS_ANY } SetBits;

// How a frame is read.
typedef struct {
  const Frame *frame;
  Scope scope;      // its bindings; its state is the one before
  bool reads_after; // the locations are read in the state after the change, as `loop assigns` is
  SetBits set_bits;
  bool is_outside;          // code that is not in the run makes it
  const GPtrArray *retypes; // as in Stmt
} Change;

// Gives any value to what the frame allows to change.
const State *state_havoc(Encoder *encoder, const State *before, const Change *change);
const State *state_havoc_variable(Encoder *encoder, const State *state, const Variable *plain,
                                  bool may_unset);
// The pointers that the loop only moves still come, at its top, from where they did `before` it.
void state_keep_provenance(Encoder *encoder, const State *before, const State *after,
                           const Stmt *loop);
// A call's result that lies in the array of an argument (a Value) comes from that array.
void result_keep_provenance(Encoder *encoder, Value result, const GPtrArray *arguments);
// With `may_allocate` blocks may have been allocated, and with `may_free` freed: those that `frees`
// (Frame, read in `scope`) points into or, if it is NULL, any.
const State *state_havoc_blocks(Encoder *encoder, const State *before, bool may_allocate,
                                bool may_free, const GPtrArray *frees, Scope scope,
                                bool are_new_cells_set);
// That nothing outside the frame differs between the states. `compares_locals` is false for a
// function's frame.
Term frame_holds(Encoder *encoder, const State *before, const State *after, const Change *change,
                 bool compares_locals);

// What a strict frame lets code write, from the state of `scope` on.
typedef struct Permit Permit;
Permit *permit_new(Encoder *encoder, const Frame *frame, Scope scope, bool covers_locals);
// That it covers each of `locations` (Expr), read in `scope`. The plain locals among them count
// only if they `are_own`: those of the function that has the frame.
Term permit_covers(Encoder *encoder, const Permit *permit, Scope scope, const GPtrArray *locations,
                   bool are_own);

// That the blocks which died are among `frees`, and those which came to life among `allocates`.
// Either list (Expr) may be NULL, for any.
Term allocation_holds(Encoder *encoder, Scope before, Scope after, const GPtrArray *allocates,
                      const GPtrArray *frees);

// Whether a cell that code could reach from `pointer`, or from anywhere if it is NULL, may be
// unset.
bool state_may_reach_unset(Encoder *encoder, const State *state, const Value *pointer);
// Whether memory or a global may hold a pointer to a local or to an allocation.
bool state_may_hold_own_address(Encoder *encoder, const State *state);
bool state_may_be_unset(Encoder *encoder, const State *state, const Expr *lvalue);
// The same for memory that the function received, globals included.
bool state_may_hold_unset_received(Encoder *encoder, const State *state);
// Whether its states can take in which ranges of cells are set.
bool encoder_has_set_ranges(const Encoder *encoder);
// The state of `scope`, in which `predicate` holds, in a form that makes it hold. NULL if it says
// more than that ranges are set. `asks_reads` is as for encode_as_reads.
const State *state_knowing_set(Encoder *encoder, Scope scope, const Expr *predicate,
                               bool asks_reads);
Value value_with_any_set_bits(Encoder *encoder, Value value);
// That what was set is still set. At the function's entry, its own blocks hold nothing yet.
Term set_bits_are_kept(Encoder *encoder, const State *before, const State *after, bool is_entry);
// The precondition of a library function, with each \valid_read asking that the cells be set.
Term encode_as_reads(Encoder *encoder, Scope scope, const Expr *precondition);
