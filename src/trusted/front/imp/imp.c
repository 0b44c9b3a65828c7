// Hoare triples: {P} statements {Q}. Variables are not declared; one that is indexed is an array,
// and one that is given a truth value holds those.
#include "front/small/reader.h"

#include <string.h>

typedef struct {
  GHashTable *types;    // of the names that are not integers
  GPtrArray *variables; // in the order of their first use
  const Stmt *loop;     // the innermost
} Triple;

static void read_statement(SmallReader *reader, Stmt *block);

// Whether the expression that starts `ahead` has, outside brackets, what only a formula has.
static bool starts_formula(const SmallReader *reader, unsigned ahead) {
  static const char *const marks[] = {"true", "false", "!",  "&&", "||", "==>",    "<==>",   "==",
                                      "!=",   "<",     "<=", ">",  ">=", "forall", "exists", NULL};
  static const char *const ends[] = {";",     "{",      "}",      ":=", "else", "if",
                                     "while", "assert", "assume", "",   NULL};
  bool has_mark = false;
  for (int brackets = 0; !g_strv_contains(ends, small_peek(reader, ahead)->text); ahead++) {
    const SmallToken *token = small_peek(reader, ahead);
    if (small_token_is(token, "?"))
      return false;
    brackets += small_token_is(token, "[") - small_token_is(token, "]");
    has_mark |= brackets == 0 && g_strv_contains(marks, token->text);
  }
  return has_mark;
}

static void find_types(const SmallReader *reader, GHashTable *types) {
  const Type *array = type_container(reader->arena, TYPE_MAP, type_integer());
  int brackets = 0;
  for (unsigned i = 0; small_peek(reader, i)->kind != SMALL_END; i++) {
    const SmallToken *token = small_peek(reader, i);
    brackets += small_token_is(token, "[") - small_token_is(token, "]");
    bool is_indexed = small_token_is(small_peek(reader, i + 1), "[");
    bool is_indexed_in_old = i >= 2 && strcmp(small_peek(reader, i - 2)->text, "old") == 0 &&
                             small_token_is(small_peek(reader, i + 1), ")") &&
                             small_token_is(small_peek(reader, i + 2), "[");
    if (token->kind != SMALL_NAME)
      continue;
    if (is_indexed || is_indexed_in_old)
      g_hash_table_insert(types, (void *)token->text, (void *)array);
    else if (brackets == 0 && small_token_is(small_peek(reader, i + 1), ":=") &&
             !g_hash_table_contains(types, token->text) && starts_formula(reader, i + 2))
      g_hash_table_insert(types, (void *)token->text, (void *)type_boolean());
  }
}

static const Expr *declare_on_first_use(SmallReader *reader) {
  Triple *triple = reader->data;
  const SmallToken *name = small_peek(reader, 0);
  if (name->kind == SMALL_NAME && !small_token_is(small_peek(reader, 1), "(") &&
      !small_lookup(reader, name->text)) {
    const Type *type = g_hash_table_lookup(triple->types, name->text);
    list_add(triple->variables, small_declare_global(reader, name, type ? type : type_integer()));
  }
  return NULL;
}

// Braces hold a formula unless they are empty or hold something that only statements have.
static bool at_formula(const SmallReader *reader) {
  static const char *const marks[] = {":=",    ";",    "{",      "if",     "while",
                                      "break", "skip", "assert", "assume", NULL};
  if (!small_at(reader, "{") || small_token_is(small_peek(reader, 1), "}"))
    return false;
  int brackets = 0;
  for (unsigned i = 1;; i++) {
    const SmallToken *token = small_peek(reader, i);
    brackets += small_token_is(token, "[") - small_token_is(token, "]");
    if (token->kind == SMALL_END || small_token_is(token, "}"))
      return true;
    if (brackets == 0 && g_strv_contains(marks, token->text))
      return false;
  }
}

static bool at_postcondition(const SmallReader *reader) {
  if (!at_formula(reader))
    return false;
  unsigned i = 1;
  while (small_peek(reader, i)->kind != SMALL_END && !small_token_is(small_peek(reader, i), "}"))
    i++;
  return small_peek(reader, i + 1)->kind == SMALL_END;
}

static void read_condition(SmallReader *reader, GoalKind kind, Contract *contract) {
  small_contract_clause(reader, contract, kind, small_next(reader)->range);
  small_expect(reader, "}");
}

// Other notations close a loop or a conditional with a word.
static void reject_closing_word(SmallReader *reader) {
  static const char *const words[] = {"od", "fi", "end", "done", NULL};
  const SmallToken *word = small_peek(reader, 0), *next = small_peek(reader, 1);
  if (g_strv_contains(words, word->text) && !small_token_is(next, ":=") &&
      !small_token_is(next, "["))
    small_error(reader, "syntax", word->range,
                "expected a statement, found '%s': braces group statements", word->text);
}

static bool ends_statement(const SmallReader *reader) {
  const SmallToken *last = reader->tokens->pdata[reader->position - 1];
  return small_at_end(reader) || small_at(reader, ";") || small_at(reader, "{") ||
         small_at(reader, "}") || small_token_is(last, "}") ||
         range_end(last->range).line < range_start(small_peek(reader, 0)->range).line;
}

static void read_statements(SmallReader *reader, Stmt *block) {
  while (!small_at_end(reader) && !small_at(reader, "}") && !at_postcondition(reader)) {
    if (small_accept(reader, ";"))
      continue;
    if (at_formula(reader)) {
      small_assertion(reader, block, CLAUSE_ASSERT, small_next(reader)->range);
      small_expect(reader, "}");
      continue;
    }
    read_statement(reader, block);
    reject_closing_word(reader);
    if (!small_stopped(reader) && !ends_statement(reader))
      small_expected(reader, "';'");
  }
}

// The body of `owner` is one statement, however the next is indented.
static void warn_of_indentation(SmallReader *reader, Range owner, Range body) {
  const SmallToken *next = small_peek(reader, small_at(reader, ";"));
  Position outer = range_start(owner), first = range_start(body), second = range_start(next->range);
  if (next->kind == SMALL_NAME && outer.line < first.line && first.line < second.line &&
      outer.column < first.column && first.column == second.column)
    diagnostics_add(reader->diagnostics, SEVERITY_WARNING, "indentation", next->range,
                    "this statement is outside the '%s' above it: a body of several statements "
                    "needs braces",
                    range_text(reader->arena, owner));
}

static Stmt *read_body(SmallReader *reader, Range owner) {
  Stmt *block = small_block(reader, small_peek(reader, 0)->range);
  read_statement(reader, block);
  warn_of_indentation(reader, owner, block->range);
  block->range = small_range_from(reader, block->range);
  return block;
}

static void read_if(SmallReader *reader, Stmt *block, Range start) {
  const Expr *condition = small_evaluate(reader, block, small_expression(reader, type_boolean()));
  Stmt *choice = small_emit(reader, block, STMT_IF, start);
  choice->value = condition;
  small_accept(reader, "then");
  choice->body = read_body(reader, start);
  if (small_token_is(small_peek(reader, 1), "else"))
    small_accept(reader, ";");
  if (small_accept(reader, "else"))
    choice->otherwise = read_body(reader, start);
  choice->range = small_range_from(reader, start);
}

// [I] or [variant a, b]
static void read_annotation(SmallReader *reader, LoopContract *contract) {
  Range start = small_next(reader)->range;
  const SmallToken *second = small_peek(reader, 1);
  bool starts_measure = second->kind == SMALL_NAME || second->kind == SMALL_NUMBER ||
                        small_token_is(second, "(") || small_token_is(second, "-");
  if (small_at_name(reader, "variant") && starts_measure) {
    if (contract->variant)
      small_error(reader, "syntax", start, "expected one variant; a tuple is [variant a, b]");
    small_next(reader);
    contract->variant = small_measure(reader, GOAL_VARIANT, start);
  } else {
    small_invariant(reader, contract, start);
  }
  small_expect(reader, "]");
  contract->annotation = small_range_from(reader, start);
}

static void read_while(SmallReader *reader, Stmt *block, Range start) {
  Triple *triple = reader->data;
  Stmt *loop = small_emit(reader, block, STMT_LOOP, start);
  loop->loop->visible = triple->variables;
  loop->loop->contract.invariants = arena_list(reader->arena);
  while (small_at(reader, "["))
    read_annotation(reader, &loop->loop->contract);
  Stmt *turn = small_loop_test(reader, loop, small_expression(reader, type_boolean()));
  small_accept(reader, "do");
  const Stmt *outer = triple->loop;
  triple->loop = loop;
  list_add(turn->statements, read_body(reader, start));
  triple->loop = outer;
  turn->range = loop->range = small_range_from(reader, start);
}

static void read_assignment(SmallReader *reader, Stmt *block) {
  declare_on_first_use(reader);
  const SmallToken *name = small_next(reader);
  const Variable *variable = small_lookup(reader, name->text);
  const Expr *index = NULL;
  if (small_accept(reader, "[")) {
    index = small_evaluate(reader, block, small_expression(reader, type_integer()));
    small_expect(reader, "]");
  }
  small_expect(reader, ":=");
  if (small_stopped(reader))
    return;
  const Expr *target = small_variable(reader, variable, name->range);
  const Expr *value = small_expression(reader, index ? type_integer() : variable->type);
  value = small_evaluate(reader, block, value);
  Range range = small_range_from(reader, name->range);
  if (index)
    value = small_node(reader, EXPR_WITH_INDEX, variable->type, range, 3,
                       (const Expr *[]){target, index, value});
  list_add(block->statements, stmt_assign(reader->arena, target, value, range));
}

static void read_statement(SmallReader *reader, Stmt *block) {
  const Triple *triple = reader->data;
  Range start = small_peek(reader, 0)->range;
  small_enter(reader);
  reject_closing_word(reader);
  if (small_accept(reader, "{")) {
    read_statements(reader, block);
    small_expect(reader, "}");
  } else if (small_accept(reader, "if")) {
    read_if(reader, block, start);
  } else if (small_accept(reader, "while")) {
    read_while(reader, block, start);
  } else if (small_accept(reader, "break")) {
    if (!triple->loop)
      small_error(reader, "syntax", start, "expected a loop around this 'break'");
    small_emit(reader, block, STMT_LEAVE, start)->leaves = triple->loop;
  } else if (small_accept(reader, "assert")) {
    small_assertion(reader, block, CLAUSE_ASSERT, start);
  } else if (small_accept(reader, "assume")) {
    small_assertion(reader, block, CLAUSE_ADMIT, start);
  } else if (small_accept(reader, "skip")) {
    small_emit(reader, block, STMT_BLOCK, start);
  } else if (small_peek(reader, 0)->kind == SMALL_NAME) {
    read_assignment(reader, block);
  } else {
    small_expected(reader, "a statement");
  }
  small_leave(reader);
}

// Textbooks put conditions in comments, where they would silently ask for nothing.
static void warn_of_commented_condition(SmallReader *reader) {
  const char *comment = g_strrstr(reader->file->text, "# {");
  if (!comment)
    return;
  uint32_t offset = (uint32_t)(comment - reader->file->text);
  diagnostics_add(reader->diagnostics, SEVERITY_WARNING, "comment",
                  (Range){reader->file, offset, offset + 3},
                  "the triple has no postcondition: what follows '#' is a comment");
}

static void read_triple(SmallReader *reader) {
  Triple triple = {arena_string_map(reader->arena), arena_list(reader->arena), NULL};
  reader->data = &triple;
  reader->operand = declare_on_first_use;
  find_types(reader, triple.types);
  if (small_at_end(reader))
    small_expected(reader, "a Hoare triple");
  Function *function = small_main(reader);
  Stmt *body = small_block(reader, function->extent);
  function->body = body;
  if (at_formula(reader))
    read_condition(reader, GOAL_REQUIRES, function->contract);
  read_statements(reader, body);
  if (at_postcondition(reader))
    read_condition(reader, GOAL_ENSURES, function->contract);
  else if (!small_at_end(reader))
    small_expected(reader, "a statement");
  else if (!small_stopped(reader))
    warn_of_commented_condition(reader);
  reader->data = NULL;
}

Program *imp_load(Arena *arena, const GPtrArray *inputs, const FrontOptions *options,
                  Diagnostics *diagnostics) {
  return small_load(arena, LANGUAGE_IMP, inputs, options, diagnostics, read_triple);
}
