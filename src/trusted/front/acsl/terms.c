// Terms and predicates by precedence, down to the postfix operators. A predicate is a term of type
// boolean.
#include "front/acsl/parser.h"

#include <string.h>

enum { LOOSEST = 1, MEMBERSHIP = 11, COMPARISON = 12 };

typedef struct {
  const char *symbol;
  int level;
  bool is_right_associative;
} Infix;

static const Infix infixes[] = {
    {"<==>", 1, false},
    {"==>", 2, true},
    {"||", 3, false},
    {"^^", 4, false},
    {"&&", 5, false},
    {"<-->", 6, false},
    {"-->", 7, true},
    {"|", 8, false},
    {"^", 9, false},
    {"&", 10, false},
    {"\\in", MEMBERSHIP, false},
    {"*^", 13, false},
    {"<<", 14, false},
    {">>", 14, false},
    {"+", 15, false},
    {"-", 15, false},
    {"*", 16, false},
    {"/", 16, false},
    {"%", 16, false},
};

typedef struct {
  const char *symbol;
  ExprKind kind;
  int direction; // comparisons may be chained only in one; != has none, and == goes with either
} Relation;

static const Relation relations[] = {
    {"<", EXPR_LESS, 1},     {"<=", EXPR_LESS_EQUAL, 1},
    {">", EXPR_GREATER, -1}, {">=", EXPR_GREATER_EQUAL, -1},
    {"==", EXPR_EQUAL, 0},   {"!=", EXPR_NOT_EQUAL, 0},
};

static const Expr *parse_infix(Parser *parser, int loosest);
static const Expr *parse_unary(Parser *parser);

static const Relation *find_relation(const Parser *parser) {
  for (unsigned i = 0; i < G_N_ELEMENTS(relations); i++)
    if (parser_at(parser, relations[i].symbol))
      return &relations[i];
  return NULL;
}

static const Infix *find_infix(Parser *parser) {
  // In { t | integer k; ... } the bar is no operator.
  if (parser_at(parser, "|") && starts_type(parser, parser_peek(parser, 1)))
    return NULL;
  for (unsigned i = 0; i < G_N_ELEMENTS(infixes); i++)
    if (parser_at(parser, infixes[i].symbol))
      return &infixes[i];
  return NULL;
}

static const Expr *parse_postfix(Parser *parser) {
  const Token *start = parser->token;
  const Expr *expr = parse_primary(parser);
  for (;; parser_descend(parser)) {
    if (parser_accept(parser, "[")) {
      const Expr *index = parse_enclosed(parser);
      parser_expect(parser, "]");
      expr = make_index(parser, expr, index, parser_since(parser, start));
    } else if (parser_at(parser, ".") || parser_at(parser, "->")) {
      bool is_arrow = token_is(parser_next(parser), "->");
      if (is_arrow && expr_member_type(expr)->kind == TYPE_STRUCT)
        parser_fail(parser, "type", expr->range, "this is no pointer; did you mean '.'?");
      if (is_arrow)
        expr = make_unary(parser, "*", expr, expr->range);
      const char *name = parser_name(parser, "a member's name");
      expr = make_member(parser, expr, name, parser_since(parser, start));
    } else {
      return expr;
    }
  }
}

static bool at_type_in_parentheses(Parser *parser) {
  return parser_at(parser, "(") && starts_type(parser, parser_peek(parser, 1)) &&
         !token_is(parser_peek(parser, 2), ":");
}

static const Type *parse_type_in_parentheses(Parser *parser) {
  parser_expect(parser, "(");
  const Type *type = parse_type(parser);
  parser_expect(parser, ")");
  return type;
}

// Of an integer whose type in C is plain to see: one that has no suffix, and no macro behind it.
static const Type *literal_type(Parser *parser, const Expr *literal) {
  const Type *type = basic_type(parser, "int");
  const char *text = range_text(parser->scratch, literal->range);
  if (conversion_cost(literal, type) < 0 || text[strspn(text, "( -0123456789)")])
    parser_unsupported(parser, literal->range, "the size of this constant");
  return type;
}

static const Expr *parse_size(Parser *parser) {
  const Token *start = parser_next(parser);
  const Type *type = NULL;
  if (at_type_in_parentheses(parser)) {
    type = parse_type_in_parentheses(parser);
  } else {
    const Expr *operand = parse_unary(parser);
    type = operand->kind == EXPR_INTEGER ? literal_type(parser, operand) : operand->type;
  }
  Range range = parser_since(parser, start);
  if (type->kind == TYPE_ARRAY && type->length < 0)
    parser_unsupported(parser, range, "the size of an array of unknown length");
  if (type->kind >= TYPE_MAP ? type->kind != TYPE_OPAQUE : type->align == 0)
    parser_fail(parser, "type", range, "'%s' is not a C type, so it has no size",
                parser_type_text(parser, type));
  if (type->kind == TYPE_STRUCT && !type->fields)
    parser_fail(parser, "type", range, "'%s' is incomplete here", type->name);
  return make_integer(parser, (long)(token_is(start, "sizeof") ? type->size : type->align), range);
}

const Expr *finite_binders(Parser *parser, const GPtrArray *binders) {
  const Expr *all = NULL;
  FOR_EACH(const Variable, binder, binders)
    if (binder->type->kind == TYPE_FLOAT)
      all = conjoin(parser, all,
                    make(parser, EXPR_IS_FINITE, type_boolean(), binder->range,
                         expr_variable(parser->arena, binder), NULL));
  return all;
}

static const Expr *parse_quantifier(Parser *parser) {
  const Token *start = parser_next(parser);
  GPtrArray *binders = parse_binders(parser);
  parser_expect(parser, ";");
  const Expr *body = parse_predicate(parser);
  unbind(parser, binders->len);
  bool is_universal = token_is(start, "\\forall");
  const Expr *finite = finite_binders(parser, binders);
  if (finite)
    body = expr_test(parser->arena, is_universal ? EXPR_IMPLIES : EXPR_AND, finite, body);
  Expr *quantifier =
      expr_quantifier(parser->arena, is_universal ? EXPR_FORALL : EXPR_EXISTS, binders, body);
  quantifier->range = parser_since(parser, start);
  return quantifier;
}

static const Expr *parse_let(Parser *parser) {
  const Token *start = parser_next(parser), *name = parser->token;
  if (parser_at(parser, "("))
    return parse_let_pattern(parser);
  parser_name(parser, "a variable's name");
  parser_expect(parser, "=");
  const Expr *value = parse_enclosed(parser);
  parser_expect(parser, ";");
  GPtrArray *binders = arena_list(parser->arena);
  list_add(binders, bind_variable(parser, name->text, value->type, name->range));
  const Expr *body = parse_term(parser);
  unbind(parser, 1);
  Expr *let = make(parser, EXPR_LET, body->type, parser_since(parser, start), value, body);
  let->binders = binders;
  return let;
}

static const Expr *parse_prefixed(Parser *parser) {
  static const char *const prefixes[] = {"!", "~", "+", "-", "*", "&", NULL};
  static const char *const sizes[] = {"sizeof", "alignof", "_Alignof", "__alignof__", NULL};
  const Token *start = parser->token;
  if (start->kind == TOKEN_SYMBOL && token_is_one_of(start, prefixes)) {
    parser_next(parser);
    const Expr *operand = parse_unary(parser);
    return make_unary(parser, start->text, operand, parser_since(parser, start));
  }
  if (at_type_in_parentheses(parser)) {
    const Type *type = parse_type_in_parentheses(parser);
    const Expr *operand = parse_unary(parser);
    return make_cast(parser, operand, type, parser_since(parser, start));
  }
  if (token_is_one_of(start, sizes))
    return parse_size(parser);
  if (parser_at(parser, "\\forall") || parser_at(parser, "\\exists"))
    return parse_quantifier(parser);
  if (parser_at(parser, "\\let"))
    return parse_let(parser);
  // A name, like a binder, reaches as far right as it can.
  if ((start->kind == TOKEN_NAME || start->kind == TOKEN_STRING) && !parser->in_then &&
      token_is(start + 1, ":") && !at_qualified_name(parser)) {
    parser->token += 2;
    return parse_term(parser);
  }
  return parse_postfix(parser);
}

static const Expr *parse_unary(Parser *parser) {
  unsigned depth = parser->depth;
  parser_descend(parser);
  const Expr *expr = parse_prefixed(parser);
  parser->depth = depth;
  return expr;
}

// a <= b < c is a <= b && b < c.
static const Expr *parse_comparisons(Parser *parser, const Expr *left) {
  const Expr *chain = NULL;
  int direction = 0;
  bool has_inequality = false;
  for (const Relation *relation; (relation = find_relation(parser)); parser_descend(parser)) {
    const Token *symbol = parser_next(parser);
    has_inequality |= relation->kind == EXPR_NOT_EQUAL;
    if (chain && (has_inequality || direction * relation->direction < 0))
      parser_fail(parser, "syntax", symbol->range,
                  "a chain of comparisons must go one way and cannot hold '!='; use '&&'");
    direction = direction ? direction : relation->direction;
    const Expr *right = parse_infix(parser, COMPARISON + 1);
    if (chain && (left->type->kind == TYPE_BOOLEAN) != (right->type->kind == TYPE_BOOLEAN))
      parser_fail(parser, "type", symbol->range,
                  "this continues a chain of comparisons; add parentheses or use '<==>'");
    if (chain)
      parser_repeat(parser, left);
    chain = conjoin(parser, chain, make_comparison(parser, relation->kind, left, right));
    left = right;
  }
  return chain;
}

static const Expr *parse_infix(Parser *parser, int loosest) {
  unsigned depth = parser->depth;
  const Expr *left = parse_unary(parser);
  for (;;) {
    if (loosest <= COMPARISON && find_relation(parser))
      left = parse_comparisons(parser, left);
    const Infix *infix = find_infix(parser);
    if (!infix || infix->level < loosest)
      break;
    parser_next(parser);
    parser_descend(parser);
    const Expr *right = parse_infix(parser, infix->level + !infix->is_right_associative);
    left = make_binary(parser, infix->symbol, left, right);
  }
  parser->depth = depth;
  return left;
}

const Expr *parse_term(Parser *parser) {
  const Expr *condition = parse_infix(parser, LOOSEST);
  if (!parser_accept(parser, "?"))
    return condition;
  unsigned depth = parser->depth;
  bool in_then = parser->in_then;
  parser_descend(parser);
  parser->in_then = true;
  const Expr *then = parse_term(parser);
  parser->in_then = in_then;
  parser_expect(parser, ":");
  const Expr *otherwise = parse_term(parser);
  parser->depth = depth;
  return make_conditional(parser, condition, then, otherwise);
}

const Expr *parse_enclosed(Parser *parser) {
  static const char *const closers[] = {")", "]", ",", ";", "}", NULL};
  const Token *start = parser->token;
  bool in_then = parser->in_then;
  parser->in_then = false;
  const Expr *expr = parser_at(parser, "..") ? NULL : parse_term(parser);
  if (parser_accept(parser, "..")) {
    const Expr *bounds[2] = {expr ? convert(parser, expr, type_integer()) : NULL, NULL};
    if (!token_is_one_of(parser->token, closers))
      bounds[1] = convert(parser, parse_term(parser), type_integer());
    expr =
        expr_new(parser->arena, EXPR_RANGE, type_container(parser->arena, TYPE_SET, type_integer()),
                 parser_since(parser, start), 2, bounds);
  }
  parser->in_then = in_then;
  return expr;
}

const Expr *parse_predicate(Parser *parser) {
  return convert(parser, parse_term(parser), type_boolean());
}

GPtrArray *parse_arguments(Parser *parser) {
  GPtrArray *arguments = arena_list(parser->scratch);
  parser_expect(parser, "(");
  if (!parser_at(parser, ")"))
    do
      list_add(arguments, parse_enclosed(parser));
    while (parser_accept(parser, ","));
  parser_expect(parser, ")");
  return arguments;
}
