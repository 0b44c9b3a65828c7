#include "front/acsl/parser.h"

static void forget_tokens(void *acsl) {
  arena_free(((Acsl *)acsl)->classified.arena);
}

Acsl *acsl_new(Program *program, Diagnostics *diagnostics) {
  Arena *arena = program->arena;
  Acsl *acsl = ARENA_NEW(arena, Acsl);
  *acsl = (Acsl){.program = program,
                 .diagnostics = diagnostics,
                 .symbols = symbols_new(arena),
                 .library = symbols_new(arena),
                 .published = arena_pointer_map(arena),
                 .seen = arena_string_map(arena),
                 .functions = arena_pointer_map(arena),
                 .datatypes = arena_string_map(arena),
                 .records = arena_list(arena),
                 .generics = generics_new(arena),
                 .model_fields = arena_list(arena),
                 .volatiles = arena_list(arena),
                 .spellings = arena_pointer_map(arena),
                 .type_names = arena_string_map(arena),
                 .enclosing = arena_list(arena),
                 .data_clauses = arena_list(arena)};
  return arena_own(arena, acsl, forget_tokens);
}

void acsl_set_library(Acsl *acsl, const char *share_directory) {
  acsl->share = share_directory ? arena_strdup(acsl->program->arena, share_directory) : NULL;
}

void acsl_begin_unit(Acsl *acsl) {
  acsl->symbols = symbols_new(acsl->program->arena);
}

const char *acsl_for_preprocessor(Acsl *acsl, const Annotation *annotation) {
  Arena *scratch = arena_new();
  const Token *tokens = lex_source(scratch, annotation->text, acsl->diagnostics);
  const char *text =
      tokens ? preprocessor_text(acsl->program->arena, tokens, acsl->diagnostics) : NULL;
  arena_free(scratch);
  return text;
}

void acsl_identifiers(Acsl *acsl, const Annotation *annotation, GPtrArray *names) {
  Arena *scratch = arena_new();
  // The annotation may lie in a branch that the preprocessor drops, so its errors must wait.
  const Token *token = lex_source(scratch, annotation->text, diagnostics_new(scratch));
  for (; token && token->kind != TOKEN_END; token++)
    if (token->kind == TOKEN_NAME)
      list_add(names, arena_strdup(acsl->program->arena, token->text));
  arena_free(scratch);
}

static void classify(Parser *parser, void *data) {
  static const char *const of_contracts[] = {
      "requires",  "ensures",    "assigns", "behavior",  "complete", "disjoint",
      "decreases", "terminates", "exits",   "allocates", "frees",    "typically",
      "breaks",    "continues",  "returns", "assumes",   NULL};
  static const char *const of_statements[] = {"assert", "invariant", NULL};
  static const char *const common[] = {
      "requires",  "ensures",   "assigns", "behavior",  "decreases", "terminates",
      "exits",     "allocates", "frees",   "assert",    "check",     "admit",
      "loop",      "ghost",     "logic",   "predicate", "lemma",     "axiom",
      "axiomatic", "inductive", "type",    "calls",     "typically", NULL};
  AnnotationKind *kind = data;
  // Nothing here changes a token.
  parser->acsl->classified = parser->lexed;
  parser->lexed.arena = NULL;
  // Hints go with whatever follows them, and alone they are nothing.
  for (; at_hint(parser); parser_accept(parser, ";")) {
    parser_skip_term(parser);
    if (parser_peek(parser, 1)->kind == TOKEN_END) {
      *kind = ANNOTATION_HINT;
      return;
    }
  }
  if (parser->token->kind == TOKEN_END || starts_definition(parser)) {
    *kind = parser->token->kind == TOKEN_END ? ANNOTATION_EMPTY : ANNOTATION_GLOBAL;
    return;
  }
  if (parser_accept(parser, "for")) {
    do
      parser_name(parser, "a behavior's name");
    while (parser_accept(parser, ","));
    parser_expect(parser, ":");
  }
  bool has_role = parse_role(parser) != CLAUSE_ASSERT;
  const Token *after = parser_peek(parser, 1);
  // After `check`, a keyword may as well be a variable's name.
  bool is_variable = has_role && after->kind == TOKEN_SYMBOL &&
                     !token_is_one_of(after, (const char *[]){"(", "!", "*", "-", "&", "~", NULL});
  if (parser_at(parser, "loop") && !is_variable)
    *kind = ANNOTATION_LOOP;
  else if (token_is_one_of(parser->token, of_contracts) && !is_variable)
    *kind = ANNOTATION_CONTRACT;
  else if (has_role || token_is_one_of(parser->token, of_statements) || at_hint(parser))
    *kind = ANNOTATION_STATEMENT;
  else if (parser_at(parser, "calls"))
    *kind = ANNOTATION_CALLS;
  else
    parser_expected_keyword(parser, "an ACSL keyword", common);
}

// Ghost code is C, which this lexer cannot read.
bool acsl_is_ghost(const Annotation *annotation) {
  Range text = annotation->text;
  const char *at = text.file->text + text.start, *end = text.file->text + text.end;
  while (at < end && (g_ascii_isspace(*at) || *at == '@'))
    at++;
  return end - at >= 5 && g_str_has_prefix(at, "ghost") && !g_ascii_isalnum(at[5]) && at[5] != '_';
}

// Returns whether it was read to the end.
static bool read_annotation(Acsl *acsl, const AcslScope *scope, const Annotation *annotation,
                            void (*read)(Parser *, void *), void *data) {
  Parser parser;
  bool done = parser_open(&parser, acsl, scope, annotation) && parser_attempt(&parser, read, data);
  if (!done && parser.unsupported.what) {
    if (!scope->unsupported)
      diagnostics_add(acsl->diagnostics, SEVERITY_ERROR, "unsupported", parser.unsupported.range,
                      "%s is not supported here", parser.unsupported.what);
    else if (!scope->unsupported->what)
      *scope->unsupported = parser.unsupported;
  }
  parser_close(&parser);
  return done;
}

AnnotationKind acsl_classify(Acsl *acsl, const Annotation *annotation) {
  if (acsl_is_ghost(annotation))
    return ANNOTATION_GHOST;
  AnnotationKind kind = ANNOTATION_UNKNOWN;
  read_annotation(acsl, &(AcslScope){0}, annotation, classify, &kind);
  return kind;
}

static bool can_be_shared(const GPtrArray *symbols) {
  FOR_EACH(const Symbol, symbol, symbols)
    if (symbol->uses_static)
      return false;
  return symbols != NULL;
}

void acsl_read_global(Acsl *acsl, const AcslScope *scope, const Annotation *annotation) {
  Arena *arena = acsl->program->arena;
  const char *key = annotation_key(arena, annotation, NULL);
  GPtrArray *symbols = g_hash_table_lookup(acsl->seen, key);
  if (can_be_shared(symbols)) {
    FOR_EACH(Symbol, symbol, symbols)
      symbols_add(arena, annotation->text.file->is_library ? &acsl->library : &acsl->symbols,
                  symbol);
    return;
  }
  symbols = arena_list(arena);
  g_hash_table_insert(acsl->seen, (void *)key, symbols);
  read_annotation(acsl, scope, annotation, parse_definitions, symbols);
}

void acsl_read_function_contract(Acsl *acsl, const AcslScope *scope, const Annotation *annotation) {
  const char *key = annotation_key(acsl->program->arena, annotation, scope->function);
  if (g_hash_table_add(acsl->seen, (void *)key))
    read_annotation(acsl, scope, annotation, parse_function_contract, (void *)annotation);
}

Contract *acsl_read_statement_contract(Acsl *acsl, const AcslScope *scope,
                                       const Annotation *annotation) {
  Label *old = ARENA_NEW(acsl->program->arena, Label);
  old->name = "Old";
  Contract *contract = contract_new(acsl->program->arena, annotation->comment);
  contract->old = old;
  Arena *arena = acsl->program->arena;
  BehaviorScope own = {
      arena_list(arena), old, {arena_list(arena), arena_list(arena), arena_list(arena)}};
  list_add(acsl->enclosing, arena_copy(acsl->program->arena, &own, sizeof own));
  if (read_annotation(acsl, scope, annotation, parse_statement_contract, contract))
    return contract;
  acsl_leave_statement_contract(acsl);
  return NULL;
}

Abrupt acsl_leave_statement_contract(Acsl *acsl) {
  const BehaviorScope *left = g_ptr_array_remove_index(acsl->enclosing, acsl->enclosing->len - 1);
  return left->abrupt;
}

void acsl_read_loop_contract(Acsl *acsl, const AcslScope *scope, const Annotation *annotation,
                             Loop *loop) {
  // A model of the library is only ever run, so its invariants would be dead weight.
  if (scope->function->is_library && scope->function->contract)
    return;
  AcslScope inside = *scope;
  inside.loop = loop;
  loop->contract.annotation = annotation->comment;
  read_annotation(acsl, &inside, annotation, parse_loop_contract, loop);
}

void acsl_read_statements(Acsl *acsl, const AcslScope *scope, const Annotation *annotation,
                          GPtrArray *statements) {
  read_annotation(acsl, scope, annotation, parse_assertions, statements);
}

const Calls *acsl_read_calls(Acsl *acsl, const AcslScope *scope, const Annotation *annotation) {
  Calls *calls = ARENA_NEW(acsl->program->arena, Calls);
  *calls = (Calls){arena_list(acsl->program->arena), NULL, annotation->comment};
  read_annotation(acsl, scope, annotation, parse_calls, calls);
  return calls;
}

// Returning from main exits with that status. `exits \false` only says that it calls no exit().
static void exit_on_return(Program *program, Function *main) {
  g_autoptr(GHashTable) status = g_hash_table_new(NULL, NULL);
  if (main->result)
    g_hash_table_insert(status, (void *)program->exit_status,
                        expr_variable(program->arena, main->result));
  FOR_EACH(const Clause, clause, main->contract->exits) {
    const Expr *promise = clause->predicate;
    while (promise->kind == EXPR_IMPLIES && clause->behavior)
      promise = promise->operands[1];
    if (promise->kind == EXPR_BOOLEAN)
      continue;
    Clause *copy = arena_copy(program->arena, clause, sizeof *clause);
    copy->predicate = expr_substitute(program->arena, clause->predicate, status);
    if (expr_mentions(copy->predicate, program->exit_status))
      main->unsupported =
          (Unsupported){"the exit status of a main that returns none", clause->range};
    contract_add(program->arena, main->contract, SLOT_ENSURES, copy,
                 (Condition){NULL, clause->behavior});
  }
}

static void finish_declared(Arena *arena, Function *function) {
  contract_bound_deallocations(arena, function->contract);
  // With a spec file, only the contract is the user's, and reports must point there.
  if (!function->is_library && function->range.file && function->range.file->is_library)
    function->range = function->extent = function->contract->range;
}

void acsl_finish(Acsl *acsl) {
  generics_finish(acsl);
  apply_data_clauses(acsl);
  FOR_EACH(Function, function, acsl->program->functions) {
    if (function->contract && !function->body)
      finish_declared(acsl->program->arena, function);
    if (function->contract && function->body && !function->is_static &&
        g_str_equal(function->name, "main"))
      exit_on_return(acsl->program, function);
  }
}
