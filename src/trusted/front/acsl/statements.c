// Annotations inside a body: those of loops, assertions, and the targets of an indirect call.
#include "front/acsl/parser.h"

static void read_loop_variant(Parser *parser, LoopContract *contract, const Token *start) {
  const Measure *variant = parse_measure(parser, start, GOAL_VARIANT);
  if (!loop_set_variant(contract, variant))
    parser_fail(parser, "syntax", variant->clause->range,
                "a loop has one variant; write a tuple as 'loop variant a, b;'");
}

static void read_loop_clause(Parser *parser, LoopContract *contract, Condition when) {
  static const char *const keywords[] = {"invariant", "assigns", "variant", "allocates",
                                         "frees",     "unroll",  "pragma",  NULL};
  const Token *start = parser->token;
  ClauseRole role = parse_role(parser);
  parser_expect(parser, "loop");
  if (role != CLAUSE_ASSERT && !parser_at(parser, "invariant"))
    parser_expect(parser, "invariant");
  if (parser_accept(parser, "invariant")) {
    loop_add_invariant(parser->arena, contract,
                       parse_clause(parser, start, GOAL_INVARIANT_INIT, role), when);
  } else if (parser_accept(parser, "assigns")) {
    loop_add_frame(parser->arena, contract, parse_frame(parser, start, GOAL_LOOP_ASSIGNS), when);
  } else if (parser_accept(parser, "variant")) {
    read_loop_variant(parser, contract, start);
  } else if (parser_accept(parser, "allocates")) {
    loop_add_lifetimes(parser->arena, contract, FRAME_ALLOCATES, parse_allocation(parser, start),
                       when);
  } else if (parser_accept(parser, "frees")) {
    loop_add_lifetimes(parser->arena, contract, FRAME_FREES, parse_allocation(parser, start), when);
  } else if (parse_unrolling(parser, contract)) {
    return;
  } else if (at_hint(parser)) {
    skip_hint(parser, start);
  } else {
    parser_expected_keyword(parser, "'invariant', 'assigns' or 'variant'", keywords);
  }
}

void parse_loop_contract(Parser *parser, void *loop) {
  Condition when = ALWAYS;
  while (parser->token->kind != TOKEN_END) {
    if (parser_at(parser, "for"))
      when = parse_for(parser);
    read_loop_clause(parser, &((Loop *)loop)->contract, parser_repeat_condition(parser, when));
  }
}

void parse_assertions(Parser *parser, void *statements) {
  static const char *const keywords[] = {"assert", "check", "admit", NULL};
  while (parser->token->kind != TOKEN_END) {
    Condition when = parse_for(parser);
    const Token *start = parser->token;
    if (at_hint(parser)) {
      skip_hint(parser, start);
      continue;
    }
    ClauseRole role = parse_role(parser);
    // An invariant among statements must hold whenever control is there, as an assertion must.
    bool is_invariant = !parser->scope->find_name(parser->scope->data, "invariant").variable &&
                        parser_accept(parser, "invariant");
    if (!is_invariant && !parser_accept(parser, "assert") && role == CLAUSE_ASSERT)
      parser_expected_keyword(parser, "'assert', 'check' or 'admit'", keywords);
    statements_add_clause(parser->arena, statements, parse_clause(parser, start, GOAL_ASSERT, role),
                          when);
  }
}

void parse_calls(Parser *parser, void *data) {
  Calls *calls = data;
  parser->names_functions = true;
  calls->condition = parse_for(parser).holds;
  while (parser->token->kind != TOKEN_END) {
    if (parser_at(parser, "for"))
      parser_unsupported(parser, parser->token->range, "several `calls` for different behaviors");
    parser_expect(parser, "calls");
    GPtrArray *parts = arena_list(parser->scratch);
    do
      flatten_union(parse_term(parser), parts);
    while (parser_accept(parser, ","));
    parser_expect(parser, ";");
    FOR_EACH(const Expr, part, parts) {
      if (part->kind != EXPR_FUNCTION)
        parser_fail(parser, "type", part->range, "'calls' lists functions by name");
      list_add(calls->targets, part->function);
    }
  }
}
