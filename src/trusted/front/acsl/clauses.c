// The pieces that contracts, loop annotations and assertions have in common.
#include "front/acsl/parser.h"

ClauseRole parse_role(Parser *parser) {
  return parser_accept(parser, "check")   ? CLAUSE_CHECK
         : parser_accept(parser, "admit") ? CLAUSE_ADMIT
                                          : CLAUSE_ASSERT;
}

// The first of the names in front of a clause's term, or NULL.
static const char *parse_names(Parser *parser) {
  const char *first = NULL;
  const Token *after = parser->token;
  while (after->kind == TOKEN_STRING)
    after++;
  // A name may be several strings in a row.
  if (after > parser->token && token_is(after, ":"))
    parser->token += after - parser->token - 1;
  while ((parser->token->kind == TOKEN_NAME || parser->token->kind == TOKEN_STRING) &&
         token_is(parser->token + 1, ":") && !at_qualified_name(parser)) {
    first = first ? first : arena_strdup(parser->arena, parser->token->text);
    parser->token += 2;
  }
  return first;
}

Clause *parse_clause(Parser *parser, const Token *start, GoalKind kind, ClauseRole role) {
  const char *name = parse_names(parser);
  const Expr *predicate = parse_predicate(parser);
  Clause *clause = clause_new(parser->arena, kind, predicate, predicate->range);
  parser_expect(parser, ";");
  clause->whole = parser_since(parser, start);
  clause->role = role;
  clause->name = name;
  return clause;
}

Condition parser_repeat_condition(Parser *parser, Condition when) {
  parser_repeat(parser, when.holds);
  return when;
}

// For a frame or a measure, which has no predicate. Takes the semicolon.
static Clause *finish_bare_clause(Parser *parser, const Token *start, GoalKind kind,
                                  const char *name) {
  Clause *clause = clause_new(parser->arena, kind, NULL, parser_since(parser, start));
  parser_expect(parser, ";");
  clause->whole = parser_since(parser, start);
  clause->name = name;
  return clause;
}

// No proof uses what a location depends on, so once in a run is enough to say so.
static void note_dependencies(Parser *parser, const Token *from) {
  if (!parser->is_library && g_hash_table_add(parser->acsl->seen, (void *)"\\from"))
    diagnostics_add(parser->acsl->diagnostics, SEVERITY_NOTE, "ignored", parser_since(parser, from),
                    "what follows \\from is neither proved nor used, here or elsewhere");
}

Frame *parse_frame(Parser *parser, const Token *start, GoalKind kind) {
  Frame *frame = ARENA_NEW(parser->arena, Frame);
  const char *name = parse_names(parser);
  frame->locations = parse_locations(parser);
  const Token *from = parser->token;
  if (parser_accept(parser, "\\from")) {
    do
      parse_term(parser);
    while (parser_accept(parser, ","));
    note_dependencies(parser, from);
  }
  if (parser_at(parser, "="))
    parser_unsupported(parser, parser->token->range, "a functional expression in an assigns");
  frame->clause = finish_bare_clause(parser, start, kind, name);
  return frame;
}

Frame *parse_allocation(Parser *parser, const Token *start) {
  Frame *frame = ARENA_NEW(parser->arena, Frame);
  const char *name = parse_names(parser);
  frame->locations = arena_list(parser->arena);
  do
    flatten_union(parse_term(parser), frame->locations);
  while (parser_accept(parser, ","));
  frame->clause = finish_bare_clause(parser, start, GOAL_ASSIGNS, name);
  FOR_EACH(const Expr, part, frame->locations)
    if (expr_member_type(part)->kind != TYPE_POINTER)
      parser_fail(parser, "type", part->range, "expected a pointer here, but this has type '%s'",
                  parser_type_text(parser, part->type));
  return frame;
}

// Whether the measure is written (a, b).
static bool at_tuple(const Parser *parser) {
  if (!parser_at(parser, "("))
    return false;
  int depth = 0;
  bool has_comma = false;
  const Token *token = parser->token;
  do {
    has_comma |= depth == 1 && token_is(token, ",");
    depth += token_nesting(token++);
  } while (depth > 0 && token->kind != TOKEN_END);
  return has_comma && (token_is(token, ";") || token_is(token, "for"));
}

static void parse_relation(Parser *parser, Measure *measure) {
  const Token *token = parser->token;
  const char *name = parser_name(parser, "a predicate's name");
  if (measure->components->len != 1)
    parser_unsupported(parser, token->range, "a relation on tuples");
  if (!symbols_find(parser, SYMBOL_FUNCTION, name)) {
    GPtrArray *names = arena_list(parser->scratch);
    symbols_list(parser, SYMBOL_FUNCTION, names);
    parser_fail(parser, "name", token->range, "unknown predicate '%s'%s", name,
                parser_suggest(parser, name, names));
  }
  GPtrArray *pair = arena_list(parser->scratch);
  list_add(pair, measure->components->pdata[0]);
  list_add(pair, measure->components->pdata[0]);
  const Expr *related = apply_named(parser, name, NULL, pair, token->range);
  if (related->type->kind != TYPE_BOOLEAN ||
      !type_equal(related->operands[0]->type, related->operands[1]->type))
    parser_fail(parser, "type", token->range, "'%s' must be a predicate on two values of one type",
                name);
  if (related->logic_function->labels->len)
    parser_unsupported(parser, token->range, "a measure's relation that reads memory");
  measure->relation = related->logic_function;
  measure->components->pdata[0] = (void *)related->operands[0];
}

Measure *parse_measure(Parser *parser, const Token *start, GoalKind kind) {
  Measure *measure = ARENA_NEW(parser->arena, Measure);
  measure->components = arena_list(parser->arena);
  const char *name = parse_names(parser);
  bool is_enclosed = at_tuple(parser) && parser_next(parser);
  do
    list_add(measure->components, parse_term(parser));
  while (parser_accept(parser, ","));
  if (is_enclosed)
    parser_expect(parser, ")");
  if (parser_accept(parser, "for"))
    parse_relation(parser, measure);
  else
    FOR_EACH(const Expr, component, measure->components)
      convert(parser, component, type_integer());
  measure->clause = finish_bare_clause(parser, start, kind, name);
  return measure;
}
