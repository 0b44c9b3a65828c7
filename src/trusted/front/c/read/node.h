// Clang's tree for one function or initialiser, put in a regular form:
// - parentheses are gone;
// - each branch and loop body is a compound statement;
// - labels, cases, declarations and annotations are items of a compound, with no statement of their
//   own;
// - a `for` has the four children (start, condition, step, body), of which three may be NULL;
// - whatever a backward goto repeats is wrapped in a NODE_GOTO_LOOP.
#pragma once

#include "front/c/read/reader.h"

// These go on from CXCursorKind.
enum {
  NODE_ANNOTATION = 1000,
  NODE_CLAUSES,    // CBMC's, as the first item in the body of their loop
  NODE_CONVERSION, // an implicit cast
  NODE_DISPATCH,   // the first item in the body of a switch: jumps to one of its `targets`
  NODE_GOTO_LOOP,
  NODE_UNREADABLE, // see `name`
};

enum { NESTING_LIMIT = 2500 };

typedef struct Node Node;
struct Node {
  int kind;
  Cursor cursor;
  Range range;
  Node *parent, **children;
  unsigned count, index, depth;
  bool is_ghost;
  bool has_effects;    // calls, assignments or statements lie under it
  bool has_wide_field; // so does a bit-field of a type beyond int
  bool has_literal;    // or a compound literal, outside any block
  bool has_no_labels;  // inline assembly that is known not to jump
  bool is_barrier;     // inline assembly with no instructions, whose operands have a `constraint`
  const char *name, *constraint;
  const char *selected_by; // of an arm of a _Generic: its type as written, or "default"
  const char *place;       // of a loop or label, with a spec file: the heading that names the loop
  const Marker *marker;    // of an annotation, whose expanded text is in `name`

  GPtrArray *clauses; // CbmcClause: of a NODE_CLAUSES

  Node *target;        // of a goto: an item
  Node *repeats;       // of a backward goto: its loop
  GPtrArray *targets;  // of a dispatch, its cases; of a goto loop, what its gotos aim at within it
  GPtrArray *arrivals; // of an item: where in it, or itself, earlier items jump to

  // Which of its unsequenced operands disturb each other, once that is known. One bit each.
  uint64_t interfering;
  uint64_t stopping; // operands that may not come back, and so hide the failure of another
  bool interleaves;  // and whether orders of whole operands fall short
  bool is_split;     // an operator whose operands are taken whole, with the checks of their own
                     // operators
};

// NULL after an error.
Node *node_read_function(Reader *reader, Cursor definition, Diagnostics *diagnostics);
Node *node_read_initializer(Reader *reader, Cursor variable, Diagnostics *diagnostics);
// Reads, for the two above, what they read of this tree in the run that left its transcript.
void node_read_ahead(Reader *reader, Tree *tree);
// The expressions that a parameter's declaration spells.
GPtrArray *node_read_lengths(Reader *reader, Cursor parameter, Diagnostics *diagnostics);
// NULL unless `declaration` is a marker.
Node *node_read_annotation(Reader *reader, Cursor declaration, const char *name);

Node *c_node_new(Arena *arena, int kind, const Node *like, Node *const *children, unsigned count);
void node_adopt(Arena *arena, Node *node, Node *const *children, unsigned count);
// Canonical.
ClangType node_type(const Node *node);
const Node *node_without_conversions(const Node *node);
bool node_is_zero_literal(const Node *node);
// Outside sizeof.
bool node_reads_const_object(const Node *node);
// The item of `compound` that is or holds `node`, or NULL.
Node *node_item_holding(const Node *compound, Node *node);
// The code units of a string literal without its terminator, as uint32_t. The caller frees them.
GArray *string_literal_units(Cursor literal);

// These take the nodes of one kind within `declaration`, in the order of their keywords.
void node_complete_for_loops(Arena *arena, const GPtrArray *loops, Cursor declaration);
void node_complete_selections(Arena *arena, const GPtrArray *selections, Cursor declaration);
void node_complete_assembly(Arena *arena, const GPtrArray *statements, Cursor declaration);
// Gives each goto its target and each switch its cases, and makes the loops of backward gotos.
void node_resolve_jumps(Arena *arena, Node *body);
