// The built-ins on integers, reals and floats, with \sum and its kin.
#include "core/traits.h"
#include "front/acsl/builtins.h"

#include <string.h>

static const Expr *number(Parser *parser, const Expr *argument) {
  return type_is_integral(argument->type) ? argument : convert(parser, argument, type_real());
}

// A float's absolute value is exact, so it stays a float.
static const Expr *build_abs(Parser *parser, const Call *call) {
  const Expr *operand =
      call->first->type->kind == TYPE_FLOAT ? call->first : number(parser, call->first);
  const Type *type = type_is_integral(operand->type) ? type_integer() : operand->type;
  return make(parser, EXPR_ABS, type, call->range, operand, NULL);
}

static const Expr *build_real_function(Parser *parser, const Call *call) {
  ExprKind kind = call->builtin->kind;
  return make(parser, kind, kind == EXPR_SQRT ? type_real() : type_integer(), call->range,
              convert(parser, call->first, type_real()), NULL);
}

// `\lambda integer k; t`, or the name of a logic function of one integer.
static const Expr *parse_lambda(Parser *parser, GPtrArray **binders) {
  const Token *start = parser->token;
  if (parser_accept(parser, "(")) {
    parser_descend(parser);
    const Expr *body = parse_lambda(parser, binders);
    parser_expect(parser, ")");
    return body;
  }
  const Expr *body = NULL;
  if (start->kind == TOKEN_NAME && symbols_find(parser, SYMBOL_FUNCTION, start->text)) {
    parser_next(parser);
    *binders = arena_list(parser->arena);
    list_add(*binders, bind_variable(parser, "k", type_integer(), start->range));
    GPtrArray *arguments = arena_list(parser->scratch);
    list_add(arguments, expr_variable(parser->arena, (*binders)->pdata[0]));
    body = apply_named(parser, start->text, parse_labels(parser), arguments, start->range);
  } else {
    parser_expect(parser, "\\lambda");
    *binders = parse_binders(parser);
    const Variable *counter = (*binders)->pdata[0];
    if ((*binders)->len != 1 || counter->type->kind != TYPE_INTEGER)
      parser_fail(parser, "type", counter->range, "this \\lambda must take one 'integer'");
    parser_expect(parser, ";");
    body = parse_enclosed(parser);
  }
  unbind(parser, 1);
  return body;
}

static const Expr *smaller_or_larger(Parser *parser, ExprKind kind, const Expr *left,
                                     const Expr *right) {
  // One of two floats is a float, which solvers handle far better than its real value.
  if (left->type->kind == TYPE_FLOAT || right->type->kind == TYPE_FLOAT) {
    ExprKind order = kind == EXPR_MINIMUM ? EXPR_LESS_EQUAL : EXPR_GREATER_EQUAL;
    const Expr *first =
        make_comparison(parser, order, parser_repeat(parser, left), parser_repeat(parser, right));
    return make_conditional(parser, first, left, right);
  }
  left = number(parser, left);
  right = number(parser, right);
  const Type *type = unify(parser, &left, &right, "cannot compare");
  return expr_binary(parser->arena, kind == EXPR_MINIMUM ? EXPR_MIN : EXPR_MAX,
                     type_is_integral(type) ? type_integer() : type, left, right);
}

static const Expr *build_fold(Parser *parser, const Call *call) {
  ExprKind kind = call->builtin->kind;
  bool is_extremum = kind == EXPR_MINIMUM || kind == EXPR_MAXIMUM;
  parser_expect(parser, "(");
  const Expr *low = parse_enclosed(parser);
  if (is_extremum && is_set(low))
    parser_unsupported(parser, call->range, "\\min or \\max of a set");
  parser_expect(parser, ",");
  const Expr *high = parse_enclosed(parser);
  if (is_extremum && parser_accept(parser, ")"))
    return smaller_or_larger(parser, kind, low, high);
  parser_expect(parser, ",");
  GPtrArray *binders = NULL;
  const Expr *body = parse_lambda(parser, &binders);
  parser_expect(parser, ")");
  if (strcmp(call->builtin->name, "\\numof") == 0)
    body = make_conditional(parser, body, make_integer(parser, 1, body->range),
                            make_integer(parser, 0, body->range));
  body = number(parser, body);
  low = convert(parser, low, type_integer());
  Expr *fold =
      expr_new(parser->arena, kind, type_is_integral(body->type) ? type_integer() : type_real(),
               call->range, 3, (const Expr *[]){low, convert(parser, high, type_integer()), body});
  fold->binders = binders;
  return fold;
}

static const Expr *a_float(Parser *parser, const Expr *argument) {
  return argument->type->kind == TYPE_FLOAT
             ? argument
             : convert(parser, argument, basic_type(parser, "double"));
}

static const Expr *build_float_test(Parser *parser, const Call *call) {
  return make(parser, call->builtin->kind, type_boolean(), call->range,
              a_float(parser, call->first), NULL);
}

static const Expr *special_float(Parser *parser, const Call *call, const Type *type) {
  ExprKind kind = call->builtin->kind;
  const Expr *value = make(parser, kind, type, call->range, NULL, NULL);
  return strstr(call->builtin->name, "minus") ? make_unary(parser, "-", value, call->range) : value;
}

static const Expr *build_special_float(Parser *parser, const Call *call) {
  return special_float(parser, call, basic_type(parser, "float"));
}

static const Expr *build_is_infinity(Parser *parser, const Call *call) {
  const Expr *value = a_float(parser, call->first);
  if (strcmp(call->builtin->name, "\\is_infinite") == 0)
    value = expr_unary(parser->arena, EXPR_ABS, value->type, value);
  return expr_test(parser->arena, EXPR_EQUAL, value, special_float(parser, call, value->type));
}

// The type that the name ends with, as in \eq_double.
static const Type *named_float(Parser *parser, const Call *call) {
  const char *name = call->builtin->name;
  const Type *type = basic_type(
      parser, g_str_has_suffix(name, "long_double") ? "long double" : strrchr(name, '_') + 1);
  if (type->kind != TYPE_FLOAT)
    parser_unsupported(parser, call->range, "long double");
  return type;
}

static const Expr *build_ieee(Parser *parser, const Call *call) {
  const Type *type = named_float(parser, call);
  ExprKind kind = call->builtin->kind;
  bool is_test = kind_is(kind, TRAIT_COMPARISON);
  const Expr *left = convert(parser, call->first, type);
  return make(parser, kind, is_test ? type_boolean() : type, call->range, left,
              call->second ? convert(parser, call->second, type) : NULL);
}

static const Expr *build_round(Parser *parser, const Call *call) {
  parser_expect(parser, "(");
  if (!parser_accept(parser, "\\NearestEven"))
    parser_unsupported(parser, call->range, "a rounding mode other than \\NearestEven");
  parser_expect(parser, ",");
  const Expr *value = convert(parser, parse_enclosed(parser), type_real());
  parser_expect(parser, ")");
  return make_cast(parser, value, named_float(parser, call), call->range);
}

static const Expr *build_truncate(Parser *parser, const Call *call) {
  return make_cast(parser, number(parser, call->first), type_integer(), call->range);
}

const Builtin number_builtins[] = {
    {"\\abs", build_abs, EXPR_ABS, 1, 0},
    {"\\sqrt", build_real_function, EXPR_SQRT, 1, 0},
    {"\\floor", build_real_function, EXPR_FLOOR, 1, 0},
    {"\\ceil", build_real_function, EXPR_CEIL, 1, 0},
    {"\\truncate", build_truncate, EXPR_CAST, 1, 0},
    {"\\min", build_fold, EXPR_MINIMUM, BY_HAND, 0},
    {"\\max", build_fold, EXPR_MAXIMUM, BY_HAND, 0},
    {"\\sum", build_fold, EXPR_SUM, BY_HAND, 0},
    {"\\numof", build_fold, EXPR_SUM, BY_HAND, 0},
    {"\\product", build_fold, EXPR_PRODUCT, BY_HAND, 0},
    {"\\is_finite", build_float_test, EXPR_IS_FINITE, 1, 0},
    {"\\is_NaN", build_float_test, EXPR_IS_NAN, 1, 0},
    {"\\is_infinite", build_is_infinity, EXPR_INFINITY, 1, 0},
    {"\\is_plus_infinity", build_is_infinity, EXPR_INFINITY, 1, 0},
    {"\\is_minus_infinity", build_is_infinity, EXPR_INFINITY, 1, 0},
    {"\\plus_infinity", build_special_float, EXPR_INFINITY, 0, 0},
    {"\\minus_infinity", build_special_float, EXPR_INFINITY, 0, 0},
    {"\\NaN", build_special_float, EXPR_NAN, 0, 0},
    {0},
};

const Builtin float_builtins[] = {
    {"\\eq", build_ieee, EXPR_EQUAL, 2, 0},          {"\\ne", build_ieee, EXPR_NOT_EQUAL, 2, 0},
    {"\\lt", build_ieee, EXPR_LESS, 2, 0},           {"\\le", build_ieee, EXPR_LESS_EQUAL, 2, 0},
    {"\\gt", build_ieee, EXPR_GREATER, 2, 0},        {"\\ge", build_ieee, EXPR_GREATER_EQUAL, 2, 0},
    {"\\add", build_ieee, EXPR_ADD, 2, 0},           {"\\sub", build_ieee, EXPR_SUBTRACT, 2, 0},
    {"\\mul", build_ieee, EXPR_MULTIPLY, 2, 0},      {"\\div", build_ieee, EXPR_DIVIDE, 2, 0},
    {"\\neg", build_ieee, EXPR_NEGATE, 1, 0},        {"\\sqrt", build_ieee, EXPR_SQRT, 1, 0},
    {"\\floor", build_ieee, EXPR_FLOOR, 1, 0},       {"\\ceil", build_ieee, EXPR_CEIL, 1, 0},
    {"\\round", build_round, EXPR_CAST, BY_HAND, 0}, {0},
};
