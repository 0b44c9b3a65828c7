// Expressions of the small languages, parsed by precedence and typed as they are built.
#include "front/small/reader.h"

#include <string.h>

enum { EXPRESSION_SIZE_LIMIT = 10000 };

typedef enum {
  LEVEL_CONDITIONAL,
  LEVEL_IFF,
  LEVEL_IMPLIES,
  LEVEL_OR,
  LEVEL_AND,
  LEVEL_EQUALITY,
  LEVEL_ORDER,
  LEVEL_SUM,
  LEVEL_PRODUCT,
  LEVEL_UNARY,
} Level;

typedef struct {
  const char *text;
  Level level;
  ExprKind kind;
} Operator;

static const Operator operators[] = {
    {"<==>", LEVEL_IFF, EXPR_IFF},
    {"==>", LEVEL_IMPLIES, EXPR_IMPLIES},
    {"||", LEVEL_OR, EXPR_OR},
    {"&&", LEVEL_AND, EXPR_AND},
    {"==", LEVEL_EQUALITY, EXPR_EQUAL},
    {"!=", LEVEL_EQUALITY, EXPR_NOT_EQUAL},
    {"<", LEVEL_ORDER, EXPR_LESS},
    {"<=", LEVEL_ORDER, EXPR_LESS_EQUAL},
    {">", LEVEL_ORDER, EXPR_GREATER},
    {">=", LEVEL_ORDER, EXPR_GREATER_EQUAL},
    {"+", LEVEL_SUM, EXPR_ADD},
    {"-", LEVEL_SUM, EXPR_SUBTRACT},
    {"*", LEVEL_PRODUCT, EXPR_MULTIPLY},
    {"/", LEVEL_PRODUCT, EXPR_DIVIDE},
    {"%", LEVEL_PRODUCT, EXPR_REMAINDER},
};

static const Expr *read_at(SmallReader *reader, Level least);

static bool is_language(const SmallReader *reader, Language language) {
  return reader->program->language == language;
}

static const char *describe(const Type *type) {
  switch (type->kind) {
  case TYPE_INTEGER: return "an integer";
  case TYPE_BOOLEAN: return "a truth value";
  case TYPE_MAP:
    return type->element->kind == TYPE_BOOLEAN ? "an array of truth values"
                                               : "an array of integers";
  default: return "a call that has no result";
  }
}

void small_check_type(SmallReader *reader, const Expr *expr, const Type *type) {
  if (!type_equal(expr->type, type))
    small_error(reader, "type", expr->range, "expected %s, found %s", describe(type),
                describe(expr->type));
}

static unsigned size_of(const SmallReader *reader, const Expr *expr) {
  unsigned size = GPOINTER_TO_UINT(g_hash_table_lookup(reader->sizes, expr));
  return MAX(size, 1);
}

Expr *small_node(SmallReader *reader, ExprKind kind, const Type *type, Range range, unsigned count,
                 const Expr *const *operands) {
  unsigned size = 1;
  for (unsigned i = 0; i < count && size <= EXPRESSION_SIZE_LIMIT; i++)
    size += size_of(reader, operands[i]);
  if (size > EXPRESSION_SIZE_LIMIT)
    small_error(reader, "limit", range, "this expression has more than %d parts",
                EXPRESSION_SIZE_LIMIT);
  Expr *expr = expr_new(reader->arena, kind, type, range, count, operands);
  g_hash_table_insert(reader->sizes, expr, GUINT_TO_POINTER(size));
  return expr;
}

static const Expr *join(SmallReader *reader, ExprKind kind, const Type *type, const Expr *left,
                        const Expr *right) {
  return small_node(reader, kind, type, range_join(left->range, right->range), 2,
                    (const Expr *[]){left, right});
}

static const Expr *with_range(SmallReader *reader, const Expr *expr, Range range) {
  Expr *copy = arena_copy(reader->arena, expr, sizeof *expr);
  copy->range = range;
  g_hash_table_insert(reader->sizes, copy, GUINT_TO_POINTER(size_of(reader, expr)));
  return copy;
}

const Expr *small_variable(SmallReader *reader, const Variable *variable, Range range) {
  Expr *expr = expr_variable(reader->arena, variable);
  expr->range = range;
  return expr;
}

static const Expr *placeholder(SmallReader *reader) {
  return expr_small(reader->arena, 0);
}

// Returns the range that PVL may give it, as in `int i = 0 .. n`, or NULL.
static const Expr *read_binder(SmallReader *reader, GPtrArray *binders) {
  const Type *type = type_integer();
  if (!is_language(reader, LANGUAGE_IMP) && !(type = small_scalar_type(reader))) {
    small_expected(reader,
                   is_language(reader, LANGUAGE_GCL) ? "'int' or 'bool'" : "'int' or 'boolean'");
    return NULL;
  }
  const SmallToken *name = small_expect_name(reader, "the name of a bound variable");
  Variable *variable = variable_new(reader->arena, name->text, type, VARIABLE_BOUND, name->range);
  const Expr *range = NULL;
  if (is_language(reader, LANGUAGE_PVL) && small_accept(reader, "=")) {
    const Expr *value = small_variable(reader, variable, name->range);
    small_check_type(reader, value, type_integer());
    range = join(reader, EXPR_LESS_EQUAL, type_boolean(), small_expression(reader, type), value);
    small_expect(reader, "..");
    range = join(reader, EXPR_AND, type_boolean(), range,
                 join(reader, EXPR_LESS, type_boolean(), value, small_expression(reader, type)));
  }
  list_add(binders, variable);
  list_add(reader->scope, variable);
  return range;
}

// `second` under the restriction `first`, as the quantifier `kind` means that.
static const Expr *restricted(SmallReader *reader, ExprKind kind, const Expr *first,
                              const Expr *second) {
  return first && second ? join(reader, kind == EXPR_FORALL ? EXPR_IMPLIES : EXPR_AND,
                                type_boolean(), first, second)
         : first         ? first
                         : second;
}

// forall i, j. P    forall int i, P    \forall int i, int j; RANGE; P
static const Expr *read_quantifier(SmallReader *reader) {
  ExprKind kind = small_at(reader, "forall") ? EXPR_FORALL : EXPR_EXISTS;
  Range start = small_next(reader)->range;
  unsigned outer = reader->scope->len;
  GPtrArray *binders = arena_list(reader->arena);
  const Expr *range = NULL;
  do
    range = restricted(reader, EXPR_EXISTS, range, read_binder(reader, binders));
  while (!is_language(reader, LANGUAGE_GCL) && small_accept(reader, ","));
  if (!is_language(reader, LANGUAGE_IMP))
    small_expect(reader, is_language(reader, LANGUAGE_GCL) ? "," : ";");
  else if (!small_accept(reader, ":"))
    small_expect(reader, ".");
  const Expr *body = small_expression(reader, type_boolean());
  if (is_language(reader, LANGUAGE_PVL) && small_accept(reader, ";"))
    body = restricted(reader, kind, body, small_expression(reader, type_boolean()));
  body = restricted(reader, kind, range, body);
  g_ptr_array_set_size(reader->scope, (int)outer);
  Expr *expr = small_node(reader, kind, type_boolean(), small_range_from(reader, start), 1, &body);
  expr->binders = binders;
  return expr;
}

static const Expr *read_old(SmallReader *reader) {
  Range start = small_next(reader)->range;
  if (!reader->allows_old)
    small_error(reader, "syntax", start, "'%s' belongs in a postcondition, invariant or assertion",
                range_text(reader->arena, start));
  small_expect(reader, "(");
  const Expr *operand = small_expression(reader, NULL);
  small_expect(reader, ")");
  Expr *expr =
      small_node(reader, EXPR_AT, operand->type, small_range_from(reader, start), 1, &operand);
  expr->label = label_pre();
  return expr;
}

static const Expr *read_built_in(SmallReader *reader) {
  if (small_at_name(reader, "old"))
    return read_old(reader);
  ExprKind kind = small_at_name(reader, "min")   ? EXPR_MIN
                  : small_at_name(reader, "max") ? EXPR_MAX
                                                 : EXPR_ABS;
  if (kind == EXPR_ABS && !small_at_name(reader, "abs"))
    small_expected(reader, "one of the functions abs, min, max and old");
  Range start = small_next(reader)->range;
  small_expect(reader, "(");
  const Expr *operands[2] = {small_expression(reader, type_integer())};
  if (kind != EXPR_ABS) {
    small_expect(reader, ",");
    operands[1] = small_expression(reader, type_integer());
  }
  small_expect(reader, ")");
  return small_node(reader, kind, type_integer(), small_range_from(reader, start),
                    kind == EXPR_ABS ? 1 : 2, operands);
}

static const Expr *read_name(SmallReader *reader) {
  if (small_token_is(small_peek(reader, 1), "("))
    return read_built_in(reader);
  const SmallToken *name = small_next(reader);
  const Variable *variable = small_lookup(reader, name->text);
  if (variable)
    return small_variable(reader, variable, name->range);
  small_error(reader, "name", name->range, "expected a declared variable, found '%s'", name->text);
  return placeholder(reader);
}

static const Expr *read_operand(SmallReader *reader) {
  const SmallToken *token = small_peek(reader, 0);
  const Expr *own = reader->operand ? reader->operand(reader) : NULL;
  if (own)
    return own;
  if (small_stopped(reader))
    return placeholder(reader);
  if (token->kind == SMALL_NAME)
    return read_name(reader);
  if (token->kind == SMALL_NUMBER) {
    mpz_ptr value = arena_integer(reader->arena);
    mpz_set_str(value, small_next(reader)->text, 10);
    return with_range(reader, expr_integer(reader->arena, value), token->range);
  }
  if (small_accept(reader, "true") || small_accept(reader, "false"))
    return with_range(reader, expr_boolean(reader->arena, small_token_is(token, "true")),
                      token->range);
  if (small_at(reader, "forall") || small_at(reader, "exists"))
    return read_quantifier(reader);
  if (small_at(reader, "\\old"))
    return read_old(reader);
  if (small_accept(reader, "(")) {
    const Expr *inner = small_expression(reader, NULL);
    small_expect(reader, ")");
    return with_range(reader, inner, small_range_from(reader, token->range));
  }
  small_expected(reader, "an expression");
  return placeholder(reader);
}

// a[i] and a[i := v]
static const Expr *read_postfix(SmallReader *reader) {
  const Expr *expr = read_operand(reader);
  while (small_accept(reader, "[")) {
    if (expr->type->kind != TYPE_MAP) {
      small_error(reader, "type", expr->range, "expected an array, found %s", describe(expr->type));
      break;
    }
    const Expr *operands[3] = {expr, small_expression(reader, type_integer())};
    bool updates = small_accept(reader, ":=");
    if (updates)
      operands[2] = small_expression(reader, expr->type->element);
    small_expect(reader, "]");
    Range range = small_range_from(reader, expr->range);
    expr = updates ? small_node(reader, EXPR_WITH_INDEX, expr->type, range, 3, operands)
                   : small_node(reader, EXPR_INDEX, expr->type->element, range, 2, operands);
  }
  return expr;
}

static const Expr *read_unary(SmallReader *reader) {
  Range start = small_peek(reader, 0)->range;
  if (small_accept(reader, "!")) {
    // In Hoare triples `!i < N` is `!(i < N)`.
    const Expr *operand =
        read_at(reader, is_language(reader, LANGUAGE_IMP) ? LEVEL_ORDER : LEVEL_UNARY);
    small_check_type(reader, operand, type_boolean());
    return small_node(reader, EXPR_NOT, type_boolean(), small_range_from(reader, start), 1,
                      &operand);
  }
  bool negates = small_accept(reader, "-");
  if (!negates && !small_accept(reader, "+"))
    return read_postfix(reader);
  const Expr *operand = read_at(reader, LEVEL_UNARY);
  small_check_type(reader, operand, type_integer());
  Range range = small_range_from(reader, start);
  if (!negates)
    return with_range(reader, operand, range);
  if (operand->kind != EXPR_INTEGER)
    return small_node(reader, EXPR_NEGATE, type_integer(), range, 1, &operand);
  mpz_ptr value = arena_integer(reader->arena);
  mpz_neg(value, operand->integer);
  return with_range(reader, expr_integer(reader->arena, value), range);
}

static const Expr *arithmetic(SmallReader *reader, ExprKind kind, const Expr *left,
                              const Expr *right) {
  const Type *type = type_integer();
  if (is_language(reader, LANGUAGE_IMP) || (kind != EXPR_DIVIDE && kind != EXPR_REMAINDER))
    return join(reader, kind, type, left, right);
  const Expr *quotient = join(reader, EXPR_EUCLIDEAN_DIVIDE, type, left, right);
  if (kind == EXPR_DIVIDE)
    return quotient;
  return join(reader, EXPR_SUBTRACT, type, left,
              join(reader, EXPR_MULTIPLY, type, right, quotient));
}

static const Expr *apply(SmallReader *reader, const Operator *op, const Expr *left,
                         const Expr *right) {
  const Type *type = op->level < LEVEL_EQUALITY ? type_boolean() : type_integer();
  if (op->level == LEVEL_EQUALITY && left->type->kind != TYPE_VOID)
    type = left->type;
  small_check_type(reader, left, type);
  small_check_type(reader, right, type);
  if (op->level >= LEVEL_SUM)
    return arithmetic(reader, op->kind, left, right);
  return join(reader, op->kind, type_boolean(), left, right);
}

const Expr *small_arithmetic(SmallReader *reader, const char *sign, const Expr *left,
                             const Expr *right) {
  const Operator *op = operators;
  while (strcmp(op->text, sign) != 0)
    op++;
  return apply(reader, op, left, right);
}

// Hoare triples have one level of comparisons, which chain.
static Level level_of(const SmallReader *reader, const Operator *op) {
  return op->level == LEVEL_EQUALITY && is_language(reader, LANGUAGE_IMP) ? LEVEL_ORDER : op->level;
}

static const Operator *next_operator(const SmallReader *reader, Level least) {
  for (size_t i = 0; i < G_N_ELEMENTS(operators); i++)
    if (small_at(reader, operators[i].text) && level_of(reader, &operators[i]) >= least)
      return &operators[i];
  return NULL;
}

static const Expr *read_operators(SmallReader *reader, Level least) {
  const Expr *left = read_unary(reader), *last = NULL;
  const Operator *previous = NULL;
  for (const Operator *op; (op = next_operator(reader, least)); previous = op) {
    Range range = small_next(reader)->range;
    Level level = level_of(reader, op);
    bool repeats = previous && level_of(reader, previous) == level;
    bool groups_right = level == LEVEL_IMPLIES && !is_language(reader, LANGUAGE_GCL);
    if (repeats && level == LEVEL_IMPLIES)
      diagnostics_add(reader->diagnostics, SEVERITY_WARNING, "grouping", range,
                      "'==>' groups to the left here: a ==> b ==> c means (a ==> b) ==> c");
    const Expr *right = read_at(reader, groups_right ? level : level + 1);
    if (repeats && level == LEVEL_ORDER && is_language(reader, LANGUAGE_IMP))
      left = join(reader, EXPR_AND, type_boolean(), left, apply(reader, op, last, right));
    else
      left = apply(reader, op, left, right);
    last = right;
  }
  return left;
}

static const Expr *read_at(SmallReader *reader, Level least) {
  small_enter(reader);
  const Expr *expr = read_operators(reader, least);
  if (least == LEVEL_CONDITIONAL && small_accept(reader, "?")) {
    small_check_type(reader, expr, type_boolean());
    const Expr *then = small_expression(reader, NULL);
    if (then->type->kind == TYPE_VOID)
      small_check_type(reader, then, type_integer());
    small_expect(reader, ":");
    const Expr *otherwise = small_expression(reader, then->type);
    expr = small_node(reader, EXPR_CONDITIONAL, then->type, small_range_from(reader, expr->range),
                      3, (const Expr *[]){expr, then, otherwise});
  }
  small_leave(reader);
  return expr;
}

const Expr *small_expression(SmallReader *reader, const Type *type) {
  const Expr *expr = read_at(reader, LEVEL_CONDITIONAL);
  if (type)
    small_check_type(reader, expr, type);
  return small_stopped(reader) ? placeholder(reader) : expr;
}
