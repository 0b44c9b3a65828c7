// Preconditions and invariants that code takes for granted when its callers are known.
#include "core/print.h"
#include "core/traits.h"
#include "hints/hints.h"

enum { MOST_POINTERS = 12, MOST_INHERITED = 16 };

typedef struct {
  const Program *program;
  const Function *function;
  const Additions *trial;
  const Frame *writes;
  GPtrArray *guesses; // Expr
  unsigned inherited;
} Guesser;

static gboolean is_same_expr(const void *a, const void *b) {
  return expr_equal(a, b);
}

static bool guess(const Guesser *guesser, const Expr *predicate) {
  FOR_EACH(const Clause, clause, guesser->function->contract->requires) {
    if (expr_equal(clause->predicate, predicate))
      return false;
  }
  if (g_ptr_array_find_with_equal_func(guesser->guesses, predicate, is_same_expr, NULL))
    return false;
  list_add(guesser->guesses, predicate);
  return true;
}

// --- Pointer parameters are valid and apart ---

static bool points_to_object(const Variable *variable) {
  return variable->type->kind == TYPE_POINTER && variable->type->element->kind != TYPE_FUNCTION &&
         variable->type->element->kind != TYPE_VOID && variable->type->element->size > 0;
}

static bool is_written_through(const Guesser *guesser, const Variable *pointer) {
  FOR_EACH(const Expr, location, guesser->writes->locations) {
    if (expr_mentions(location, pointer))
      return true;
  }
  return false;
}

static const Expr *whole_block(Arena *arena, const Expr *pointer) {
  const Expr *range = expr_new(arena, EXPR_RANGE, type_container(arena, TYPE_SET, type_integer()),
                               (Range){0}, 2, (const Expr *[]){NULL, NULL});
  return expr_binary(arena, EXPR_ADD, type_container(arena, TYPE_SET, pointer->type), pointer,
                     range);
}

static void guess_validity(const Guesser *guesser, const Expr *pointer, ExprKind kind) {
  Arena *arena = guesser->program->arena;
  const Expr *valid = expr_unary(arena, kind, type_boolean(), pointer);
  const Expr *null = expr_new(arena, EXPR_NULL, pointer->type, (Range){0}, 0, NULL);
  if (guess(guesser, valid))
    guess(guesser,
          expr_test(arena, EXPR_IMPLIES, expr_test(arena, EXPR_NOT_EQUAL, pointer, null), valid));
}

static void guess_pointers(const Guesser *guesser) {
  Arena *arena = guesser->program->arena;
  g_autoptr(GPtrArray) outputs = g_ptr_array_new();
  g_autoptr(GPtrArray) inputs = g_ptr_array_new();
  FOR_EACH(const Variable, parameter, guesser->function->parameters) {
    if (!points_to_object(parameter) || outputs->len + inputs->len == MOST_POINTERS)
      continue;
    const Expr *pointer = expr_variable(arena, parameter);
    bool is_output = is_written_through(guesser, parameter);
    // Bytes that are only read come with a length, which no habit gives.
    bool is_buffer = !is_output && parameter->type->element->size == 1;
    if (!is_buffer)
      guess_validity(guesser, pointer, is_output ? EXPR_VALID : EXPR_VALID_READ);
    list_add(is_output ? outputs : inputs, is_buffer ? whole_block(arena, pointer) : pointer);
  }
  for (unsigned i = 0; i < outputs->len; i++) {
    for (unsigned k = 0; k < i; k++)
      guess(guesser, expr_test(arena, EXPR_SEPARATED, outputs->pdata[k], outputs->pdata[i]));
    FOR_EACH(const Expr, input, inputs)
      guess(guesser, expr_test(arena, EXPR_SEPARATED, outputs->pdata[i], input));
  }
}

// --- What the body needs of its parameters holds on entry ---

typedef struct {
  const Function *function;
  bool has_parameter, has_other;
} Ingredients;

static bool find_ingredients(const Expr *expr, void *data) {
  Ingredients *found = data;
  bool is_parameter = expr->kind == EXPR_VARIABLE &&
                      g_ptr_array_find(found->function->parameters, expr->variable, NULL);
  bool is_plain = expr_is(expr, TRAIT_CONSTANT | TRAIT_OPERATOR) || expr->kind == EXPR_RANGE ||
                  // One element of a buffer is seldom valid at every call.
                  ((expr->kind == EXPR_VALID || expr->kind == EXPR_VALID_READ) &&
                   expr->operands[0]->type->kind == TYPE_SET);
  found->has_parameter |= is_parameter;
  found->has_other |= !is_parameter && !is_plain;
  return true;
}

static void inherit(Guesser *guesser, const Expr *predicate) {
  Ingredients found = {guesser->function, false, false};
  expr_walk(predicate, find_ingredients, &found);
  if (found.has_parameter && !found.has_other && guesser->inherited < MOST_INHERITED)
    guesser->inherited += guess(guesser, predicate);
}

static bool inherit_needs(const Stmt *stmt, void *data) {
  Guesser *guesser = data;
  if (stmt->kind == STMT_ASSERT && stmt->clause->kind != GOAL_ASSERT)
    inherit(guesser, stmt->clause->predicate);
  if (stmt->kind != STMT_CALL || !stmt->callee->contract)
    return true;
  const GPtrArray *parameters = stmt->callee->parameters;
  g_autoptr(GHashTable) arguments = g_hash_table_new(NULL, NULL);
  for (unsigned i = 0; i < parameters->len && i < list_length(stmt->arguments); i++)
    g_hash_table_insert(arguments, parameters->pdata[i], stmt->arguments->pdata[i]);
  FOR_EACH(const Clause, clause, interface_contract(guesser->trial, stmt->callee)->requires)
    inherit(guesser, expr_substitute(guesser->program->arena, clause->predicate, arguments));
  return true;
}

GPtrArray *habits_preconditions(const Program *program, Frames *frames, const Additions *trial,
                                const Function *function) {
  Guesser guesser = {
      program, function, trial, frames_of_function(frames, function), arena_list(program->arena),
      0};
  guess_pointers(&guesser);
  stmt_walk(function->body, inherit_needs, &guesser);
  return guesser.guesses;
}

// --- A cursor stays in its block ---

static bool is_moved(const Expr *value, const Variable *pointer) {
  while (value->kind == EXPR_ADD || value->kind == EXPR_SUBTRACT)
    value = value->operands[0];
  return value->kind == EXPR_VARIABLE && value->variable == pointer;
}

typedef struct {
  const Variable *pointer;
  bool moves, jumps;
} Cursor;

static bool follow_cursor(const Stmt *stmt, void *data) {
  Cursor *cursor = data;
  if (stmt->target && stmt->target->kind == EXPR_VARIABLE &&
      stmt->target->variable == cursor->pointer) {
    bool moves = stmt->kind == STMT_ASSIGN && is_moved(stmt->value, cursor->pointer);
    cursor->moves |= moves;
    cursor->jumps |= !moves;
  }
  return true;
}

typedef struct {
  Arena *arena;
  GHashTable *invariants;
} Collection;

static bool add_invariants(const Stmt *stmt, void *data) {
  const Collection *collection = data;
  Arena *arena = collection->arena;
  const Loop *loop = stmt->loop;
  FOR_EACH(const Variable, variable, stmt->kind == STMT_LOOP ? loop->visible : NULL) {
    Cursor cursor = {variable, false, false};
    if (points_to_object(variable) && !variable->in_memory && variable->kind != VARIABLE_GLOBAL)
      stmt_walk(stmt->body, follow_cursor, &cursor);
    if (!cursor.moves || cursor.jumps)
      continue;
    const Expr *pointer = expr_variable(arena, variable);
    const Expr *stays =
        expr_test(arena, EXPR_SAME_BLOCK, pointer, expr_at(arena, pointer, loop->entry));
    Clause *clause = clause_new(arena, GOAL_INVARIANT_INIT, stays, stmt->range);
    clause->text = expr_print(arena, stays);
    GPtrArray *clauses = g_hash_table_lookup(collection->invariants, stmt);
    if (!clauses)
      g_hash_table_insert(collection->invariants, (void *)stmt, clauses = arena_list(arena));
    list_add(clauses, clause);
  }
  return true;
}

void habits_add_invariants(const Program *program, const Function *function,
                           GHashTable *invariants) {
  stmt_walk(function->body, add_invariants, &(Collection){program->arena, invariants});
}
