// The compiler's built-ins, which reach annotations through the macros of the C library.
#include "front/acsl/parser.h"

#include <string.h>

static const Expr *parse_offset(Parser *parser, const Token *start) {
  const Type *type = parse_result_type(parser);
  const Expr *whole = expr_variable(
      parser->arena, variable_new(parser->arena, "whole", type, VARIABLE_BOUND, start->range));
  parser_expect(parser, ",");
  const Expr *member = whole;
  do {
    parser_descend(parser);
    member = make_member(parser, member, parser_name(parser, "a member's name"), start->range);
  } while (parser_accept(parser, "."));
  long offset = 0;
  for (; member != whole; member = member->operands[0]) {
    if (member->kind != EXPR_FIELD || member->field->is_bit_field || parser_at(parser, "["))
      parser_unsupported(parser, start->range, "offsetof of anything but a plain member");
    offset += (long)member->field->offset;
  }
  parser_expect(parser, ")");
  return make_integer(parser, offset, parser_since(parser, start));
}

const Expr *parse_compiler_builtin(Parser *parser) {
  static const char *const infinities[] = {"inf", "inff", "huge_val", "huge_valf", NULL};
  const Token *start = parser_next(parser);
  const char *name = start->text + strlen("__builtin_");
  if (g_str_equal(name, "offsetof") && parser_accept(parser, "("))
    return parse_offset(parser, start);
  bool is_nan = g_str_equal(name, "nan") || g_str_equal(name, "nanf");
  bool is_test = g_str_equal(name, "isnan") || g_str_equal(name, "isfinite");
  if (!is_nan && !is_test && !g_strv_contains(infinities, name))
    parser_unsupported(parser, start->range, start->text);
  const GPtrArray *arguments = parse_arguments(parser);
  Range range = parser_since(parser, start);
  if (!is_test)
    return make(parser, is_nan ? EXPR_NAN : EXPR_INFINITY, basic_type(parser, "float"), range, NULL,
                NULL);
  const Expr *value = arguments->len == 1 ? arguments->pdata[0] : NULL;
  if (!value || value->type->kind != TYPE_FLOAT)
    parser_fail(parser, "type", range, "%s takes one float or double", name);
  return make(parser, g_str_equal(name, "isnan") ? EXPR_IS_NAN : EXPR_IS_FINITE, type_boolean(),
              range, value, NULL);
}
