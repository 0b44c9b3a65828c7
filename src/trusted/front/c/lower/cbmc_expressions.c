// The expressions of CBMC's clauses: C's, with C's types and conversions, and free of effects.
#include "front/c/link/symbols.h"
#include "front/c/lower/cbmc_internal.h"
#include "front/c/lower/expressions.h"
#include "front/c/lower/operators.h"
#include "front/c/lower/scope.h"
#include "front/c/lower/values.h"

#include "core/traits.h"

#include <string.h>

typedef struct {
  const char *symbol;
  int level;
  ExprKind kind;
} Infix;

static const Infix infixes[] = {
    {"<==>", 1, EXPR_IFF},         {"==>", 2, EXPR_IMPLIES},    {"||", 3, EXPR_OR},
    {"&&", 4, EXPR_AND},           {"|", 5, EXPR_BIT_OR},       {"^", 6, EXPR_BIT_XOR},
    {"&", 7, EXPR_BIT_AND},        {"==", 8, EXPR_EQUAL},       {"!=", 8, EXPR_NOT_EQUAL},
    {"<", 9, EXPR_LESS},           {"<=", 9, EXPR_LESS_EQUAL},  {">", 9, EXPR_GREATER},
    {">=", 9, EXPR_GREATER_EQUAL}, {"<<", 10, EXPR_SHIFT_LEFT}, {">>", 10, EXPR_SHIFT_RIGHT},
    {"+", 11, EXPR_ADD},           {"-", 11, EXPR_SUBTRACT},    {"*", 12, EXPR_MULTIPLY},
    {"/", 12, EXPR_DIVIDE},        {"%", 12, EXPR_REMAINDER},
};

static Typed read_unary(ClauseReader *reader);

// --- Values and conversions ---

static Typed typed(const Expr *expr) {
  return (Typed){expr, expr->type};
}

static Typed placed(ClauseReader *reader, Typed operand, const Token *start) {
  Parser *parser = &reader->parser;
  Expr *copy = with_range(parser, operand.expr, parser_since(parser, start));
  if (copy->kind == EXPR_CAST && copy->operands[0]->type->kind == TYPE_BOOLEAN)
    copy->operands = arena_copy(parser->arena,
                                &(const Expr *){with_range(parser, copy->operands[0], copy->range)},
                                sizeof(Expr *));
  GHashTable *intervals = reader->lowering->loader->facts;
  if (g_hash_table_contains(intervals, operand.expr))
    g_hash_table_insert(intervals, copy, g_hash_table_lookup(intervals, operand.expr));
  return (Typed){copy, operand.type};
}

static Typed truth_value(ClauseReader *reader, const Expr *condition) {
  return (Typed){c_as_number(reader->lowering, condition), basic_type(&reader->parser, "int")};
}

static bool is_number(Typed operand) {
  return operand.type->kind == TYPE_INT || operand.type->kind == TYPE_FLOAT;
}

static _Noreturn void fail_operand(ClauseReader *reader, const char *use, Typed operand) {
  parser_fail(&reader->parser, "type", operand.expr->range, "%s cannot take the type '%s'", use,
              parser_type_text(&reader->parser, operand.type));
}

Typed as_value(ClauseReader *reader, Typed operand) {
  if (operand.type->kind != TYPE_ARRAY)
    return operand;
  if (operand.expr->kind == EXPR_AT)
    parser_unsupported(&reader->parser, operand.expr->range,
                       "a pointer into the earlier value of an array");
  return typed(decay(&reader->parser, operand.expr));
}

const Expr *as_predicate(ClauseReader *reader, Typed operand) {
  operand = as_value(reader, operand);
  if (!is_number(operand) && operand.type->kind != TYPE_POINTER)
    fail_operand(reader, "a condition", operand);
  const Expr *condition = c_as_condition(reader->lowering, operand.expr);
  return with_range(&reader->parser, condition, operand.expr->range);
}

static Typed converted(ClauseReader *reader, Typed operand, const Type *type) {
  operand = as_value(reader, operand);
  TypeKind from = operand.type->kind, to = type->kind;
  bool are_scalars = (is_number(operand) || from == TYPE_POINTER) &&
                     (to == TYPE_INT || to == TYPE_POINTER || to == TYPE_FLOAT);
  if (!are_scalars && !type_equal(operand.type, type))
    parser_fail(&reader->parser, "type", operand.expr->range, "cannot convert '%s' to '%s'",
                parser_type_text(&reader->parser, operand.type),
                parser_type_text(&reader->parser, type));
  return (Typed){c_convert(reader->lowering, operand.expr, type, operand.expr->range), type};
}

static Typed promoted(ClauseReader *reader, Typed operand) {
  operand = as_value(reader, operand);
  const Type *type = operand.type;
  if (type->kind == TYPE_INT && type->bits > basic_type(&reader->parser, "int")->bits &&
      type->bits != CHAR_BIT * type->size)
    parser_unsupported(&reader->parser, operand.expr->range, "a bit-field wider than int");
  return (Typed){operand.expr, c_promoted(reader->lowering, type)};
}

// The usual arithmetic conversions, of promoted numbers.
static const Type *balance(ClauseReader *reader, Typed *left, Typed *right) {
  const Type *a = left->type, *b = right->type;
  bool takes_left = a->kind != b->kind   ? a->kind == TYPE_FLOAT
                    : a->bits != b->bits ? a->bits > b->bits
                                         : !a->is_signed;
  *left = converted(reader, *left, takes_left ? a : b);
  *right = converted(reader, *right, left->type);
  return left->type;
}

// Gives one type to two numbers, or to two operands of which one is a pointer.
static const Type *unify_operands(ClauseReader *reader, const char *use, Typed *left,
                                  Typed *right) {
  if (is_number(*left) && is_number(*right))
    return balance(reader, left, right);
  bool takes_right = left->type->kind != TYPE_POINTER || left->expr->kind == EXPR_NULL;
  const Type *type = takes_right && right->type->kind == TYPE_POINTER ? right->type : left->type;
  if (type->kind != TYPE_POINTER && (type->kind != TYPE_STRUCT || type->is_union))
    fail_operand(reader, use, is_number(*left) ? *right : *left);
  if (type->kind == TYPE_POINTER && left->type->kind == right->type->kind &&
      left->expr->kind != EXPR_NULL && right->type->element->align < type->element->align)
    type = right->expr->kind == EXPR_NULL ? type : right->type;
  *left = converted(reader, *left, type);
  *right = converted(reader, *right, type);
  return type;
}

// --- Operators ---

static Typed move_pointer(ClauseReader *reader, const Infix *infix, Typed left, Typed right) {
  Range range = range_join(left.expr->range, right.expr->range);
  bool are_pointers = left.type->kind == right.type->kind;
  if (infix->kind == EXPR_ADD && right.type->kind == TYPE_POINTER && !are_pointers)
    return move_pointer(reader, infix, right, left);
  if (left.type->kind != TYPE_POINTER ||
      (are_pointers ? infix->kind != EXPR_SUBTRACT || !type_equal(left.type, right.type)
                    : right.type->kind != TYPE_INT))
    fail_operand(reader, arena_printf(reader->parser.scratch, "'%s'", infix->symbol), right);
  const Type *type =
      are_pointers ? type_int(reader->parser.arena, "ptrdiff_t", CHAR_BIT * left.type->size, true)
                   : left.type;
  return (Typed){c_operate(reader->lowering, infix->kind, type, left.expr, right.expr, range),
                 type};
}

static Typed operate(ClauseReader *reader, const Infix *infix, Typed left, Typed right) {
  Lowering *lowering = reader->lowering;
  ExprKind kind = infix->kind;
  const char *use = arena_printf(reader->parser.scratch, "'%s'", infix->symbol);
  if (kind == EXPR_AND) {
    const Expr *first = as_predicate(reader, left);
    return truth_value(reader, c_both(lowering, first, as_predicate(reader, right)));
  }
  if (kind_is(kind, TRAIT_CONNECTIVE))
    return truth_value(reader, expr_test(lowering->arena, kind, as_predicate(reader, left),
                                         as_predicate(reader, right)));
  left = promoted(reader, left);
  right = promoted(reader, right);
  if (kind_is(kind, TRAIT_COMPARISON)) {
    if (unify_operands(reader, use, &left, &right)->kind == TYPE_STRUCT &&
        kind_is(kind, TRAIT_ORDER))
      fail_operand(reader, use, left);
    return truth_value(reader, c_compare(lowering, kind, left.expr, right.expr));
  }
  bool is_additive = kind == EXPR_ADD || kind == EXPR_SUBTRACT;
  if (is_additive && (left.type->kind == TYPE_POINTER || right.type->kind == TYPE_POINTER))
    return move_pointer(reader, infix, left, right);
  bool takes_floats = is_additive || kind == EXPR_MULTIPLY || kind == EXPR_DIVIDE;
  for (unsigned i = 0; i < 2; i++) {
    Typed operand = i ? right : left;
    if (takes_floats ? !is_number(operand) : operand.type->kind != TYPE_INT)
      fail_operand(reader, use, operand);
  }
  const Type *type = kind == EXPR_SHIFT_LEFT || kind == EXPR_SHIFT_RIGHT
                         ? left.type
                         : balance(reader, &left, &right);
  Range range = range_join(left.expr->range, right.expr->range);
  return (Typed){c_operate(lowering, kind, type, left.expr, right.expr, range), type};
}

static void refuse_effect(ClauseReader *reader) {
  static const char *const effects[] = {
      "++", "--", "=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", NULL};
  Parser *parser = &reader->parser;
  if (token_is_one_of(parser->token, effects))
    parser_fail(parser, "syntax", parser->token->range,
                "a clause cannot change anything, as '%s' would", parser->token->text);
}

// --- Primary expressions ---

static const Type *literal_type(Parser *parser, const Token *token, const Expr *literal) {
  static const char *const types[] = {"int",           "unsigned int", "long",
                                      "unsigned long", "long long",    "unsigned long long"};
  const char *suffix = token->text + strcspn(token->text, "uUlL");
  bool is_unsigned = strpbrk(suffix, "uU");
  for (size_t i = 2 * (strlen(suffix) - is_unsigned); i < G_N_ELEMENTS(types); i++) {
    const Type *type = basic_type(parser, types[i]);
    bool is_allowed = type->is_signed ? !is_unsigned : is_unsigned || token->text[0] == '0';
    if (is_allowed && mpz_sizeinbase(literal->integer, 2) <= type->bits - type->is_signed)
      return type;
  }
  parser_unsupported(parser, token->range, "a constant that fits no type");
}

static Typed read_literal(ClauseReader *reader) {
  Parser *parser = &reader->parser;
  const Token *token = parser->token;
  Expr *literal = with_range(parser, parse_literal(parser), token->range);
  if (literal->kind == EXPR_INTEGER)
    return (Typed){literal, token->kind == TOKEN_NUMBER ? literal_type(parser, token, literal)
                                                        : basic_type(parser, "int")};
  if (literal->kind == EXPR_REAL && g_ascii_tolower(token->text[strlen(token->text) - 1]) == 'l')
    parser_unsupported(parser, token->range, "long double");
  if (literal->type->kind == TYPE_REAL)
    literal->type = basic_type(parser, "double");
  return typed(literal);
}

static Typed read_quantifier(ClauseReader *reader, ExprKind kind) {
  Parser *parser = &reader->parser;
  parser_expect(parser, "{");
  GPtrArray *binders = parse_binders(parser);
  parser_expect(parser, ";");
  const Expr *body = as_predicate(reader, read_expression(reader));
  parser_expect(parser, "}");
  unbind(parser, binders->len);
  return truth_value(reader, expr_quantifier(parser->arena, kind, binders, body));
}

static void require_clause(ClauseReader *reader, const Token *name, const char *keyword) {
  if (!g_str_equal(reader->keyword, keyword))
    parser_fail(&reader->parser, "name", name->range, "%s can stand only in __CPROVER_%s",
                name->text, keyword);
}

static Typed read_history(ClauseReader *reader, const Label *label) {
  Parser *parser = &reader->parser;
  parser_expect(parser, "(");
  Typed operand = read_expression(reader);
  parser_expect(parser, ")");
  const Variable *result = parser->scope->function->result;
  if (result && expr_mentions(operand.expr, result))
    parser_fail(parser, "name", operand.expr->range, "the result has no earlier value");
  bool is_constant = expr_is(operand.expr, TRAIT_CONSTANT);
  return (Typed){is_constant ? operand.expr : expr_at(parser->arena, operand.expr, label),
                 operand.type};
}

GPtrArray *read_arguments(ClauseReader *reader) {
  Parser *parser = &reader->parser;
  GPtrArray *arguments = arena_list(parser->scratch);
  parser_expect(parser, "(");
  while (!parser_accept(parser, ")")) {
    if (arguments->len)
      parser_expect(parser, ",");
    list_add(arguments, as_value(reader, read_expression(reader)).expr);
  }
  return arguments;
}

static Typed read_builtin(ClauseReader *reader) {
  Parser *parser = &reader->parser;
  const Token *name = parser_next(parser);
  if (token_is(name, "__CPROVER_forall") || token_is(name, "__CPROVER_exists"))
    return read_quantifier(reader, token_is(name, "__CPROVER_forall") ? EXPR_FORALL : EXPR_EXISTS);
  if (token_is(name, "__CPROVER_old")) {
    require_clause(reader, name, "ensures");
    return read_history(reader, label_pre());
  }
  if (token_is(name, "__CPROVER_loop_entry")) {
    require_clause(reader, name, "loop_invariant");
    return read_history(reader, parser->scope->loop->entry);
  }
  if (token_is(name, "__CPROVER_return_value")) {
    require_clause(reader, name, "ensures");
    if (!parser->scope->function->result)
      parser_fail(parser, "name", name->range, "this function returns no value");
    return typed(expr_variable(parser->arena, parser->scope->function->result));
  }
  if (!builtin_is_known(name->text))
    parser_unsupported(parser, name->range, name->text);
  if (token_is(name, "__CPROVER_is_fresh") && parser->scope->loop)
    parser_unsupported(parser, name->range, "__CPROVER_is_fresh in the contract of a loop");
  const GPtrArray *arguments = read_arguments(reader);
  const Expr *value =
      builtin_applied(reader->lowering, name->text, arguments, parser_since(parser, name));
  if (!value)
    parser_fail(parser, "type", parser_since(parser, name), "%s does not take these arguments",
                name->text);
  return value->type->kind == TYPE_BOOLEAN ? truth_value(reader, value) : typed(value);
}

static Typed read_call(ClauseReader *reader, Cursor declaration) {
  Parser *parser = &reader->parser;
  const Token *name = parser_next(parser);
  const Function *callee = function_mentioned(reader->lowering->loader, declaration);
  GPtrArray *arguments = read_arguments(reader);
  Range range = parser_since(parser, name);
  if (!callee->result)
    parser_unsupported(parser, range, "a function that returns nothing, in a clause");
  if (arguments->len != callee->parameters->len)
    parser_fail(parser, "type", range, "'%s' takes %u arguments", name->text,
                callee->parameters->len);
  for (unsigned i = 0; i < arguments->len; i++) {
    Typed argument = typed(arguments->pdata[i]);
    argument.type = type_is_integral(argument.type) ? basic_type(parser, "int") : argument.type;
    const Variable *parameter = callee->parameters->pdata[i];
    arguments->pdata[i] = (void *)converted(reader, argument, parameter->type).expr;
  }
  return typed(predicate_call(reader->lowering, callee, arguments, range));
}

static Typed read_name(ClauseReader *reader) {
  Parser *parser = &reader->parser;
  const Token *name = parser->token;
  const Cursor *declaration = scope_find(reader->lowering, name->text);
  bool is_function = declaration && declaration->kind == CXCursor_FunctionDecl;
  if (g_str_has_prefix(name->text, "__CPROVER_") &&
      (!declaration || (is_function && !cursor_is_definition(*declaration))))
    return read_builtin(reader);
  if (is_function && token_is(name + 1, "("))
    return read_call(reader, *declaration);
  const Expr *value = find_value(parser, parser_next(parser));
  if (!value && (token_is(name, "true") || token_is(name, "false")))
    return truth_value(reader, expr_boolean(parser->arena, token_is(name, "true")));
  if (!value && (g_str_has_prefix(name->text, "__builtin_") || token_is(name, "_Generic") ||
                 token_is(name, "typeof") || token_is(name, "__typeof__")))
    parser_unsupported(parser, name->range, name->text);
  if (!value) {
    GPtrArray *names = arena_list(parser->scratch);
    parser->scope->list_names(parser->scope->data, names);
    parser_fail(parser, "name", name->range, "unknown name '%s'%s", name->text,
                parser_suggest(parser, name->text, names));
  }
  if (value->kind != EXPR_INTEGER)
    return typed(value);
  const Type *type = basic_type(parser, "int");
  if (!c_is_constant(c_fits(reader->lowering, value, type), true))
    parser_unsupported(parser, name->range, "an enumerator that is no int");
  return (Typed){value, type};
}

static Typed read_primary(ClauseReader *reader) {
  Parser *parser = &reader->parser;
  TokenKind kind = parser->token->kind;
  if (kind == TOKEN_NAME)
    return read_name(reader);
  if (kind == TOKEN_NUMBER || kind == TOKEN_CHARACTER || kind == TOKEN_STRING)
    return read_literal(reader);
  refuse_effect(reader);
  if (!parser_accept(parser, "("))
    parser_expected(parser, "an expression");
  if (parser_at(parser, "{"))
    parser_unsupported(parser, parser->token->range, "a statement in a clause");
  Typed inner = read_expression(reader);
  while (parser_accept(parser, ","))
    inner = read_expression(reader);
  parser_expect(parser, ")");
  return inner;
}

// --- Postfix and prefix operators ---

// A part of an earlier value is the earlier value of that part, at an index that is read now.
static const Expr *read_part(ClauseReader *reader, const Expr *whole, const Token *start) {
  Parser *parser = &reader->parser;
  bool is_earlier = whole->kind == EXPR_AT && type_is_aggregate(whole->type);
  const Expr *part = is_earlier ? whole->operands[0] : whole;
  if (parser_accept(parser, "[")) {
    const Expr *index = as_value(reader, read_expression(reader)).expr;
    parser_expect(parser, "]");
    if (is_earlier && find_state_read(index, false))
      index = expr_at(parser->arena, index, label_here());
    part = make_index(parser, part, index, parser_since(parser, start));
  } else {
    if (token_is(parser_next(parser), "->"))
      part = make_unary(parser, "*", part, part->range);
    const char *name = parser_name(parser, "a member's name");
    part = make_member(parser, part, name, parser_since(parser, start));
  }
  return is_earlier ? expr_at(parser->arena, part, whole->label) : part;
}

static Typed read_postfix(ClauseReader *reader) {
  Parser *parser = &reader->parser;
  const Token *start = parser->token;
  Typed operand = placed(reader, read_primary(reader), start);
  for (; token_is_one_of(parser->token, (const char *[]){"[", ".", "->", NULL});
       parser_descend(parser))
    operand = typed(read_part(reader, operand.expr, start));
  if (parser_at(parser, "("))
    parser_unsupported(parser, operand.expr->range, "a call through a pointer, in a clause");
  refuse_effect(reader);
  return operand;
}

static const Type *read_type_in_parentheses(Parser *parser) {
  if (!parser_at(parser, "(") || !starts_type(parser, parser_peek(parser, 1)))
    return NULL;
  parser_next(parser);
  const Type *type = parse_type(parser);
  parser_expect(parser, ")");
  if (parser_at(parser, "{"))
    parser_unsupported(parser, parser->token->range, "a compound literal in a clause");
  return type;
}

static Typed read_size(ClauseReader *reader) {
  Parser *parser = &reader->parser;
  const Token *start = parser_next(parser);
  const Type *type = read_type_in_parentheses(parser);
  type = type ? type : read_unary(reader).type;
  Range range = parser_since(parser, start);
  if ((type->kind == TYPE_ARRAY && type->length < 0) ||
      (type->kind == TYPE_STRUCT && !type->fields))
    parser_unsupported(parser, range, "the size of an incomplete or variable-length type");
  return (Typed){
      make_integer(parser, (long)(token_is(start, "sizeof") ? type->size : type->align), range),
      size_type(reader->lowering)};
}

static Typed apply_prefix(ClauseReader *reader, const char *symbol, Typed operand, Range range) {
  Parser *parser = &reader->parser;
  if (*symbol == '!')
    return truth_value(reader, c_negation(reader->lowering, as_predicate(reader, operand)));
  if (*symbol == '*' && operand.type->kind == TYPE_ARRAY && operand.expr->kind == EXPR_AT)
    return typed(expr_at(parser->arena, make_unary(parser, "*", operand.expr->operands[0], range),
                         operand.expr->label));
  if (*symbol == '*' || *symbol == '&')
    return typed(make_unary(parser, symbol, operand.expr, range));
  operand = promoted(reader, operand);
  if (*symbol == '~' ? operand.type->kind != TYPE_INT : !is_number(operand))
    fail_operand(reader, arena_printf(parser->scratch, "'%s'", symbol), operand);
  if (*symbol != '+')
    operand.expr = c_operate(reader->lowering, *symbol == '-' ? EXPR_NEGATE : EXPR_BIT_NOT,
                             operand.type, operand.expr, NULL, range);
  return operand;
}

static Typed read_unary(ClauseReader *reader) {
  static const char *const prefixes[] = {"!", "~", "+", "-", "*", "&", NULL};
  static const char *const sizes[] = {"sizeof", "alignof", "_Alignof", "__alignof__", NULL};
  Parser *parser = &reader->parser;
  const Token *start = parser->token;
  unsigned depth = parser->depth;
  parser_descend(parser);
  const Type *cast = read_type_in_parentheses(parser);
  Typed result;
  if (cast) {
    result = converted(reader, read_unary(reader), cast);
  } else if (token_is_one_of(start, prefixes)) {
    parser_next(parser);
    result = read_unary(reader);
    result = apply_prefix(reader, start->text, result, parser_since(parser, start));
  } else {
    result = token_is_one_of(start, sizes) ? read_size(reader) : read_postfix(reader);
  }
  parser->depth = depth;
  return placed(reader, result, start);
}

static Typed read_infix(ClauseReader *reader, int loosest) {
  Parser *parser = &reader->parser;
  const Token *start = parser->token;
  unsigned depth = parser->depth;
  Typed left = read_unary(reader);
  for (;;) {
    const Infix *infix = NULL;
    for (unsigned i = 0; i < G_N_ELEMENTS(infixes); i++)
      infix = parser_at(parser, infixes[i].symbol) ? &infixes[i] : infix;
    if (!infix || infix->level < loosest)
      break;
    parser_next(parser);
    parser_descend(parser);
    Typed right = read_infix(reader, infix->level + (infix->kind != EXPR_IMPLIES));
    left = placed(reader, operate(reader, infix, left, right), start);
  }
  parser->depth = depth;
  return left;
}

Typed read_expression(ClauseReader *reader) {
  Parser *parser = &reader->parser;
  const Token *start = parser->token;
  Typed first = read_infix(reader, 1);
  if (!parser_accept(parser, "?"))
    return first;
  unsigned depth = parser->depth;
  parser_descend(parser);
  Typed then = promoted(reader, read_expression(reader));
  parser_expect(parser, ":");
  Typed otherwise = promoted(reader, read_expression(reader));
  parser->depth = depth;
  const Type *type = unify_operands(reader, "'?:'", &then, &otherwise);
  const Expr *value =
      value_choice(reader->lowering, as_predicate(reader, first), then.expr, otherwise.expr);
  return placed(reader, (Typed){value, type}, start);
}

const Expr *read_array_length(Parser *parser) {
  const Expr *length = read_expression((ClauseReader *)parser).expr;
  if (length->kind != EXPR_INTEGER)
    parser_unsupported(parser, length->range, "a variable-length type in a clause");
  return length;
}
