// Sum types and \match.
#include "front/acsl/parser.h"

bool at_constructors(Parser *parser) {
  return !starts_type(parser, parser->token);
}

void parse_constructors(Parser *parser, G_GNUC_UNUSED const Type *type,
                        G_GNUC_UNUSED GPtrArray *symbols) {
  parser_unsupported(parser, parser->token->range, "a sum type");
}

const Expr *parse_match(Parser *parser) {
  parser_unsupported(parser, parser->token[-1].range, "\\match");
}
