// Implicit conversions and casts. No node marks the step from a machine integer to a wider or an
// unbounded one, since the core's arithmetic is mathematical on both.
#include "front/acsl/parser.h"

enum { IMPOSSIBLE = -1, LONGEST_CONSTANT_SHIFT = 256 };

bool is_set(const Expr *expr) {
  return expr->type->kind == TYPE_SET;
}

static bool fold_binary(ExprKind kind, mpz_ptr left, mpz_srcptr right) {
  switch (kind) {
  case EXPR_ADD: mpz_add(left, left, right); return true;
  case EXPR_SUBTRACT: mpz_sub(left, left, right); return true;
  case EXPR_MULTIPLY: mpz_mul(left, left, right); return true;
  case EXPR_BIT_OR: mpz_ior(left, left, right); return true;
  case EXPR_DIVIDE:
    if (mpz_sgn(right))
      mpz_tdiv_q(left, left, right);
    return mpz_sgn(right);
  case EXPR_SHIFT_LEFT:
    if (mpz_sgn(right) < 0 || mpz_cmp_ui(right, LONGEST_CONSTANT_SHIFT) > 0)
      return false;
    mpz_mul_2exp(left, left, mpz_get_ui(right));
    return true;
  default: return false;
  }
}

bool constant_integer(const Expr *expr, mpz_ptr value) {
  if (expr->kind == EXPR_INTEGER) {
    mpz_set(value, expr->integer);
    return true;
  }
  if (expr->kind == EXPR_APPLY && expr->count == 0 && expr->logic_function->body &&
      !expr_contains(expr->logic_function->body, EXPR_APPLY))
    return constant_integer(expr->logic_function->body, value);
  if (!type_is_integral(expr->type) || !expr->count || !constant_integer(expr->operands[0], value))
    return false;
  if (expr->kind == EXPR_NEGATE)
    mpz_neg(value, value);
  if (expr->kind == EXPR_CAST && expr->type->kind == TYPE_INT)
    type_wrap(expr->type, value);
  if (expr->count != 2)
    return expr->kind == EXPR_NEGATE || expr->kind == EXPR_CAST;
  mpz_t right;
  mpz_init(right);
  bool folded = constant_integer(expr->operands[1], right) && fold_binary(expr->kind, value, right);
  mpz_clear(right);
  return folded;
}

bool is_lvalue(const Expr *expr) {
  switch (expr->kind) {
  case EXPR_VARIABLE:
    return expr->variable->kind != VARIABLE_BOUND && expr->variable->kind != VARIABLE_RESULT;
  case EXPR_DEREF: return true;
  case EXPR_FIELD: return is_lvalue(expr->operands[0]);
  case EXPR_INDEX:
    return expr_member_type(expr->operands[0])->kind == TYPE_POINTER ||
           is_lvalue(expr->operands[0]);
  default: return false;
  }
}

static const Expr *implicit_cast(Parser *parser, const Expr *expr, const Type *type) {
  Expr *cast = expr_unary(parser->arena, EXPR_CAST, type, expr);
  cast->is_implicit = true;
  return cast;
}

static const Type *lifted_like(Parser *parser, const Expr *expr, const Type *type) {
  return is_set(expr) ? type_container(parser->arena, TYPE_SET, type) : type;
}

static bool can_decay(const Expr *expr) {
  return expr->kind == EXPR_AT ? can_decay(expr->operands[0]) : is_lvalue(expr);
}

const Expr *decay(Parser *parser, const Expr *expr) {
  const Type *type = expr_member_type(expr);
  if (type->kind != TYPE_ARRAY)
    return expr;
  if (!can_decay(expr))
    parser_fail(parser, "type", expr->range, "this array is a logic value, so it has no address");
  if (expr->kind == EXPR_AT)
    return with_range(parser, expr_at(parser->arena, decay(parser, expr->operands[0]), expr->label),
                      expr->range);
  return implicit_cast(parser, expr, lifted_like(parser, expr, pointer_to(parser, type->element)));
}

static bool is_null(const Expr *expr) {
  return expr->kind == EXPR_NULL || (expr->kind == EXPR_INTEGER && mpz_sgn(expr->integer) == 0);
}

static bool range_fits(const Type *from, const Type *to) {
  if (to->kind == TYPE_INTEGER)
    return type_is_integral(from);
  return from->kind == TYPE_INT && to->kind == TYPE_INT && (to->is_signed || !from->is_signed) &&
         from->bits - from->is_signed <= to->bits - to->is_signed;
}

static bool value_fits(const Expr *expr, const Type *type) {
  if (range_fits(expr->type, type))
    return true;
  if (expr->kind == EXPR_CONDITIONAL)
    return value_fits(expr->operands[1], type) && value_fits(expr->operands[2], type);
  mpz_t value, least, greatest;
  mpz_inits(value, least, greatest, NULL);
  type_bounds(type, least, greatest);
  bool fits =
      constant_integer(expr, value) && mpz_cmp(least, value) <= 0 && mpz_cmp(value, greatest) <= 0;
  mpz_clears(value, least, greatest, NULL);
  return fits;
}

// [| |] and \empty have members of type void.
static bool is_untyped(const Expr *expr) {
  return expr->count == 0 && (expr->kind == EXPR_LIST || expr->kind == EXPR_UNION);
}

static int pointer_cost(const Expr *expr, const Type *pointee) {
  const Type *from = expr->type;
  if (is_null(expr))
    return 3;
  if (from->kind != TYPE_POINTER && !(from->kind == TYPE_ARRAY && can_decay(expr)))
    return IMPOSSIBLE;
  if (type_equal(from->element, pointee))
    return 1;
  bool same_cells = from->element->kind == TYPE_INT && pointee->kind == TYPE_INT &&
                    from->element->bits == pointee->bits;
  return pointee->kind == TYPE_VOID ? 4 : same_cells ? 3 : IMPOSSIBLE;
}

static int machine_integer_cost(const Expr *expr, const Type *type) {
  if (!type_is_integral(expr->type))
    return IMPOSSIBLE;
  if (range_fits(expr->type, type))
    return 1;
  return value_fits(expr, type)                                          ? 3
         : expr->type->kind == TYPE_INT && expr->type->bits < type->bits ? 4
                                                                         : IMPOSSIBLE;
}

// {\null} is a set of pointers to anything, and {array} one of pointers to its cells.
static bool is_lone_pointer(const Expr *expr, const Type *type) {
  const Expr *only = expr->kind == EXPR_UNION && expr->count > 0 ? expr->operands[0] : NULL;
  for (unsigned i = 1; only && i < expr->count; i++)
    only = is_null(only) && is_null(expr->operands[i]) ? only : NULL;
  return only && type->kind == TYPE_SET && type->element->kind == TYPE_POINTER &&
         (is_null(only) ||
          (only->type->kind == TYPE_ARRAY && conversion_cost(only, type->element) >= 0));
}

static int collection_cost(const Expr *expr, const Type *type) {
  if (is_lone_pointer(expr, type))
    return 3;
  if (expr->type->kind == type->kind)
    return is_untyped(expr) || range_fits(expr->type->element, type->element) ? 1 : IMPOSSIBLE;
  bool is_singleton = type->kind == TYPE_SET && conversion_cost(expr, type->element) >= 0;
  return is_singleton ? 8 : IMPOSSIBLE;
}

int conversion_cost(const Expr *expr, const Type *type) {
  const Type *from = expr->type;
  if (type_equal(from, type))
    return 0;
  if (can_adapt(expr, type))
    return 3;
  bool integral = type_is_integral(from);
  switch (type->kind) {
  case TYPE_INTEGER: return integral ? 2 : IMPOSSIBLE;
  case TYPE_INT: return machine_integer_cost(expr, type);
  case TYPE_REAL: return from->kind == TYPE_FLOAT ? 2 : integral ? 5 : IMPOSSIBLE;
  case TYPE_FLOAT:
    if (from->kind == TYPE_FLOAT)
      return from->bits < type->bits ? 1 : IMPOSSIBLE;
    return expr->kind == EXPR_REAL || expr->kind == EXPR_INTEGER ? 6 : IMPOSSIBLE;
  case TYPE_BOOLEAN:
    return integral || from->kind == TYPE_POINTER || from->kind == TYPE_FLOAT ||
                   from->kind == TYPE_REAL
               ? 7
               : IMPOSSIBLE;
  case TYPE_POINTER: return pointer_cost(expr, type->element);
  case TYPE_ARRAY:
    return from->kind == TYPE_ARRAY && type->length < 0 && type_equal(from->element, type->element)
               ? 0
               : IMPOSSIBLE;
  case TYPE_SET:
  case TYPE_LIST: return collection_cost(expr, type);
  default: return IMPOSSIBLE;
  }
}

static const Expr *retyped(Parser *parser, const Expr *expr, const Type *type) {
  Expr *copy = with_range(parser, expr, expr->range);
  copy->type = type;
  return copy;
}

static const Expr *to_fraction(Parser *parser, const Expr *expr, const Type *type) {
  if (expr->kind == EXPR_REAL && expr->type->kind == TYPE_REAL)
    return retyped(parser, expr, type);
  if (expr->kind != EXPR_INTEGER)
    return implicit_cast(parser, expr, type);
  mpq_ptr value = arena_rational(parser->arena);
  mpq_set_z(value, expr->integer);
  Expr *literal = make(parser, EXPR_REAL, type, expr->range, NULL, NULL);
  literal->rational = value;
  return literal;
}

static const Expr *to_pointer(Parser *parser, const Expr *expr, const Type *type) {
  if (is_null(expr))
    return make(parser, EXPR_NULL, type, expr->range, NULL, NULL);
  expr = decay(parser, expr);
  return type_equal(expr->type, type) ? expr : implicit_cast(parser, expr, type);
}

// A name that stands for "not zero" where the writer may well have meant a predicate.
static void check_truth_value(Parser *parser, const Expr *expr) {
  while (expr->kind == EXPR_AT || expr->kind == EXPR_LET)
    expr = expr->operands[expr->count - 1];
  if (expr->kind == EXPR_FUNCTION)
    parser_fail(parser, "type", expr->range, "'%s' is a C function, not a predicate",
                expr->function->name);
  if (expr->kind == EXPR_VARIABLE && expr->variable->kind != VARIABLE_BOUND &&
      names_predicate(parser, expr->variable->name))
    parser_fail(parser, "name", expr->range,
                "'%s' is both a predicate and a variable; rename one, or write '%s != 0'",
                expr->variable->name, expr->variable->name);
}

const Expr *convert(Parser *parser, const Expr *expr, const Type *type) {
  int cost = conversion_cost(expr, type);
  if (cost == IMPOSSIBLE && is_set(expr) && type->kind == TYPE_SET &&
      expr->type->element->kind == TYPE_VOID)
    parser_unsupported(parser, expr->range, "a set whose members differ in type");
  if (cost == IMPOSSIBLE && expr->kind == EXPR_LIST && type->kind == TYPE_LIST) {
    Expr *list = expr_new(parser->arena, EXPR_LIST, type, expr->range, expr->count, expr->operands);
    for (unsigned i = 0; i < list->count; i++)
      list->operands[i] = convert(parser, list->operands[i], type->element);
    return list;
  }
  if (cost == IMPOSSIBLE) {
    bool narrows = type_is_integral(expr->type) && type->kind == TYPE_INT;
    parser_fail(parser, "type", expr->range, "expected %s here, but this has type '%s'%s",
                type->kind == TYPE_BOOLEAN
                    ? "a predicate"
                    : arena_printf(parser->scratch, "type '%s'", parser_type_text(parser, type)),
                parser_type_text(parser, expr->type),
                narrows ? "; its value may not fit, so write a cast" : "");
  }
  if (cost == 0)
    return expr;
  if (can_adapt(expr, type))
    return adapt(parser, expr, type);
  if (type->kind == TYPE_BOOLEAN)
    check_truth_value(parser, expr);
  switch (type->kind) {
  case TYPE_INTEGER: return expr;
  case TYPE_INT: return value_fits(expr, type) ? expr : implicit_cast(parser, expr, type);
  case TYPE_REAL:
  case TYPE_FLOAT: return to_fraction(parser, expr, type);
  case TYPE_POINTER: return to_pointer(parser, expr, type);
  case TYPE_SET:
  case TYPE_LIST:
    if (is_lone_pointer(expr, type))
      expr = expr->operands[0];
    if (expr->type->kind == type->kind)
      return is_untyped(expr) ? retyped(parser, expr, type) : expr;
    return make(parser, EXPR_UNION, type, expr->range, convert(parser, expr, type->element), NULL);
  default: return implicit_cast(parser, expr, type);
  }
}

static bool is_fraction(const Type *type) {
  return type->kind == TYPE_REAL || type->kind == TYPE_FLOAT;
}

static bool is_number(const Type *type) {
  return type_is_integral(type) || is_fraction(type);
}

static bool is_scalar(const Type *type) {
  return is_number(type) || type->kind == TYPE_BOOLEAN || type->kind == TYPE_POINTER;
}

const Expr *make_cast(Parser *parser, const Expr *expr, const Type *type, Range range) {
  if (type->kind == TYPE_OPAQUE)
    parser_unsupported(parser, range, type->name);
  if (!is_scalar(type) && conversion_cost(expr, type) != IMPOSSIBLE)
    return with_range(parser, convert(parser, expr, type), range);
  if (expr->type->kind == TYPE_ARRAY && type->kind == TYPE_ARRAY && !can_decay(expr))
    parser_unsupported(parser, range, "a cast of an array that is a logic value");
  expr = decay(parser, expr);
  const Type *from = expr_member_type(expr);
  if (type->kind == TYPE_ARRAY && type->length >= 0 && from->kind == TYPE_POINTER)
    return make_unary(parser, "*", make_cast(parser, expr, pointer_to(parser, type), range), range);
  if (type_is_aggregate(from) || type_is_aggregate(type))
    parser_unsupported(parser, range, "a cast to or from a struct or an array");
  if (!is_scalar(from) || !is_scalar(type) || (from->kind == TYPE_POINTER && is_fraction(type)) ||
      (type->kind == TYPE_POINTER && from->kind != TYPE_POINTER && !type_is_integral(from)))
    parser_fail(parser, "type", range, "cannot cast '%s' to '%s'",
                parser_type_text(parser, expr->type), parser_type_text(parser, type));
  if (type_equal(from, type))
    return with_range(parser, expr, range);
  if (type->kind == TYPE_POINTER && is_null(expr))
    return make(parser, EXPR_NULL, type, range, NULL, NULL);
  if (is_fraction(type) && (expr->kind == EXPR_REAL || expr->kind == EXPR_INTEGER))
    return with_range(parser, to_fraction(parser, expr, type), range);
  bool is_c_bool = type->kind == TYPE_INT && type->bits == 1 && !type->is_signed;
  if (is_c_bool && from->kind != TYPE_BOOLEAN)
    expr = implicit_cast(parser, expr, lifted_like(parser, expr, type_boolean()));
  if (is_fraction(type) && from->kind == TYPE_BOOLEAN)
    expr = implicit_cast(parser, expr, lifted_like(parser, expr, type_integer()));
  return rounded_operation(
      parser, make(parser, EXPR_CAST, lifted_like(parser, expr, type), range, expr, NULL));
}

static const Type *common_collection(Parser *parser, const Expr *left, const Expr *right) {
  const Type *a = left->type, *b = right->type;
  const Type *element_a = a->kind == TYPE_LIST ? a->element : expr_member_type(left);
  const Type *element_b = b->kind == TYPE_LIST ? b->element : expr_member_type(right);
  TypeKind kind = a->kind == TYPE_LIST ? TYPE_LIST : TYPE_SET;
  if (type_is_integral(element_a) && type_is_integral(element_b) &&
      (a->kind == TYPE_LIST) == (b->kind == TYPE_LIST))
    return type_container(parser->arena, kind, type_integer());
  return conversion_cost(right, a) != IMPOSSIBLE  ? a
         : conversion_cost(left, b) != IMPOSSIBLE ? b
                                                  : NULL;
}

const Type *common_type(Parser *parser, const Expr *left, const Expr *right) {
  const Type *a = left->type, *b = right->type;
  if (type_equal(a, b))
    return a;
  if (type_is_integral(a) && type_is_integral(b))
    return type_integer();
  if (a->kind == TYPE_FLOAT && b->kind == TYPE_FLOAT)
    return a->bits > b->bits ? a : b;
  if (is_number(a) && is_number(b))
    return type_real();
  if (is_set(left) || is_set(right) || a->kind == TYPE_LIST || b->kind == TYPE_LIST)
    return common_collection(parser, left, right);
  int to_left = conversion_cost(right, a), to_right = conversion_cost(left, b);
  if (a->kind == TYPE_ARRAY && is_null(right))
    return pointer_to(parser, a->element);
  if (b->kind == TYPE_ARRAY && is_null(left))
    return pointer_to(parser, b->element);
  if (to_left == IMPOSSIBLE)
    return to_right == IMPOSSIBLE ? NULL : b;
  return to_right == IMPOSSIBLE || to_left <= to_right ? a : b;
}

const Type *unify(Parser *parser, const Expr **left, const Expr **right, const char *action) {
  const Type *type = common_type(parser, *left, *right);
  if (!type && is_set(*left) && is_number(expr_member_type(*left)) &&
      is_number(expr_member_type(*right)))
    parser_unsupported(parser, (*left)->range, "a set of integers among reals");
  if (!type && (*left)->type->kind == TYPE_ARRAY && (*right)->type->kind == TYPE_ARRAY)
    parser_unsupported(parser, (*left)->range, "a comparison of arrays of different types");
  if (!type)
    parser_fail(parser, "type", range_join((*left)->range, (*right)->range), "%s '%s' and '%s'",
                action, parser_type_text(parser, (*left)->type),
                parser_type_text(parser, (*right)->type));
  *left = convert(parser, *left, type);
  *right = convert(parser, *right, type);
  return type;
}
