// What a function asks about whole objects: where a pointer lies in one, how large it is, and
// whether two pointers share one. Only then does it matter that a fresh range may be a part of an
// object.
#include "analysis/accesses.h"
#include "core/derivation.h"
#include "core/traits.h"
#include "front/c/lower/cbmc_internal.h"

enum { MOST_QUESTIONS = 200 };

typedef struct {
  const Function *function;
  GPtrArray *roots, *followed; // Expr; Variable
  const Variable *variable;
} RootSearch;

static gboolean is_same(const void *a, const void *b) {
  return expr_equal(a, b);
}

static void add_roots(RootSearch search, const Expr *pointer);

static bool follow_assignment(const Stmt *stmt, void *data) {
  const RootSearch *search = data;
  if (stmt->target && stmt->target->kind == EXPR_VARIABLE &&
      stmt->target->variable == search->variable && stmt->kind != STMT_UNSET) {
    if (stmt->kind == STMT_ASSIGN)
      add_roots(*search, stmt->value);
    else
      list_add(search->roots, stmt->target);
  }
  return true;
}

static void add_roots(RootSearch search, const Expr *pointer) {
  const Expr *root = pointer_derivation(pointer).root;
  if (root->kind == EXPR_AT) {
    add_roots(search, root->operands[0]);
    return;
  }
  const Variable *variable =
      root->kind == EXPR_VARIABLE && !pointer_derivation(pointer).is_object ? root->variable : NULL;
  bool is_own = variable && !variable->in_memory &&
                (variable->kind == VARIABLE_LOCAL || variable->kind == VARIABLE_TEMPORARY);
  if (!is_own && !g_ptr_array_find_with_equal_func(search.roots, root, is_same, NULL))
    list_add(search.roots, root);
  if (variable && !g_ptr_array_find(search.followed, variable, NULL)) {
    list_add(search.followed, variable);
    search.variable = variable;
    stmt_walk(search.function->body, follow_assignment, &search);
  }
}

GPtrArray *pointer_roots(Arena *arena, const Function *function, const Expr *pointer) {
  RootSearch search = {function, arena_list(arena), .followed = arena_list(arena)};
  add_roots(search, pointer);
  return search.roots;
}

typedef struct {
  Loader *loader;
  const Function *function;
  GPtrArray *questions;
} Asking;

static void add_question(const Asking *asking, ObjectQuestion question) {
  FOR_EACH(const ObjectQuestion, known, asking->questions) {
    if (known->kind == question.kind && expr_equal(known->root, question.root) &&
        expr_equal(known->other, question.other))
      return;
  }
  if (asking->questions->len < MOST_QUESTIONS)
    list_add(asking->questions, arena_copy(asking->loader->arena, &question, sizeof question));
}

// `other` is NULL but for EXPR_SAME_BLOCK.
static void ask(const Asking *asking, ExprKind kind, const Expr *pointer, const Expr *other) {
  Arena *arena = asking->loader->arena;
  const GPtrArray *roots = pointer_roots(arena, asking->function, pointer);
  const GPtrArray *others = other ? pointer_roots(arena, asking->function, other) : NULL;
  FOR_EACH(const Expr, root, roots) {
    if (!other)
      add_question(asking, (ObjectQuestion){kind, root, NULL});
    FOR_EACH(const Expr, each, others)
      add_question(asking, (ObjectQuestion){kind, root, each});
  }
}

// As in `offset(p) - offset(q)`, which is the same wherever the range lies.
static bool is_relative(const Expr *expr) {
  return (expr->kind == EXPR_SUBTRACT || expr_is(expr, TRAIT_COMPARISON)) &&
         expr_contains(expr->operands[0], EXPR_OFFSET) &&
         expr_contains(expr->operands[1], EXPR_OFFSET) && !expr_contains(expr, EXPR_BLOCK_LENGTH);
}

static bool find_question(const Expr *expr, void *asking) {
  if (expr->kind == EXPR_OFFSET || expr->kind == EXPR_BLOCK_LENGTH || expr->kind == EXPR_SAME_BLOCK)
    ask(asking, expr->kind, expr->operands[0], expr->count > 1 ? expr->operands[1] : NULL);
  return !is_relative(expr);
}

static void find_in_clauses(Asking *asking, const GPtrArray *clauses) {
  FOR_EACH(const Clause, clause, clauses)
    expr_walk(clause->predicate, find_question, asking);
}

static void take_callee_questions(const Asking *asking, const Stmt *call) {
  Arena *arena = asking->loader->arena;
  const GPtrArray *parameters = call->callee->parameters;
  g_autoptr(GHashTable) arguments = g_hash_table_new(NULL, NULL);
  for (unsigned i = 0; i < parameters->len && i < list_length(call->arguments); i++)
    g_hash_table_insert(arguments, parameters->pdata[i], call->arguments->pdata[i]);
  const GPtrArray *questions = object_questions(asking->loader, call->callee);
  // A recursion adds to the list.
  for (unsigned i = 0, count = questions->len; i < count; i++) {
    const ObjectQuestion *question = questions->pdata[i];
    ask(asking, question->kind, expr_substitute(arena, question->root, arguments),
        question->other ? expr_substitute(arena, question->other, arguments) : NULL);
  }
}

static bool find_in_statement(const Stmt *stmt, void *data) {
  Asking *asking = data;
  if (stmt->kind == STMT_CALL && !stmt->callee->is_library)
    take_callee_questions(asking, stmt);
  bool is_check = stmt->is_synthetic || (stmt->clause && stmt->clause->kind != GOAL_ASSERT);
  if (is_check || !asking->function->speaks_cbmc)
    return true;
  expr_walk(stmt->value, find_question, asking);
  stmt_walk_annotations(stmt, find_question, asking);
  FOR_EACH(const Expr, argument, stmt->arguments)
    expr_walk(argument, find_question, asking);
  return true;
}

const GPtrArray *object_questions(Loader *loader, const Function *function) {
  Cbmc *cbmc = cbmc_of(loader);
  Asking asking = {loader, function, g_hash_table_lookup(cbmc->questions, function)};
  if (asking.questions)
    return asking.questions;
  asking.questions = arena_list(loader->arena);
  g_hash_table_insert(cbmc->questions, (void *)function, asking.questions);
  FOR_EACH(const Written, written, written_for(loader, function)) {
    find_in_clauses(&asking, written->requires);
    find_in_clauses(&asking, written->ensures);
    FOR_EACH(const Expr, location, written->assigns->locations)
      expr_walk(location, find_question, &asking);
  }
  stmt_walk(function->body, find_in_statement, &asking);
  return asking.questions;
}
