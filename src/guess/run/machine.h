// What the parts of the interpreter share.
//
// Variables and memory keep their past: each has a History of versions stamped by a clock that
// ticks at every snapshot. So a snapshot is only a time, and what changed since one is a short
// list. Under the written versions of an object lies its base, which the inputs fill as it is read.
#pragma once

#include "analysis/frames.h"
#include "run/concrete.h"
#include "run/supplier.h"

typedef struct Machine Machine;
typedef struct Garbage Garbage;
typedef struct Fence Fence;

enum { WORD_BYTES = 8 };
#define TIME_NEVER UINT_MAX
#define TIME_NOW (UINT_MAX - 1)

// The versions of a variable or label (Concrete), or of one word of an object (Byte[WORD_BYTES]).
typedef struct History {
  unsigned count, capacity;
  unsigned *times;
  char *versions;
  struct History *newer, *older; // by the time of the last write
  unsigned born;
  const Variable *variable; // if plain
  Object *object;
  int64_t offset;
} History;

struct Object {
  uint32_t number;
  uint64_t size, address;
  unsigned born, died;
  const Type *element; // what it is an array of; may be NULL
  const Variable *variable;
  const Type *array;  // of variable length, that an allocation is declared as; else NULL
  uint64_t alignment; // of an allocation; 0 if it suits every type
  const Function *function;
  InputBlock *block;   // how the inputs name it; NULL until they need to
  unsigned allocation; // as in InputBlock
  Garbage *garbage;
  bool is_received, is_zeroed; // its base comes from the inputs, or is zero; else it is unset
  bool read_only, is_allocated;
  bool is_exposed;         // its address has been seen as an integer
  const Expr *initializer; // of a constant whose base is not filled until it is read
  GHashTable *words, *base;
  GHashTable *stores; // an offset to the store that gave that byte its type; may be NULL
};

// A bound variable, a parameter as it was passed, or the label of a logic function.
typedef struct Binding {
  const void *name;
  Concrete value;
  const struct Binding *next;
} Binding;

typedef struct Activation {
  const Function *function;
  const Stmt *site;
  bool is_foreign;
  unsigned depth;
  struct Activation *caller;
  GHashTable *slots;        // Variable or Label to History
  const Binding *arguments; // the last first
  const Snapshot *before;   // its parameters are born
  const Snapshot *entry;
  unsigned long effects;   // the machine's, at the entry
  unsigned cycle_position; // likewise
  GPtrArray *stack;        // Object: those that end when it returns; may be NULL
} Activation;

struct Snapshot {
  Machine *machine;
  Activation *activation;
  unsigned time;
  unsigned state; // as in InputCell
  bool is_initial;
  const Binding *bindings; // for the clauses that stand here
};

// How an expression is read: in the state `now`, as part of an annotation that stands `here`.
typedef struct {
  Machine *machine;
  const Snapshot *now, *here;
  const Binding *bindings;
} Scope;

// A logic function that is being evaluated.
typedef struct Application {
  const LogicFunction *function;
  const Concrete *arguments; // then a CONCRETE_MOMENT for each label
  const struct Application *outer;
} Application;

// Which inner arrays limit the pointers that come from them: all, only those that the expression
// itself names, or none.
typedef enum { ARRAYS_ALL, ARRAYS_WRITTEN, ARRAYS_NONE } Confinement;

struct Machine {
  Arena *arena;
  const Program *program;
  Inputs *inputs;
  RunOptions options;
  Run *run;
  bool is_over, is_in_precondition;

  unsigned clock;
  long fuel;
  unsigned nesting;
  // Counts what a state does not show: inputs taken, and blocks allocated or freed.
  unsigned long effects;
  unsigned cycle_position;   // in the inputs' cycle
  unsigned long cycle_reads; // how many inputs came from it
  unsigned zeros_recorded;
  unsigned long orders; // how many of the effects only chose an order of evaluation
  GHashTable *answers;  // of calls; see answers.c
  Activation *activation;
  History *newest;
  GHashTable *globals; // Variable to History
  GHashTable *known;   // InputBlock or Function to Object
  GPtrArray *objects, *allocations;
  Object *absolute;
  uint64_t next_address;

  Fence *fence; // the innermost strict frame; may be NULL
  const Stmt *leaving;
  Concrete returned;
  GHashTable *pending;    // Stmt to a GQueue of its Choice
  GHashTable *loop_notes; // loop Stmt to whether it names LoopCurrent
  Frames *frames;
  const Application *application;
  struct Table *tables;        // being filled
  struct Enquiry *enquiry;     // see solutions.c
  GHashTable *rules, *results; // of logic functions
  GArray *timeline;            // see lifetimes.c
  GArray *moves;               // for the trace
  unsigned long move_count;

  Confinement confinement;
  bool is_confinement_fixed; // by a run-time check
  GPtrArray *arrays;         // their bounds; see Concrete
  GHashTable *array_numbers;
  GPtrArray *holders, *live_holders; // of restrict pointers; see Concrete
  bool breaks_restrict;
  const Breach *doubt; // a cautious check that has failed
};

static inline bool machine_spend(Machine *machine, Wide steps) {
  machine->fuel = steps > machine->fuel ? -1 : machine->fuel - (long)steps;
  return machine->fuel >= 0;
}

// machine.c. A new machine has an activation with no variables.
Machine *machine_new(Arena *arena, const Program *program, Inputs *inputs,
                     const RunOptions *options);
// Ends the run, unless it is over already. Returns false.
bool machine_end(Machine *machine, RunStatus status, const Stmt *statement, const char *reason);
Snapshot *machine_snapshot(Machine *machine);
// Reads the present for as long as nothing is written.
Snapshot machine_present(Machine *machine);
Scope scope_at(const Snapshot *snapshot);
const Binding *binding_new(Machine *machine, const void *name, Concrete value, const Binding *next);
const Binding *binding_find(const Binding *bindings, const void *name);
const void *history_read(const History *history, unsigned time, size_t size); // NULL if none
void *history_write(Machine *machine, History *history, size_t size);

// variables.c
Activation *activation_new(Machine *machine, const Function *function);
// The slot of a variable in memory holds its address. NULL for a local that was never born.
void object_initialize(Machine *machine, Object *object);
History *variable_slot(Machine *machine, const Activation *activation, const Variable *variable);
// Of a plain variable its value, of any other its address.
Concrete variable_read(const Snapshot *at, const Variable *variable);
void variable_write(Machine *machine, const Variable *variable, Concrete value);
// Both leave it unset, or holding what `garbage` says if that is not NULL.
void variable_create(Machine *machine, const Variable *variable, Garbage *garbage);
void variable_unset(Machine *machine, const Variable *variable, Garbage *garbage);
void variable_destroy(Machine *machine, const Variable *variable);
Concrete variable_input(Machine *machine, const Variable *variable, unsigned state);
void label_mark(Machine *machine, const Label *label, const Snapshot *snapshot);
const Snapshot *label_find(const Scope *scope, const Label *label); // NULL if not passed yet
Garbage *garbage_new(Machine *machine, const Variable *variable, Choice *choice,
                     const void *occasion);
Concrete garbage_value(Machine *machine, Garbage *garbage);

// layout.c: values as the target's bytes. With a `bit_field`, `bytes` start at its struct.
void bytes_encode(Machine *machine, Byte *bytes, const Type *type, const Field *bit_field,
                  Concrete value);
Concrete bytes_decode(Machine *machine, const Byte *bytes, const Type *type,
                      const Field *bit_field);
// Which bits of the byte at `offset` in its struct the bit-field takes.
uint8_t bit_field_mask(const Machine *machine, const Field *bit_field, int64_t offset);
Byte *bytes_zeroed(Machine *machine, const Type *type); // NULL if it is too large
Concrete pointer_to_integer(const Machine *machine, Concrete pointer);
Concrete pointer_from_integer(const Machine *machine, uint64_t address);

// memory.c. With a `bit_field`, `pointer` is the address of its struct.
Object *object_new(Machine *machine, uint64_t size, const Type *element);
// Gives a new object another address, which has this alignment.
void object_place(Machine *machine, Object *object, uint64_t alignment);
Object *object_of_function(Machine *machine, const Function *function);
// Makes the block's cells the object's base.
void object_receive(Machine *machine, Object *object, InputBlock *block);
// Sets the bits of the base that have no value yet.
void object_underlay(Machine *machine, Object *object, const InputCell *where, const Type *type,
                     Concrete value);
bool object_is_alive(const Object *object, unsigned time);
void memory_read(const Snapshot *at, Object *object, int64_t offset, size_t count, Byte *bytes);
Concrete memory_load(const Snapshot *at, Concrete pointer, const Type *type,
                     const Field *bit_field);
// These are false if the place is not inside a live object, or the step limit is reached.
bool memory_store(Machine *machine, Concrete pointer, const Type *type, const Field *bit_field,
                  Concrete value);
bool memory_copy(Machine *machine, Concrete to, const Type *to_type, Concrete from,
                 const Type *from_type, Wide count);
bool memory_fill(Machine *machine, Concrete to, const Type *to_type, uint8_t byte, Wide count);

// data.c
Concrete concrete_from_datum(Machine *machine, const Datum *datum);
const Datum *concrete_to_datum(Machine *machine, Concrete value, const Type *type); // may be NULL
Object *object_of_block(Machine *machine, const InputBlock *block);                 // may be NULL
InputBlock *block_of_object(Machine *machine, Object *object);
Concrete map_read(Machine *machine, Concrete map, const Type *type, Concrete key);

// evaluate.c
Concrete evaluate(const Scope *scope, const Expr *expr);
// The address of an lvalue in memory, or the set of them. Of a bit-field, its struct's.
Concrete locate(const Scope *scope, const Expr *lvalue);
const Field *lvalue_bit_field(const Expr *lvalue);
Concrete concrete_equal(Machine *machine, const Type *type, Concrete a, Concrete b);
Concrete concrete_cast(Machine *machine, Concrete value, const Type *to);
// Of an arithmetic `expr`, for these values of its operands, which are not sets.
Concrete concrete_operate(Machine *machine, const Expr *expr, Concrete a, Concrete b);

// aggregates.c
Concrete aggregate_field(Machine *machine, Concrete whole, const Field *field);
Concrete aggregate_element(Machine *machine, Concrete whole, const Type *type, Concrete index);
Concrete aggregate_equal(Machine *machine, const Type *type, Concrete a, Concrete b);
Concrete evaluate_aggregate(const Scope *scope, const Expr *expr); // also updates
// A constructor, selector or tag.
Concrete building_apply(Machine *machine, const LogicFunction *function, const Concrete *values);
Concrete evaluate_list(const Scope *scope, const Expr *expr);

// sets.c. A set is a union of progressions: of integers, of pointers, or of any one value.
typedef struct {
  Concrete first;
  Wide count, stride;
} Progression;
struct Set {
  size_t count;
  const Progression *parts;
};
// A known value as a set: itself if it is one. NULL if it is not known.
const Set *set_of(Machine *machine, Concrete value);
Concrete set_from(Machine *machine, GArray *progressions); // frees the array
Concrete progression_member(const Progression *progression, Wide index);
// `base` + `index` * `stride`, where either may be a set.
Concrete set_offset(Machine *machine, Concrete base, Concrete index, Wide stride);
Concrete set_load(const Snapshot *at, Concrete pointers, const Type *type, const Field *bit_field);
Concrete set_subset(Machine *machine, const Type *element, Concrete a, Concrete b);
// What lifts to sets, and the operators from EXPR_RANGE to EXPR_SUBSET.
Concrete evaluate_set(const Scope *scope, const Expr *expr);

// pointers.c: the operators from EXPR_VALID to EXPR_SAME_BLOCK.
Concrete evaluate_pointer_test(const Scope *scope, const Expr *expr);

// objects.c: what only run-time checks ask, and the arrays that pointers come from.
Concrete evaluate_object_rule(const Scope *scope, const Expr *expr);
// `value` is that of `pointer`.
Concrete pointer_with_array(const Scope *scope, const Expr *pointer, Concrete value);
// Whether the bytes from `pointer` up to `end` lie in the array that it comes from, if any.
bool pointer_is_confined(const Machine *machine, Concrete pointer, Wide end);
// A store gives its type to memory that is declared with none.
void object_take_type(const Scope *scope, const Expr *place, Concrete pointer);
uint64_t object_alignment(const Object *object);
// Whether the check is of an alignment that the pointer has in this run, and the code has seen its
// address. It may then have aligned the pointer itself.
bool may_be_aligned_by_hand(const Scope *scope, const Clause *check);

// restrict.c
// What the restrict pointer `variable` holds once it is given `value`.
Concrete restrict_hold(Machine *machine, const Variable *variable, Concrete value);
void restrict_release(Machine *machine, const Variable *variable);
// Sets `breaks_restrict` if it does.
void restrict_note_access(Machine *machine, Concrete pointer, Wide end, bool is_write);

// bounds.c. Outside the interval (or the set), `body` surely differs from `wanted`.
typedef struct {
  Wide least, greatest; // -UNBOUNDED and UNBOUNDED for no bound
  const Set *among;     // of a variable that is no integer; NULL for any
} Interval;
#define UNBOUNDED ((Wide)1 << 100)
enum { MOST_BINDERS = 10 };
// False if no values can make it so.
bool bounds_find(const Scope *scope, const Variable *const *binders, unsigned count,
                 const Expr *body, bool wanted, Interval *intervals);

// quantifiers.c. Whether some values of `binders` make `body` be `wanted`. `found` sees each such
// scope, and returns false to end the search; if it is NULL the first ends it.
typedef bool (*Found)(const Scope *scope, void *data);
Concrete quantifier_search(const Scope *scope, const GPtrArray *binders, const Expr *body,
                           bool wanted, Found found, void *data);
Concrete evaluate_fold(const Scope *scope, const Expr *expr);
// Notes that the probe was compared with `other`. Returns false, if that is sure.
Concrete probe_compare(Concrete probe, Concrete other);

// definitions.c
Concrete evaluate_application(const Scope *scope, const Expr *expr);
// The scope of the function's body. `values` are the arguments and then the labels; `room` holds a
// Binding for each.
Scope definition_scope(const Scope *scope, const LogicFunction *function, const Concrete *values,
                       Binding *room);
Concrete definition_apply(const Scope *scope, const LogicFunction *function,
                          const Concrete *values);
bool application_labels(const Scope *scope, const Expr *expr, Concrete *moments);

// rules.c: an inductive predicate by its cases, or a declared function by its axioms.
Concrete rules_apply(const Scope *scope, const LogicFunction *function, const Concrete *values);

// All the values of the argument at `position` for which an inductive predicate holds, or NULL.
const Set *rules_solve(const Scope *scope, const LogicFunction *function, const Concrete *values,
                       unsigned position);

// A predicate holds if some way's condition does, for some values of its `free` variables.
typedef struct {
  GPtrArray *names; // what each argument, and then each label, is bound to
  GPtrArray *free;  // Variable: those that the arguments leave to be found
  const Expr *condition, *value;
} Way;
// Way; NULL if they are not all known.
const GPtrArray *rules_ways(Machine *machine, const LogicFunction *function);

// solutions.c. Which of the variables has only the `values` (Concrete) where `body` is `truth`; -1
// if that is known of none.
int solutions_find(const Scope *scope, const Variable *const *variables, unsigned count,
                   const Expr *body, bool truth, GArray *values);

// changes.c
typedef struct {
  const History *history;
  int64_t offset; // of a byte, in memory
} Change;
// Whether what existed at `since` is as it was, apart from `frame`, read in `scope`. `frame` may be
// NULL; temporaries then count too.
Concrete changes_within(Machine *machine, const Snapshot *since, const Frame *frame,
                        const Scope *scope, Change *first);
// Whether what `change` names still differs from what it was at `since`.
bool change_lasts(Machine *machine, const Snapshot *since, Change change);
// Visits each scalar of memory in the frame.
typedef void (*PlaceVisit)(Object *object, const InputCell *where, const Type *type, void *data);
void frame_walk_cells(const Scope *scope, const Frame *frame, PlaceVisit visit, void *data);

// The places of a frame, as they are in the state of `scope`.
typedef struct Region Region;
Region *region_of_frame(const Scope *scope, const Frame *frame);
void region_delete(Region *region);
// Whether `whole` has all of `part` that existed at `since`. Plain locals count `with_locals`.
Concrete region_includes(const Region *whole, const Region *part, const Snapshot *since,
                         bool with_locals);

// fences.c: frames that restrict each write. The checks are false if the run is over.
// Puts the strict ones among `frames` in force. Returns what run_fences_leave is to be given.
Fence *run_fences_enter(Machine *machine, const GPtrArray *frames, const Stmt *loop,
                        const Snapshot *since, const Snapshot *at);
void run_fences_leave(Machine *machine, Fence *outer);
bool run_fences_check_statement(const Scope *scope, const Stmt *stmt);
bool run_fences_check_callee(const Scope *scope, const Frame *frame, const Stmt *call);
bool run_fences_check_turn(Machine *machine, const Stmt *loop);

// goals.c. Each is false if the run is over.
bool goal_settle(Machine *machine, Goal goal, Concrete truth, const Snapshot *at,
                 const char *because);
bool goal_check(Machine *machine, GoalKind kind, const Clause *clause, const Stmt *statement,
                const Snapshot *at);
// Breaks the suspect goal, if it asks that `statement` ends, which its contract does not promise.
bool goal_doubt_ending(Machine *machine, const Stmt *statement, const char *because);
// Breaks a call's cautious check on dangling pointers, if `statement` goes on to test one.
bool goal_doubt_dangling(const Scope *scope, const Stmt *statement);
// Clauses of a contract, each with its own kind.
bool goals_check(Machine *machine, const GPtrArray *clauses, const Stmt *statement,
                 const Snapshot *at);
bool goals_assume(Machine *machine, const GPtrArray *clauses, const Stmt *statement,
                  const Snapshot *at, const char *reason);
bool truth_assume(Machine *machine, Concrete truth, const Stmt *statement, const char *reason);
// Their conditions are read at `start`, their locations `at`. Assumed if `reason` is not NULL.
typedef struct {
  const GPtrArray *frames;
  const Stmt *statement;
  const Snapshot *since, *start, *at;
  const char *reason;
} FrameCheck;
bool frames_check(Machine *machine, const FrameCheck *check);
bool measure_check(Machine *machine, Goal goal, const Measure *old, const Snapshot *before,
                   const Measure *new, const Snapshot *after);

// lifetimes.c. Each check is false if the run is over.
typedef struct {
  const GPtrArray *allocations, *deallocations; // Frame
  Goal goal;
  const Snapshot *before, *after;
} LifetimeCheck;
bool lifetimes_check(Machine *machine, const LifetimeCheck *check);
// Before each statement, if leaks are checked.
void leaks_note(Machine *machine, const Stmt *stmt);
bool leaks_check(Machine *machine, const Snapshot *exit, Concrete result);

// choices.c
typedef struct {
  Choice *choice;       // NULL if there is none
  const void *occasion; // not NULL while the supplier is to fill the choice in
} Decision;
Decision decision_take(Machine *machine, const Stmt *statement);
Concrete decision_value(Machine *machine, Decision decision, const Type *type);
// What a nondet call with no Choice gives next.
Concrete cycle_value(const Machine *machine, const Type *type);
// Whether that STMT_INPUT gives the same from now on.
bool input_is_steady(Machine *machine, const Stmt *statement);
// Makes its changes. The supplier is asked about the cells of `frames`, read at `at`, or in the
// changed state if that is NULL.
void decision_apply(Machine *machine, Decision decision, const GPtrArray *frames,
                    const Snapshot *at);

// execute.c, loops.c, calls.c
typedef enum { FLOW_NEXT, FLOW_LEAVE, FLOW_RETURN, FLOW_OVER } Flow;
Flow execute(Machine *machine, const Stmt *stmt);
Flow execute_loop(Machine *machine, const Stmt *stmt);
Flow execute_call(Machine *machine, const Stmt *stmt);
Flow execute_exit(Machine *machine, const Stmt *stmt, Concrete status);
Flow execute_contract(Machine *machine, const Stmt *stmt);

// leaps.c. At the top of the loop, skips the turns that only repeat the next ones with counters
// moved on. Returns how many.
Wide loop_leap(Machine *machine, const Stmt *loop);

// answers.c. In a long run, a recursive function of integers alone runs once for each argument.
bool answer_recall(Machine *machine, const Function *callee, const Concrete *arguments,
                   Concrete *result);
void answer_keep(Machine *machine, const Function *callee, const Concrete *arguments,
                 Concrete result);

// trace.c
typedef struct {
  const Stmt *statement;
  const Function *function;
  Concrete value, place; // what is assigned, tested or returned, and the address it goes to
  const Choice *choice;
  const Binding *arguments;
} Move;
void trace_add(Machine *machine, Move move);
void trace_finish(Machine *machine);
const char *concrete_print(Machine *machine, Concrete value, const Type *type);
// "count changes from 0 to 1"
const char *change_print(Machine *machine, const Change *change, const Snapshot *since);
