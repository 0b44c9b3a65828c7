// What the files that turn clang's trees into the core language share.
//
// Lowering an expression appends its effects and checks to `out`, and returns a pure expression
// that holds until the next effect. What is not modelled marks the function and yields a
// placeholder.
#pragma once

#include "front/c/node.h"

typedef struct Linkage Linkage;

// One pass over all units.
typedef struct {
  Arena *arena; // the program's
  Program *program;
  const FrontOptions *options;
  Diagnostics *diagnostics;
  Reader *reader;
  Acsl *acsl;
  GHashTable *trees;       // clang's declaration to its Node; kept from pass to pass
  GHashTable *definitions; // external name to the Item that defines it
  const Unit *unit;
  GHashTable *file_names, *file_tags; // of `unit`, so far: name to CXCursor

  GHashTable *types;          // clang's type to Type
  GHashTable *structs;        // layout, as text, to Type
  GHashTable *tags;           // "struct s" to the Type that its incomplete uses mean
  GHashTable *symbols;        // clang's first declaration to Variable or Function
  GHashTable *functions;      // external name to Function
  GHashTable *globals;        // external name to Variable
  GHashTable *unmodelled;     // Variable to Unsupported: globals whose value is unknown
  GHashTable *facts;          // Expr or Type to its interval
  GHashTable *ghost_pointers; // Variable: declared to point to \ghost memory
  GHashTable *used_labels;    // Label
  GHashTable *read_contracts; // text that names a function and an annotation's place
  GHashTable *promises;       // Function to what its attributes promise
  GPtrArray *wanted;          // Function: mentioned, in order
  GPtrArray *address_taken;   // Function
  GPtrArray *defined;         // Function, in source order
  GPtrArray *indirect_calls;  // IndirectCall
  GPtrArray *unordered;       // Unordered
  Linkage *linkage;
  bool has_constructor;
} Loader;

typedef struct Schedule Schedule;
typedef struct Scope Scope;
struct Scope {
  Scope *outer;
  GHashTable *names, *tags; // name to CXCursor; made on demand
  GHashTable *labels;       // name to Label
  const Node *node;
  Stmt *block;
  GPtrArray *variables;
  GPtrArray *arrays; // Variable: variable-length arrays, to release on the way out
};

// Where `break` or `continue` goes.
typedef struct {
  const Stmt *leaves;
  const Node *owner;
} Exit;

// One function, or the initialiser of one global.
typedef struct {
  Loader *loader;
  Arena *arena;
  Function *function; // NULL outside functions
  Unsupported *unsupported;
  Scope *scope;
  Stmt *block;    // owns new temporaries
  GPtrArray *out; // Stmt
  Exit on_break, on_continue;
  const Loop *loop;
  Schedule *schedule;
  const Expr *selector;    // what the switch about to be entered tests
  GHashTable *landings;    // Node to the Stmt that a jump to it leaves
  GHashTable *selectors;   // goto loop to the variable that says where its gotos aim
  GHashTable *values;      // Node to its Expr, if that was lowered ahead of its parent
  GHashTable *lengths;     // variable-length array to the Expr of its length
  GPtrArray *loops;        // Loop: all so far
  GPtrArray *waiting;      // Node: annotations on the next statement
  GPtrArray *call_targets; // Function: from a `calls` clause, until a call takes them
  Range calls_clause;
  unsigned temporaries, goto_loops;
  bool is_ghost;
} Lowering;

// types.c
const Type *lower_type(Loader *loader, CXType type);
// That of its value: arrays and functions become pointers.
const Type *lower_value_type(Loader *loader, CXType type);
const Type *c_basic_type(Loader *loader, const char *spelling);
const Type *c_pointer_to(Loader *loader, const Type *pointee);
bool is_array_type(CXType type);
// The fields that lead to the member `name`, through anonymous members, innermost first.
bool c_find_member(const Type *record, const char *name, GPtrArray *path);

// attributes.c: what this very declaration says. It does not inherit from earlier ones.
bool c_has_attribute(Loader *loader, CXCursor declaration, const char *name_pattern);
bool c_is_noreturn(Loader *loader, CXCursor declaration);
bool c_is_weak(Loader *loader, CXCursor declaration, const char *name);
bool c_is_alias_by_pragma(CXCursor declaration);
// NULL if it is no alias.
const char *c_alias_target(Loader *loader, CXCursor declaration);
// A bit for each parameter. The last stands for all later ones too.
enum { LAST_PARAMETER_BIT = 63 };
uint64_t c_nonnull_parameters(Loader *loader, CXCursor declaration);

// symbols.c
const void *declaration_key(CXCursor declaration);
Function *c_function_of(Loader *loader, CXCursor declaration);
Function *function_mentioned(Loader *loader, CXCursor declaration);
// The library's function of this name, whether or not the unit declares it.
Function *library_function(Loader *loader, const char *name);
// Takes the parameters, their names and the result from this declaration.
void adopt_signature(Loader *loader, Function *function, CXCursor declaration);
// A static local needs its `owner`.
Variable *c_variable_of(Loader *loader, CXCursor declaration, const Function *owner);
const Expr *string_object(Lowering *lowering, const Node *literal);
const Expr *enumerator_value(Loader *loader, CXCursor enumerator);

// scope.c
Lowering lowering_new(Loader *loader, Function *function, Unsupported *unsupported);
void c_scope_enter(Lowering *lowering, const Node *node, Stmt *block);
void c_scope_leave(Lowering *lowering);
// In the innermost scope, or at file scope if there is none.
void c_scope_declare(Lowering *lowering, CXCursor declaration, const char *name);
const CXCursor *scope_find(const Lowering *lowering, const char *name);
void scope_add_label(Lowering *lowering, const Label *label);
// The parameters and locals that can be named here.
GPtrArray *scope_variables(Lowering *lowering);
// At a function's end: makes the globals that it or its callees mention visible to its loops.
void scope_add_globals(Lowering *lowering);
AcslScope scope_for_annotations(Lowering *lowering);
Annotation annotation_of(const Node *node);
// Reports what is wrong with it, if anything is.
AnnotationKind classify_annotation(Loader *loader, const Node *node);

// emit.c
Stmt *c_emit(Lowering *lowering, StmtKind kind, Range range);
Stmt *emit_assign(Lowering *lowering, const Expr *target, const Expr *value, Range range);
void emit_leave(Lowering *lowering, const Stmt *leaves, Range range);
// A run-time check; nothing if `predicate` is plainly true.
void emit_check(Lowering *lowering, GoalKind kind, const Expr *predicate, Range range,
                const char *text);
// An assertion that --no-safety keeps.
void emit_assertion(Lowering *lowering, const Expr *predicate, Range range, const char *text);
const Expr *emit_input(Lowering *lowering, const Type *type, const char *name, Range range);
// Emits `statements` if `condition` holds.
void emit_if(Lowering *lowering, const Expr *condition, GPtrArray *statements, GPtrArray *otherwise,
             Range range);
// Whether they only check, so that emit_guarded can take them.
bool only_checks(const GPtrArray *statements);
void emit_guarded(Lowering *lowering, const Expr *condition, const GPtrArray *checks);
// Sends what follows to a new list. Returns the old one, for end_capture, which returns the new.
GPtrArray *begin_capture(Lowering *lowering);
GPtrArray *end_capture(Lowering *lowering, GPtrArray *previous);
const Expr *c_temporary(Lowering *lowering, const Type *type, Range range);
// A copy of `value` that later effects cannot change.
const Expr *c_snapshot(Lowering *lowering, const Expr *value, const Type *type);
void c_mark_unsupported(Lowering *lowering, Range range, const char *what);
// Marks the function, and returns a placeholder for the node's value.
const Expr *unsupported_value(Lowering *lowering, const Node *node, const char *what);

// values.c
Expr *c_make(Lowering *lowering, ExprKind kind, const Type *type, Range range, const Expr *first,
             const Expr *second);
const Expr *c_integer_at(Lowering *lowering, mpz_srcptr value, Range range);
const Expr *c_small_at(Lowering *lowering, long value, Range range);
const Expr *c_float_at(Lowering *lowering, double value, const Type *type, Range range);
const Expr *c_zero_of(Lowering *lowering, const Type *type, Range range);
bool c_is_constant(const Expr *expr, long value);
// These fold what is known from constants and types.
const Expr *c_compare(Lowering *lowering, ExprKind kind, const Expr *left, const Expr *right);
const Expr *c_both(Lowering *lowering, const Expr *left, const Expr *right);
const Expr *c_either(Lowering *lowering, const Expr *left, const Expr *right);
const Expr *c_negation(Lowering *lowering, const Expr *condition);
const Expr *c_choice(Lowering *lowering, const Expr *condition, const Expr *then,
                     const Expr *otherwise, Range range);
// Mathematical; `right` is NULL for a unary operator.
const Expr *c_exact(Lowering *lowering, ExprKind kind, const Expr *left, const Expr *right,
                    Range range);
const Expr *c_fits(Lowering *lowering, const Expr *value, const Type *type);
// Records that a check has kept `value` within `type`.
void note_fits(Lowering *lowering, const Expr *value, const Type *type);
const Expr *c_wrap(Lowering *lowering, const Expr *value, const Type *type, Range range);
// Puts a very large expression in a temporary, so that checks on it stay small.
const Expr *keep_small(Lowering *lowering, const Expr *value, const Type *type);

// operators.c
const Expr *c_as_condition(Lowering *lowering, const Expr *value);
const Expr *c_as_number(Lowering *lowering, const Expr *condition);
const Expr *c_convert(Lowering *lowering, const Expr *value, const Type *type, Range range);
// Without any check.
const Expr *cast_pointer(Lowering *lowering, const Expr *pointer, const Type *type);
void check_alignment(Lowering *lowering, const Expr *pointer, const Type *pointee, Range range);
// C's operator at `type`, with its checks; `right` is NULL for a unary one.
const Expr *c_operate(Lowering *lowering, ExprKind kind, const Type *type, const Expr *left,
                      const Expr *right, Range range);
const Expr *c_relate(Lowering *lowering, ExprKind kind, const Expr *left, const Expr *right,
                     Range range);

// places.c
bool c_is_place(const Node *node);
// With `may_be_past`, its last index may be one past the end.
const Expr *lower_place(Lowering *lowering, const Node *node, bool may_be_past);
const Expr *c_address_of(Lowering *lowering, const Expr *place, const Node *node);
const Expr *c_dereference(Lowering *lowering, const Expr *pointer, Range range);
// `node` gives the qualifiers and the range.
const Expr *read_place(Lowering *lowering, const Expr *place, const Node *node);
void write_place(Lowering *lowering, const Expr *place, const Expr *value, const Node *node,
                 Range range);
// The VARIABLE, DEREF or pointer's INDEX that a place is a part of, or a struct value.
const Expr *place_root(const Expr *place);
// NULL if the place is reached through a pointer.
const Variable *place_variable(const Expr *place);

// registers.c: a condition.
const Expr *is_device_register(Lowering *lowering, const Expr *place, const Node *node);

// expressions.c
const Expr *lower_value(Lowering *lowering, const Node *node);
const Expr *lower_condition(Lowering *lowering, const Node *node);
void lower_effects(Lowering *lowering, const Node *node);
const Type *c_type_of(Lowering *lowering, const Node *node);

// generic.c: NULL if it cannot be told.
const Node *selected_arm(Lowering *lowering, const Node *selection);

// order.c
typedef struct {
  const Node *node;
  bool is_place;
  const Expr *result;
  GPtrArray *statements;
  uint64_t after; // of a step in a schedule: those that must come before it, one bit each
} Operand;

// Operands with effects whose order C leaves open.
typedef struct {
  Function *function;
  Node *node;
  unsigned count;
  Operand *operands;
  bool are_steps;
} Unordered;

#define TOO_MANY_ORDERS "an expression whose parts can disturb each other in too many orders"

void lower_operand(Lowering *lowering, Operand *operand);
Unordered *record_unordered(Lowering *lowering, const Node *parent, const Operand *operands,
                            unsigned count);

// Fills in each `result`. If they interfere, every order is a path.
void lower_operands(Lowering *lowering, const Node *parent, Operand *operands, unsigned count);
// For `target = ...` where the right side is `value`.
void check_single_assignment(Lowering *lowering, const Operand *target, const Operand *value);

// schedule.c
bool is_scheduling(const Lowering *lowering);
void schedule_operands(Lowering *lowering, const Node *parent, Operand *operands, unsigned count);
// While scheduling, takes each value that has been lowered, and returns what stands for it.
const Expr *schedule_value(Lowering *lowering, const Node *node, const Expr *value);

// interference.c: sets Node.interfering and Node.interleaves. True if the program must be lowered
// again.
bool find_interference(Loader *loader);
// Whether it may write anything but its own locals and ghost globals.
bool function_has_effects(Loader *loader, const Function *function);

// initializers.c
const Expr *lower_initializer(Lowering *lowering, const Node *node, const Type *type);

// calls.c
typedef struct {
  Function *caller;
  Stmt *block; // to be filled with the choice among the targets
  const Stmt *call;
  const Expr *pointer;
  GPtrArray *targets; // NULL until known
  Range clause;
} IndirectCall;

const Expr *lower_call(Lowering *lowering, const Node *call, bool is_used);
// Returns the temporary that takes the result, unless `result` is void.
const Expr *emit_call(Lowering *lowering, const Function *callee, GPtrArray *arguments,
                      const Type *result, Range range);
GPtrArray *lower_arguments(Lowering *lowering, const Node *call);
void resolve_indirect_calls(Loader *loader);
// Makes the arguments and results of its calls agree with the callees, now that all are known.
void match_calls(Loader *loader, Function *function);

// builtins.c and heap.c: false if `name` is an ordinary function. `result` is NULL for void.
bool lower_builtin(Lowering *lowering, const Node *call, const char *name, const Expr **result);
bool lower_memory_function(Lowering *lowering, const Node *call, const char *name,
                           const Expr **result);
// The pointers to `bytes` bytes from `pointer` on, in whole elements where that can be.
const Expr *pointer_span(Lowering *lowering, const Expr *pointer, const Expr *bytes);
// formats.c
void check_format(Lowering *lowering, const Node *call, const char *name, GPtrArray *arguments);

// statements.c
// Jumps from outside into a statement: `selector` holds 1 + the index of the target, or 0.
typedef struct {
  const Expr *selector;
  const GPtrArray *targets; // Node; some may lie elsewhere
} Entry;

void lower_function(Loader *loader, Function *function, const Item *definition);
void lower_statement(Lowering *lowering, const Node *node, Entry entry);
// Into a new block that is not yet emitted. With `result`, the last item's value goes there.
Stmt *lower_compound(Lowering *lowering, const Node *compound, Entry entry, const Expr *result);
// Releases the variable-length arrays of the scopes that do not hold `destination`.
void release_arrays(Lowering *lowering, const Node *destination, Range range);

// control.c
// Whether some target of `entry` lies in `node`.
const Expr *entry_reaches(Lowering *lowering, Entry entry, const Node *node);
void lower_items(Lowering *lowering, const Node *compound, Entry entry, const Expr *result);
void lower_loop(Lowering *lowering, const Node *node, Entry entry, const GPtrArray *annotations);
void lower_switch(Lowering *lowering, const Node *node, Entry entry);
void lower_jump(Lowering *lowering, const Node *node);

// unset.c
typedef struct Unset Unset;
// `sources` holds each EXPR_VARIABLE of a local that may lack a value there. Sets
// Stmt.reaches_only_set.
Unset *unset_find(Arena *arena, const Program *program, GHashTable *sources, bool is_everywhere);
bool place_may_be_unset(const Unset *unset, const Expr *place);

// promises.c: `noreturn`, `nonnull` and `returns_nonnull`, from any declaration of a function.
void note_promises(Loader *loader, CXCursor declaration);
void check_promises(Loader *loader, Function *function);

// linkage.c
Linkage *linkage_new(Arena *arena, const GPtrArray *units);
// How many names are known to be weak, shared or ambiguous. What was lowered before it grew may be
// wrong.
unsigned linkage_doubts(const Linkage *linkage);
void note_linkage(Loader *loader, CXCursor declaration, const char *name);
// Notes the declarations at file scope.
void survey_linkage(Loader *loader);
// Notes that an address is taken, and of which function: an alias has that of its target.
const Function *function_addressed(Loader *loader, CXCursor declaration, const char **unmodelled);
// Whether the run gives the linker a function of this name, with a body or as an alias.
bool linkage_defines(const Linkage *linkage, const char *name);
// Declares what a call by this name reaches: the target of an alias, or else the function itself.
CXCursor declaration_linked(Loader *loader, CXCursor declaration, const char *name);
const Function *function_named_in_call(Loader *loader, CXCursor declaration, CXCursor linked);
// What such a call reaches. The attributes of both hold for it.
const Function *function_linked(Loader *loader, const Function *named);
// What such a call runs, once all is loaded: an alias with no contract runs its target. NULL if
// that is not known.
const Function *function_called(Loader *loader, const Function *named);
// Why it is not known which object or function this name stands for. NULL if it is.
const char *ambiguous_linkage(Loader *loader, CXCursor declaration, const char *name);
// Why this object, or the address of this function, is not modelled. NULL if it is.
const char *unmodelled_linkage(Loader *loader, CXCursor declaration);

// tidy.c: drops the checks and temporaries that the whole program shows to be needless.
void tidy_program(Loader *loader);

// ghost.c: reports ghost code that can change real state.
void check_ghost_code(Loader *loader);
void ghost_error(Loader *loader, Range range, const char *message);
