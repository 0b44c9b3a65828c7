// Abstract heaps, and what the parts of the analysis share.
//
// A heap has *nodes*, each of which is one object, and a grammar of *trees*. A link to a tree leads
// to an object that nothing else points to, made by any one of that tree's rules, and so on to any
// finite depth. Objects in trees may also point to nodes, to an ancestor, and back to the object
// that points to them. So the grammar says exactly which blocks are shared.
#pragma once

#include "shape/shape.h"

__extension__ typedef __int128 Wide;

enum { MOST_NODES = 56, MOST_LABELS = 8 };

typedef enum {
  // These three have any size, and can be cut anywhere.
  CELL_UNSET,
  CELL_ZERO,
  CELL_ANY,
  CELL_NUMBER, // between `low` and `high`
  // The rest are pointers, `shift` bytes into their objects.
  CELL_NULL,
  CELL_DANGLING,
  CELL_NODE, // `target` is the node
  CELL_TREE, // `target` is the tree
  CELL_UP,   // to the nearest object above, or the same, whose label is `target`
  CELL_BACK, // to the object that holds the link which is tied to this cell
} CellKind;

// A value, and in an object also its place.
typedef struct {
  int32_t offset, size;
  uint16_t type; // that it was stored with, as numbered by analyser_type
  uint8_t kind;
  bool is_from_array; // an inner array limits the pointer
  int32_t tie;        // if not 0, the target has a CELL_BACK at this offset less one
  int32_t target, shift;
  uint16_t record,
      within; // the type of the struct that it was stored as a part of, and where in it
  // The rest is data, as opposed to shape. Numbers with one symbol, other than 0, are equal.
  uint32_t symbol;
  Wide low, high;
} Cell;

// What the watched loop has done to an allocated object (progress.c).
typedef enum { MARK_NONE, MARK_VISITED, MARK_NEW } Mark;

// Never changes once it is in a heap. Bytes that no cell covers are unset.
typedef struct {
  const Variable *variable; // NULL if it is allocated
  int32_t size;
  bool is_longer; // it may be
  bool is_dead;
  uint8_t label; // in a rule: from 1, if a CELL_UP may lead to it
  uint8_t mark;
  unsigned count;
  Cell cells[]; // by offset
} Object;

typedef struct {
  int32_t tree;
  const Object *object;
} Rule;

// What a test has shown: the bounds of a symbol or, within one statement, how `test` came out.
typedef struct Fact {
  uint32_t symbol;
  const Expr *test;
  Wide low, high;
  const struct Fact *next;
} Fact;

typedef struct {
  unsigned count, rule_count, tree_count;
  const Object **nodes; // the heap's own array; NULL where a node is gone
  const Rule *rules;    // shared
  const Fact *facts, *decisions;
} AbstractHeap;

typedef struct {
  Arena *arena;
  const Program *program;
  unsigned variants;   // of data, that are kept apart for one shape
  bool follows_data;   // trees that hang from different constants are kept apart
  long fuel;           // negative once it has given up
  const char *reason;  // why
  size_t bytes;        // in the arena
  uint32_t symbols;    // so far
  GPtrArray *types;    // Type
  GPtrArray *labelled; // the numbers of the types that have got a label, plus one
  GHashTable *numbers; // GBytes to a number, for whatever needs one
  GArray *thresholds;  // Wide, ascending
  GHashTable *failed;  // a set of Clause
  GHashTable *reached; // a set of Clause
  bool may_leak;
  bool checks_types;      // so cells need their records
  GHashTable *tables;     // a loop to a list of each Table that it has had
  unsigned depth;         // how many loops are running, in all callers too
  unsigned deepest;       // so far
  unsigned watched_depth; // of the loops whose termination is checked; 0 for none
  GHashTable *endless;    // a set of those loops that may not end
} Analyser;

// heap.c
void give_up(Analyser *analyser, const char *reason);
void *analyser_alloc(Analyser *analyser, size_t size);
// The same number, from 1, for the same bytes.
uint32_t analyser_number(Analyser *analyser, const void *bytes, size_t size);
uint16_t analyser_type(Analyser *analyser, const Type *type);
Object *object_copy(Analyser *analyser, const Object *object);
// With a new symbol for each number.
Object *object_instance(Analyser *analyser, const Object *object);
// The bytes from `offset` on become `cells`, whose offsets count from there.
const Object *object_write(Analyser *analyser, const Object *object, int32_t offset, int32_t size,
                           const Cell *cells, unsigned count);
// Adds the cells of that range, with their offsets less `offset` plus `base`.
void object_read(const Object *object, int32_t offset, int32_t size, int32_t base, GArray *cells);
AbstractHeap *heap_copy(Analyser *analyser, const AbstractHeap *heap);
int32_t heap_add_node(Analyser *analyser, AbstractHeap *heap, const Object *object);
int32_t heap_find_variable(const AbstractHeap *heap, const Variable *variable); // -1 if none
void heap_set_cell(Analyser *analyser, AbstractHeap *heap, int32_t node, unsigned index, Cell cell);
void heap_set_rules(Analyser *analyser, AbstractHeap *heap, const GArray *rules);
GArray *heap_rules(const AbstractHeap *heap); // Rule; the caller frees it
// The number within what the facts say of its symbol.
Cell heap_narrow(const AbstractHeap *heap, Cell number);

// trees.c
// Which nodes, and then which labels, a tree points to: a bit for each.
typedef struct {
  uint64_t may, must, twice;
} Targets;
static inline uint64_t label_bit(unsigned label) {
  return (uint64_t)1 << (MOST_NODES + label - 1);
}
// One for each tree; the caller frees them.
Targets *trees_targets(Analyser *analyser, const AbstractHeap *heap);
Targets targets_add(Targets a, Targets b);
Targets object_targets(const Object *object, const Targets *trees);
// Marks the trees that the object, which may be NULL, leads to.
void trees_mark(const AbstractHeap *heap, const Object *object, bool *is_used);
// A copy of the object, and of the trees under it, in which the pointers of the kind and target of
// `from` get those of `to`.
Object *trees_redirect(Analyser *analyser, AbstractHeap *heap, const Object *object, Cell from,
                       Cell to);
// Makes plain pointers of the ties between nodes. False if the heap stands for none at all.
bool heap_untie(Analyser *analyser, AbstractHeap *heap);
// Adds the heaps that together stand for the same, in which that CELL_TREE or CELL_BACK leads to a
// node.
void heap_focus(Analyser *analyser, const AbstractHeap *heap, int32_t node, unsigned index,
                GPtrArray *heaps);

// summary.c
// Drops what nothing points to, and turns into trees the nodes that can be. Its trees then have
// numbers that mean the same in all heaps. NULL if it stands for none.
AbstractHeap *heap_summarise(Analyser *analyser, const AbstractHeap *heap);
// Where two nodes point at each other, makes one a CELL_BACK. Returns the nodes that variables
// name.
uint64_t heap_tie_links(Analyser *analyser, AbstractHeap *heap);
// Whether each allocated block is sure to be reached from a variable.
bool heap_keeps_all(Analyser *analyser, const AbstractHeap *heap);

// table.c: the heaps that have come to the top of a loop.
typedef struct Table Table;
Table *table_new(Analyser *analyser);
void table_add(Table *table, const AbstractHeap *summary);
// AbstractHeap: those that are new or have grown since the last time.
GPtrArray *table_take(Table *table);
// Adds them all to the list.
void table_heaps(const Table *table, GPtrArray *heaps);

// numbers.c
Cell number_exactly(Wide value);
Cell number_of_type(Analyser *analyser, const Type *type);
// CELL_ANY where it cannot tell.
Cell number_calculate(Analyser *analyser, ExprKind kind, Cell a, Cell b);
Cell number_wrap(Analyser *analyser, Cell number, const Type *type);
bool wide_from_mpz(mpz_srcptr integer, Wide *value);

// evaluate.c
// Evaluation never guesses. Where it cannot go on, it splits the heap into `cases`, on each of
// which the statement is run anew, and its own result means nothing.
typedef struct {
  Analyser *analyser;
  AbstractHeap *heap;
  GPtrArray *cases;
  bool is_split;
} Evaluation;
Cell shape_value(Evaluation *evaluation, const Expr *expr);
bool shape_test(Evaluation *evaluation, const Expr *expr);
Cell shape_address(Evaluation *evaluation, const Expr *lvalue);
// Adds the cells of a value of any type, from offset `base` on.
void shape_cells(Evaluation *evaluation, const Expr *expr, int32_t base, GArray *cells);
// The object, if the bytes lie in a live node, with no CELL_TREE or CELL_BACK among them.
const Object *shape_open(Evaluation *evaluation, Cell pointer, Wide size);
// Either way.
bool shape_decide(Evaluation *evaluation, const Expr *test);

// queries.c: the tests and queries about memory.
bool shape_ask(Evaluation *evaluation, const Expr *expr);
Cell shape_measure(Evaluation *evaluation, const Expr *expr);

// records.c. Each is for a store to `member` or `target`; the cells are those that go to `place`.
void records_forget_gaps(Evaluation *evaluation, const Expr *member);
void records_stamp(Evaluation *evaluation, const Expr *target, Cell place, GArray *cells);
bool type_has_member_at(const Type *access, const Type *object, Wide offset);
// Whether the struct through which `pointer` is accessed is one that lies there.
bool records_suit(Evaluation *evaluation, const Expr *pointer, bool is_read);
