// Data invariants and `volatile` clauses are not modelled. Each changes what some functions owe or
// may assume, so those functions are unsupported.
#include "core/traits.h"
#include "front/acsl/parser.h"

typedef struct {
  Unsupported why;
  bool is_unread;        // so it may bear on anything
  bool is_volatile;      // so it bears on inputs
  const Type *type;      // of a type invariant
  GHashTable *variables; // that it speaks of, and the logic functions through which it does
  GPtrArray *cells;      // Type: of what it reads that a pointer may reach
} DataClause;

static bool collect_subjects(const Expr *expr, void *data) {
  DataClause *clause = data;
  bool is_variable = expr->kind == EXPR_VARIABLE;
  if (is_variable && expr->variable->kind == VARIABLE_GLOBAL)
    g_hash_table_add(clause->variables, (void *)expr->variable);
  if (is_lvalue(expr) && (!is_variable || expr->variable->in_memory || !expr->variable->is_static))
    list_add(clause->cells, expr_member_type(expr));
  clause->is_unread |= expr_is(expr, TRAIT_READS_BLOCKS);
  const LogicFunction *applied = expr->kind == EXPR_APPLY ? expr->logic_function : NULL;
  if (applied && g_hash_table_add(clause->variables, (void *)applied)) {
    clause->is_unread |= !applied->body && applied->labels->len > 0;
    expr_walk(applied->body, collect_subjects, clause);
  }
  return true;
}

static void read_subjects(Parser *parser, void *data) {
  DataClause *clause = data;
  if (parser_accept(parser, "volatile")) {
    clause->is_volatile = true;
    FOR_EACH(const Expr, location, parse_locations(parser)) {
      list_add(clause->cells, expr_member_type(location));
      expr_walk(location, collect_subjects, clause);
    }
    return;
  }
  bool is_of_type = false;
  while (parser->token->kind != TOKEN_END && !parser_accept(parser, "invariant"))
    is_of_type |= token_is(parser_next(parser), "type");
  parser_name(parser, "the invariant's name");
  parser_expect(parser, is_of_type ? "(" : ":");
  if (is_of_type)
    clause->type = parse_result_type(parser);
  else
    expr_walk(parse_predicate(parser), collect_subjects, clause);
}

bool note_data_clause(Parser *parser, Unsupported why) {
  static const char *const starts[] = {"global", "type", "strong", "weak", "volatile", NULL};
  if (!token_is_one_of(parser->token, starts))
    return false;
  Acsl *acsl = parser->acsl;
  DataClause *clause = ARENA_NEW(parser->arena, DataClause);
  *clause = (DataClause){.why = why,
                         .variables = arena_pointer_map(parser->arena),
                         .cells = arena_list(parser->arena)};
  parser->labels = NULL;
  parser->here = label_here();
  // It may use more that is not modelled, such as model fields, and that is no error.
  Diagnostics *diagnostics = acsl->diagnostics;
  acsl->diagnostics = diagnostics_new(parser->scratch);
  bool is_read = parser_attempt(parser, read_subjects, clause);
  acsl->diagnostics = diagnostics;
  clause->is_unread |= !is_read;
  list_add(acsl->data_clauses, clause);
  return true;
}

// Whether a value of `type` holds a `part` or, with a set of those `passed`, leads to one.
static bool holds_type(const Type *type, const Type *part, GHashTable *passed) {
  if (type_equal(type, part))
    return true;
  if (passed ? !g_hash_table_add(passed, (void *)type) : type->kind == TYPE_POINTER)
    return false;
  FOR_EACH(const Field, field, type->fields)
    if (holds_type(field->type, part, passed))
      return true;
  return type->element && holds_type(type->element, part, passed);
}

typedef struct {
  const DataClause *clause;
  GHashTable *passed;
  bool is_found;
} Search;

static void note_type(Search *search, const Type *type) {
  search->is_found |=
      search->clause->type && holds_type(type, search->clause->type, search->passed);
}

static void note_access(Search *search, const Type *type) {
  bool is_bytes = type->kind == TYPE_VOID || (type->kind == TYPE_INT && type->size == 1);
  FOR_EACH(const Type, cell, search->clause->cells)
    search->is_found |= is_bytes || holds_type(type, cell, NULL) || holds_type(cell, type, NULL);
}

static bool search_expr(const Expr *expr, void *data) {
  Search *search = data;
  search->is_found |= expr->kind == EXPR_VARIABLE &&
                      g_hash_table_contains(search->clause->variables, expr->variable);
  note_type(search, expr->type);
  return !search->is_found;
}

static bool is_through_pointer(const Expr *lvalue) {
  return lvalue->kind != EXPR_VARIABLE && (lvalue->operands[0]->type->kind == TYPE_POINTER ||
                                           is_through_pointer(lvalue->operands[0]));
}

static bool search_stmt(const Stmt *stmt, void *data) {
  Search *search = data;
  if ((stmt->kind == STMT_ASSIGN && is_through_pointer(stmt->target)) ||
      (stmt->kind == STMT_INPUT && search->clause->is_volatile))
    note_access(search, stmt->target->type);
  // A callee with a body of its own answers for itself.
  bool hands_over = stmt->kind != STMT_CALL || !stmt->callee->body || stmt->callee->is_library;
  FOR_EACH(const Expr, argument, hands_over ? stmt->arguments : NULL)
    if (argument->type->kind == TYPE_POINTER)
      note_access(search, argument->type->element);
  return !search->is_found;
}

static bool bears_on(const DataClause *clause, const Function *function) {
  g_autoptr(GHashTable) passed = g_hash_table_new(NULL, NULL);
  Search search = {clause, passed, clause->is_unread};
  FOR_EACH(const Variable, parameter, function->parameters)
    note_type(&search, parameter->type);
  if (function->result)
    note_type(&search, function->result->type);
  contract_walk_exprs(function->contract, search_expr, &search);
  stmt_walk_exprs(function->body, search_expr, &search);
  stmt_walk(function->body, search_stmt, &search);
  return search.is_found;
}

void refuse_data_clause_users(const Acsl *acsl, Function *function) {
  FOR_EACH(const DataClause, clause, acsl->data_clauses)
    if (!function->unsupported.what && bears_on(clause, function))
      function->unsupported = clause->why;
}
