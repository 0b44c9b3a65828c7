// The typing rules of operators.
#include "base/ieee.h"
#include "front/acsl/parser.h"

#include <math.h>
#include <string.h>

Expr *make(Parser *parser, ExprKind kind, const Type *type, Range range, const Expr *first,
           const Expr *second) {
  return expr_new(parser->arena, kind, type, range, second ? 2 : first != NULL,
                  (const Expr *[]){first, second});
}

Expr *make_integer(Parser *parser, long value, Range range) {
  Expr *expr = expr_small(parser->arena, value);
  expr->range = range;
  return expr;
}

Expr *with_range(Parser *parser, const Expr *expr, Range range) {
  Expr *copy = arena_copy(parser->arena, expr, sizeof *expr);
  copy->range = range;
  return copy;
}

static const Type *lift(Parser *parser, const Type *type, const Expr *first, const Expr *second) {
  bool lifted = is_set(first) || (second && is_set(second));
  return lifted ? type_container(parser->arena, TYPE_SET, type) : type;
}

static _Noreturn void fail_operand(Parser *parser, const char *symbol, const Expr *operand) {
  parser_fail(
      parser, "type", operand->range, "'%s' cannot be applied to %s", symbol,
      operand->type->kind == TYPE_BOOLEAN
          ? "a predicate; are parentheses or a cast missing?"
          : arena_printf(parser->scratch, "type '%s'", parser_type_text(parser, operand->type)));
}

static void require_integral(Parser *parser, const char *symbol, const Expr *operand) {
  if (!type_is_integral(expr_member_type(operand)))
    fail_operand(parser, symbol, operand);
}

static bool is_fraction(const Expr *expr) {
  return expr->type->kind == TYPE_REAL || expr->type->kind == TYPE_FLOAT;
}

static const Expr *negate(Parser *parser, const Expr *operand, Range range) {
  Expr *literal = with_range(parser, operand, range);
  if (operand->kind == EXPR_INTEGER) {
    mpz_ptr value = arena_integer(parser->arena);
    mpz_neg(value, operand->integer);
    literal->integer = value;
    literal->type = type_integer();
    return literal;
  }
  if (operand->kind == EXPR_REAL && operand->type->kind == TYPE_REAL) {
    mpq_ptr value = arena_rational(parser->arena);
    mpq_neg(value, operand->rational);
    literal->rational = value;
    return literal;
  }
  // Negating a float is exact, so it need not become a real.
  if (is_fraction(operand))
    return make(parser, EXPR_NEGATE, operand->type, range, operand, NULL);
  require_integral(parser, "-", operand);
  return make(parser, EXPR_NEGATE, lift(parser, type_integer(), operand, NULL), range, operand,
              NULL);
}

static void require_object(Parser *parser, const Type *type, Range range) {
  if (type->kind == TYPE_VOID)
    parser_fail(parser, "type", range, "a 'void *' points to no value; cast it, as in (char *)p");
  if (type->kind == TYPE_OPAQUE)
    parser_unsupported(parser, range, type->name);
}

static const Expr *content_of(Parser *parser, const Expr *place) {
  const Field *content = unaligned_content(expr_member_type(place));
  if (!content)
    return place;
  Expr *member =
      make(parser, EXPR_FIELD, lift(parser, content->type, place, NULL), place->range, place, NULL);
  member->field = content;
  return member;
}

static const Expr *dereference(Parser *parser, const Expr *operand, Range range) {
  if (expr_member_type(operand)->kind == TYPE_ARRAY)
    return make_index(parser, operand, make_integer(parser, 0, range), range);
  const Type *pointer = expr_member_type(operand);
  if (pointer->kind != TYPE_POINTER)
    fail_operand(parser, "*", operand);
  if (pointer->element->kind == TYPE_FUNCTION)
    return operand;
  require_object(parser, pointer->element, range);
  return content_of(parser, make(parser, EXPR_DEREF, lift(parser, pointer->element, operand, NULL),
                                 range, operand, NULL));
}

static const Expr *address_of(Parser *parser, const Expr *operand, Range range) {
  if (operand->kind == EXPR_FUNCTION)
    return operand;
  if (!is_lvalue(operand) || (operand->kind == EXPR_FIELD && operand->field->is_bit_field))
    parser_fail(parser, "type", operand->range, "this has no address");
  if (operand->kind == EXPR_VARIABLE)
    ((Variable *)operand->variable)->in_memory = true;
  const Type *type = pointer_to(parser, expr_member_type(operand));
  return make(parser, EXPR_ADDRESS, lift(parser, type, operand, NULL), range, operand, NULL);
}

const Expr *make_unary(Parser *parser, const char *symbol, const Expr *operand, Range range) {
  switch (symbol[0]) {
  case '!':
    return make(parser, EXPR_NOT, type_boolean(), range, convert(parser, operand, type_boolean()),
                NULL);
  case '-': return negate(parser, operand, range);
  case '*': return dereference(parser, operand, range);
  case '&': return address_of(parser, operand, range);
  case '~':
    return make(parser, EXPR_BIT_NOT, type_integer(), range,
                convert(parser, operand, type_integer()), NULL);
  default:
    if (!is_fraction(operand))
      require_integral(parser, symbol, operand);
    return with_range(parser, operand, range);
  }
}

static bool is_pointer(const Expr *expr) {
  return expr_member_type(expr)->kind == TYPE_POINTER;
}

static const Expr *arithmetic(Parser *parser, const char *symbol, ExprKind kind, const Expr *left,
                              const Expr *right) {
  Range range = range_join(left->range, right->range);
  bool additive = kind == EXPR_ADD || kind == EXPR_SUBTRACT;
  left = decay(parser, left);
  right = decay(parser, right);
  if (kind == EXPR_ADD && is_pointer(right) && !is_pointer(left))
    return arithmetic(parser, symbol, kind, right, left);
  if (kind == EXPR_SUBTRACT && left->type->kind == TYPE_POINTER &&
      right->type->kind == TYPE_POINTER) {
    unify(parser, &left, &right, "cannot subtract");
    Expr *difference = make(parser, kind, type_integer(), range, left, right);
    difference->is_converted = true;
    return difference;
  }
  if (additive && is_pointer(left)) {
    require_integral(parser, symbol, right);
    return make(parser, kind, lift(parser, expr_member_type(left), left, right), range, left,
                right);
  }
  if ((additive || kind == EXPR_MULTIPLY || kind == EXPR_DIVIDE) &&
      (is_fraction(left) || is_fraction(right))) {
    left = convert(parser, left, type_real());
    return make(parser, kind, type_real(), range, left, convert(parser, right, type_real()));
  }
  require_integral(parser, symbol, left);
  require_integral(parser, symbol, right);
  return make(parser, kind, lift(parser, type_integer(), left, right), range, left, right);
}

static const Expr *connective(Parser *parser, ExprKind kind, const Expr *left, const Expr *right) {
  left = convert(parser, left, type_boolean());
  return expr_test(parser->arena, kind, left, convert(parser, right, type_boolean()));
}

static const Expr *list_membership(Parser *parser, const Expr *value, const Expr *list) {
  if (list->type->element->kind == TYPE_VOID)
    return expr_boolean(parser->arena, false);
  Range range = range_join(value->range, list->range);
  GPtrArray *binders = arena_list(parser->arena);
  list_add(binders, variable_new(parser->arena, "k", type_integer(), VARIABLE_BOUND, range));
  const Expr *index = expr_variable(parser->arena, binders->pdata[0]);
  const Expr *length =
      expr_unary(parser->arena, EXPR_LENGTH, type_integer(), parser_repeat(parser, list));
  const Expr *is_inside = conjoin(
      parser, expr_test(parser->arena, EXPR_LESS_EQUAL, make_integer(parser, 0, range), index),
      expr_test(parser->arena, EXPR_LESS, index, length));
  const Expr *is_value =
      make_comparison(parser, EXPR_EQUAL, make_index(parser, list, index, range), value);
  return expr_quantifier(parser->arena, EXPR_EXISTS, binders, conjoin(parser, is_inside, is_value));
}

static const Expr *membership(Parser *parser, const Expr *value, const Expr *set) {
  if (is_set(value))
    parser_fail(parser, "type", value->range, "a set is no member of a set; use \\subset");
  if (set->type->kind == TYPE_LIST)
    return list_membership(parser, value, set);
  const Expr *singleton = value = decay(parser, value);
  const Type *type = unify(parser, &singleton, &set, "'\\in' cannot relate");
  if (type->kind != TYPE_SET)
    return make_comparison(parser, EXPR_EQUAL, value, set);
  return expr_test(parser->arena, EXPR_MEMBER, convert(parser, value, type->element), set);
}

static const Expr *list_operation(Parser *parser, const char *symbol, const Expr *left,
                                  const Expr *right) {
  if (left->type->kind != TYPE_LIST)
    fail_operand(parser, symbol, left);
  if (symbol[0] == '*')
    return expr_binary(parser->arena, EXPR_REPEAT, left->type, left,
                       convert(parser, right, type_integer()));
  const Type *type = unify(parser, &left, &right, "cannot concatenate");
  return expr_binary(parser->arena, EXPR_CONCAT, type, left, right);
}

const Expr *make_binary(Parser *parser, const char *symbol, const Expr *left, const Expr *right) {
  // A bit operation on two predicates is the connective beside it.
  static const struct {
    const char *symbol, *on_predicates;
    ExprKind kind;
  } operations[] = {
      {"+", NULL, EXPR_ADD},          {"-", NULL, EXPR_SUBTRACT},  {"*", NULL, EXPR_MULTIPLY},
      {"/", NULL, EXPR_DIVIDE},       {"%", NULL, EXPR_REMAINDER}, {"<<", NULL, EXPR_SHIFT_LEFT},
      {">>", NULL, EXPR_SHIFT_RIGHT}, {"&", "&&", EXPR_BIT_AND},   {"|", "||", EXPR_BIT_OR},
      {"^", "^^", EXPR_BIT_XOR},      {"-->", "==>", EXPR_BIT_OR}, {"<-->", "<==>", EXPR_BIT_XOR},
  };
  static const struct {
    const char *symbol;
    ExprKind kind;
  } connectives[] = {{"&&", EXPR_AND},
                     {"||", EXPR_OR},
                     {"==>", EXPR_IMPLIES},
                     {"<==>", EXPR_IFF},
                     {"^^", EXPR_NOT_EQUAL}};
  for (unsigned i = 0; i < G_N_ELEMENTS(connectives); i++)
    if (strcmp(symbol, connectives[i].symbol) == 0)
      return connective(parser, connectives[i].kind, left, right);
  if (strcmp(symbol, "*^") == 0 || (strcmp(symbol, "^") == 0 && left->type->kind == TYPE_LIST))
    return list_operation(parser, symbol, left, right);
  for (unsigned i = 0; i < G_N_ELEMENTS(operations); i++) {
    if (strcmp(symbol, operations[i].symbol) != 0)
      continue;
    if (operations[i].on_predicates && left->type->kind == TYPE_BOOLEAN &&
        right->type->kind == TYPE_BOOLEAN)
      return make_binary(parser, operations[i].on_predicates, left, right);
    if (g_str_has_suffix(symbol, "-->"))
      left = make_unary(parser, "~", left, left->range);
    return arithmetic(parser, symbol, operations[i].kind, left, right);
  }
  return membership(parser, left, right);
}

// The nearest value of the float type on one side of a literal; NULL if there is no finite one.
static const Expr *float_bound(Parser *parser, const Expr *literal, const Type *type, int side) {
  mpq_srcptr exact = convert(parser, literal, type_real())->rational;
  Real value = ieee_round(exact, type->bits, side);
  if (!isfinite(value))
    return NULL;
  mpq_ptr bound = arena_rational(parser->arena);
  ieee_to_rational(bound, value);
  Expr *result = make(parser, EXPR_REAL, type, literal->range, NULL, NULL);
  result->rational = bound;
  return result;
}

static bool is_exact_literal(const Expr *expr) {
  return expr->kind == EXPR_INTEGER || (expr->kind == EXPR_REAL && expr->type->kind == TYPE_REAL);
}

// A float against a literal needs no reals, which solvers mix badly with floats: x < 0.1 holds
// exactly when x is below the next float up from 0.1. NULL where that does not apply.
static const Expr *literal_as_float(Parser *parser, ExprKind kind, const Expr *literal,
                                    const Type *type, bool is_right) {
  if (type->kind != TYPE_FLOAT || !is_exact_literal(literal))
    return NULL;
  const Expr *below = float_bound(parser, literal, type, -1);
  const Expr *above = float_bound(parser, literal, type, 1);
  if (!below || !above)
    return NULL;
  if (kind == EXPR_EQUAL || kind == EXPR_NOT_EQUAL)
    return expr_equal(below, above) ? below : NULL;
  return (kind == EXPR_LESS || kind == EXPR_GREATER_EQUAL) == is_right ? above : below;
}

static void prefer_floats(Parser *parser, ExprKind kind, const Expr **left, const Expr **right) {
  const Expr *rounded = literal_as_float(parser, kind, *right, (*left)->type, true);
  *right = rounded ? rounded : *right;
  rounded = literal_as_float(parser, kind, *left, (*right)->type, false);
  *left = rounded ? rounded : *left;
}

const Expr *make_comparison(Parser *parser, ExprKind kind, const Expr *left, const Expr *right) {
  bool is_order = kind != EXPR_EQUAL && kind != EXPR_NOT_EQUAL;
  prefer_floats(parser, kind, &left, &right);
  if (is_order) {
    left = decay(parser, left);
    right = decay(parser, right);
  }
  const Type *type = unify(parser, &left, &right, "cannot compare");
  if (is_order && !type_is_integral(type) && !is_fraction(left) && type->kind != TYPE_POINTER)
    parser_fail(parser, "type", range_join(left->range, right->range),
                "values of type '%s' have no order", parser_type_text(parser, type));
  return expr_test(parser->arena, kind, left, right);
}

const Expr *make_conditional(Parser *parser, const Expr *condition, const Expr *then,
                             const Expr *otherwise) {
  prefer_floats(parser, EXPR_EQUAL, &then, &otherwise);
  const Type *type = unify(parser, &then, &otherwise, "the branches of '?:' have the types");
  return expr_new(parser->arena, EXPR_CONDITIONAL, type,
                  range_join(condition->range, otherwise->range), 3,
                  (const Expr *[]){convert(parser, condition, type_boolean()), then, otherwise});
}

const Expr *conjoin(Parser *parser, const Expr *left, const Expr *right) {
  return left && right ? expr_test(parser->arena, EXPR_AND, left, right) : left ? left : right;
}

// In t[..] and t[k ..] the array supplies the bounds that are left out.
static const Expr *bound_by_array(Parser *parser, const Expr *index, const Type *array) {
  if (index->kind != EXPR_RANGE || array->kind != TYPE_ARRAY || array->length <= 0)
    return index;
  const Expr *low = index->operands[0], *high = index->operands[1];
  return make(parser, EXPR_RANGE, index->type, index->range,
              low ? low : make_integer(parser, 0, index->range),
              high ? high : make_integer(parser, array->length - 1, index->range));
}

const Expr *make_index(Parser *parser, const Expr *base, const Expr *index, Range range) {
  const Type *type = expr_member_type(base);
  if (type_is_integral(type) && !type_is_integral(expr_member_type(index)))
    return make_index(parser, index, base, range);
  if (type->kind == TYPE_LIST && !is_set(base))
    return make(parser, EXPR_NTH, type->element, range, base,
                convert(parser, index, type_integer()));
  if (type->kind != TYPE_POINTER && type->kind != TYPE_ARRAY && type->kind != TYPE_MAP)
    fail_operand(parser, "[]", base);
  if (!type_is_integral(expr_member_type(index)))
    parser_fail(parser, "type", index->range, "an index must be an integer, not '%s'",
                parser_type_text(parser, index->type));
  if (type->element->kind == TYPE_FUNCTION)
    fail_operand(parser, "[]", base);
  require_object(parser, type->element, range);
  return content_of(parser, make(parser, EXPR_INDEX, lift(parser, type->element, base, index),
                                 range, base, bound_by_array(parser, index, type)));
}

// Goes through anonymous members, and lists in `names` the members that it passes over.
static const Expr *find_member(Parser *parser, const Expr *base, const char *name,
                               GPtrArray *names) {
  FOR_EACH(const Field, field, expr_member_type(base)->fields) {
    if (field->name && strcmp(field->name, name) == 0)
      return expr_field(parser->arena, base, field);
    const Expr *inner = NULL;
    if (field->name)
      list_add(names, field->name);
    else if (field->type->kind == TYPE_STRUCT)
      inner = find_member(parser, expr_field(parser->arena, base, field), name, names);
    if (inner)
      return inner;
  }
  return NULL;
}

const Expr *make_member(Parser *parser, const Expr *base, const char *name, Range range) {
  const Type *type = expr_member_type(base);
  const Expr *logical = record_field(parser, base, name, range);
  logical = logical ? logical : model_field(parser, base, name, range);
  if (logical)
    return logical;
  if (type->kind != TYPE_STRUCT)
    parser_fail(parser, "type", range, "type '%s' has no members%s", parser_type_text(parser, type),
                type->kind == TYPE_POINTER ? "; did you mean '->'?" : "");
  if (!type->fields)
    parser_fail(parser, "type", range, "'%s' is incomplete here", type->name);
  GPtrArray *names = arena_list(parser->scratch);
  const Expr *member = find_member(parser, base, name, names);
  if (!member)
    parser_fail(parser, "name", range, "'%s' has no member '%s'%s", type->name, name,
                parser_suggest(parser, name, names));
  require_object(parser, expr_member_type(member), range);
  return with_range(parser, member, range);
}

// NULL if the parts have no type in common.
static const Type *member_type(Parser *parser, const GPtrArray *parts) {
  const Expr *widest = NULL;
  FOR_EACH(const Expr, part, parts) {
    const Type *own = expr_member_type(part);
    if (own->kind == TYPE_VOID && part->count == 0)
      continue;
    // A variable stands for any member of a set.
    const Expr *member =
        !is_set(part) ? part
        : part->kind == EXPR_UNION && part->count == 1 && part->operands[0]->kind == EXPR_NULL
            ? part->operands[0]
            : make(parser, EXPR_VARIABLE, own, part->range, NULL, NULL);
    const Type *type = own;
    if (widest && (own->kind == TYPE_ARRAY || widest->type->kind == TYPE_ARRAY))
      type = type_equal(own, widest->type) ? own : NULL;
    else if (widest)
      type = common_type(parser, widest, member);
    if (!type)
      return NULL;
    widest = (!widest || widest->kind == EXPR_NULL) && member->kind == EXPR_NULL
                 ? member
                 : make(parser, EXPR_VARIABLE, type, part->range, NULL, NULL);
  }
  return widest ? widest->type : type_void();
}

const Expr *make_collection(Parser *parser, ExprKind kind, const GPtrArray *parts, Range range) {
  const Type *element = member_type(parser, parts);
  const Type *type = type_container(parser->arena, kind == EXPR_LIST ? TYPE_LIST : TYPE_SET,
                                    element ? element : type_void());
  Expr *all = expr_new(parser->arena, kind, type, range, parts->len, (const Expr **)parts->pdata);
  for (unsigned i = 0; element && i < all->count; i++) {
    const Expr *part = all->operands[i];
    bool is_whole = kind == EXPR_INTERSECTION || (kind == EXPR_UNION && is_set(part));
    if (kind == EXPR_UNION && conversion_cost(part, is_whole ? type : element) < 0)
      element = NULL;
    else
      all->operands[i] = convert(parser, part, is_whole ? type : element);
  }
  // A union of locations may mix types. With members of type void, it is good for nothing else.
  if (!element && kind != EXPR_UNION)
    parser_fail(parser, "type", range, "these have no type in common");
  if (!element)
    all->type = type_container(parser->arena, TYPE_SET, type_void());
  return all;
}

void flatten_union(const Expr *expr, GPtrArray *parts) {
  if (expr->kind != EXPR_UNION) {
    list_add(parts, expr);
    return;
  }
  for (unsigned i = 0; i < expr->count; i++) {
    const Expr *part = expr->operands[i];
    while (part->kind == EXPR_CAST && part->is_implicit)
      part = part->operands[0];
    flatten_union(part, parts);
  }
}
