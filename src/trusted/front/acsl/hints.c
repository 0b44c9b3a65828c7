// What Frama-C's plug-ins add to ACSL to steer their work. It promises nothing, so there is nothing
// to prove of it.
#include "front/acsl/parser.h"

bool at_hint(const Parser *parser) {
  static const char *const hints[] = {"slevel",
                                      "split",
                                      "dynamic_split",
                                      "merge",
                                      "widen_hints",
                                      "unroll",
                                      "subdivide",
                                      "eva_allocate",
                                      "taint",
                                      "strategy",
                                      "proof",
                                      "taints",
                                      "eva_domain_scope",
                                      "array_partition",
                                      "region",
                                      "probe",
                                      "slice",
                                      "impact",
                                      "pragma",
                                      "wp_nullable_args",
                                      "unfold",
                                      "slice_preserve_ctrl",
                                      "slice_preserve_expr",
                                      "slice_preserve_stmt",
                                      NULL};
  return token_is_one_of(parser->token, hints) ||
         (parser->token->kind == TOKEN_BUILTIN && at_qualified_name(parser) &&
          token_is_one_of(parser_peek(parser, 3), hints));
}

void skip_hint(Parser *parser, const Token *start) {
  parser_skip_term(parser);
  diagnostics_add(parser->acsl->diagnostics, SEVERITY_NOTE, "ignored", parser_since(parser, start),
                  "this hint for another analyser plays no part in the proof");
  parser_expect(parser, ";");
}

bool parse_unrolling(Parser *parser, LoopContract *contract) {
  Token *start = parser->token;
  if (!parser_accept(parser, "unroll") && !parser_accept(parser, "unfold") &&
      !(parser_accept(parser, "pragma") && parser_accept(parser, "UNROLL"))) {
    parser->token = start;
    return false;
  }
  mpz_ptr count = arena_integer(parser->scratch);
  for (bool more = !parser_at(parser, ";"); more; more = parser_accept(parser, ",")) {
    if (parser->token->kind == TOKEN_STRING || parser_at(parser, "auto") ||
        parser_at(parser, "full"))
      parser_next(parser);
    if (!parser_at(parser, ",") && !parser_at(parser, ";") &&
        constant_integer(parse_term(parser), count) && mpz_fits_ushort_p(count))
      contract->unrolled = MAX(contract->unrolled, (unsigned)mpz_get_ui(count));
  }
  parser_expect(parser, ";");
  return true;
}
