// Operators whose value depends only on the values of their operands.
#include "encode/internal.h"

#include <math.h>

static Term unary(TermKind kind, const Sort *sort, Term operand) {
  return term_make(kind, sort, 1, &operand);
}

static Term binary(TermKind kind, const Sort *sort, Term left, Term right) {
  return term_make(kind, sort, 2, (Term[]){left, right});
}

static Term zero_like(Encoder *encoder, Term term) {
  return term->sort->kind == SORT_FLOAT ? term_float(term->sort, 0)
                                        : term_convert(number(encoder, 0), term->sort);
}

static Term round_up(Encoder *encoder, Term real) {
  return term_negate(term_convert(term_negate(real), sort_int(encoder->terms)));
}

static Term truncated(Encoder *encoder, Term value) {
  Term down = term_convert(value, sort_int(encoder->terms));
  return value->sort->kind == SORT_REAL
             ? term_ite(term_less(value, zero_like(encoder, value)), round_up(encoder, value), down)
             : down;
}

static bool fits(const Type *from, const Type *to) {
  return from->kind == TYPE_INT &&
         (from->is_signed == to->is_signed ? from->bits <= to->bits
                                           : to->is_signed && from->bits < to->bits);
}

static Term cast_to_number(Encoder *encoder, Value operand, const Type *type) {
  Term value = operand.parts[0];
  if (operand.type->kind == TYPE_POINTER)
    value = encode_pointer_number(encoder, operand, true);
  else if (operand.type->kind == TYPE_BOOLEAN)
    value = term_ite(value, number(encoder, 1), number(encoder, 0));
  if (!type_is_integral(type))
    return term_convert(value, type_sorts(encoder, type)[0]);
  value = truncated(encoder, value);
  return type->kind == TYPE_INTEGER || fits(operand.type, type)
             ? value
             : term_wrap(value, type->bits, type->is_signed);
}

static bool is_number(const Type *type) {
  return type_is_integral(type) || type->kind == TYPE_REAL || type->kind == TYPE_FLOAT;
}

static bool has_same_sorts(Encoder *encoder, Value value, const Type *type) {
  if (value.count != type_part_count(type))
    return false;
  const Sort **sorts = type_sorts(encoder, type);
  for (unsigned i = 0; i < value.count; i++)
    if (sorts[i] != value.parts[i]->sort)
      return false;
  return true;
}

static Value evaluate_cast(Encoder *encoder, Value operand, const Type *type) {
  const Type *from = operand.type;
  bool is_scalar = is_number(from) || from->kind == TYPE_POINTER;
  if (type->kind == TYPE_BOOLEAN && is_scalar)
    return value_scalar(encoder, type,
                        term_not(value_equal(encoder, operand, value_zero(encoder, from), false)));
  if (is_number(type) && (is_scalar || from->kind == TYPE_BOOLEAN))
    return value_scalar(encoder, type, cast_to_number(encoder, operand, type));
  if (type->kind == TYPE_POINTER && from->kind == TYPE_POINTER)
    return pointer_at(encoder, type, value_address(encoder, operand));
  if (type->kind == TYPE_POINTER && type_is_integral(from))
    return integer_to_pointer(encoder, operand.parts[0], type);
  if (type->kind == TYPE_VOID)
    return (Value){type, 0, NULL, NULL};
  // Containers of machine integers are containers of integers.
  bool widens = type->element && from->element && type->element->kind == TYPE_INTEGER &&
                type->kind != TYPE_POINTER;
  if ((type_equal(from, type) || widens) && has_same_sorts(encoder, operand, type))
    return operand;
  refuse(encoder, "this conversion");
  return value_fresh(encoder, type, NULL, BOUNDS_ANY);
}

// Of two pointers into different objects, it is unspecified.
static Term pointer_difference(Encoder *encoder, Value left, Value right) {
  Term bytes = term_subtract(value_address(encoder, left).byte_offset,
                             value_address(encoder, right).byte_offset);
  Term steps = term_div(bytes, number_unsigned(encoder, MAX(left.type->element->size, 1)));
  return term_ite(term_equal(left.parts[0], right.parts[0]), steps,
                  unspecified(encoder, "distance", steps->sort, 3,
                              (Term[]){left.parts[0], right.parts[0], steps}));
}

static Term compare(Encoder *encoder, Value low, Value high, bool is_strict) {
  Term (*order)(Term, Term) = is_strict ? term_less : term_less_equal;
  if (low.type->kind != TYPE_POINTER)
    return order(low.parts[0], high.parts[0]);
  Address left = value_address(encoder, low), right = value_address(encoder, high);
  return term_and(term_equal(left.block, right.block), order(left.byte_offset, right.byte_offset));
}

Term are_equal(Encoder *encoder, Value left, Value right) {
  if (left.type->kind == TYPE_POINTER && right.type->kind == TYPE_POINTER) {
    Address a = value_address(encoder, left), b = value_address(encoder, right);
    return term_and(term_equal(a.block, b.block), term_equal(a.byte_offset, b.byte_offset));
  }
  if (has_same_sorts(encoder, right, left.type))
    return value_equal(encoder, left, right, false);
  refuse(encoder, "a comparison of values of different types");
  return truth(encoder, false);
}

static Term float_operator(Encoder *encoder, ExprKind kind, Term left, Term right) {
  const Sort *sort = left->sort, *boolean = sort_bool(encoder->terms);
  switch (kind) {
  case EXPR_NEGATE: return unary(TERM_FLOAT_NEGATE, sort, left);
  case EXPR_ABS: return unary(TERM_FLOAT_ABS, sort, left);
  case EXPR_SQRT: return unary(TERM_FLOAT_SQRT, sort, left);
  case EXPR_FLOOR: return unary(TERM_FLOAT_FLOOR, sort, left);
  case EXPR_CEIL: return unary(TERM_FLOAT_CEIL, sort, left);
  case EXPR_IS_NAN: return unary(TERM_FLOAT_IS_NAN, boolean, left);
  case EXPR_IS_FINITE:
    return term_not(term_or(unary(TERM_FLOAT_IS_NAN, boolean, left),
                            unary(TERM_FLOAT_IS_INFINITE, boolean, left)));
  case EXPR_ADD: return binary(TERM_FLOAT_ADD, sort, left, right);
  case EXPR_SUBTRACT: return binary(TERM_FLOAT_SUBTRACT, sort, left, right);
  case EXPR_MULTIPLY: return binary(TERM_FLOAT_MULTIPLY, sort, left, right);
  case EXPR_DIVIDE: return binary(TERM_FLOAT_DIVIDE, sort, left, right);
  case EXPR_MIN: return term_ite(term_less_equal(left, right), left, right);
  case EXPR_MAX: return term_ite(term_less_equal(right, left), left, right);
  default: return NULL;
  }
}

static Term root_of(Encoder *encoder, Term square) {
  return unspecified(encoder, "sqrt", square->sort, 1, &square);
}

static Term root_law(Encoder *encoder, Term square) {
  Term root = root_of(encoder, square), zero = zero_like(encoder, square);
  return term_implies(
      term_less_equal(zero, square),
      term_and(term_less_equal(zero, root), term_equal(term_multiply(root, root), square)));
}

static Term square_root(Encoder *encoder, Term square) {
  Term root = root_of(encoder, square);
  know(encoder, root_law(encoder, square));
  // No fact can be stated under a binder, so there the laws come with the symbol.
  if (encoder->binder_depth > 0 && !root->symbol->axioms) {
    Term both[] = {term_fresh("x", square->sort), term_fresh("y", square->sort)};
    Term are_ordered =
        term_and(term_less_equal(zero_like(encoder, square), both[0]), term_less(both[0], both[1]));
    Term grows = term_less(root_of(encoder, both[0]), root_of(encoder, both[1]));
    GPtrArray *laws = arena_list(encoder->arena);
    list_add(laws, term_forall(1, both, root_law(encoder, both[0])));
    list_add(laws, term_forall(2, both, term_implies(are_ordered, grows)));
    ((Symbol *)root->symbol)->axioms = laws;
  }
  return root;
}

static Term exact_operator(Encoder *encoder, ExprKind kind, Term left, Term right) {
  const Sort *sort = left->sort;
  switch (kind) {
  case EXPR_NEGATE: return term_negate(left);
  case EXPR_ADD: return term_add(left, right);
  case EXPR_SUBTRACT: return term_subtract(left, right);
  case EXPR_MULTIPLY: return term_multiply(left, right);
  case EXPR_DIVIDE:
    return sort->kind == SORT_REAL ? term_div(left, right) : term_truncated_div(left, right);
  case EXPR_REMAINDER: return term_truncated_mod(left, right);
  case EXPR_EUCLIDEAN_DIVIDE: return term_div(left, right);
  case EXPR_BIT_NOT: return term_subtract(number(encoder, -1), left);
  case EXPR_BIT_AND: return binary(TERM_BIT_AND, sort, left, right);
  case EXPR_BIT_OR: return binary(TERM_BIT_OR, sort, left, right);
  case EXPR_BIT_XOR: return binary(TERM_BIT_XOR, sort, left, right);
  case EXPR_SHIFT_LEFT: return binary(TERM_SHIFT_LEFT, sort, left, right);
  case EXPR_SHIFT_RIGHT: return binary(TERM_SHIFT_RIGHT, sort, left, right);
  case EXPR_ABS:
    return term_ite(term_less_equal(zero_like(encoder, left), left), left, term_negate(left));
  case EXPR_MIN: return term_ite(term_less_equal(left, right), left, right);
  case EXPR_MAX: return term_ite(term_less_equal(right, left), left, right);
  case EXPR_SQRT: return square_root(encoder, term_convert(left, sort_real(encoder->terms)));
  case EXPR_FLOOR: return term_convert(left, sort_int(encoder->terms));
  case EXPR_CEIL: return round_up(encoder, left);
  case EXPR_IS_NAN: return truth(encoder, false);
  case EXPR_IS_FINITE: return truth(encoder, true);
  case EXPR_NOT: return term_not(left);
  case EXPR_IFF: return term_equal(left, right);
  default: return NULL;
  }
}

static Term scalar_operator(Encoder *encoder, const Expr *expr, const Value *operands) {
  const Type *type = expr->type;
  switch (expr->kind) {
  case EXPR_INTEGER: return term_integer(encoder->terms, expr->integer);
  case EXPR_BOOLEAN: return truth(encoder, mpz_sgn(expr->integer) != 0);
  case EXPR_REAL:
    return term_convert(term_real(encoder->terms, expr->rational), type_sorts(encoder, type)[0]);
  case EXPR_INFINITY:
  case EXPR_NAN:
    return type->kind != TYPE_FLOAT ? NULL
                                    : term_float(sort_float(encoder->terms, type->bits),
                                                 expr->kind == EXPR_NAN ? NAN : INFINITY);
  case EXPR_EQUAL: return are_equal(encoder, operands[0], operands[1]);
  case EXPR_NOT_EQUAL: return term_not(are_equal(encoder, operands[0], operands[1]));
  case EXPR_LESS: return compare(encoder, operands[0], operands[1], true);
  case EXPR_LESS_EQUAL: return compare(encoder, operands[0], operands[1], false);
  case EXPR_GREATER: return compare(encoder, operands[1], operands[0], true);
  case EXPR_GREATER_EQUAL: return compare(encoder, operands[1], operands[0], false);
  case EXPR_SAME_BLOCK: return term_equal(operands[0].parts[0], operands[1].parts[0]);
  case EXPR_LENGTH: return unary(TERM_LIST_LENGTH, sort_int(encoder->terms), operands[0].parts[0]);
  default: break;
  }
  if (expr->kind == EXPR_SUBTRACT && operands[0].type->kind == TYPE_POINTER)
    return pointer_difference(encoder, operands[0], operands[1]);
  if (expr->count == 0 || operands[0].count != 1 || operands[expr->count - 1].count != 1)
    return NULL;
  Term left = operands[0].parts[0], right = operands[expr->count - 1].parts[0];
  if (left->sort != right->sort)
    return NULL;
  if (expr->kind == EXPR_EUCLIDEAN_DIVIDE && expr->is_implicit) // a character of __DATE__
    return unspecified(encoder, "dated", left->sort, 1, &left);
  return left->sort->kind == SORT_FLOAT ? float_operator(encoder, expr->kind, left, right)
                                        : exact_operator(encoder, expr->kind, left, right);
}

static Value list_operator(Encoder *encoder, const Expr *expr, const Value *operands) {
  unsigned count = type_part_count(expr->type);
  const Sort **sorts = type_sorts(encoder, expr->type);
  Term *parts = terms_array(encoder, count);
  for (unsigned i = 0; i < count; i++) {
    if (expr->kind == EXPR_NTH) {
      parts[i] = binary(TERM_LIST_NTH, sorts[i], operands[0].parts[i], operands[1].parts[0]);
      continue;
    }
    parts[i] = term_make(TERM_LIST_EMPTY, sorts[i], 0, NULL);
    for (unsigned k = expr->count; k-- > 0;) {
      bool is_element = expr->kind == EXPR_LIST || (expr->kind == EXPR_CONS && k == 0);
      Term piece = operands[k].parts[i];
      piece = is_element ? unary(TERM_LIST_UNIT, sorts[i], piece) : piece;
      parts[i] = k + 1 == expr->count ? piece : binary(TERM_LIST_CONCAT, sorts[i], piece, parts[i]);
    }
  }
  return (Value){expr->type, count, parts, NULL};
}

static Value move_pointer(Encoder *encoder, const Expr *expr, const Value *operands) {
  Term bytes = scaled(operands[1].parts[0], expr->type->element->size);
  return pointer_at(encoder, expr->type,
                    address_plus(value_address(encoder, operands[0]),
                                 expr->kind == EXPR_ADD ? bytes : term_negate(bytes)));
}

Value encode_operator(Encoder *encoder, const Expr *expr, const Value *operands) {
  switch (expr->kind) {
  case EXPR_NULL: return value_zero(encoder, expr->type);
  case EXPR_CAST: return evaluate_cast(encoder, operands[0], expr->type);
  case EXPR_WITH_FIELD: return value_with_field(encoder, operands[0], expr->field, operands[1]);
  case EXPR_WITH_INDEX:
    return value_with_element(encoder, operands[0], operands[1].parts[0], operands[2]);
  case EXPR_LIST:
  case EXPR_CONS:
  case EXPR_CONCAT:
  case EXPR_NTH: return list_operator(encoder, expr, operands);
  case EXPR_ADD:
  case EXPR_SUBTRACT:
    if (expr->type->kind == TYPE_POINTER)
      return move_pointer(encoder, expr, operands);
    break;
  default: break;
  }
  Term term = scalar_operator(encoder, expr, operands);
  if (term)
    return value_scalar(encoder, expr->type, term);
  refuse(encoder, "this operation");
  return value_fresh(encoder, expr->type, NULL, BOUNDS_ANY);
}
