// The bodies of PVL's methods.
#include "front/pvl/pvl.h"

static void read_statement(SmallReader *reader, Stmt *block);

static const Expr *read_value(SmallReader *reader, Stmt *block, const Type *type) {
  return small_evaluate(reader, block, small_expression(reader, type));
}

static unsigned open_scope(SmallReader *reader) {
  PvlFile *file = reader->data;
  unsigned outer = file->block_start;
  file->block_start = reader->scope->len;
  return outer;
}

static void close_scope(SmallReader *reader, unsigned outer) {
  PvlFile *file = reader->data;
  g_ptr_array_set_size(reader->scope, (int)file->block_start);
  file->block_start = outer;
}

// One statement or, in braces, several.
static Stmt *read_scope(SmallReader *reader) {
  Stmt *block = small_block(reader, small_peek(reader, 0)->range);
  unsigned outer = open_scope(reader);
  if (small_accept(reader, "{")) {
    while (!small_at_end(reader) && !small_at(reader, "}"))
      read_statement(reader, block);
    small_expect(reader, "}");
  } else {
    read_statement(reader, block);
  }
  close_scope(reader, outer);
  block->range = small_range_from(reader, block->range);
  return block;
}

static void read_declaration(SmallReader *reader, Stmt *block, const Type *type) {
  if (small_at(reader, "["))
    small_unsupported(reader, small_peek(reader, 0)->range, "arrays");
  do {
    const SmallToken *name = small_expect_name(reader, "the name of a variable");
    if (small_lookup(reader, name->text))
      small_error(reader, "name", name->range, "expected a new name, but '%s' is declared already",
                  name->text);
    Variable *variable = variable_new(reader->arena, name->text, type, VARIABLE_LOCAL, name->range);
    const Expr *value = small_accept(reader, "=") ? read_value(reader, block, type) : NULL;
    Stmt *stmt = small_emit(reader, block, value ? STMT_ASSIGN : STMT_INPUT,
                            small_range_from(reader, name->range));
    stmt->target = small_variable(reader, variable, name->range);
    stmt->value = value;
    stmt->text = value ? NULL : variable->name;
    list_add(block->locals, variable);
    list_add(reader->scope, variable);
  } while (small_accept(reader, ","));
}

static bool at_increment(const SmallReader *reader) {
  return small_at(reader, "++") || small_at(reader, "--");
}

// x = e, x += e and the like, x++ and ++x
static void read_assignment(SmallReader *reader, Stmt *block) {
  static const char *const updates[] = {"++", "--", "+=", "-=", "*=", "/=", "%=", NULL};
  Range start = small_peek(reader, 0)->range;
  const char *update = at_increment(reader) ? small_next(reader)->text : NULL;
  const SmallToken *name = small_expect_name(reader, "a variable");
  const Variable *variable = small_lookup(reader, name->text);
  if (!variable) {
    small_error(reader, "name", name->range, "expected a declared variable, found '%s'",
                name->text);
    return;
  }
  const Expr *target = small_variable(reader, variable, name->range), *value = NULL;
  if (!update && small_accept(reader, "=")) {
    value = small_expression(reader, variable->type);
  } else {
    if (!update && !g_strv_contains(updates, small_peek(reader, 0)->text))
      small_expected(reader, "'='");
    update = update ? update : small_next(reader)->text;
    if (small_stopped(reader))
      return;
    value = small_arithmetic(reader, (char[]){update[0], 0}, target,
                             update[1] == '=' ? small_expression(reader, NULL)
                                              : expr_small(reader->arena, 1));
  }
  value = small_evaluate(reader, block, value);
  list_add(block->statements,
           stmt_assign(reader->arena, target, value, small_range_from(reader, start)));
}

// A declaration, an assignment or a call, without its semicolon.
static void read_simple(SmallReader *reader, Stmt *block) {
  const SmallToken *first = small_peek(reader, 0), *second = small_peek(reader, 1);
  const char *feature = pvl_unsupported_feature(reader);
  const Type *type = small_scalar_type(reader);
  if (type)
    read_declaration(reader, block, type);
  else if (feature)
    small_unsupported(reader, first->range, feature);
  else if (at_increment(reader))
    read_assignment(reader, block);
  else if (first->kind != SMALL_NAME)
    small_expected(reader, "a statement");
  else if (second->kind == SMALL_NAME && g_ascii_isupper(first->text[0]) &&
           !small_lookup(reader, first->text))
    small_unsupported(reader, first->range, "classes (a variable of a class type)");
  else if (small_token_is(second, "("))
    read_value(reader, block, NULL);
  else
    read_assignment(reader, block);
}

static void read_if(SmallReader *reader, Stmt *block, Range start) {
  small_expect(reader, "(");
  const Expr *condition = read_value(reader, block, type_boolean());
  small_expect(reader, ")");
  Stmt *choice = small_emit(reader, block, STMT_IF, start);
  choice->value = condition;
  choice->body = read_scope(reader);
  if (small_accept(reader, "else"))
    choice->otherwise = read_scope(reader);
  choice->range = small_range_from(reader, start);
}

Measure *pvl_read_measure(SmallReader *reader, GoalKind kind, Range start) {
  if (small_at(reader, "assume"))
    small_unsupported(reader, small_peek(reader, 0)->range, "'decreases assume'");
  return small_at(reader, ";") ? NULL : small_measure(reader, kind, start);
}

// `decreases;` offers no measure, so it holds only of a loop that never comes round.
static Measure *empty_measure(SmallReader *reader, Range range) {
  Clause *clause = clause_new(reader->arena, GOAL_VARIANT, NULL, range);
  clause->text = "the loop never repeats, since its 'decreases' has no measure";
  Measure *measure = ARENA_NEW(reader->arena, Measure);
  *measure = (Measure){.clause = clause, .components = arena_list(reader->arena)};
  list_add(measure->components, expr_small(reader->arena, 0));
  return measure;
}

static bool at_loop_clause(const SmallReader *reader) {
  return small_at(reader, "loop_invariant") || small_at(reader, "decreases");
}

static void read_loop_contract(SmallReader *reader, LoopContract *contract) {
  PvlFile *file = reader->data;
  contract->invariants = arena_list(reader->arena);
  FOR_EACH(const Clause, clause, file->current->everywhere)
    loop_add_invariant(reader->arena, contract, clause, ALWAYS);
  file->in_annotation = true;
  while (at_loop_clause(reader)) {
    const SmallToken *keyword = small_next(reader);
    if (small_token_is(keyword, "loop_invariant")) {
      small_invariant(reader, contract, keyword->range);
    } else if (contract->variant) {
      small_error(reader, "syntax", keyword->range,
                  "expected one 'decreases'; a tuple is 'decreases a, b;'");
    } else {
      const Measure *measure = pvl_read_measure(reader, GOAL_VARIANT, keyword->range);
      contract->variant = measure ? measure : empty_measure(reader, keyword->range);
    }
    small_expect(reader, ";");
  }
  file->in_annotation = false;
}

// The contract may name the variables that a `for` declares after it, so it is read second.
static void read_loop(SmallReader *reader, Stmt *block) {
  PvlFile *file = reader->data;
  unsigned contract_start = reader->position, outer = open_scope(reader);
  while (at_loop_clause(reader))
    pvl_skip_clause(reader);
  unsigned keyword = reader->position;
  Range start = small_peek(reader, 0)->range;
  Stmt *around = small_emit(reader, block, STMT_BLOCK, start);
  bool is_for = small_accept(reader, "for"), is_loop = is_for || small_accept(reader, "while");
  if (is_loop)
    small_expect(reader, "(");
  if (is_for && !small_at(reader, ";"))
    read_simple(reader, around);
  if (is_for)
    small_expect(reader, ";");

  Stmt *loop = small_emit(reader, around, STMT_LOOP, start);
  loop->loop->visible = arena_list(reader->arena);
  g_ptr_array_extend(loop->loop->visible, reader->scope, NULL, NULL);
  unsigned header = reader->position;
  reader->position = contract_start;
  read_loop_contract(reader, &loop->loop->contract);
  if (!is_loop || reader->position != keyword)
    small_expected(reader, "'while' or 'for' after a loop's contract");
  reader->position = header;

  const Expr *condition = is_for && small_at(reader, ";")
                              ? expr_boolean(reader->arena, true)
                              : small_expression(reader, type_boolean());
  Stmt *turn = small_loop_test(reader, loop, condition), *step = small_block(reader, start);
  if (is_for) {
    small_expect(reader, ";");
    for (bool more = !small_at(reader, ")"); more; more = small_accept(reader, ","))
      read_simple(reader, step);
    if (step->locals->len && reader->scope->len > loop->loop->visible->len)
      small_error(reader, "syntax", start, "expected assignments as the step, found a declaration");
  }
  small_expect(reader, ")");
  const Stmt *outer_loop = file->loop, *outer_turn = file->turn;
  Stmt *body = small_emit(reader, turn, STMT_BLOCK, start);
  file->loop = loop;
  file->turn = body;
  list_add(body->statements, read_scope(reader));
  file->loop = outer_loop;
  file->turn = outer_turn;
  if (step->statements->len)
    list_add(turn->statements, step);
  close_scope(reader, outer);
  around->range = turn->range = loop->range = small_range_from(reader, start);
}

static void read_return(SmallReader *reader, Stmt *block, Range start) {
  const PvlFile *file = reader->data;
  const Variable *result = file->current->function->result;
  const Expr *value = result ? read_value(reader, block, result->type) : NULL;
  small_emit(reader, block, STMT_RETURN, small_range_from(reader, start))->value = value;
}

static void read_with_semicolon(SmallReader *reader, Stmt *block) {
  PvlFile *file = reader->data;
  const SmallToken *first = small_peek(reader, 0);
  if (small_accept(reader, "return")) {
    read_return(reader, block, first->range);
  } else if (small_accept(reader, "break") || small_accept(reader, "continue")) {
    if (!file->loop)
      small_error(reader, "syntax", first->range, "expected a loop around this '%s'", first->text);
    small_emit(reader, block, STMT_LEAVE, first->range)->leaves =
        small_token_is(first, "break") ? file->loop : file->turn;
  } else if (small_accept(reader, "assert") || small_accept(reader, "assume")) {
    file->in_annotation = true;
    small_assertion(reader, block, small_token_is(first, "assert") ? CLAUSE_ASSERT : CLAUSE_ADMIT,
                    first->range);
    file->in_annotation = false;
  } else if (!small_at(reader, ";")) {
    read_simple(reader, block);
  }
  small_expect(reader, ";");
}

static void read_statement(SmallReader *reader, Stmt *block) {
  Range start = small_peek(reader, 0)->range;
  small_enter(reader);
  if (small_at(reader, "{"))
    list_add(block->statements, read_scope(reader));
  else if (small_accept(reader, "if"))
    read_if(reader, block, start);
  else if (at_loop_clause(reader) || small_at(reader, "while") || small_at(reader, "for"))
    read_loop(reader, block);
  else
    read_with_semicolon(reader, block);
  small_leave(reader);
}

static bool always_returns(const Stmt *stmt) {
  if (!stmt)
    return false;
  if (stmt->kind == STMT_IF)
    return always_returns(stmt->body) && always_returns(stmt->otherwise);
  if (stmt->kind == STMT_BLOCK && stmt->statements->len)
    return always_returns(stmt->statements->pdata[stmt->statements->len - 1]);
  return stmt->kind == STMT_RETURN;
}

const Stmt *pvl_read_body(SmallReader *reader) {
  const PvlFile *file = reader->data;
  Stmt *body = read_scope(reader);
  if (file->current->function->result && !always_returns(body)) {
    Range brace = {body->range.file, body->range.end - 1, body->range.end};
    Clause *clause =
        clause_new(reader->arena, GOAL_RETURN, expr_boolean(reader->arena, false), brace);
    clause->text = "the method returns a value before its end";
    list_add(body->statements, stmt_assert(reader->arena, clause));
  }
  return body;
}
