// Run-time errors that come straight from the arguments are more often a precondition that nobody
// wrote down than wrong code.
#include "core/print.h"
#include "core/traits.h"
#include "diagnose/finding.h"

typedef struct {
  const Function *function;
  const Variable *variable;
  bool is_found;
} VariableSearch;

static bool find_assignment(const Stmt *stmt, void *data) {
  VariableSearch *search = data;
  search->is_found |= stmt->target && stmt->target->kind == EXPR_VARIABLE &&
                      stmt->target->variable == search->variable;
  return !search->is_found;
}

static bool keeps_its_argument(const Function *function, const Variable *variable) {
  VariableSearch search = {function, variable, false};
  stmt_walk(function->body, find_assignment, &search);
  return !search.is_found && g_ptr_array_find(function->parameters, variable, NULL);
}

// Finds a variable that a precondition could not name with the same meaning.
static bool find_local(const Expr *expr, void *data) {
  VariableSearch *search = data;
  if (expr->kind == EXPR_VARIABLE && expr->variable->kind != VARIABLE_BOUND)
    search->is_found |= expr->variable->kind == VARIABLE_GLOBAL
                            ? expr->variable->owner != NULL
                            : !keeps_its_argument(search->function, expr->variable);
  return !search->is_found;
}

static bool is_about_arguments(const Function *function, const Expr *expr) {
  VariableSearch search = {function, NULL, false};
  expr_walk(expr, find_local, &search);
  return !search.is_found;
}

// The pointer that an access starts from: p in &p[i].x.
static const Expr *base_pointer(const Expr *pointer) {
  for (;;) {
    if (pointer->kind == EXPR_ADDRESS) {
      pointer = pointer->operands[0];
      while (pointer->kind == EXPR_FIELD ||
             (pointer->kind == EXPR_INDEX && pointer->operands[0]->type->kind == TYPE_ARRAY))
        pointer = pointer->operands[0];
      if (pointer->kind != EXPR_DEREF && pointer->kind != EXPR_INDEX)
        return NULL;
    } else if (pointer->kind != EXPR_ADD && pointer->kind != EXPR_SUBTRACT &&
               pointer->kind != EXPR_CAST) {
      return pointer->type->kind == TYPE_POINTER ? pointer : NULL;
    }
    pointer = pointer->operands[0];
  }
}

static bool is_in_precondition(const Function *function, const Variable *variable) {
  const GPtrArray *requires = function->contract ? function->contract->requires : NULL;
  FOR_EACH(const Clause, clause, requires) {
    if (expr_mentions(clause->predicate, variable))
      return true;
  }
  return false;
}

typedef struct {
  const Function *function;
  const Stmt *access;
  const Expr *bound;
  bool is_inside;
} BoundSearch;

static bool find_access(const Stmt *stmt, void *data) {
  BoundSearch *search = data;
  search->is_inside |= stmt == search->access;
  return !search->is_inside;
}

// The n of the loop `i < n` that holds the access.
static bool find_bound(const Stmt *stmt, void *data) {
  BoundSearch *search = data;
  const Expr *condition = stmt->kind == STMT_LOOP ? stmt->loop->condition : NULL;
  while (condition && condition->kind == EXPR_AND)
    condition = condition->operands[0];
  if (!condition || condition->kind != EXPR_LESS ||
      !is_about_arguments(search->function, condition->operands[1]))
    return true;
  const Expr *counter = condition->operands[0];
  while (counter->kind == EXPR_CAST)
    counter = counter->operands[0];
  search->is_inside = false;
  stmt_walk(stmt, find_access, search);
  if (search->is_inside && counter->kind == EXPR_VARIABLE && type_is_integral(counter->type) &&
      expr_mentions(search->access->clause->predicate, counter->variable))
    search->bound = condition->operands[1];
  return true;
}

typedef struct {
  const Variable *pointer;
  bool is_written;
} WriteSearch;

static bool find_write(const Expr *expr, void *data) {
  WriteSearch *search = data;
  const Expr *base = expr->kind == EXPR_VALID ? base_pointer(expr->operands[0]) : NULL;
  search->is_written |= base && base->kind == EXPR_VARIABLE && base->variable == search->pointer;
  return true;
}

// A check inside `a && b` or `c ? a : b` has the way to it as a premise.
static const Expr *conclusion_of(const Expr *predicate) {
  while (predicate->kind == EXPR_IMPLIES)
    predicate = predicate->operands[1];
  return predicate;
}

static const char *missing_validity(Arena *arena, const Function *function, const Stmt *access,
                                    const char **subject) {
  const Expr *predicate = conclusion_of(access->clause->predicate),
             *pointer = predicate->operands[0];
  const Expr *base = base_pointer(pointer);
  if (!base || base->kind != EXPR_VARIABLE ||
      !g_ptr_array_find(function->parameters, base->variable, NULL) ||
      is_in_precondition(function, base->variable))
    return NULL;
  WriteSearch writes = {base->variable, false};
  stmt_walk_exprs(function->body, find_write, &writes);
  const char *valid = writes.is_written ? "\\valid" : "\\valid_read";
  const char *name = *subject = base->variable->name;
  BoundSearch search = {function, access, NULL, false};
  stmt_walk(function->body, find_bound, &search);
  if (base->type->element->kind == TYPE_STRUCT && !search.bound)
    return arena_printf(arena, "requires %s(%s);", valid, name);
  if (search.bound)
    return arena_printf(arena, "requires %s(%s + (0 .. %s - 1));", valid, name,
                        expr_print(arena, search.bound));
  return arena_printf(arena, "requires %s(%s);", valid,
                      is_about_arguments(function, pointer)
                          ? expr_print(arena, pointer)
                          : arena_printf(arena, "%s + (0 .. LAST)", name));
}

const char *missing_precondition(Arena *arena, const Function *function, const Breach *breach,
                                 const Run *run, const char **subject) {
  const Goal *goal = &breach->goal;
  if (goal->kind < GOAL_OVERFLOW || goal->kind > GOAL_MEMORY || goal->site || !function->type ||
      function->is_main || !goal->statement || goal->statement->kind != STMT_ASSERT)
    return NULL;
  const Expr *predicate = goal->clause->predicate;
  ExprKind kind = conclusion_of(predicate)->kind;
  if (kind == EXPR_VALID || kind == EXPR_VALID_READ) {
    const char *clause = missing_validity(arena, function, goal->statement, subject);
    if (clause)
      return clause;
  }
  if (goal->clause->check == CHECK_POINTER_ARITHMETIC && expr_contains(predicate, EXPR_OFFSET))
    return NULL; // what is missing is the extent of the object, which only the user knows
  if (!is_about_arguments(function, predicate) || expr_has_trait(predicate, TRAIT_OBJECT_RULE) ||
      snapshot_test(run->entry, predicate) != TRUTH_FALSE)
    return NULL;
  // It is no caller's fault if no argument matters, or if the precondition has its say on them.
  bool has_variable = false;
  FOR_EACH(const Variable, parameter, function->parameters) {
    if (!expr_mentions(predicate, parameter))
      continue;
    if (is_in_precondition(function, parameter) && parameter->type->kind == TYPE_POINTER)
      return NULL;
    has_variable |= !is_in_precondition(function, parameter);
  }
  *subject = arena_printf(arena, "requires %s;", expr_print(arena, predicate));
  return has_variable ? *subject : NULL;
}
