// The conventions of a function all of whose callers are known, as guesses to be tried at its
// calls.
#include "convention/library.h"

#include "core/traits.h"

enum { MOST_INHERITED = 16 };

typedef struct {
  const Program *program;
  const Function *function;
  const Additions *trial;
  GPtrArray *guesses; // Expr
  unsigned inherited;
} Guesser;

static bool is_written(const Guesser *guesser, const Expr *predicate) {
  FOR_EACH(const Clause, clause, guesser->function->contract->requires)
    if (expr_equal(clause->predicate, predicate))
      return true;
  return false;
}

static bool guess(const Guesser *guesser, const Expr *predicate) {
  return predicate && !is_written(guesser, predicate) && forms_add(guesser->guesses, predicate);
}

// --- Its pointers ---

static void guess_buffer(const Guesser *guesser, const Buffer *buffer) {
  Arena *arena = guesser->program->arena;
  const Type *element = buffer->pointer->type->element;
  // Bytes that are only read may be none at all.
  if (buffer->kind == BUFFER_OPAQUE || element->kind == TYPE_VOID ||
      (element->size == 1 && !buffer->is_written && !buffer->length))
    return;
  const Expr *valid =
      phrase_valid(arena, buffer->place, buffer->length ? buffer->count : NULL, buffer->is_written);
  if (guess(guesser, valid))
    guess(guesser, phrase_if_not_null(arena, buffer->pointer->place, valid));
}

// Its callees' contracts stand for their bodies, and may not say all that those do.
static void use_all_parameters(const Usage *usage, const Frame *writes) {
  FOR_EACH(const Variable, parameter, usage->function->parameters) {
    Cell *object = ((const Cell *)g_hash_table_lookup(usage->variables, parameter))->target;
    if (!object)
      continue;
    object->is_read = true;
    object->is_written = false;
    object->is_walked |= object->type->size == 1;
    FOR_EACH(const Expr, location, writes->locations)
      object->is_written |= expr_mentions(location, parameter);
  }
}

static void guess_pointers(const Guesser *guesser, Frames *frames) {
  Program *program = (Program *)guesser->program;
  Arena *arena = program->arena;
  Function *function = (Function *)guesser->function;
  Library library = {arena, program, .vague = arena_list(arena)};
  Entry *entry = entry_new(&library, function, usage_of_own_body(arena, program, function));
  entry->written = function->contract;
  use_all_parameters(entry->usage, frames_of_function(frames, function));
  buffers_find(&library, entry);
  GPtrArray *given = arena_list(arena);
  FOR_EACH(const Buffer, buffer, entry->buffers) {
    if (cell_parent(buffer->pointer) || buffer->pointer->place->variable->kind == VARIABLE_GLOBAL)
      continue;
    guess_buffer(guesser, buffer);
    FOR_EACH(const Buffer, other, given)
      guess(guesser, buffers_apart(program, other, buffer));
    list_add(given, buffer);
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

GPtrArray *conventions_of_callee(const Program *program, Frames *frames, const Additions *trial,
                                 const Function *function) {
  Guesser guesser = {program, function, trial, arena_list(program->arena), 0};
  guess_pointers(&guesser, frames);
  stmt_walk(function->body, inherit_needs, &guesser);
  return guesser.guesses;
}
