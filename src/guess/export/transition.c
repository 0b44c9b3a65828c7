#include "export/transition.h"

#include "derive/formula.h"

static bool collect_changed(const Stmt *stmt, void *changed) {
  const Variable *variable = stmt->kind == STMT_ASSIGN ? stmt->target->variable : NULL;
  if (variable && variable->kind == VARIABLE_GLOBAL && !g_ptr_array_find(changed, variable, NULL))
    list_add(changed, variable);
  return true;
}

static bool only_leaves(const Stmt *stmt) {
  while (stmt && stmt->kind == STMT_BLOCK && stmt->statements->len == 1)
    stmt = stmt->statements->pdata[0];
  return stmt && stmt->kind == STMT_LEAVE;
}

// The statements that are left on a path.
typedef struct Rest {
  const Stmt *stmt;
  const struct Rest *next;
} Rest;

static const Rest *before(Arena *arena, const Stmt *stmt, const Rest *next) {
  Rest *rest = ARENA_NEW(arena, Rest);
  *rest = (Rest){stmt, next};
  return stmt ? rest : next;
}

// Ends a command, and puts the state back for the next: no guard comes after an assignment.
static void add_turn(Transition *transition, Term guard) {
  Arena *arena = terms_arena(transition->abstraction->terms);
  Term *next = ARENA_ARRAY(arena, Term, transition->count + 1);
  for (unsigned i = 0; i < transition->count; i++) {
    void *variable = (void *)transition->variables[i];
    next[i] = g_hash_table_lookup(transition->abstraction->values, variable);
    g_hash_table_insert(transition->abstraction->values, variable, (void *)transition->now[i]);
  }
  Turn *turn = ARENA_NEW(arena, Turn);
  *turn = (Turn){guard, next};
  list_add(transition->turns, turn);
}

// Returns when a path from here comes round to the top.
static Term follow(Transition *transition, const Rest *rest, Term guard) {
  Abstraction *abstraction = transition->abstraction;
  Arena *arena = terms_arena(abstraction->terms);
  while (rest) {
    const Stmt *stmt = rest->stmt;
    rest = rest->next;
    if (stmt->kind == STMT_LEAVE)
      return term_bool(abstraction->terms, false);
    for (unsigned i = list_length(stmt->statements); i-- > 0;)
      rest = before(arena, stmt->statements->pdata[i], rest);
    if (stmt->kind != STMT_ASSIGN && stmt->kind != STMT_IF)
      continue;
    Term value = abstraction_term(abstraction, formula_of(arena, stmt->value));
    if (stmt->kind == STMT_ASSIGN) {
      g_hash_table_insert(abstraction->values, (void *)stmt->target->variable, (void *)value);
      continue;
    }
    Term then = follow(transition, before(arena, stmt->body, rest),
                       only_leaves(stmt->otherwise) ? guard : term_and(guard, value));
    Term otherwise = follow(transition, before(arena, stmt->otherwise, rest),
                            only_leaves(stmt->body) ? guard : term_and(guard, term_not(value)));
    return term_ite(value, then, otherwise);
  }
  add_turn(transition, guard);
  return term_bool(abstraction->terms, true);
}

Transition transition_of(Terms *terms, const Stmt *loop) {
  Arena *arena = terms_arena(terms);
  GPtrArray *changed = arena_list(arena);
  stmt_walk(loop, collect_changed, changed);
  Transition transition = {.abstraction = abstraction_new(terms),
                           .count = changed->len,
                           .variables = (const Variable **)changed->pdata,
                           .now = ARENA_ARRAY(arena, Term, changed->len + 1),
                           .turns = arena_list(arena)};
  for (unsigned i = 0; i < transition.count; i++)
    transition.now[i] =
        abstraction_term(transition.abstraction, expr_variable(arena, transition.variables[i]));
  transition.goes_on = follow(&transition, before(arena, loop->body, NULL), term_bool(terms, true));
  return transition;
}

Term transition_after(const Transition *transition, const Turn *turn, Term term) {
  return term_substitute(term, transition->count, transition->now, turn->next);
}
