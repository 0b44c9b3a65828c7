// Guarded commands: declarations, a contract and one loop, whose commands assign in parallel.
#include "front/small/reader.h"

enum { COMMAND_LIMIT = 500, ASSIGNMENT_LIMIT = 500 };

static const Expr *refuse_null(SmallReader *reader) {
  if (small_at(reader, "null"))
    small_unsupported(reader, small_peek(reader, 0)->range, "null");
  return NULL;
}

static void read_declarations(SmallReader *reader, GPtrArray *variables) {
  for (const Type *type; (type = small_scalar_type(reader));) {
    if (small_accept(reader, "[")) {
      small_expect(reader, "]");
      type = type_container(reader->arena, TYPE_MAP, type);
    }
    do {
      const SmallToken *name = small_expect_name(reader, "the name of a variable");
      if (small_lookup(reader, name->text))
        small_error(reader, "name", name->range,
                    "expected a new name, but '%s' is declared already", name->text);
      list_add(variables, small_declare_global(reader, name, type));
    } while (small_accept(reader, ","));
    small_expect(reader, ";");
  }
  if (small_at(reader, "record"))
    small_unsupported(reader, small_peek(reader, 0)->range, "a record");
}

static void read_contract(SmallReader *reader, Contract *contract) {
  for (;;) {
    Range start = small_peek(reader, 0)->range;
    if (small_accept(reader, "requires"))
      small_contract_clause(reader, contract, GOAL_REQUIRES, start);
    else if (small_accept(reader, "ensures"))
      small_contract_clause(reader, contract, GOAL_ENSURES, start);
    else
      return;
    small_expect(reader, ";");
  }
}

// An integer that the precondition says exists becomes one more input, so that an invariant or a
// measure can name it.
static void name_witnesses(SmallReader *reader, Contract *contract, GPtrArray *variables) {
  FOR_EACH(Clause, clause, contract->requires) {
    const Expr *claim = clause->predicate;
    const Variable *bound =
        claim->kind == EXPR_EXISTS && claim->binders->len == 1 ? claim->binders->pdata[0] : NULL;
    if (!bound || !type_is_integral(bound->type) || small_lookup(reader, bound->name))
      continue;
    Variable *witness =
        variable_new(reader->arena, bound->name, bound->type, VARIABLE_GLOBAL, bound->range);
    list_add(reader->program->globals, witness);
    list_add(variables, witness);
    g_autoptr(GHashTable) replacements = g_hash_table_new(NULL, NULL);
    g_hash_table_insert(replacements, (void *)bound, expr_variable(reader->arena, witness));
    clause->predicate = expr_substitute(reader->arena, claim->operands[0], replacements);
    g_hash_table_insert(reader->globals, (void *)witness->name, witness);
  }
}

static Stmt *find_assignment(const GPtrArray *assignments, const Variable *variable) {
  FOR_EACH(Stmt, assignment, assignments) {
    if (assignment->target->variable == variable)
      return assignment;
  }
  return NULL;
}

// Keeps one assignment for each variable: a later write to an array goes on top of the earlier.
static void read_assignment(SmallReader *reader, Stmt *block, GPtrArray *assignments) {
  const SmallToken *name = small_next(reader);
  const Variable *variable = small_lookup(reader, name->text);
  if (!variable) {
    small_error(reader, "name", name->range, "expected a declared variable, found '%s'",
                name->text);
    return;
  }
  Stmt *earlier = find_assignment(assignments, variable);
  const Expr *target = small_variable(reader, variable, name->range), *index = NULL;
  if (variable->type->kind == TYPE_MAP) {
    small_expect(reader, "[");
    index = small_evaluate(reader, block, small_expression(reader, type_integer()));
    small_expect(reader, "]");
  } else if (earlier) {
    small_error(reader, "syntax", name->range,
                "expected one assignment to '%s' in a command, as they all happen at once",
                name->text);
  }
  small_expect(reader, "=");
  const Expr *value = small_expression(reader, index ? variable->type->element : variable->type);
  value = small_evaluate(reader, block, value);
  Range range = small_range_from(reader, name->range);
  small_expect(reader, ";");
  if (index)
    value = small_node(reader, EXPR_WITH_INDEX, variable->type, range, 3,
                       (const Expr *[]){earlier ? earlier->value : target, index, value});
  if (earlier) {
    earlier->value = value;
    earlier->range = range_join(earlier->range, range);
  } else {
    list_add(assignments, stmt_assign(reader->arena, target, value, range));
  }
}

// An assignment to a variable that a later one reads waits in a temporary until the end.
static void emit_in_parallel(SmallReader *reader, Stmt *block, const GPtrArray *assignments) {
  g_autoptr(GPtrArray) delayed = g_ptr_array_new();
  for (unsigned i = 0; i < assignments->len; i++) {
    Stmt *assignment = assignments->pdata[i];
    bool is_read = false;
    for (unsigned j = i + 1; j < assignments->len && !is_read; j++)
      is_read =
          expr_mentions(((const Stmt *)assignments->pdata[j])->value, assignment->target->variable);
    if (!is_read) {
      list_add(block->statements, assignment);
      continue;
    }
    const char *stem = arena_printf(reader->arena, "%s_next", assignment->target->variable->name);
    const Expr *kept =
        small_temporary(reader, block, stem, assignment->target->type, assignment->range);
    Stmt *keep = stmt_assign(reader->arena, kept, assignment->value, assignment->range);
    keep->is_synthetic = true;
    list_add(block->statements, keep);
    assignment->value = kept;
    list_add(delayed, assignment);
  }
  g_ptr_array_extend(block->statements, delayed, NULL, NULL);
}

static Stmt *read_assignments(SmallReader *reader) {
  Stmt *block = small_block(reader, small_peek(reader, 0)->range);
  GPtrArray *assignments = arena_list(reader->arena);
  for (unsigned count = 0; small_peek(reader, 0)->kind == SMALL_NAME; count++) {
    if (count == ASSIGNMENT_LIMIT)
      small_error(reader, "limit", small_peek(reader, 0)->range,
                  "a command may have at most %d assignments", ASSIGNMENT_LIMIT);
    read_assignment(reader, block, assignments);
  }
  if (!small_stopped(reader))
    emit_in_parallel(reader, block, assignments);
  block->range = small_range_from(reader, block->range);
  return block;
}

// Each command is tried where the guards before it have failed, and the loop ends if all fail.
static void read_commands(SmallReader *reader, const Stmt *loop, Stmt *rest) {
  for (unsigned count = 0; small_at(reader, "::"); count++) {
    Range start = small_next(reader)->range;
    if (count == COMMAND_LIMIT)
      small_error(reader, "limit", start, "a loop may have at most %d commands", COMMAND_LIMIT);
    const Expr *guard = small_evaluate(reader, rest, small_expression(reader, type_boolean()));
    small_expect(reader, "->");
    const Stmt *body = read_assignments(reader);
    Stmt *otherwise = small_block(reader, start); // left out of the loop after a `true` guard
    if (guard->kind == EXPR_BOOLEAN && mpz_sgn(guard->integer)) {
      list_add(rest->statements, body);
    } else {
      Stmt *choice = small_emit(reader, rest, STMT_IF, small_range_from(reader, start));
      choice->value = guard;
      choice->body = body;
      choice->otherwise = otherwise;
    }
    rest = otherwise;
  }
  small_emit(reader, rest, STMT_LEAVE, small_peek(reader, 0)->range)->leaves = loop;
  if (!small_accept(reader, "od"))
    small_expected(reader, "an assignment, '::' or 'od'");
}

static void read_loop(SmallReader *reader, Stmt *block, GPtrArray *variables) {
  Stmt *loop = small_emit(reader, block, STMT_LOOP, small_peek(reader, 0)->range);
  loop->loop->visible = variables;
  const Expr *condition = expr_boolean(reader->arena, true);
  if (small_accept(reader, "while")) {
    small_expect(reader, "(");
    condition = small_expression(reader, type_boolean());
    small_expect(reader, ")");
  } else if (!small_at(reader, "do")) {
    small_expected(reader, "'requires', 'ensures', 'while' or 'do'");
  }
  small_expect(reader, "do");
  Stmt *turn = small_loop_test(reader, loop, condition);
  read_commands(reader, loop, small_emit(reader, turn, STMT_BLOCK, loop->range));
  turn->range = loop->range = small_range_from(reader, loop->range);
}

static void read_program(SmallReader *reader) {
  reader->operand = refuse_null;
  Function *function = small_main(reader);
  Stmt *body = small_block(reader, function->extent);
  GPtrArray *variables = arena_list(reader->arena);
  read_declarations(reader, variables);
  read_contract(reader, function->contract);
  read_loop(reader, body, variables);
  // Only now, as the code may not name them.
  name_witnesses(reader, function->contract, variables);
  if (!small_at_end(reader))
    small_expected(reader, "the end of the file");
  function->unsupported = reader->unsupported;
  if (function->unsupported.what)
    function->contract = NULL;
  else
    function->body = body;
}

Program *gcl_load(Arena *arena, const GPtrArray *inputs, const FrontOptions *options,
                  Diagnostics *diagnostics) {
  return small_load(arena, LANGUAGE_GCL, inputs, options, diagnostics, read_program);
}
