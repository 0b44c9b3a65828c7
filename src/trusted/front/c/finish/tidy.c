// Lowering checks every read and every result, since it cannot know what comes later. With the
// whole program at hand this drops the checks that cannot fail, and what nothing uses.
#include "front/c/finish/tidy.h"

#include "front/c/finish/unset.h"
#include "front/c/lower/emit.h"
#include "front/c/lower/places.h"
#include "front/c/lower/scope.h"
#include "front/c/lower/values.h"

// The locals that certainly have a value at some point, one bit each.
typedef struct {
  mpz_t set;
  bool is_reached;
} State;

typedef struct {
  Loader *loader;
  GHashTable *numbers;  // Variable to 1 + its bit
  GHashTable *exits;    // Stmt to the State in which it is left
  GHashTable *needed;   // Stmt: checks that may fail
  GHashTable *may_lack; // Function: those that can end without a value
  GHashTable *is_used;  // Function: those whose result something takes
  const Function *function;
  State *state;
  GHashTable *sources; // Expr: mentions of a local that may lack a value
  const Unset *unset;
  bool loses_track; // an object that had a value may come to lack one
} Tidy;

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

static unsigned bit_of(Tidy *tidy, const Variable *variable) {
  unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(tidy->numbers, variable));
  if (!number) {
    number = g_hash_table_size(tidy->numbers) + 1;
    g_hash_table_insert(tidy->numbers, (void *)variable, GUINT_TO_POINTER(number));
  }
  return number - 1;
}

static bool is_set(Tidy *tidy, const Variable *variable) {
  return (variable->kind != VARIABLE_LOCAL && variable->kind != VARIABLE_TEMPORARY) ||
         !tidy->state->is_reached || mpz_tstbit(tidy->state->set, bit_of(tidy, variable));
}

static bool find_unset_memory(const Expr *expr, void *data) {
  Tidy *tidy = data;
  if (expr->kind != EXPR_VARIABLE)
    return true;
  if (!is_set(tidy, expr->variable) && (expr->variable->in_memory || type_is_aggregate(expr->type)))
    g_hash_table_add(tidy->sources, (void *)expr);
  return false;
}

// What a check asks to be set, under its guards. NULL if it is another kind of check.
static const Expr *checked_place(const Stmt *stmt) {
  if (stmt->kind != STMT_ASSERT ||
      (stmt->clause->kind != GOAL_INITIALIZED && stmt->clause->kind != GOAL_RETURN))
    return NULL;
  const Expr *predicate = stmt->clause->predicate;
  while (predicate->kind == EXPR_IMPLIES)
    predicate = predicate->operands[1];
  return predicate->kind == EXPR_IS_SET ? predicate->operands[0] : NULL;
}

static void follow(Tidy *tidy, const Stmt *stmt);

static void follow_nested(Tidy *tidy, const Stmt *stmt) {
  State *state = tidy->state, *other = copy_state(state);
  if (stmt->kind == STMT_IF) {
    state->is_reached &= !c_is_constant(stmt->value, false);
    follow(tidy, stmt->body);
    other->is_reached &= !c_is_constant(stmt->value, true);
    tidy->state = other;
    follow(tidy, stmt->otherwise);
    tidy->state = state;
  } else {
    other->is_reached = false;
    g_hash_table_insert(tidy->exits, (void *)stmt, other);
    FOR_EACH(const Variable, local, stmt->locals)
      mpz_clrbit(state->set, bit_of(tidy, local));
    FOR_EACH(const Stmt, inner, stmt->statements)
      follow(tidy, inner);
    follow(tidy, stmt->body);
    state->is_reached &= stmt->kind != STMT_LOOP;
  }
  join(state, other);
  free_state(other);
}

static bool forget_unset(const Stmt *stmt, void *data) {
  Tidy *tidy = data;
  if (stmt->kind == STMT_UNSET) {
    mpz_clrbit(tidy->state->set, bit_of(tidy, stmt->target->variable));
    tidy->loses_track |= stmt->target->variable->in_memory;
  }
  return true;
}

static void follow(Tidy *tidy, const Stmt *stmt) {
  if (!stmt)
    return;
  State *state = tidy->state;
  expr_walk(stmt->value, find_unset_memory, tidy);
  FOR_EACH(const Expr, argument, stmt->arguments)
    expr_walk(argument, find_unset_memory, tidy);
  const Expr *target = stmt->target, *checked = checked_place(stmt);
  if (target && target->kind != EXPR_VARIABLE)
    expr_walk(target, find_unset_memory, tidy);
  if (checked && place_variable(checked) && !is_set(tidy, place_variable(checked))) {
    g_hash_table_add(tidy->needed, (void *)stmt);
    if (stmt->clause->predicate->kind == EXPR_IS_SET && checked->kind == EXPR_VARIABLE)
      target = checked;
  }
  switch (stmt->kind) {
  case STMT_LOOP:
    if (stmt->loop->is_goto)
      stmt_walk(stmt->body, forget_unset, tidy);
    G_GNUC_FALLTHROUGH;
  case STMT_BLOCK:
  case STMT_IF:
  case STMT_CONTRACT: follow_nested(tidy, stmt); return;
  case STMT_UNSET: forget_unset(stmt, tidy); return;
  case STMT_LEAVE: join(g_hash_table_lookup(tidy->exits, stmt->leaves), state); break;
  case STMT_RETURN:
    if (state->is_reached && !stmt->value && tidy->function->result)
      g_hash_table_add(tidy->may_lack, (void *)tidy->function);
    break;
  case STMT_CALL:
    if (target)
      g_hash_table_add(tidy->is_used, (void *)stmt->callee);
    if (g_hash_table_contains(tidy->may_lack, stmt->callee) && function_is_inlined(stmt->callee))
      target = NULL;
    break;
  default: break;
  }
  if (target && target->kind == EXPR_VARIABLE)
    mpz_setbit(state->set, bit_of(tidy, target->variable));
  const Expr *claim = stmt->kind == STMT_ASSUME ? stmt->value : NULL;
  if (stmt->kind == STMT_LEAVE || stmt->kind == STMT_RETURN || stmt->kind == STMT_EXIT ||
      (claim && c_is_constant(claim, false)))
    state->is_reached = false;
}

static void follow_function(Tidy *tidy, const Function *function) {
  tidy->function = function;
  tidy->state = g_new0(State, 1);
  mpz_init(tidy->state->set);
  tidy->state->is_reached = true;
  g_hash_table_remove_all(tidy->numbers);
  follow(tidy, function->body);
  if (tidy->state->is_reached && function->result)
    g_hash_table_add(tidy->may_lack, (void *)function);
  free_state(tidy->state);
}

static bool is_needless(const Tidy *tidy, const Stmt *stmt) {
  if (stmt->kind == STMT_MARK)
    return !g_hash_table_contains(tidy->loader->used_labels, stmt->label);
  const Expr *checked = checked_place(stmt);
  if (!checked || g_hash_table_contains(tidy->needed, stmt))
    return false;
  return !place_may_be_unset(tidy->unset, checked);
}

// `tmp = f(); x = tmp;` needs no temporary if x is plain.
static bool can_fuse(const Stmt *first, const Stmt *second) {
  return (first->kind == STMT_CALL || first->kind == STMT_INPUT) && first->target &&
         second->kind == STMT_ASSIGN && second->value == first->target && !second->is_synthetic &&
         first->target->variable->kind == VARIABLE_TEMPORARY &&
         first->is_ghost == second->is_ghost && second->target->kind == EXPR_VARIABLE &&
         !second->target->variable->in_memory && !second->target->variable->is_volatile &&
         type_equal(second->target->type, first->target->type);
}

static bool prune(const Stmt *stmt, void *data) {
  Tidy *tidy = data;
  GPtrArray *statements = stmt->statements;
  unsigned kept = 0;
  FOR_EACH(Stmt, inner, statements) {
    Stmt *last = kept ? statements->pdata[kept - 1] : NULL;
    if (last && can_fuse(last, inner)) {
      // Orders of evaluation share statements, so the original stays as it is.
      last = statements->pdata[kept - 1] = arena_copy(tidy->loader->arena, last, sizeof *last);
      g_hash_table_add(tidy->numbers, (void *)last->target->variable);
      last->target = inner->target;
    } else if (!is_needless(tidy, inner)) {
      statements->pdata[kept++] = inner;
    }
  }
  if (statements)
    g_ptr_array_set_size(statements, (int)kept);
  return true;
}

static bool drop_fused(const Stmt *stmt, void *fused) {
  unsigned kept = 0;
  FOR_EACH(Variable, local, stmt->locals) {
    if (!g_hash_table_contains(fused, local))
      stmt->locals->pdata[kept++] = local;
  }
  if (stmt->locals)
    g_ptr_array_set_size(stmt->locals, (int)kept);
  return true;
}

static bool find_result(const Expr *expr, void *data) {
  Tidy *tidy = data;
  if (expr->kind == EXPR_VARIABLE && expr->variable == tidy->function->result)
    g_hash_table_add(tidy->is_used, (void *)tidy->function);
  return true;
}

static void emit_missing_value(Lowering *lowering, Range range) {
  emit_check(lowering, GOAL_RETURN, expr_boolean(lowering->arena, false), range,
             arena_printf(lowering->arena, "%s returns a value", lowering->function->name));
}

static bool check_bare_return(const Stmt *stmt, void *data) {
  Lowering *lowering = data;
  if (stmt->kind != STMT_RETURN || stmt->value)
    return true;
  Stmt *block = stmt_new(lowering->arena, STMT_BLOCK, stmt->range);
  lowering->out = block->statements;
  emit_missing_value(lowering, stmt->range);
  c_emit(lowering, STMT_RETURN, stmt->range);
  *(Stmt *)stmt = *block;
  return false;
}

// Callers that see only the contract count on a value.
static void require_value(Tidy *tidy, Function *function) {
  tidy->function = function;
  if (function->contract)
    contract_walk_exprs(function->contract, find_result, tidy);
  if (!g_hash_table_contains(tidy->is_used, function))
    return;
  if (function_is_inlined(function)) {
    tidy->loses_track |= type_is_aggregate(function->result->type);
    return;
  }
  Lowering lowering = lowering_new(tidy->loader, function, &function->unsupported);
  stmt_walk(function->body, check_bare_return, &lowering);
  Range end = function->body->range;
  end.start = MAX(end.end, 1) - 1;
  lowering.out = function->body->statements;
  emit_missing_value(&lowering, end);
}

void tidy_program(Loader *loader) {
  Arena *arena = arena_new();
  Tidy tidy = {.loader = loader,
               .numbers = arena_pointer_map(arena),
               .exits = arena_pointer_map(arena),
               .needed = arena_pointer_map(arena),
               .sources = arena_pointer_map(arena),
               .may_lack = arena_pointer_map(arena),
               .is_used = arena_pointer_map(arena)};
  // The first round learns which functions may lack a value.
  for (unsigned round = 0; round == 0 || (round == 1 && g_hash_table_size(tidy.may_lack)); round++)
    FOR_EACH(const Function, function, loader->defined) {
      if (function->body)
        follow_function(&tidy, function);
    }
  FOR_EACH(Function, function, loader->program->functions) {
    if (g_hash_table_contains(tidy.may_lack, function))
      require_value(&tidy, function);
  }
  tidy.unset = unset_find(arena, loader->program, tidy.sources, tidy.loses_track);
  FOR_EACH(const Function, function, loader->defined) {
    g_hash_table_remove_all(tidy.numbers);
    stmt_walk(function->body, prune, &tidy);
    stmt_walk(function->body, drop_fused, tidy.numbers);
  }
  arena_free(arena);
}
