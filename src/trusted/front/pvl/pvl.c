// The declarations of a PVL file and their contracts.
#include "front/pvl/pvl.h"

static bool at_clause(const SmallReader *reader) {
  static const char *const keywords[] = {
      "requires", "ensures", "context", "context_everywhere", "decreases",
      "given",    "yields",  "signals", "lock_invariant",     NULL};
  return g_strv_contains(keywords, small_peek(reader, 0)->text);
}

// Past the next `;` or block that is inside no brackets.
static void skip_declaration(SmallReader *reader) {
  int depth = 0;
  while (!small_at_end(reader)) {
    const SmallToken *token = small_next(reader);
    depth += small_token_is(token, "(") + small_token_is(token, "{");
    depth -= small_token_is(token, ")") + small_token_is(token, "}");
    if (depth <= 0 && (small_token_is(token, ";") || small_token_is(token, "}")))
      return;
  }
}

void pvl_skip_clause(SmallReader *reader) {
  static const char *const beyond[] = {"int", "boolean", "void", "pure", "while", "for", "}", NULL};
  bool has_formula = small_next(reader)->kind == SMALL_KEYWORD;
  int depth = 0;
  while (!small_at_end(reader) && (depth > 0 || !small_at(reader, ";"))) {
    bool is_outside = depth <= 0 && has_formula;
    if (is_outside && (small_at(reader, "forall") || small_at(reader, "exists")))
      small_expected(reader, "'(' before a quantifier");
    if (is_outside && g_strv_contains(beyond, small_peek(reader, 0)->text))
      break;
    depth += small_at(reader, "(") + small_at(reader, "{");
    depth -= small_at(reader, ")") + small_at(reader, "}");
    small_next(reader);
  }
  if (depth > 0)
    small_expected(reader, "')'");
  small_expect(reader, ";");
}

static void enter_routine(SmallReader *reader, PvlRoutine *routine, unsigned position) {
  PvlFile *file = reader->data;
  file->current = routine;
  file->in_annotation = file->allows_result = false;
  reader->position = position;
  reader->unsupported = (Unsupported){0};
  g_ptr_array_set_size(reader->scope, 0);
  g_ptr_array_extend(reader->scope, routine->function->parameters, NULL, NULL);
}

// Returns what reading stopped at, if anything, and lets it go on.
static Unsupported take_unsupported(SmallReader *reader) {
  Unsupported unsupported = reader->unsupported;
  reader->unsupported = (Unsupported){0};
  return unsupported;
}

static const Type *read_type(SmallReader *reader, bool allows_void) {
  const SmallToken *first = small_peek(reader, 0);
  const char *feature = pvl_unsupported_feature(reader);
  const Type *type =
      allows_void && small_accept(reader, "void") ? type_void() : small_scalar_type(reader);
  if (feature)
    small_unsupported(reader, first->range, feature);
  else if (first->kind == SMALL_NAME && g_ascii_isupper(first->text[0]))
    small_unsupported(reader, first->range, "classes (a value of a class type)");
  else if (!type)
    small_expected(reader, allows_void ? "'int', 'boolean' or 'void'" : "'int' or 'boolean'");
  else if (small_at(reader, "["))
    small_unsupported(reader, small_peek(reader, 0)->range, "arrays");
  return type ? type : type_integer();
}

static void read_parameters(SmallReader *reader, Function *function) {
  small_expect(reader, "(");
  g_ptr_array_set_size(reader->scope, 0);
  for (bool more = !small_at(reader, ")"); more; more = small_accept(reader, ",")) {
    const Type *type = read_type(reader, false);
    const SmallToken *name = small_expect_name(reader, "the name of a parameter");
    if (small_lookup(reader, name->text))
      small_error(reader, "name", name->range, "expected a new name, but '%s' is declared already",
                  name->text);
    Variable *parameter =
        variable_new(reader->arena, name->text, type, VARIABLE_PARAMETER, name->range);
    list_add(function->parameters, parameter);
    list_add(reader->scope, parameter);
  }
  small_expect(reader, ")");
  g_ptr_array_set_size(reader->scope, 0);
}

// The name that the next declaration declares: the last before its parameters or body.
static const SmallToken *find_name(const SmallReader *reader) {
  static const char *const ends[] = {"(", "{", ";", "=", "", NULL};
  const SmallToken *name = small_peek(reader, 0);
  for (unsigned i = 0; !g_strv_contains(ends, small_peek(reader, i)->text); i++)
    if (small_peek(reader, i)->kind == SMALL_NAME)
      name = small_peek(reader, i);
  return name;
}

static LogicFunction *logic_function_of(Arena *arena, const Function *function, const Type *type) {
  LogicFunction *logic = ARENA_NEW(arena, LogicFunction);
  *logic = (LogicFunction){.name = function->name,
                           .range = function->range,
                           .labels = arena_list(arena),
                           .parameters = arena_list(arena),
                           .type = type};
  FOR_EACH(const Variable, parameter, function->parameters)
    list_add(logic->parameters, variable_new(arena, parameter->name, parameter->type,
                                             VARIABLE_BOUND, parameter->range));
  return logic;
}

static void read_signature(SmallReader *reader, PvlRoutine *routine) {
  Function *function = routine->function;
  while (small_at(reader, "pure") || small_at_name(reader, "static") ||
         small_at_name(reader, "inline"))
    routine->is_pure |= small_token_is(small_next(reader), "pure");
  const Type *type = read_type(reader, !routine->is_pure);
  small_expect_name(reader, "the name of a function");
  read_parameters(reader, function);
  if (!(routine->is_pure && small_at(reader, "=")) && !small_at(reader, "{") &&
      !small_at(reader, ";"))
    small_expected(reader, routine->is_pure ? "'=', '{' or ';'" : "'{' or ';'");
  if (small_stopped(reader))
    return;
  if (type->kind != TYPE_VOID)
    function->result =
        variable_new(reader->arena, "\\result", type, VARIABLE_RESULT, function->range);
  routine->logic = logic_function_of(reader->arena, function, type);
  if (routine->is_pure)
    list_add(reader->program->logic_functions, routine->logic);
  routine->body_start = reader->position;
}

static void read_declaration(SmallReader *reader) {
  PvlFile *file = reader->data;
  PvlRoutine *routine = ARENA_NEW(reader->arena, PvlRoutine);
  routine->everywhere = arena_list(reader->arena);
  routine->contract_start = reader->position;
  while (at_clause(reader))
    pvl_skip_clause(reader);
  routine->contract_end = reader->position;
  Range start = small_peek(reader, 0)->range;
  const SmallToken *name = find_name(reader);
  Function *function = program_add_function(reader->program, name->text, name->range);
  routine->function = function;
  read_signature(reader, routine);
  function->unsupported = function->unsupported_contract = take_unsupported(reader);
  if (g_hash_table_contains(file->by_name, name->text))
    small_error(reader, "name", name->range, "expected a new name, but '%s' is declared already",
                name->text);
  g_hash_table_insert(file->by_name, (void *)function->name, routine);
  list_add(file->routines, routine);
  reader->position = routine->contract_end;
  skip_declaration(reader);
  function->extent = small_range_from(reader, start);
  small_accept(reader, ";");
}

static const Clause *as_kind(Arena *arena, const Clause *clause, GoalKind kind) {
  Clause *copy = arena_copy(arena, clause, sizeof *clause);
  copy->kind = kind;
  return copy;
}

static void read_context(SmallReader *reader, PvlRoutine *routine, const SmallToken *keyword) {
  Arena *arena = reader->arena;
  Contract *contract = routine->function->contract;
  const Clause *clause = small_clause(reader, GOAL_REQUIRES, keyword->range);
  contract_add(arena, contract, SLOT_REQUIRES, clause, ALWAYS);
  contract_add(arena, contract, SLOT_ENSURES, as_kind(arena, clause, GOAL_ENSURES), ALWAYS);
  if (small_token_is(keyword, "context_everywhere"))
    list_add(routine->everywhere, as_kind(arena, clause, GOAL_INVARIANT_INIT));
}

// With or without a measure, it asks that every loop and call in the body terminates.
static void read_decreases(SmallReader *reader, PvlRoutine *routine, Range start) {
  Contract *contract = routine->function->contract;
  if (contract->terminates)
    small_error(reader, "syntax", start, "expected one 'decreases'; a tuple is 'decreases a, b;'");
  contract->decreases = routine->measure = pvl_read_measure(reader, GOAL_DECREASES, start);
  Clause *clause = clause_new(reader->arena, GOAL_TERMINATES, expr_boolean(reader->arena, true),
                              small_range_from(reader, start));
  clause->text = arena_printf(reader->arena, "%s terminates", routine->function->name);
  contract_add(reader->arena, contract, SLOT_TERMINATES, clause, ALWAYS);
}

static void read_contract(SmallReader *reader, PvlRoutine *routine) {
  PvlFile *file = reader->data;
  Contract *contract = contract_new(reader->arena, (Range){0});
  routine->function->contract = contract;
  enter_routine(reader, routine, routine->contract_start);
  Range start = small_peek(reader, 0)->range;
  file->in_annotation = true;
  while (at_clause(reader)) {
    const char *feature = pvl_unsupported_feature(reader);
    const SmallToken *keyword = small_next(reader);
    file->allows_result = small_token_is(keyword, "ensures");
    if (keyword->kind == SMALL_NAME)
      small_unsupported(reader, keyword->range, feature ? feature : keyword->text);
    else if (small_token_is(keyword, "requires"))
      small_contract_clause(reader, contract, GOAL_REQUIRES, keyword->range);
    else if (small_token_is(keyword, "ensures"))
      small_contract_clause(reader, contract, GOAL_ENSURES, keyword->range);
    else if (small_token_is(keyword, "decreases"))
      read_decreases(reader, routine, keyword->range);
    else
      read_context(reader, routine, keyword);
    small_expect(reader, ";");
  }
  contract->range = small_range_from(reader, start);
  if (reader->unsupported.what) {
    *contract = (Contract){.range = contract->range};
    routine->measure = NULL;
  }
  routine->function->unsupported = routine->function->unsupported_contract =
      take_unsupported(reader);
}

static void read_expression_body(SmallReader *reader, PvlRoutine *routine) {
  enter_routine(reader, routine, routine->body_start);
  const Expr *expression = NULL;
  if (small_at(reader, "{")) {
    expression = pvl_read_pure_body(reader);
  } else if (small_accept(reader, "=")) {
    expression = small_expression(reader, routine->logic->type);
    small_expect(reader, ";");
  }
  routine->expression = small_stopped(reader) ? NULL : expression;
  routine->function->unsupported = take_unsupported(reader);
}

static void read_code(SmallReader *reader, PvlRoutine *routine) {
  enter_routine(reader, routine, routine->body_start);
  const Stmt *body = NULL;
  if (small_at(reader, "{")) {
    body = pvl_read_body(reader);
  } else if (routine->expression) {
    Stmt *block = small_block(reader, routine->expression->range);
    const Expr *value = small_evaluate(reader, block, routine->expression);
    small_emit(reader, block, STMT_RETURN, block->range)->value = value;
    body = block;
  }
  routine->function->body = small_stopped(reader) ? NULL : body;
  routine->function->unsupported = take_unsupported(reader);
}

static void read_file(SmallReader *reader) {
  PvlFile file = {.routines = arena_list(reader->arena),
                  .by_name = arena_string_map(reader->arena),
                  .calls = arena_list(reader->arena)};
  reader->data = &file;
  reader->operand = pvl_operand;
  reader->call = pvl_call;
  do
    read_declaration(reader);
  while (!small_at_end(reader));
  FOR_EACH(PvlRoutine, routine, file.routines) {
    if (routine->logic && routine->contract_start < routine->contract_end)
      read_contract(reader, routine);
    if (routine->logic && routine->is_pure && !routine->function->unsupported.what)
      read_expression_body(reader, routine);
  }
  if (!reader->has_error)
    pvl_define(reader);
  FOR_EACH(PvlRoutine, routine, file.routines) {
    if (routine->logic && !routine->function->unsupported.what)
      read_code(reader, routine);
  }
  if (!reader->has_error)
    pvl_tie_calls(reader);
  reader->data = NULL;
}

Program *pvl_load(Arena *arena, const GPtrArray *inputs, const FrontOptions *options,
                  Diagnostics *diagnostics) {
  return small_load(arena, LANGUAGE_PVL, inputs, options, diagnostics, read_file);
}
