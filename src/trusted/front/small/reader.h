// What the front ends of the small languages share: a cursor over tokens, names, expressions, and
// the pieces of the core language that all three build.
//
// After the first error or unsupported construct the reader is stopped: it sees only SMALL_END,
// reports nothing more, and returns placeholders, so callers need not check each step.
#pragma once

#include "core/builder.h"
#include "front/common/loaders.h"
#include "front/small/lexer.h"

typedef struct SmallReader SmallReader;

struct SmallReader {
  Arena *arena;
  Program *program;
  const FrontOptions *options;
  Diagnostics *diagnostics;
  const SourceFile *file;

  const GPtrArray *tokens;
  unsigned position, depth;
  bool has_error;
  Unsupported unsupported;

  GPtrArray *scope;    // Variable, the innermost last
  GHashTable *globals; // name to Variable
  GHashTable *sizes;   // Expr to the number of its nodes, counted as a tree
  GHashTable *names;   // each name in use, to the last number that was put after it
  bool allows_old;

  // Reads an operand that only this language has, or returns NULL. May be NULL.
  const Expr *(*operand)(SmallReader *reader);
  // Emits the call that an EXPR_APPLY in code stands for, and returns its result.
  const Expr *(*call)(SmallReader *reader, Stmt *block, const Expr *application);
  void *data;
};

// Runs `read` on each input, and links the program. NULL if there was an error.
Program *small_load(Arena *arena, Language language, const GPtrArray *inputs,
                    const FrontOptions *options, Diagnostics *diagnostics,
                    void (*read)(SmallReader *reader));

bool small_stopped(const SmallReader *reader);
void small_error(SmallReader *reader, const char *code, Range range, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
// Reports that the next token is not `what`.
void small_expected(SmallReader *reader, const char *what);
void small_unsupported(SmallReader *reader, Range range, const char *what);

const SmallToken *small_peek(const SmallReader *reader, unsigned ahead);
const SmallToken *small_next(SmallReader *reader);
// Of keywords and symbols only.
bool small_token_is(const SmallToken *token, const char *text);
bool small_at(const SmallReader *reader, const char *text);
bool small_at_name(const SmallReader *reader, const char *name);
bool small_at_end(const SmallReader *reader);
bool small_accept(SmallReader *reader, const char *text);
void small_expect(SmallReader *reader, const char *text);
const SmallToken *small_expect_name(SmallReader *reader, const char *what);
// From `start` to the end of the last token read.
Range small_range_from(const SmallReader *reader, Range start);
// Around whatever nests, to bound the recursion.
void small_enter(SmallReader *reader);
void small_leave(SmallReader *reader);

const Variable *small_lookup(const SmallReader *reader, const char *name);
Variable *small_declare_global(SmallReader *reader, const SmallToken *name, const Type *type);
// Reads `int` or `boolean` if it is next; else NULL.
const Type *small_scalar_type(SmallReader *reader);

// Of any type if `type` is NULL.
const Expr *small_expression(SmallReader *reader, const Type *type);
// `sign` is one of + - * / %.
const Expr *small_arithmetic(SmallReader *reader, const char *sign, const Expr *left,
                             const Expr *right);
// Reports an error unless `expr` has `type`.
void small_check_type(SmallReader *reader, const Expr *expr, const Type *type);
Expr *small_node(SmallReader *reader, ExprKind kind, const Type *type, Range range, unsigned count,
                 const Expr *const *operands);
const Expr *small_variable(SmallReader *reader, const Variable *variable, Range range);

// These read a formula. The clause began at `start`.
Clause *small_clause(SmallReader *reader, GoalKind kind, Range start);
void small_contract_clause(SmallReader *reader, Contract *contract, GoalKind kind, Range start);
void small_invariant(SmallReader *reader, LoopContract *loop, Range start);
// Reads a formula that is proved or, with CLAUSE_ADMIT, assumed.
void small_assertion(SmallReader *reader, Stmt *block, ClauseRole role, Range start);
// Reads `a, b` or `(a, b)`.
Measure *small_measure(SmallReader *reader, GoalKind kind, Range start);

// Emits the checks and calls of `expr` into `block`, and returns what is left of it.
const Expr *small_evaluate(SmallReader *reader, Stmt *block, const Expr *expr);
// Its name starts with `stem`, since derivations show it, and is like no other in the file.
const Expr *small_temporary(SmallReader *reader, Stmt *block, const char *stem, const Type *type,
                            Range range);
Stmt *small_emit(SmallReader *reader, Stmt *block, StmtKind kind, Range range);
// A block for `body` or `otherwise`.
Stmt *small_block(SmallReader *reader, Range range);
// Gives `loop` a body that starts by leaving unless `condition` holds, and returns that body.
Stmt *small_loop_test(SmallReader *reader, Stmt *loop, const Expr *condition);
// The function that an .imp or .gcl file is, with an empty contract.
Function *small_main(SmallReader *reader);
