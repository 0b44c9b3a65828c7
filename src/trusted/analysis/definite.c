// Which locals certainly have a value at each point of their function.
#include "analysis/accesses.h"
#include "analysis/unset.h"

// One bit for each local.
typedef struct {
  mpz_t set;
  bool is_reached;
} State;

typedef struct {
  Definite found;
  GHashTable *numbers; // Variable to 1 + its bit
  GHashTable *exits;   // Stmt to the State in which it is left
  const Function *function;
  State *state;
} Follower;

static bool is_literal(const Expr *condition, bool value) {
  return condition->kind == EXPR_BOOLEAN && (mpz_sgn(condition->integer) != 0) == value;
}

static void free_state(void *state) {
  mpz_clear(((State *)state)->set);
  g_free(state);
}

static State *copy_state(const State *state) {
  State *copy = g_new0(State, 1);
  mpz_init_set(copy->set, state->set);
  copy->is_reached = state->is_reached;
  return copy;
}

static void join(State *state, const State *other) {
  if (state->is_reached && other->is_reached)
    mpz_and(state->set, state->set, other->set);
  else if (other->is_reached)
    mpz_set(state->set, other->set);
  state->is_reached |= other->is_reached;
}

static unsigned bit_of(Follower *follower, const Variable *variable) {
  unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(follower->numbers, variable));
  if (!number) {
    number = g_hash_table_size(follower->numbers) + 1;
    g_hash_table_insert(follower->numbers, (void *)variable, GUINT_TO_POINTER(number));
  }
  return number - 1;
}

static bool is_set(Follower *follower, const Variable *variable) {
  return (variable->kind != VARIABLE_LOCAL && variable->kind != VARIABLE_TEMPORARY) ||
         !follower->state->is_reached ||
         mpz_tstbit(follower->state->set, bit_of(follower, variable));
}

static bool find_unset_memory(const Expr *expr, void *data) {
  Follower *follower = data;
  if (expr->kind != EXPR_VARIABLE)
    return true;
  if (!is_set(follower, expr->variable) &&
      (expr->variable->in_memory || type_is_aggregate(expr->type)))
    g_hash_table_add(follower->found.sources, (void *)expr);
  return false;
}

const Expr *checked_place(const Stmt *stmt) {
  if (stmt->kind != STMT_ASSERT ||
      (stmt->clause->kind != GOAL_INITIALIZED && stmt->clause->kind != GOAL_RETURN))
    return NULL;
  const Expr *predicate = stmt->clause->predicate;
  while (predicate->kind == EXPR_IMPLIES)
    predicate = predicate->operands[1];
  return predicate->kind == EXPR_IS_SET ? predicate->operands[0] : NULL;
}

static void follow(Follower *follower, const Stmt *stmt);

static void follow_nested(Follower *follower, const Stmt *stmt) {
  State *state = follower->state, *other = copy_state(state);
  if (stmt->kind == STMT_IF) {
    state->is_reached &= !is_literal(stmt->value, false);
    follow(follower, stmt->body);
    other->is_reached &= !is_literal(stmt->value, true);
    follower->state = other;
    follow(follower, stmt->otherwise);
    follower->state = state;
  } else {
    other->is_reached = false;
    g_hash_table_insert(follower->exits, (void *)stmt, other);
    FOR_EACH(const Variable, local, stmt->locals)
      mpz_clrbit(state->set, bit_of(follower, local));
    FOR_EACH(const Stmt, inner, stmt->statements)
      follow(follower, inner);
    follow(follower, stmt->body);
    state->is_reached &= stmt->kind != STMT_LOOP;
  }
  join(state, other);
  free_state(other);
}

static bool forget_unset(const Stmt *stmt, void *data) {
  Follower *follower = data;
  if (stmt->kind == STMT_UNSET) {
    mpz_clrbit(follower->state->set, bit_of(follower, stmt->target->variable));
    follower->found.loses_track |= stmt->target->variable->in_memory;
  }
  return true;
}

static void follow(Follower *follower, const Stmt *stmt) {
  if (!stmt)
    return;
  State *state = follower->state;
  expr_walk(stmt->value, find_unset_memory, follower);
  FOR_EACH(const Expr, argument, stmt->arguments)
    expr_walk(argument, find_unset_memory, follower);
  const Expr *target = stmt->target, *checked = checked_place(stmt);
  if (target && target->kind != EXPR_VARIABLE)
    expr_walk(target, find_unset_memory, follower);
  if (checked && place_variable(checked) && !is_set(follower, place_variable(checked))) {
    g_hash_table_add(follower->found.doubtful, (void *)stmt);
    if (stmt->clause->predicate->kind == EXPR_IS_SET && checked->kind == EXPR_VARIABLE)
      target = checked;
  }
  switch (stmt->kind) {
  case STMT_LOOP:
    if (stmt->loop->is_goto)
      stmt_walk(stmt->body, forget_unset, follower);
    G_GNUC_FALLTHROUGH;
  case STMT_BLOCK:
  case STMT_IF:
  case STMT_CONTRACT: follow_nested(follower, stmt); return;
  case STMT_UNSET: forget_unset(stmt, follower); return;
  case STMT_LEAVE: join(g_hash_table_lookup(follower->exits, stmt->leaves), state); break;
  case STMT_RETURN:
    if (state->is_reached && !stmt->value && follower->function->result)
      g_hash_table_add(follower->found.may_lack, (void *)follower->function);
    break;
  case STMT_CALL:
    if (target && g_hash_table_contains(follower->found.may_lack, stmt->callee) &&
        function_is_inlined(stmt->callee)) {
      follower->found.loses_track |= type_is_aggregate(target->type);
      target = NULL;
    }
    break;
  default: break;
  }
  if (target && target->kind == EXPR_VARIABLE)
    mpz_setbit(state->set, bit_of(follower, target->variable));
  const Expr *claim = stmt->kind == STMT_ASSUME ? stmt->value : NULL;
  if (stmt->kind == STMT_LEAVE || stmt->kind == STMT_RETURN || stmt->kind == STMT_EXIT ||
      (claim && is_literal(claim, false)))
    state->is_reached = false;
}

static void follow_function(Follower *follower, const Function *function) {
  follower->function = function;
  follower->state = g_new0(State, 1);
  mpz_init(follower->state->set);
  follower->state->is_reached = true;
  g_hash_table_remove_all(follower->numbers);
  follow(follower, function->body);
  if (follower->state->is_reached && function->result)
    g_hash_table_add(follower->found.may_lack, (void *)function);
  free_state(follower->state);
}

Definite definite_find(Arena *arena, const Program *program) {
  Follower follower = {.found = {.sources = arena_pointer_map(arena),
                                 .doubtful = arena_pointer_map(arena),
                                 .may_lack = arena_pointer_map(arena)},
                       .numbers = arena_pointer_map(arena),
                       .exits = arena_pointer_map(arena)};
  // Callees come first, since a call gives no value if its callee may not.
  FOR_EACH(const GPtrArray, members, program->components) {
    FOR_EACH(const Function, function, members) {
      if (function->body)
        follow_function(&follower, function);
    }
  }
  return follower.found;
}
