// Statements of the core language. Control is structured: the only jump leaves a statement that
// encloses it. Every run-time check is an explicit STMT_ASSERT, so the others cannot fail.
#pragma once

#include "core/contract.h"

typedef struct Stmt Stmt;

typedef enum {
  // `statements` in order. Its `locals` are born unset on entry, and die on any way out.
  STMT_BLOCK,
  // `target` = `value`. An aggregate is copied along with which of its cells are set.
  STMT_ASSIGN,
  // The local `target` has no value again, as when its declaration is reached a second time.
  STMT_UNSET,
  // The plain variable `target` takes any value of its type, which counts as an input: a nondet
  // call, a volatile read, whether an allocation fails. `text` names it.
  STMT_INPUT,
  STMT_ASSUME, // `value`; executions where it is false do not count
  STMT_ASSERT, // `clause`, by its role
  // `callee` on `arguments`. The result goes to the plain variable `target`, if any, which is left
  // unset if the callee ends without a value.
  STMT_CALL,
  STMT_IF,     // `value`, `body`, `otherwise` (may be NULL)
  STMT_LOOP,   // repeats `body` until something leaves; see `loop`
  STMT_LEAVE,  // goes on after the enclosing block or loop `leaves`
  STMT_RETURN, // with `value`, if any
  STMT_EXIT,   // ends the program with status `value`; the `exits` clauses apply
  STMT_MARK,   // names the current state `label`
  // `body` under `contract`. With no body (inline assembly) the contract is taken on trust.
  STMT_CONTRACT,
  // The plain pointer `target` gets a new, unset block of `value` bytes. It cannot fail. If
  // `is_automatic` (a variable-length array) the block is not \freeable. If also
  // `ends_at_return` (alloca in a loop), it ends with its function and no STMT_FREE. If there are
  // `arguments`, the one of them is all that the block is aligned to.
  STMT_ALLOCATE,
  STMT_FREE, // ends the life of the block that `value` points into, unless it is null
  // `arguments` are (to, from, bytes), like memmove, and (to, byte, bytes), like memset. The
  // pointers keep the types they had before their conversion to void *.
  STMT_COPY,
  STMT_FILL,
} StmtKind;

// A loop's body starts with its test: LOOP { ...; IF (!condition) LEAVE; BLOCK { body }; step }.
// The temporaries it needs are locals of blocks inside it.
typedef struct {
  LoopContract contract;
  const Label *entry, *current; // LoopEntry and LoopCurrent
  const Expr *condition;        // as a hint only, for going on; may be NULL
  GPtrArray *visible;           // Variable: those that an annotation on the loop can name
  const char *place;            // with a spec file: the heading that names it there; may be NULL
  bool is_goto;                 // made of a backward goto, so its range is the label's
  unsigned entries;             // how many labels inside its first statement those gotos aim at
  bool is_from_macro;           // no annotation can be written in front of it
} Loop;

struct Stmt {
  StmtKind kind;
  Range range;
  bool is_ghost;
  bool is_synthetic; // bookkeeping that a trace should not show
  bool is_automatic, ends_at_return;
  bool reaches_only_set; // of a call: no argument, and no pointer in memory, leads to an unset cell
  const Expr *target, *value;
  const Stmt *body, *otherwise, *leaves;
  GPtrArray *statements; // Stmt
  GPtrArray *locals;     // Variable
  GPtrArray *arguments;  // Expr
  // Type: those that a call or loop may store through converted pointers, whatever its frame says.
  GPtrArray *retypes;
  const Function *callee;
  const Clause *clause;
  const Label *label;
  const Contract *contract;
  Loop *loop;
  const char *text;
};

// One thing to prove, as every engine names it.
typedef struct {
  GoalKind kind;
  const Clause *clause;  // NULL for a loop or call that lacks a measure, or may not terminate
  const Stmt *statement; // the assertion, loop, call or contract; NULL for the function's own
  const Stmt *site;      // the verified function's call, if `statement` lies inside a callee
} Goal;

// A block comes with its two lists, a loop with its Loop and labels.
Stmt *stmt_new(Arena *arena, StmtKind kind, Range range);
Stmt *stmt_assign(Arena *arena, const Expr *target, const Expr *value, Range range);
Stmt *stmt_assert(Arena *arena, const Clause *clause);

// Parents first; a visit that returns false skips what that statement holds.
typedef bool (*StmtVisit)(const Stmt *stmt, void *data);
void stmt_walk(const Stmt *stmt, StmtVisit visit, void *data);
// expr_walk on every expression under `stmt`, annotations included.
void stmt_walk_exprs(const Stmt *stmt, ExprVisit visit, void *data);
// The same for the checks and annotations of this one statement.
void stmt_walk_annotations(const Stmt *stmt, ExprVisit visit, void *data);
void contract_walk_exprs(const Contract *contract, ExprVisit visit, void *data);

// The variable-length array that a STMT_ALLOCATE makes, as the pointer that stands for it, or NULL.
const Variable *stmt_declared_array(const Stmt *allocation);

// The type whose cells a STMT_COPY or STMT_FILL through `pointer` touches.
const Type *stmt_bulk_type(const Expr *pointer);

// The location that a statement other than a call writes, or NULL.
const Expr *stmt_written_location(Arena *arena, const Target *target, const Stmt *stmt);

bool goal_equal(const Goal *a, const Goal *b);
// Where to report it: a callee's precondition at the call, anything else at its clause.
Range goal_range(const Goal *goal);
const char *goal_text(Arena *arena, const Goal *goal);
