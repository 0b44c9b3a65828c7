// Global annotations. All the headings of one annotation are read before any body, so that its
// definitions can be mutually recursive.
#include "front/acsl/parser.h"

typedef struct {
  Token *start, *body;
  const Token *name;
  GPtrArray *labels; // those written; else the one that it gets if it turns out to read memory
  bool has_written_labels;
  LogicFunction *function;
  Lemma *lemma;
  ClauseRole role;
  GPtrArray *axioms; // of the axiomatic around it, if any
  GPtrArray *cases;  // Definition
  GPtrArray *symbols;
  GPtrArray *type_variables; // their names; may be NULL
  bool is_data_clause;
} Definition;

typedef struct {
  GPtrArray *definitions, *symbols;
} Batch;

static const char *const keywords[] = {"logic",     "predicate", "lemma",  "axiom",    "axiomatic",
                                       "inductive", "type",      "global", "volatile", "model",
                                       "module",    "import",    "strong", "weak",     NULL};

bool starts_definition(const Parser *parser) {
  bool has_role = parser_at(parser, "check") || parser_at(parser, "admit");
  return has_role ? token_is(parser_peek(parser, 1), "lemma")
                  : token_is_one_of(parser->token, keywords);
}

static Symbol *declare(Parser *parser, const Definition *definition, Symbol symbol) {
  symbol.name = arena_strdup(parser->arena, definition->name->text);
  symbol.range = definition->name->range;
  Symbol *kept = arena_copy(parser->arena, &symbol, sizeof symbol);
  symbols_declare(parser, kept);
  list_add(definition->symbols, kept);
  return kept;
}

// Past the `<A, B>` at `token`, whose names `names` gets unless it is NULL. `token` if there is
// none.
static const Token *skip_type_variables(const Token *token, GPtrArray *names) {
  const Token *at = token;
  while (token_is(at, at == token ? "<" : ",") && at[1].kind == TOKEN_NAME)
    at += 2;
  if (at == token || !token_is(at, ">"))
    return token;
  for (const Token *name = token + 1; names && name < at; name += 2)
    list_add(names, name->text);
  return at + 1;
}

static void parse_type_variables(Parser *parser, Definition *definition) {
  GPtrArray *names = arena_list(parser->scratch);
  parser->token += skip_type_variables(parser->token, names) - parser->token;
  if (names->len)
    parser->type_variables = definition->type_variables = names;
}

static const char *parse_name_and_labels(Parser *parser, Definition *definition) {
  definition->name = parser->token;
  const char *name = parser_name(parser, "a name");
  parse_type_variables(parser, definition);
  definition->labels = arena_list(parser->arena);
  definition->has_written_labels = at_label_list(parser) && parser_next(parser);
  do {
    Label *label = ARENA_NEW(parser->arena, Label);
    label->name = definition->has_written_labels ? parser_name(parser, "a label") : "Here";
    FOR_EACH(const Label, earlier, definition->labels)
      if (g_str_equal(earlier->name, label->name))
        parser_fail(parser, "name", parser->token[-1].range, "the label '%s' is declared twice",
                    label->name);
    list_add(definition->labels, label);
  } while (definition->has_written_labels && parser_accept(parser, ","));
  if (definition->has_written_labels)
    parser_expect(parser, "}");
  parse_type_variables(parser, definition);
  return name;
}

static GPtrArray *starting_labels(Parser *parser, const Definition *definition) {
  return definition->has_written_labels ? definition->labels : arena_list(parser->arena);
}

// Past the next semicolon, or the braces that end an inductive definition or a module.
static void skip_body(Parser *parser, bool is_braced) {
  while (is_braced && parser->token->kind != TOKEN_END &&
         (!parser_at(parser, "{") || at_label_list(parser)))
    parser_next(parser);
  if (!is_braced) {
    parser_skip_term(parser);
    parser_accept(parser, ";");
    return;
  }
  int depth = 0;
  do
    depth += token_nesting(parser_next(parser));
  while (depth > 0 && parser->token->kind != TOKEN_END);
}

// In `logic A first<A>(...)` the type variable comes before its binder.
static void find_function_name(Parser *parser, Definition *definition) {
  static const char *const followers[] = {"(", "{", "=", ";", "reads", NULL};
  Token *start = parser->token;
  while (parser->token->kind != TOKEN_END &&
         !(is_name(parser->token) &&
           token_is_one_of(skip_type_variables(parser->token + 1, NULL), followers)))
    parser_next(parser);
  if (parser->token->kind != TOKEN_END)
    parse_name_and_labels(parser, definition);
  parser->token = start;
}

static void read_function_heading(Parser *parser, Definition *definition, bool is_predicate) {
  find_function_name(parser, definition);
  LogicFunction *function = ARENA_NEW(parser->arena, LogicFunction);
  function->type = is_predicate ? type_boolean() : parse_result_type(parser);
  function->name = parse_name_and_labels(parser, definition);
  function->range = definition->name->range;
  function->labels = starting_labels(parser, definition);
  function->parameters = parse_parameters(parser);
  function->axioms = definition->axioms;
  function->is_library = parser->is_library;
  unbind(parser, function->parameters->len);
  declare(parser, definition, (Symbol){.kind = SYMBOL_FUNCTION, .function = function});
  definition->function = function;
  generics_add_function(parser->acsl, function, list_length(definition->type_variables));
}

Lemma *lemma_new(Arena *arena, const char *name, Range range) {
  Lemma *lemma = ARENA_NEW(arena, Lemma);
  *lemma = (Lemma){.name = name,
                   .range = range,
                   .labels = arena_list(arena),
                   .clause = clause_new(arena, GOAL_LEMMA, expr_boolean(arena, true), range),
                   .is_library = range.file && range.file->is_library};
  return lemma;
}

static void read_lemma_heading(Parser *parser, Definition *definition, bool is_axiom) {
  const char *name = parse_name_and_labels(parser, definition);
  definition->lemma = lemma_new(parser->arena, name, definition->name->range);
  definition->lemma->labels = starting_labels(parser, definition);
  definition->lemma->is_axiom = is_axiom;
  parser_expect(parser, ":");
}

static void read_type(Parser *parser, Definition *definition) {
  definition->name = parser->token;
  const char *name = parser_name(parser, "the type's name");
  parse_type_variables(parser, definition);
  bool is_defined = parser_accept(parser, "=");
  bool is_record = is_defined && parser_accept(parser, "{");
  bool is_sum = is_defined && !is_record && at_constructors(parser);
  unsigned count = list_length(definition->type_variables);
  const Type *type = is_defined && !is_sum && !is_record
                         ? parse_type(parser)
                         : abstract_type(parser->acsl, new_family(parser->acsl, name),
                                         type_variables(parser->acsl, count));
  declare(parser, definition, (Symbol){.kind = SYMBOL_TYPE, .type = type, .type_variables = count});
  if (is_sum)
    parse_constructors(parser, type, definition->symbols);
  if (is_record)
    parse_record(parser, type);
  if (!parser_at(parser, ";"))
    parser_expect(parser, ";");
}

static void read_heading(Parser *parser, void *data) {
  Definition *definition = data;
  if (!starts_definition(parser))
    parser_expected_keyword(parser, "a logic definition", keywords);
  parser->type_variables = NULL;
  definition->is_data_clause = at_data_clause(parser);
  if (definition->is_data_clause) {
    if (!parser_accept(parser, "strong"))
      parser_accept(parser, "weak");
    if (parser_accept(parser, "type") && parser_accept(parser, "invariant"))
      read_function_heading(parser, definition, true);
    return;
  }
  definition->role = parse_role(parser);
  const Token *keyword = parser_next(parser);
  if (token_is(keyword, "logic") || token_is(keyword, "predicate") ||
      token_is(keyword, "inductive")) {
    read_function_heading(parser, definition, !token_is(keyword, "logic"));
  } else if (token_is(keyword, "lemma") || token_is(keyword, "axiom")) {
    read_lemma_heading(parser, definition,
                       token_is(keyword, "axiom") || definition->role == CLAUSE_ADMIT);
    declare(parser, definition, (Symbol){.kind = SYMBOL_LEMMA});
  } else if (token_is(keyword, "type")) {
    read_type(parser, definition);
  } else if (token_is(keyword, "model")) {
    definition->name = parse_model(parser);
    if (definition->name)
      parser_unsupported(parser, definition->name->range, "a model variable");
  } else {
    parser->acsl->has_unread_names = true;
    parser_unsupported(parser, keyword->range,
                       arena_printf(parser->scratch, "a '%s' declaration", keyword->text));
  }
}

// A name that cannot be declared makes its users unsupported. Anything else that cannot be read
// promises something, so it stands in the report as a lemma that is unsupported.
static void keep_unsupported_heading(Parser *parser, Definition *definition) {
  static const char *const declarers[] = {"logic", "predicate", "inductive", "type", "model", NULL};
  const Token *start = definition->start;
  Unsupported why = parser->unsupported;
  if (definition->name && (token_is_one_of(start, declarers) || definition->is_data_clause)) {
    bool is_type = token_is(start, "type") && !definition->is_data_clause;
    const GPtrArray *begun = symbols_find(parser, SYMBOL_TYPE, definition->name->text);
    if (is_type && begun)
      ((Symbol *)begun->pdata[0])->unsupported = why.what;
    else
      declare(parser, definition,
              (Symbol){.kind = is_type ? SYMBOL_TYPE : SYMBOL_FUNCTION, .unsupported = why.what});
    // Its constructors or fields have not all been declared.
    parser->acsl->has_unread_names |= is_type;
  } else if (!definition->is_data_clause) {
    const Token *name = definition->name ? definition->name : start;
    definition->lemma =
        lemma_new(parser->arena, arena_strdup(parser->arena, name->text), name->range);
    definition->lemma->unsupported = why;
  }
}

// False after an error.
static bool read_headings(Parser *parser, Batch *batch, GPtrArray *axioms) {
  while (parser->token->kind != TOKEN_END && !(axioms && parser_at(parser, "}"))) {
    if (at_hint(parser)) {
      skip_hint(parser, parser->token);
      continue;
    }
    if (!axioms && parser_accept(parser, "axiomatic")) {
      parser_name(parser, "the axiomatic's name");
      parser_expect(parser, "{");
      if (!read_headings(parser, batch, arena_list(parser->arena)))
        return false;
      parser_expect(parser, "}");
      continue;
    }
    Definition *definition = ARENA_NEW(parser->scratch, Definition);
    *definition = (Definition){.start = parser->token, .axioms = axioms, .symbols = batch->symbols};
    if (parser_attempt(parser, read_heading, definition)) {
      definition->body = parser->token;
    } else if (parser->unsupported.what) {
      parser->token = definition->start;
      keep_unsupported_heading(parser, definition);
    } else {
      return false;
    }
    list_add(batch->definitions, definition);
    if (!definition->body || !token_is(definition->start, "model"))
      skip_body(parser,
                token_is(definition->start, "inductive") || token_is(definition->start, "module"));
  }
  return true;
}

static void enter(Parser *parser, const Definition *definition) {
  parser->labels = definition->labels;
  parser->type_variables = definition->type_variables;
  parser->here = definition->labels->pdata[0];
}

static void require_labelled_reads(Parser *parser, const Expr *expr) {
  const Expr *read = parser->labels->len > 1 ? find_state_read(expr, false) : NULL;
  if (read && !(read->kind == EXPR_VARIABLE && read->variable->read_only))
    parser_fail(parser, "type", read->range,
                "this reads memory, and the definition has several labels: write \\at(..., %s)",
                parser->here->name);
}

static void read_lemma_body(Parser *parser, const Definition *definition) {
  enter(parser, definition);
  Clause *clause = parse_clause(parser, definition->start, GOAL_LEMMA, definition->role);
  require_labelled_reads(parser, clause->predicate);
  clause->name = definition->lemma->name;
  definition->lemma->clause = clause;
}

static void read_cases(Parser *parser, Definition *definition) {
  definition->cases = arena_list(parser->scratch);
  GPtrArray *lemmas = arena_list(parser->arena);
  parser_expect(parser, "{");
  while (!parser_accept(parser, "}")) {
    Definition *rule = ARENA_NEW(parser->scratch, Definition);
    rule->start = parser->token;
    parser_expect(parser, "case");
    rule->type_variables = definition->type_variables;
    read_lemma_heading(parser, rule, true);
    if (list_length(rule->type_variables) > list_length(definition->type_variables))
      parser_unsupported(parser, rule->name->range, "a case with type variables of its own");
    read_lemma_body(parser, rule);
    list_add(definition->cases, rule);
    list_add(lemmas, rule->lemma);
  }
  definition->function->cases = lemmas;
}

static void read_function_body(Parser *parser, const Definition *definition) {
  LogicFunction *function = definition->function;
  enter(parser, definition);
  g_ptr_array_extend(parser->bound, function->parameters, NULL, NULL);
  if (parser_accept(parser, "reads"))
    function->reads = parse_reads(parser);
  if (parser_accept(parser, "=")) {
    function->body = convert(parser, parse_term(parser), function->type);
    require_labelled_reads(parser, function->body);
  }
  if (!function->body && !parser_at(parser, ";"))
    parser_expected(parser, "'=' or ';'");
  parser_expect(parser, ";");
  unbind(parser, function->parameters->len);
}

static void read_body(Parser *parser, void *data) {
  Definition *definition = data;
  parser->token = definition->body;
  if (definition->lemma)
    read_lemma_body(parser, definition);
  else if (token_is(definition->start, "inductive"))
    read_cases(parser, definition);
  else if (definition->function)
    read_function_body(parser, definition);
}

static void walk_definition(const Definition *definition, ExprVisit visit, void *data) {
  if (definition->lemma)
    expr_walk(definition->lemma->clause->predicate, visit, data);
  FOR_EACH(const Definition, rule, definition->cases)
    walk_definition(rule, visit, data);
  if (!definition->function)
    return;
  expr_walk(definition->function->body, visit, data);
  FOR_EACH(const Expr, location, definition->function->reads)
    expr_walk(location, visit, data);
}

static bool note_state_read(const Expr *expr, void *reads) {
  *(bool *)reads |= find_state_read(expr, true) != NULL;
  return false;
}

static bool note_unsupported(const Expr *expr, void *data) {
  Unsupported *found = data;
  if (expr->kind == EXPR_APPLY && !found->what && expr->logic_function->unsupported.what)
    *found = (Unsupported){expr->logic_function->unsupported.what, expr->range};
  return true;
}

// Gives a definition the label that it left implicit, and what it inherits of `unsupported`.
// Returns whether anything changed.
static bool settle(const Definition *definition) {
  bool changed = false;
  FOR_EACH(const Definition, rule, definition->cases)
    changed |= settle(rule);
  LogicFunction *function = definition->function;
  if (!function && !definition->lemma)
    return false;
  GPtrArray *labels = function ? function->labels : definition->lemma->labels;
  bool reads = false;
  if (labels->len == 0 && definition->labels)
    walk_definition(definition, note_state_read, &reads);
  if (reads)
    list_add(labels, definition->labels->pdata[0]);
  Unsupported *unsupported = function ? &function->unsupported : &definition->lemma->unsupported;
  if (unsupported->what)
    return changed || reads;
  walk_definition(definition, note_unsupported, unsupported);
  // Without one of its axioms, a declared function would have counterexamples that are none.
  if (function && !function->body)
    FOR_EACH(const Lemma, axiom, function->axioms)
      if (axiom->unsupported.what)
        *unsupported = axiom->unsupported;
  return changed || reads || unsupported->what;
}

static void add_to_program(Parser *parser, const Definition *definition) {
  Program *program = parser->acsl->program;
  if (definition->function && definition->function->cases &&
      !definition->function->unsupported.what)
    check_inductive(parser, definition->function);
  if (parser->is_library)
    return;
  if (definition->function)
    list_add(program->logic_functions, definition->function);
  if (!definition->lemma)
    return;
  list_add(program->lemmas, definition->lemma);
  generics_add_lemma(parser->acsl, definition->lemma, list_length(definition->type_variables),
                     definition->lemma->is_axiom ? definition->axioms : NULL);
}

void parse_definitions(Parser *parser, void *symbols) {
  Batch batch = {arena_list(parser->scratch), symbols};
  if (!read_headings(parser, &batch, NULL))
    return;
  FOR_EACH(Definition, definition, batch.definitions) {
    if (definition->body && !parser_attempt(parser, read_body, definition)) {
      if (!parser->unsupported.what)
        return;
      *(definition->lemma ? &definition->lemma->unsupported : &definition->function->unsupported) =
          parser->unsupported;
    }
    if (definition->lemma && definition->axioms &&
        (definition->lemma->is_axiom || token_is(definition->start, "axiom")))
      list_add(definition->axioms, definition->lemma);
    settle(definition);
  }
  for (bool changed = true; changed;) {
    changed = false;
    FOR_EACH(const Definition, definition, batch.definitions)
      changed |= settle(definition);
  }
  // The library's definitions may be read in the middle of one of the user's.
  const GPtrArray *instances = parser->is_library ? NULL : generics_complete(parser->acsl);
  FOR_EACH(const LogicFunction, predicate, instances)
    check_inductive(parser, predicate);
  FOR_EACH(const Definition, definition, batch.definitions) {
    add_to_program(parser, definition);
    if (!definition->is_data_clause)
      continue;
    parser->token = definition->start;
    if (!read_data_clause(parser, definition->function))
      return;
    // The nameless symbol keeps one that speaks of static variables from being shared.
    list_add(batch.symbols, arena_copy(parser->arena, &(Symbol){.kind = SYMBOL_LEMMA, .name = ""},
                                       sizeof(Symbol)));
  }
  FOR_EACH(Symbol, symbol, batch.symbols)
    symbol->uses_static = parser->uses_static;
}
