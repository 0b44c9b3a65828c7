// Guesses about what a loop keeps of the C library's state, which no invariant can name.
#include "hints/library.h"

#include "analysis/effects.h"
#include "core/streams.h"

typedef struct {
  Arena *arena;
  GPtrArray *invariants; // SetGuess
} Guessing;

static void add_guess(Arena *arena, const Expr *predicate, GPtrArray *invariants) {
  list_add(invariants, arena_copy(arena, &(SetGuess){.predicate = predicate}, sizeof(SetGuess)));
}

static void guess_open(Arena *arena, const Expr *stream, GPtrArray *invariants) {
  if (type_is_stream(stream->type))
    add_guess(arena, expr_not(arena, expr_unary(arena, EXPR_HAS_DIED, type_boolean(), stream)),
              invariants);
}

// A loop that closes streams leaves the others open.
static void guess_open_streams(Arena *arena, const LoopQuestion *question, GPtrArray *invariants) {
  if (!effects_of_statement(arena, question->program, question->loop).frees)
    return;
  FOR_EACH(const Variable, variable, question->loop->loop->visible) {
    const Expr *value = expr_variable(arena, variable);
    guess_open(arena, value, invariants);
    if (value->type->kind == TYPE_POINTER && !type_is_stream(value->type))
      value = expr_unary(arena, EXPR_DEREF, value->type->element, value);
    FOR_EACH(const Field, field, value->type->fields)
      guess_open(arena, expr_field(arena, value, field), invariants);
  }
}

typedef struct {
  bool names_state, names_other;
} Mentions;

static bool find_variables(const Expr *expr, void *data) {
  Mentions *mentions = data;
  const Variable *variable = expr->kind == EXPR_VARIABLE ? expr->variable : NULL;
  if (variable && variable->kind == VARIABLE_GLOBAL)
    mentions->names_state |=
        variable->range.file && variable->range.file->is_library && variable->is_static;
  else if (variable)
    mentions->names_other |= variable->kind != VARIABLE_BOUND;
  return true;
}

// What a call such as strtok(NULL, ...) requires of that state alone holds all along.
static bool guess_from_call(const Stmt *stmt, void *data) {
  const Guessing *guessing = data;
  if (stmt->kind != STMT_CALL || !stmt->callee->is_library || !stmt->callee->contract)
    return true;
  g_autoptr(GHashTable) arguments = g_hash_table_new(NULL, NULL);
  for (unsigned i = 0; i < stmt->callee->parameters->len; i++)
    g_hash_table_insert(arguments, stmt->callee->parameters->pdata[i], stmt->arguments->pdata[i]);
  FOR_EACH(const Clause, clause, stmt->callee->contract->requires) {
    Mentions own = {0}, all = {0};
    expr_walk(clause->predicate, find_variables, &own);
    const Expr *guess =
        own.names_state ? expr_substitute(guessing->arena, clause->predicate, arguments) : NULL;
    expr_walk(guess, find_variables, &all);
    if (guess && !all.names_other)
      add_guess(guessing->arena, guess, guessing->invariants);
  }
  return true;
}

void guess_library_state(Arena *arena, const LoopQuestion *question, GPtrArray *invariants) {
  guess_open_streams(arena, question, invariants);
  stmt_walk(question->loop, guess_from_call, &(Guessing){arena, invariants});
}
