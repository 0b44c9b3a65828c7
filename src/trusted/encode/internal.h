// What the parts of the encoder share.
#pragma once

#include "analysis/interface.h"
#include "encode/effects.h"

// Blocks at or below this hold locals that no pointer can reach.
enum { FIRST_PRIVATE_BLOCK = -(1 << 24) };
// Blocks above this hold the ghost globals, and errno, that no pointer can reach.
enum { LAST_REAL_BLOCK = 1 << 30 };

typedef struct Cells Cells;

// One array of a state: block to cell to content, or for the kinds of blocks, block to kind.
typedef struct {
  const char *name;
  const Sort *sort;
  const Cells *cells; // NULL for the kinds
  unsigned part;
  bool holds_set_bits;
} Heap;

// The memory of one scalar type.
struct Cells {
  Leaf leaf;     // the sign of its type is the one that is stored
  uint64_t unit; // the bytes from one cell to the next; bit-fields count bits instead
  unsigned count;
  Heap values[2];
  Heap set;
  bool is_late; // first met after the function's own were registered
};

// Gives the contents of whatever a state has not written.
typedef struct {
  const char *name;
  GHashTable *contents; // Heap to Term, and plain Variable to Value
  bool is_initial;      // the globals hold their initialisers
  bool is_scratch;      // every cell is zero and set
  bool is_entry;        // its pointers are into memory that the function receives
  GPtrArray *constants; // Term, if the state is quantified over; else NULL
  GPtrArray *heaps;     // Term: those of the constants that are heaps
  GPtrArray *guards;    // Term: what those constants are known to meet
} Origin;

typedef struct Slots Slots;

struct State {
  Origin *origin;
  const Slots *slots;
  unsigned depth;
};

typedef struct {
  const Variable *variable;
  const Function *function;
  Term size;         // NULL if only facts give it
  Term alignment;    // of an allocation; NULL if it suits every type
  const Type *array; // of variable length, that an allocation is declared as; else NULL
  Term kinds_base;   // of a local: the array that the kinds were stored into at its birth
  long number;
  bool has_stated_length;
} Block;

// A byte that was copied from an object which holds a _Bool, or that a contract left in one.
typedef struct {
  Term byte;
  Term row; // NULL for a contract's
  Address from;
} CopiedByte;

// Which inner arrays limit the pointers that come from them: all, only those that the expression
// itself names, or none.
typedef enum { LIMITS_ALL, LIMITS_WRITTEN, LIMITS_NONE } Limiting;

// A condition under which a part of a formula matters.
typedef struct Guard Guard;
struct Guard {
  Term condition;
  const Guard *outer;
};

struct Encoder {
  Arena *arena;
  Terms *terms;
  const Program *program;
  const Function *subject; // NULL for a lemma
  Heaps byte_heaps;        // those that are one heap of bytes
  Unsupported unsupported;
  Range place; // of the expression or statement being encoded

  GPtrArray *facts;
  Term path;
  unsigned binder_depth; // no fact can be stated while it is not 0

  GHashTable *cells_by_key;
  GPtrArray *cells;
  Cells *bytes; // if any type is viewed as bytes
  Heap kinds;
  bool asks_reads; // within encode_as_reads
  bool is_registered;
  ReceivedBits received;
  bool may_unset_globals;

  GHashTable *slot_numbers;
  GPtrArray *slot_keys;
  const State *initial;

  GHashTable *static_facts;           // Term: those that give a global's kind, size or contents
  GHashTable *blocks, *static_blocks; // number to Block; Variable or Function to Block
  GPtrArray *globals;                 // Block: the statics in memory that have been met
  GPtrArray *bases;                   // Base: the arrays that hold their initial values
  GHashTable *initial_rows;
  GHashTable *cells_by_type; // the answers of cells_in
  GHashTable *memos;         // see memo.h; made on demand
  GHashTable *row_changes;   // a new row, or heap of bytes, to its RowChange
  GHashTable *stored_words;  // the lowest byte of a stored pointer, or number as wide, to its Value
  GHashTable *joined_bytes;  // the weighted sum of a number's bytes, to the number
  GHashTable *rewritten_rows; // by a fill, copy or contract that may put any byte into a _Bool
  GPtrArray *copied_bytes;    // CopiedByte
  GHashTable *provenances, *kept_provenances, *relations;
  GPtrArray *kept_pointers;     // Value: those stored that come from an array in a numbered block
  GPtrArray *quantified_arrays; // Provenance: of those that a quantifier ties pointers to
  GPtrArray *converted_blocks;  // Term: of the variables that are converted
  GPtrArray *writes;            // see stored_types.h
  uint64_t rule_work; // terms made or visited for the rules that look through all writes or facts
  unsigned limited;   // how often an inner array has limited what is valid
  GHashTable *exposures; // the number that a pointer was converted to, to where it pointed
  GPtrArray *deaths;     // State: each just after a death, since the first such conversion
  bool has_death;
  Limiting limiting;
  bool has_moved_pointers; // in memory, by a copy of a struct or of bytes
  bool keeps_provenance;   // some pointer in memory has one
  bool is_limiting_fixed;  // by a run-time check; otherwise each predicate has LIMITS_WRITTEN
  mpz_srcptr last_pointed; // no pointer has a greater block; NULL if there is no such global
  long last_static, last_shared, last_private;

  GHashTable *functions; // name to Symbol
  GHashTable *definitions, *footprints, *folds, *fold_applications, *thunks, *named_by_lemmas,
      *recursive;
  GPtrArray *applied, *definitions_used; // LogicFunction

  unsigned width, depth;      // of encoder_expand; a width of 0 expands nothing
  unsigned unfolded, nesting; // recursions that count against `depth`; expansions of any kind
  unsigned spent;             // instances made for the outermost of them
  bool is_expanding;          // even where `width` is 0 for a while
  Term expansion_guard, unfolded_under;
  const Guard *guard;         // of what is being encoded; may be NULL
  unsigned inlining, inlined; // plain definitions being replaced by their bodies, and those inside
  GPtrArray *limits;
};

// encoder.c
void refuse(Encoder *encoder, const char *what);
// True in all executions; dropped under a binder.
void know(Encoder *encoder, Term fact);
// True on the current path.
void assume(Encoder *encoder, Term fact);
Term number(const Encoder *encoder, long value);
Term number_unsigned(const Encoder *encoder, uint64_t value);
Term truth(const Encoder *encoder, bool value);
Term scaled(Term term, uint64_t factor);
Term fresh_integer(const Encoder *encoder, const char *name);
bool as_long(Term term, long *value);
// A function about which nothing is known, the same for each use of `name`.
Term unspecified(Encoder *encoder, const char *name, const Sort *sort, unsigned count,
                 const Term *arguments);
Term *terms_array(const Encoder *encoder, unsigned count);
Term conjunction(const Encoder *encoder, const GPtrArray *terms);
Cells *cells_of(Encoder *encoder, Leaf leaf);
// Cells: each once. The list is shared.
GPtrArray *cells_in(Encoder *encoder, const Type *type);
// The same, but an incomplete struct has one cell, which stands for its contents.
GPtrArray *cells_of_location(Encoder *encoder, const Type *type);
// An array of the heap's own sort, a row of it, or a cell, by `depth` 2, 1 or 0.
Term heap_fresh(Encoder *encoder, const Heap *heap, unsigned depth, Bounds bounds);
// What an array of `heap`, or a row of it, with no bounds of its own must meet.
Term heap_constraint(Encoder *encoder, const Heap *heap, Term array);

// state.c
Origin *origin_new(Encoder *encoder, const char *name, bool is_quantified);
const State *state_of_origin(Encoder *encoder, Origin *origin);
Term state_heap(Encoder *encoder, const State *state, const Heap *heap);
Term state_row(Encoder *encoder, const State *state, const Heap *heap, Term block);
const State *state_with_heap(Encoder *encoder, const State *state, const Heap *heap, Term array);
const State *state_with_row(Encoder *encoder, const State *state, const Heap *heap, Term block,
                            Term row);
// Of a local in memory: the block, or NULL if it is not alive.
Term state_local_block(Encoder *encoder, const State *state, const Variable *variable);
const State *state_with_local_block(Encoder *encoder, const State *state, const Variable *variable,
                                    Term block);
// Forgets what the heaps hold that have not been met yet.
const State *state_with_new_epoch(Encoder *encoder, const State *state);
// Variable: the plain ones that both states hold, with values that may differ.
GPtrArray *state_differences(Encoder *encoder, const State *a, const State *b);
Term array_base(Term array);

// value.c
unsigned type_part_count(const Type *type);
const Sort **type_sorts(Encoder *encoder, const Type *type);
Value value_scalar(Encoder *encoder, const Type *type, Term term);
Value value_pointer(Encoder *encoder, const Type *type, Term block, Term offset);
Value value_zero(Encoder *encoder, const Type *type);
// Its `set` as the parts of a value.
Value value_set_bits(Encoder *encoder, Value value);
// What a value made with BOUNDS_NONE must meet to be of its type.
Term value_constraint(Encoder *encoder, Value value);
// With `is_identity` a NaN equals itself.
Term value_equal(Encoder *encoder, Value a, Value b, bool is_identity);
Value value_with_field(Encoder *encoder, Value record, const Field *field, Value member);
Value value_with_element(Encoder *encoder, Value array, Term index, Value element);
Term term_within_type(Encoder *encoder, Term term, const Type *type);

// memory.c
Address address_plus(Address address, Term bytes);
Address address_of_field(Encoder *encoder, Address record, const Field *field);
Term cell_index(Encoder *encoder, const Cells *cells, Address address);
Value encode_load(Encoder *encoder, const State *state, Address address, const Type *type,
                  bool with_set_bits);
const State *encode_store(Encoder *encoder, const State *state, Address address, Value value);
// Whether a read of the cell passes although `bit`, its set bit, may be false: the function
// received it unset.
Term counts_as_set(Encoder *encoder, const State *state, const Heap *set, Term block, Term index,
                   Term bit);
// Whether every scalar of the object has been given a value or, with `is_read`, counts as set.
Term memory_is_set(Encoder *encoder, const State *state, Address address, const Type *type,
                   bool is_read);
// The row whose cell `index`, a constant, is `content`.
Term define_row(Encoder *encoder, const Heap *heap, Term index, Term content);
// Scalars in the type, or more than any limit if it has too many to count.
uint64_t type_cell_count(const Type *type);
// The row that holds just this array, if it is written out in integer literals. Otherwise NULL.
Term row_of_literals(Encoder *encoder, const Type *type, const Expr *array);
// A state whose heaps are zero, for working out what a value is in memory.
const State *scratch_state(Encoder *encoder, Address *address);

// bytes.c
Value bytes_load(Encoder *encoder, Term row, Address address, const Type *type);
Term bytes_store(Encoder *encoder, Term row, Address address, Value value);
// The bytes that hold a scalar: `count` of them from the one returned.
Term bytes_span(Encoder *encoder, Address address, const Type *type, unsigned *count);
Value pointer_at(Encoder *encoder, const Type *type, Address address);
void keep_word(Encoder *encoder, Term lowest, Value word);
// Of the scalar at `address`, which is seen as bytes.
Term lowest_byte(Encoder *encoder, const State *state, Address address, const Type *type);

// addresses.c
// `is_conversion` is false for a pointer that is only laid out as bytes.
Term encode_pointer_number(Encoder *encoder, Value pointer, bool is_conversion);
// The pointer that the code has converted to this very number, or NULL.
const Value *exposed_pointer(Encoder *encoder, Term integer);
Value integer_to_pointer(Encoder *encoder, Term integer, const Type *type);
// Some object may have died on the way to this state.
void note_death(Encoder *encoder, const State *after);
// Whether the pointers are into different objects, and yet have one address.
Term addresses_coincide(Encoder *encoder, const State *state, Value left, Value right,
                        bool is_in_code);

// padding.c
// With `has_members` they are stored already, so a byte that a bit-field has a part of is kept.
const State *forget_padding(Encoder *encoder, const State *state, Address address, const Type *type,
                            bool has_members);
typedef struct {
  Address address;
  uint64_t size;
} Gap;
// Gap: the padding of the structs that an lvalue is a member of, if it can be seen. The caller
// frees it.
GArray *gaps_around(Encoder *encoder, Scope scope, const Expr *member);
const State *forget_gaps(Encoder *encoder, const State *state, const GArray *gaps);

// blocks.c
const Block *block_info(const Encoder *encoder, Term block);
// Whether the block is plainly none that the function has made.
bool is_received(Encoder *encoder, Term block);
// The same, but for a pointer that `main` finds in memory: an initialiser may have put it there.
bool is_taken_on_trust(Encoder *encoder, Term block);
bool is_beyond_pointers(const Variable *global);
Term static_block(Encoder *encoder, const Variable *variable, const Function *function);
// The constant row of a read-only global, or NULL.
Term constant_row(Encoder *encoder, const Heap *heap, Term block);
// States that the new array `base` holds the read-only globals, or with `is_initial` all of them.
void add_base(Encoder *encoder, const Heap *heap, Term array, bool is_initial);

// bulk.c
const State *memory_zero(Encoder *encoder, const State *state, Address address, const Type *type);
const State *memory_assign(Encoder *encoder, const State *state, Address address, const Type *type,
                           const Expr *value, Scope scope);

// expr.c
typedef struct {
  const State *state; // NULL if the expression has no address
  Address address;
} Place;

struct Binding {
  const void *key; // a Variable or a Label
  Value value;
  const State *state;
  const Expr *expr; // if set, it stands for this expression in `scope`
  Scope scope;
  const Binding *next;
};

Scope scope_with_expr(Encoder *encoder, Scope scope, const Variable *variable, const Expr *expr,
                      Scope its_scope);
const Binding *scope_binding(const Encoder *encoder, Scope scope, const void *key);
// The state that is being read, which inside an \at is not Here.
const Label *label_current(void);
const State *scope_state(Encoder *encoder, Scope scope, const Label *label);
Place encode_place(Encoder *encoder, Scope scope, const Expr *expr);
// Exact even through a cast to a stricter alignment. `aligned` may be NULL.
Address pointer_target(Encoder *encoder, Scope scope, const Expr *pointer, Term *aligned);
// Evaluates `expr` knowing that it matters only where `condition` holds.
Value encode_under(Encoder *encoder, Scope scope, Term condition, const Expr *expr);

// operators.c

Term are_equal(Encoder *encoder, Value left, Value right);
Value encode_operator(Encoder *encoder, const Expr *expr, const Value *operands);

// quantifiers.c
// Binds each Variable to new constants, which `constants` gets, and `guards` what they must meet.
Scope bind_constants(Encoder *encoder, Scope scope, const GPtrArray *variables,
                     GPtrArray *constants, GPtrArray *guards);
Term close_over(const GPtrArray *constants, Term body, bool is_universal);
Term encode_quantifier(Encoder *encoder, Scope scope, const Expr *expr);
void limit_expansion(Encoder *encoder, Term limit);

// sets.c
typedef struct {
  Term constant, low, high; // the bounds may be NULL
} Index;

// The values of `element` in `scope`, for all values of the constants that meet `condition`.
typedef struct {
  GPtrArray *indexes; // Index
  Term condition;     // beyond the bounds of the indexes
  const Expr *element;
  Scope scope;
} Member;

// Member. An expression that is no set has itself as the only one.
GPtrArray *set_members(Encoder *encoder, Scope scope, const Expr *expr);
// Moves the conjuncts of `condition` that bound the index into it. Returns the rest.
Term index_take_bounds(Encoder *encoder, Term condition, Index *index);
Value member_value(Encoder *encoder, const Member *member);
Term indexes_condition(Encoder *encoder, const GPtrArray *indexes);
Term indexes_close(Encoder *encoder, const GPtrArray *indexes, Term body, bool is_universal);
Term set_includes(Encoder *encoder, Scope scope, const Expr *part, const Expr *whole);

// regions.c
// The bytes from `start` up to `end` of `block`, for all values of the indexes that meet
// `condition`. With a stride, only the first `width` of every `stride` bytes from `anchor`.
typedef struct {
  GPtrArray *indexes; // Index
  Term condition, aligned;
  Term block;      // NULL for every block that a pointer can reach
  Term start, end; // NULL for no bound
  Term anchor;
  Term array_start, array_end; // of the inner array that it must lie in to be valid; may be NULL
  uint64_t stride, width;
  const Type *type;
  const Field *bit_field;
} Region;

// Adds the Region of each lvalue in the set `location`, and each plain Variable to `variables`.
void regions_of_location(Encoder *encoder, Scope scope, const Expr *location, GPtrArray *regions,
                         GPtrArray *variables);
// Without `allows_stride`, an index that leaves gaps stays an index.
Region *region_of_member(Encoder *encoder, const Member *member, Address address, const Type *type,
                         Term aligned, bool allows_stride);
bool region_is_whole_block(Encoder *encoder, const Region *region);
bool region_touches(Encoder *encoder, const Region *region, const Cells *cells);
// Whether the cell starts inside the region.
Term region_covers(Encoder *encoder, const Region *region, const Cells *cells, Term block,
                   Term index);

// validity.c
Term encode_memory_predicate(Encoder *encoder, Scope scope, const Expr *expr);
Value encode_block_query(Encoder *encoder, Scope scope, const Expr *expr);

// objects.c
Term encode_object_rule(Encoder *encoder, Scope scope, const Expr *expr);
// Whether the scalar type `access` suits what lies at `offset` in an object. A character is taken
// to be a member. With `has_storage` an array of characters suits any type.
Term type_suits(Encoder *encoder, const Type *access, const Type *object, Term offset,
                bool has_storage);
// Whether the byte at `offset` in the object belongs to a union.
Term lies_in_union(Encoder *encoder, const Type *object, Term offset);
// Whether `record` has a member at `own` for the scalar that lies at `offset` in the object. Where
// that is in a union, some member of it will do, or with `is_any_in_use` only all of them.
Term has_member_for(Encoder *encoder, const Type *record, Term own, const Type *object, Term offset,
                    bool is_any_in_use);
// Whether the byte at `offset` in an object may be read as a character at `own` in `record`. With
// `has_storage` the record may lie in an array of characters of the object.
Term characters_suit(Encoder *encoder, const Type *record, Term own, const Type *object,
                     Term offset, bool has_storage);
// Whether the struct `record`, which starts at `start` in an object, may be used to access the byte
// at `offset` in it.
Term record_suits(Encoder *encoder, const Type *record, Term start, const Type *object,
                  Term offset);
// Whether the pointer may be made one to `type`. With `is_converted` it may lead to any variable
// that is.
Term is_aligned_for(Encoder *encoder, Address target, const Type *type, bool is_converted);
Term block_has_died(Encoder *encoder, const State *state, Term block);

// overlaid.c
// Whether the bytes of the _Bool or the pointer at `address` are a value of its type.
Term holds_value(Encoder *encoder, const State *state, Address address, const Type *type);

// havoc.c
Term cell_of(Term array, Term block, Term index);
// Whether the set bit, or the row or heap of them, is true by its form.
bool is_always_set(Term array);

// set_bits.c
Term state_set_bit(Encoder *encoder, const State *state, const Heap *set, Term block, Term index);

// unchanged.c
Term is_alive(Encoder *encoder, const State *state, Term block);

// footprint.c
// Something that a logic function reads in the state of one of its labels.
typedef struct {
  unsigned label;
  const Heap *heap;         // or, if NULL, the plain global `variable`
  const Variable *variable; // with a heap: only the block of this parameter or global; may be NULL
} Reading;

// Reading, in a repeatable order.
const GPtrArray *footprint_of(Encoder *encoder, const LogicFunction *function);

// definitions.c
// NULL for a library function whose axioms stand in for its body in proofs.
const Expr *definition_body(const LogicFunction *function);
bool definition_is_recursive(Encoder *encoder, const LogicFunction *function);
Value encode_application(Encoder *encoder, Scope scope, const Expr *apply);
// The scope of the body of a function that is applied.
Scope scope_of_application(Encoder *encoder, Scope scope, const Expr *apply);

// strings.c
// The length of the string where `*condition` holds, if its characters are known; else NULL.
Term known_length(Encoder *encoder, const State *state, Value string, Term *condition);
// For a pointer that may lead to any of them, states the length of each constant string met so far.
void state_constant_lengths(Encoder *encoder, const LogicFunction *function, Scope scope,
                            Term (*length_in)(Encoder *, const LogicFunction *, Scope));

// membership.c
// The application of a recursive function to sets, as { x | a recursive predicate holds of x }.
const Expr *set_by_membership(Encoder *encoder, const Expr *apply);

// folds.c
// The \sum, \product, \max, \min or \repeat as an application of a recursive definition.
const Expr *fold_as_application(Encoder *encoder, const Expr *fold);
