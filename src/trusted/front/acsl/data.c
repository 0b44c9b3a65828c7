// Reads data invariants and `volatile` clauses, and finds the code that each bears on.
#include "front/acsl/data.h"

#include "core/traits.h"

DataClause *data_clause_new(Arena *arena) {
  DataClause *clause = ARENA_NEW(arena, DataClause);
  *clause = (DataClause){.variables = arena_pointer_map(arena), .cells = arena_list(arena)};
  return clause;
}

static bool collect_subjects(const Expr *expr, void *data) {
  DataClause *clause = data;
  bool is_variable = expr->kind == EXPR_VARIABLE;
  if (is_variable && expr->variable->kind == VARIABLE_GLOBAL)
    g_hash_table_add(clause->variables, (void *)expr->variable);
  if (is_lvalue(expr) && (!is_variable || expr->variable->in_memory || !expr->variable->is_static))
    list_add(clause->cells, expr_member_type(expr));
  clause->follows_pointers |=
      expr->kind == EXPR_DEREF ||
      (expr->kind == EXPR_INDEX && expr_member_type(expr->operands[0])->kind == TYPE_POINTER);
  clause->is_unread |= expr_is(expr, TRAIT_READS_BLOCKS);
  const LogicFunction *applied = expr->kind == EXPR_APPLY ? expr->logic_function : NULL;
  if (applied && g_hash_table_add(clause->variables, (void *)applied)) {
    clause->is_unread |= !applied->body && applied->labels->len > 0;
    expr_walk(applied->body, collect_subjects, clause);
  }
  return true;
}

void data_clause_add_subjects(DataClause *clause, const Expr *expr) {
  expr_walk(expr, collect_subjects, clause);
}

bool at_data_clause(const Parser *parser) {
  static const char *const starts[] = {"global", "strong", "weak", "volatile", NULL};
  return token_is_one_of(parser->token, starts) ||
         (parser_at(parser, "type") && token_is(parser_peek(parser, 1), "invariant"));
}

static void read_volatile(Parser *parser, DataClause *clause) {
  const GPtrArray *locations = parse_volatile(parser);
  FOR_EACH(const Expr, location, locations) {
    list_add(clause->cells, expr_member_type(location));
    data_clause_add_subjects(clause, location);
  }
  clause->why = (Unsupported){"a volatile clause that comes after the function", clause->range};
  clause->earlier = arena_pointer_map(parser->arena);
  FOR_EACH(Function, function, parser->acsl->program->functions)
    if (function->body)
      g_hash_table_add(clause->earlier, function);
}

static void read_type_invariant(Parser *parser, DataClause *clause) {
  const LogicFunction *predicate = clause->of_value;
  if (!predicate || predicate->unsupported.what)
    parser_unsupported(parser, clause->range,
                       predicate ? predicate->unsupported.what : "this type invariant");
  if (predicate->parameters->len != 1 || !predicate->body || predicate->labels->len > 1)
    parser_fail(parser, "syntax", clause->range,
                "a type invariant is written as in 'type invariant name(T x) = ...;'");
  while (parser->token->kind != TOKEN_END && !parser_accept(parser, "("))
    parser_next(parser);
  const Token *type = parser->token, *after = parser_peek(parser, 2);
  bool is_tagged = token_is_one_of(type, (const char *[]){"struct", "union", "enum", NULL});
  if (!token_is(is_tagged ? parser_peek(parser, 3) : after, ")") ||
      (!is_tagged && !parser->scope->find_name(parser->scope->data, type->text).type))
    parser_unsupported(parser, type->range, "an invariant of a type that has no name in C");
  if (!is_tagged)
    clause->spelling = arena_strdup(parser->arena, type->text);
  else if (token_is(type, "enum"))
    clause->spelling = arena_printf(parser->arena, "enum %s", type[1].text);
  define_model_fields(parser, predicate);
}

static void read_clause(Parser *parser, void *data) {
  DataClause *clause = data;
  if (parser_accept(parser, "volatile")) {
    read_volatile(parser, clause);
    return;
  }
  clause->is_strong = parser_accept(parser, "strong");
  if (!clause->is_strong)
    parser_accept(parser, "weak");
  bool is_of_type = parser_accept(parser, "type");
  if (!is_of_type)
    parser_expect(parser, "global");
  parser_expect(parser, "invariant");
  clause->range = parser->token->range;
  clause->name = parser_name(parser, "the invariant's name");
  if (is_of_type) {
    read_type_invariant(parser, clause);
    return;
  }
  if (at_label_list(parser))
    parser_unsupported(parser, clause->range, "a global invariant with labels");
  parser_expect(parser, ":");
  const Expr *predicate = parse_predicate(parser);
  parser_expect(parser, ";");
  clause->predicate = predicate;
}

// Notes the globals that the clause names, by its words alone.
static void guess_subjects(Parser *parser, DataClause *clause) {
  const Token *word = parser->token;
  parser_skip_term(parser);
  for (; word < parser->token; word++) {
    if (word->kind != TOKEN_NAME)
      continue;
    const Variable *variable = parser->scope->find_name(parser->scope->data, word->text).variable;
    if (variable)
      data_clause_add_subjects(clause, expr_variable(parser->arena, variable));
    clause->is_unread |= (variable && variable->type->kind == TYPE_POINTER) ||
                         symbols_find(parser, SYMBOL_FUNCTION, word->text);
  }
}

bool read_data_clause(Parser *parser, const LogicFunction *predicate) {
  Token *start = parser->token;
  DataClause *clause = data_clause_new(parser->arena);
  clause->name = "volatile";
  clause->range = start->range;
  clause->of_value = predicate;
  parser->labels = parser->type_variables = NULL;
  parser->here = label_here();
  if (!parser_attempt(parser, read_clause, clause)) {
    if (!parser->unsupported.what)
      return false;
    Lemma *lemma = lemma_new(parser->arena, clause->name, clause->range);
    clause->why = lemma->unsupported = parser->unsupported;
    list_add(parser->acsl->program->lemmas, lemma);
    parser->token = start;
    guess_subjects(parser, clause);
    clause->is_unread |=
        token_is(start, "volatile") || token_is(start, "type") || token_is(start + 1, "type");
  }
  list_add(parser->acsl->data_clauses, clause);
  return true;
}

static bool holds_type(const Type *type, const Type *part) {
  if (type_equal(type, part))
    return true;
  FOR_EACH(const Field, field, type->fields)
    if (holds_type(field->type, part))
      return true;
  return type->kind == TYPE_ARRAY && holds_type(type->element, part);
}

typedef struct {
  const DataClause *clause;
  bool is_found;
} Search;

static void note_access(Search *search, const Type *type) {
  // Proofs count on an invariant, so there the types are left to the memory model.
  bool is_any = search->clause->predicate || type->kind == TYPE_VOID ||
                (type->kind == TYPE_INT && type->size == 1);
  FOR_EACH(const Type, cell, search->clause->cells)
    search->is_found |= is_any || holds_type(type, cell) || holds_type(cell, type);
}

static bool search_expr(const Expr *expr, void *data) {
  Search *search = data;
  search->is_found |= expr->kind == EXPR_VARIABLE &&
                      g_hash_table_contains(search->clause->variables, expr->variable);
  return !search->is_found;
}

static bool is_through_pointer(const Expr *lvalue) {
  return lvalue->kind != EXPR_VARIABLE && (lvalue->operands[0]->type->kind == TYPE_POINTER ||
                                           is_through_pointer(lvalue->operands[0]));
}

static bool may_be_pointed_to(const Expr *lvalue) {
  return lvalue->kind == EXPR_VARIABLE ? lvalue->variable->in_memory
                                       : may_be_pointed_to(lvalue->operands[0]);
}

static bool search_stmt(const Stmt *stmt, void *data) {
  Search *search = data;
  if ((stmt->kind == STMT_ASSIGN && is_through_pointer(stmt->target)) ||
      (stmt->kind == STMT_INPUT && search->clause->earlier))
    note_access(search, stmt->target->type);
  else if (stmt->kind == STMT_ASSIGN && search->clause->follows_pointers &&
           may_be_pointed_to(stmt->target))
    note_access(search, stmt->target->type);
  if ((stmt->kind == STMT_CONTRACT && !stmt->body) ||
      (stmt->kind == STMT_CALL && !stmt->callee->body && !stmt->callee->is_library))
    note_access(search, type_void());
  // A callee with a body of its own answers for itself.
  bool hands_over = stmt->kind != STMT_CALL || !stmt->callee->body || stmt->callee->is_library;
  FOR_EACH(const Expr, argument, hands_over ? stmt->arguments : NULL)
    if (argument->type->kind == TYPE_POINTER)
      note_access(search, argument->type->element);
  return !search->is_found;
}

bool data_clause_bears_on(const DataClause *clause, const Stmt *stmt) {
  Search search = {clause, clause->is_unread};
  stmt_walk_exprs(stmt, search_expr, &search);
  stmt_walk(stmt, search_stmt, &search);
  return search.is_found;
}

bool data_clause_is_named_in(const DataClause *clause, const Contract *contract) {
  Search search = {clause, false};
  contract_walk_exprs(contract, search_expr, &search);
  return search.is_found;
}
