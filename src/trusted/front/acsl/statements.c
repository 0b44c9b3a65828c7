// Annotations inside a body: those of loops, assertions, and the targets of an indirect call.
#include "front/acsl/parser.h"

typedef struct {
  LoopContract *contract;
  const Expr *premise; // of the last `for`
  const char *behavior;
} LoopReading;

static void read_loop_assigns(Parser *parser, const LoopReading *reading, const Token *start) {
  Frame *frame = parse_frame(parser, start, GOAL_LOOP_ASSIGNS);
  frame->condition = reading->premise;
  FOR_EACH(Frame, earlier, reading->contract->assigns)
    if (expr_equal(earlier->condition, frame->condition)) {
      merge_frames(parser, earlier, frame);
      return;
    }
  if (!reading->contract->assigns)
    reading->contract->assigns = arena_list(parser->arena);
  list_add(reading->contract->assigns, frame);
}

static void read_loop_variant(Parser *parser, const LoopReading *reading, const Token *start) {
  const Measure *variant = parse_measure(parser, start, GOAL_VARIANT);
  if (reading->contract->variant)
    parser_fail(parser, "syntax", variant->clause->range,
                "a loop has one variant; write a tuple as 'loop variant a, b;'");
  reading->contract->variant = variant;
}

// Hints for other analysers promise nothing, so there is nothing to prove of them.
static void skip_hint(Parser *parser, const Token *start) {
  parser_skip_term(parser);
  diagnostics_add(parser->acsl->diagnostics, SEVERITY_NOTE, "ignored", parser_since(parser, start),
                  "this hint for another analyser plays no part in the proof");
  parser_expect(parser, ";");
}

static void read_loop_clause(Parser *parser, const LoopReading *reading) {
  static const char *const keywords[] = {"invariant", "assigns", "variant", "allocates",
                                         "frees",     "unroll",  "pragma",  NULL};
  const Token *start = parser->token;
  ClauseRole role = parse_role(parser);
  parser_expect(parser, "loop");
  if (role != CLAUSE_ASSERT && !parser_at(parser, "invariant"))
    parser_expect(parser, "invariant");
  if (parser_accept(parser, "invariant")) {
    Clause *clause = parse_clause(parser, start, GOAL_INVARIANT_INIT, role);
    clause->behavior = reading->behavior;
    add_clause(parser, &reading->contract->invariants, clause, reading->premise);
  } else if (parser_accept(parser, "assigns")) {
    read_loop_assigns(parser, reading, start);
  } else if (parser_accept(parser, "variant")) {
    read_loop_variant(parser, reading, start);
  } else if (parser_at(parser, "allocates") || parser_at(parser, "frees")) {
    parser_unsupported(parser, parser->token->range, "'loop allocates' or 'loop frees'");
  } else if (parser_at(parser, "unroll") || parser_at(parser, "pragma")) {
    skip_hint(parser, start);
  } else {
    parser_expected_keyword(parser, "'invariant', 'assigns' or 'variant'", keywords);
  }
}

void parse_loop_contract(Parser *parser, void *loop) {
  LoopReading reading = {.contract = &((Loop *)loop)->contract};
  while (parser->token->kind != TOKEN_END) {
    if (parser_at(parser, "for"))
      reading.premise = parse_for(parser, &reading.behavior);
    read_loop_clause(parser, &reading);
  }
}

void parse_assertions(Parser *parser, void *statements) {
  static const char *const keywords[] = {"assert", "check", "admit", NULL};
  static const char *const hints[] = {"slevel", "split", "merge", "widen_hints", "unroll", NULL};
  while (parser->token->kind != TOKEN_END) {
    const char *behavior = NULL;
    const Expr *premise = parse_for(parser, &behavior);
    const Token *start = parser->token;
    if (token_is_one_of(start, hints)) {
      skip_hint(parser, start);
      continue;
    }
    ClauseRole role = parse_role(parser);
    if (parser_at(parser, "invariant") &&
        !parser->scope->find_name(parser->scope->data, "invariant").variable)
      parser_unsupported(parser, parser->token->range, "an invariant outside a loop annotation");
    if (!parser_accept(parser, "assert") && role == CLAUSE_ASSERT)
      parser_expected_keyword(parser, "'assert', 'check' or 'admit'", keywords);
    Clause *clause = parse_clause(parser, start, GOAL_ASSERT, role);
    clause->behavior = behavior;
    GPtrArray *conjuncts = arena_list(parser->scratch);
    add_clause(parser, &conjuncts, clause, premise);
    FOR_EACH(const Clause, conjunct, conjuncts)
      list_add(statements, stmt_assert(parser->arena, conjunct));
  }
}

void parse_calls(Parser *parser, void *targets) {
  while (parser->token->kind != TOKEN_END) {
    parser_expect(parser, "calls");
    GPtrArray *parts = arena_list(parser->scratch);
    do
      flatten_union(parse_term(parser), parts);
    while (parser_accept(parser, ","));
    parser_expect(parser, ";");
    FOR_EACH(const Expr, part, parts) {
      if (part->kind != EXPR_FUNCTION)
        parser_fail(parser, "type", part->range, "'calls' lists functions by name");
      list_add(targets, part->function);
    }
  }
}
