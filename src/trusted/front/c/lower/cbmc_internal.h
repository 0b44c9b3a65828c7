// What the parts of the reader of CBMC's contracts share.
#pragma once

#include "front/acsl/parser.h"
#include "front/c/lower/cbmc.h"

// The clauses of a declaration, or of a loop, as they were read.
typedef struct {
  Function *function;
  GPtrArray *requires, *ensures; // Clause; invariants are among the first
  Frame *assigns, *frees;        // NULL if none is written
  Measure *decreases;
} Written;

struct Cbmc {
  GPtrArray *contracts;  // Written
  GHashTable *read;      // text that names a function and the place of a contract
  GHashTable *called;    // the LogicFunction that stands for a call in a clause, to the Function
  GPtrArray *callers;    // Function: those whose body has such a call
  GHashTable *written;   // Function to its Written
  GHashTable *questions; // Function to the answer of object_questions
  GHashTable *narrowed;  // Function to the answer of narrow_objects
};

// clauses.c

Cbmc *cbmc_of(Loader *loader);
// Written; NULL if it has none.
const GPtrArray *written_for(Loader *loader, const Function *function);
// The cells of `span`, which pointer_span made of `pointer`. `where` may be NULL.
const Expr *span_as_location(Lowering *lowering, const Expr *pointer, const Expr *span,
                             const Label *where);
const Expr *location_on(Arena *arena, const Expr *location, const Expr *condition);

// expressions.c

// The parser comes first, so that its callbacks find the rest.
typedef struct {
  Parser parser;
  Lowering *lowering;
  const char *keyword;
} ClauseReader;

// Integers in the core do not always have their type in C.
typedef struct {
  const Expr *expr;
  const Type *type;
} Typed;

// An array is left as it is.
Typed read_expression(ClauseReader *reader);
Typed as_value(ClauseReader *reader, Typed operand);
const Expr *as_predicate(ClauseReader *reader, Typed operand);
const Expr *read_array_length(Parser *parser);
// Expr: with their parentheses.
GPtrArray *read_arguments(ClauseReader *reader);

// builtins.c

const Type *size_type(Lowering *lowering);
bool builtin_is_known(const char *name);
// NULL if it does not take these arguments (Expr).
const Expr *builtin_applied(Lowering *lowering, const char *name, const GPtrArray *arguments,
                            Range range);
// As it was before any conversion to void *.
const Expr *pointer_as_written(const Expr *pointer);

// predicates.c

// Like c_choice, but truth values stay connectives, whose conjuncts can be told apart.
const Expr *value_choice(Lowering *lowering, const Expr *condition, const Expr *then,
                         const Expr *otherwise);
// Stands for the result of the call until predicates_inline.
const Expr *predicate_call(Lowering *lowering, const Function *callee, const GPtrArray *arguments,
                           Range range);
// The value of `result` after `statements`, which may only compute it. `is_defined` gets what their
// arithmetic must meet. NULL if they do more, and `lowering` is then marked.
const Expr *statements_as_value(Lowering *lowering, const GPtrArray *statements, const Expr *result,
                                const Expr **is_defined);
const Expr *predicates_inline(Lowering *lowering, const Expr *expr);

// questions.c

typedef struct {
  ExprKind kind;            // EXPR_OFFSET, EXPR_BLOCK_LENGTH or EXPR_SAME_BLOCK
  const Expr *root, *other; // the last has both
} ObjectQuestion;

// Expr: what the pointer may be derived from, through the function's plain variables.
GPtrArray *pointer_roots(Arena *arena, const Function *function, const Expr *pointer);
// ObjectQuestion: those of its contract, its body and its callees.
const GPtrArray *object_questions(Loader *loader, const Function *function);

// objects.c

// Of what pointer_span gives.
const Expr *span_start(const Expr *span);
const Expr *span_bytes(Lowering *lowering, const Expr *span);
// Ends object_whole and object_from with the fresh ranges, in the function and its callees. Returns
// whether a call of it may still forget a block to its end.
bool narrow_objects(Loader *loader, const Function *function);

// fresh.c

// Adds the preconditions and postconditions, with what is_fresh and the frames ask of memory.
void add_claims(Lowering *lowering, const Written *written);
