// C's conversions and operators on values, each with the checks that keep it defined.
#include "front/c/lower/operators.h"

#include "core/derivation.h"
#include "front/c/link/types.h"
#include "front/c/lower/checks.h"
#include "front/c/lower/emit.h"
#include "front/c/lower/values.h"

#include <math.h>

static const Expr *implicit_cast(Lowering *lowering, const Expr *value, const Type *type,
                                 Range range) {
  Expr *cast = c_make(lowering, EXPR_CAST, type, range, value, NULL);
  cast->is_implicit = true;
  return cast;
}

static const Expr *refuse(Lowering *lowering, const Type *unknown, const Type *type, Range range) {
  c_mark_unsupported(lowering, range,
                     arena_printf(lowering->arena, "an operation on %s",
                                  type_declare(lowering->arena, unknown, "")));
  return c_temporary(lowering, type, range);
}

const Expr *c_as_condition(Lowering *lowering, const Expr *value) {
  if (value->kind == EXPR_CAST && value->operands[0]->type->kind == TYPE_BOOLEAN &&
      value->type->kind == TYPE_INT)
    return value->operands[0];
  if (value->kind == EXPR_NULL || value->kind == EXPR_FUNCTION)
    return expr_boolean(lowering->arena, value->kind == EXPR_FUNCTION);
  if (!type_is_integral(value->type) && value->type->kind != TYPE_POINTER &&
      value->type->kind != TYPE_FLOAT)
    return refuse(lowering, value->type, type_boolean(), value->range);
  return c_compare(lowering, EXPR_NOT_EQUAL, value, c_zero_of(lowering, value->type, value->range));
}

const Expr *c_as_number(Lowering *lowering, const Expr *condition) {
  if (condition->kind == EXPR_BOOLEAN)
    return c_small_at(lowering, c_is_constant(condition, true), condition->range);
  return implicit_cast(lowering, condition, c_basic_type(lowering->loader, "int"),
                       condition->range);
}

static const char *must_fit(Lowering *lowering, const char *what, const Type *type) {
  return arena_printf(lowering->arena, "%s fits in %s", what, type->name);
}

// The bounds are powers of two, or one below where the format can tell that apart.
static const Expr *truncates_into(Lowering *lowering, const Expr *value, const Type *type) {
  int digits = (int)ieee_precision(value->type->bits), bits = (int)type->bits - type->is_signed;
  Real limit = ldexp(1, bits), least = type->is_signed ? -limit : 0;
  bool has_below = !type->is_signed || bits < digits;
  const Expr *low = c_float_at(lowering, has_below ? least - 1 : least, value->type, value->range);
  const Expr *high = c_float_at(lowering, value->type->bits == 32 && bits >= 128 ? INFINITY : limit,
                                value->type, value->range);
  return c_both(lowering, c_compare(lowering, has_below ? EXPR_LESS : EXPR_LESS_EQUAL, low, value),
                c_compare(lowering, EXPR_LESS, value, high));
}

// The offset in `(size_t)&((struct s *)0)->member`, or -1.
static int64_t offset_from_null(const Expr *expr) {
  int64_t base = expr->count ? offset_from_null(expr->operands[0]) : -1;
  switch (expr->kind) {
  case EXPR_NULL: return 0;
  case EXPR_ADDRESS:
  case EXPR_DEREF: return base;
  case EXPR_CAST: return expr->type->kind == TYPE_POINTER ? base : -1;
  case EXPR_ADD:
    return base < 0 || expr->type->kind != TYPE_POINTER || expr->type->element->size != 1 ||
                   expr->operands[1]->kind != EXPR_INTEGER
               ? -1
               : base + mpz_get_si(expr->operands[1]->integer);
  case EXPR_FIELD: return base < 0 ? -1 : base + (int64_t)expr->field->offset;
  case EXPR_INDEX:
    return base < 0 || expr->operands[1]->kind != EXPR_INTEGER ||
                   !mpz_fits_ushort_p(expr->operands[1]->integer)
               ? -1
               : base + (int64_t)(mpz_get_ui(expr->operands[1]->integer) * expr->type->size);
  default: return -1;
  }
}

static const Expr *to_integer(Lowering *lowering, const Expr *value, const Type *type,
                              Range range) {
  check_alive(lowering, value, range);
  if (g_strcmp0(type->name, "_Bool") == 0) {
    if (type_is_integral(value->type) && c_is_constant(c_fits(lowering, value, type), true))
      return value;
    const Expr *condition = c_as_condition(lowering, value);
    return condition->kind == EXPR_BOOLEAN ? c_as_number(lowering, condition)
                                           : implicit_cast(lowering, condition, type, range);
  }
  // Clang converts a float to the declared type of a bit-field, and C to the field's own width.
  if (type->bits < value->type->bits && type->size == value->type->size &&
      value->kind == EXPR_CAST && value->is_implicit && value->type->kind == TYPE_INT &&
      value->operands[0]->type->kind == TYPE_FLOAT)
    value = value->operands[0];
  switch (value->type->kind) {
  case TYPE_INT:
  case TYPE_INTEGER:
    if (lowering->loader->options->check_downcast && !(range.file && range.file->is_library)) {
      emit_check(lowering, GOAL_OVERFLOW, c_fits(lowering, value, type), range,
                 arena_printf(lowering->arena, "the conversion to %s keeps its value", type->name));
    }
    return c_wrap(lowering, value, type, range);
  case TYPE_FLOAT:
    emit_check(
        lowering, GOAL_OVERFLOW, truncates_into(lowering, value, type), range,
        type->bits < 8 * type->size
            ? arena_printf(lowering->arena, "the converted value fits in %u bits", type->bits)
            : must_fit(lowering, "the converted value", type));
    return implicit_cast(lowering, value, type, range);
  case TYPE_POINTER:
    if (offset_from_null(value) >= 0)
      return c_wrap(lowering, c_small_at(lowering, offset_from_null(value), range), type, range);
    return implicit_cast(lowering, value, type, range);
  default: return refuse(lowering, value->type, type, range);
  }
}

const Expr *cast_pointer(Lowering *lowering, const Expr *pointer, const Type *type) {
  if (type_equal(pointer->type, type) && !type_ranks_differ(pointer->type->element, type->element))
    return pointer;
  if (pointer->kind == EXPR_NULL)
    return c_zero_of(lowering, type, pointer->range);
  if (pointer->kind == EXPR_CAST && pointer->operands[0]->type->kind == TYPE_POINTER)
    return cast_pointer(lowering, pointer->operands[0], type);
  return implicit_cast(lowering, pointer, type, pointer->range);
}

const char *declared_alignment_text(Arena *arena, const Type *type) {
  return arena_printf(arena, "the object is declared with the alignment of %s",
                      type_declare(arena, type, ""));
}

void check_alignment(Lowering *lowering, const Expr *pointer, const Type *pointee, Range range) {
  if (pointee->align == 1)
    return;
  const Expr *offset = pointer->type->kind == TYPE_POINTER
                           ? c_make(lowering, EXPR_OFFSET, type_integer(), range, pointer, NULL)
                           : pointer;
  const Expr *excess = c_exact(lowering, EXPR_REMAINDER, offset,
                               c_small_at(lowering, (long)pointee->align, range), range);
  const char *name = type_declare(lowering->arena, pointee, "");
  emit_check(lowering, GOAL_MEMORY,
             c_compare(lowering, EXPR_EQUAL, excess, c_small_at(lowering, 0, range)), range,
             arena_printf(lowering->arena, "the pointer is aligned for %s", name));
  if (pointer->type->kind == TYPE_POINTER)
    emit_optional(lowering, CHECK_NONE,
                  c_compare(lowering, EXPR_LESS_EQUAL,
                            c_small_at(lowering, (long)pointee->align, range),
                            c_make(lowering, EXPR_ALIGNMENT, type_integer(), range, pointer, NULL)),
                  range, declared_alignment_text(lowering->arena, pointee));
}

static const Expr *to_pointer(Lowering *lowering, const Expr *value, const Type *type,
                              Range range) {
  if (c_is_constant(value, 0) || value->kind == EXPR_NULL)
    return c_zero_of(lowering, type, range);
  if (type_is_integral(value->type)) {
    check_alignment(lowering, value, type->element, range);
    return implicit_cast(lowering, value, type, range);
  }
  if (value->type->kind != TYPE_POINTER)
    return refuse(lowering, value->type, type, range);
  if (value->kind == EXPR_CAST && value->operands[0]->type->kind == TYPE_POINTER)
    value = value->operands[0];
  if (type->element->align > value->type->element->align)
    check_alignment(lowering, value, type->element, range);
  return cast_pointer(lowering, value, type);
}

const Expr *c_convert(Lowering *lowering, const Expr *value, const Type *type, Range range) {
  if (value->type->kind == TYPE_OPAQUE)
    return refuse(lowering, value->type, type, range);
  switch (type->kind) {
  case TYPE_VOID: return value;
  case TYPE_INT: return to_integer(lowering, value, type, range);
  case TYPE_POINTER: return to_pointer(lowering, value, type, range);
  case TYPE_FLOAT:
    if (type_equal(value->type, type))
      return value;
    if (value->kind == EXPR_INTEGER && mpz_sizeinbase(value->integer, 2) <= 24)
      return c_float_at(lowering, mpz_get_d(value->integer), type, range);
    if (type_is_integral(value->type) || value->type->kind == TYPE_FLOAT)
      return implicit_cast(lowering, value, type, range);
    return refuse(lowering, value->type, type, range);
  default: return type_equal(value->type, type) ? value : refuse(lowering, type, type, range);
  }
}

static void check_same_object(Lowering *lowering, const Expr *left, const Expr *right,
                              bool subtracts, Range range) {
  Expr *is_same = c_make(lowering, EXPR_SAME_BLOCK, type_boolean(), range, left, right);
  is_same->is_converted = subtracts;
  emit_check(lowering, GOAL_MEMORY, is_same, range, "both pointers point into the same object");
}

static const Expr *operate_on_pointer(Lowering *lowering, ExprKind kind, const Type *type,
                                      const Expr *left, const Expr *right, Range range) {
  const Type *pointee = left->type->element;
  if (pointee->kind == TYPE_FUNCTION || pointee->size == 0)
    return refuse(lowering, left->type, type, range);
  if (pointee->kind == TYPE_VOID) {
    const Type *bytes = c_pointer_to(lowering->loader, type_byte());
    right = right->type->kind == TYPE_POINTER ? cast_pointer(lowering, right, bytes) : right;
    const Expr *result =
        operate_on_pointer(lowering, kind, type, cast_pointer(lowering, left, bytes), right, range);
    return type->kind == TYPE_POINTER ? cast_pointer(lowering, result, type) : result;
  }
  if (right->type->kind != TYPE_POINTER)
    return c_is_constant(right, 0) ? left : c_make(lowering, kind, left->type, range, left, right);
  check_same_object(lowering, left, right, true, range);
  check_alive(lowering, left, range);
  const Expr *distance = c_make(lowering, kind, type_integer(), range, left, right);
  return c_wrap(lowering, distance, type, range);
}

static void check_operands(Lowering *lowering, ExprKind kind, const Type *type, const Expr *left,
                           const Expr *right, Range range) {
  if (kind == EXPR_DIVIDE || kind == EXPR_REMAINDER) {
    emit_check(lowering, GOAL_DIVISION,
               c_compare(lowering, EXPR_NOT_EQUAL, right, c_small_at(lowering, 0, range)), range,
               "the divisor is not zero");
    if (!type->is_signed)
      return;
    const Expr *least = c_exact(lowering, EXPR_SHIFT_LEFT, c_small_at(lowering, -1, range),
                                c_small_at(lowering, type->bits - 1, range), range);
    emit_check(
        lowering, GOAL_OVERFLOW,
        c_either(lowering, c_compare(lowering, EXPR_NOT_EQUAL, left, least),
                 c_compare(lowering, EXPR_NOT_EQUAL, right, c_small_at(lowering, -1, range))),
        range, must_fit(lowering, "the quotient", type));
  } else if (kind == EXPR_SHIFT_LEFT || kind == EXPR_SHIFT_RIGHT) {
    const Expr *zero = c_small_at(lowering, 0, range);
    emit_check(
        lowering, GOAL_SHIFT,
        c_both(lowering, c_compare(lowering, EXPR_LESS_EQUAL, zero, right),
               c_compare(lowering, EXPR_LESS, right, c_small_at(lowering, type->bits, range))),
        range, arena_printf(lowering->arena, "the shift count is from 0 to %u", type->bits - 1));
    if (kind == EXPR_SHIFT_LEFT)
      emit_check(lowering, GOAL_SHIFT, c_compare(lowering, EXPR_LESS_EQUAL, zero, left), range,
                 "the value shifted left is not negative");
  }
}

const Expr *c_operate(Lowering *lowering, ExprKind kind, const Type *type, const Expr *left,
                      const Expr *right, Range range) {
  if (right && right->type->kind == TYPE_POINTER && left->type->kind != TYPE_POINTER)
    return c_operate(lowering, kind, type, right, left, range);
  if (left->type->kind == TYPE_POINTER)
    return operate_on_pointer(lowering, kind, type, left, right, range);
  if (type->kind == TYPE_FLOAT)
    return c_make(lowering, kind, type, range, left, right);
  if (type->kind != TYPE_INT)
    return refuse(lowering, type, type, range);
  check_operands(lowering, kind, type, left, right, range);
  const Expr *result = c_exact(lowering, kind, left, right, range);
  if (lowering->in_clause)
    return c_wrap(lowering, result, type, range);
  bool is_arithmetic =
      kind == EXPR_NEGATE || kind == EXPR_ADD || kind == EXPR_SUBTRACT || kind == EXPR_MULTIPLY;
  if (type->is_signed ? (is_arithmetic && !lowering->loader->unit->build->signed_wraps) ||
                            kind == EXPR_SHIFT_LEFT
                      : is_arithmetic && lowering->loader->options->check_unsigned_overflow &&
                            !(range.file && range.file->is_library)) {
    emit_check(lowering, GOAL_OVERFLOW, c_fits(lowering, result, type), range,
               type->is_signed ? must_fit(lowering, "the result", type)
                               : "the result does not wrap");
    note_fits(lowering, result, type);
  } else if (kind == EXPR_DIVIDE) {
    note_fits(lowering, result, type);
  }
  return keep_small(lowering, c_wrap(lowering, result, type, range), type);
}

const Expr *c_relate(Lowering *lowering, ExprKind kind, const Expr *left, const Expr *right,
                     Range range) {
  if (left->type->kind == TYPE_OPAQUE)
    return refuse(lowering, left->type, type_boolean(), range);
  if (left->type->kind == TYPE_POINTER) {
    right = right->type->kind == TYPE_POINTER ? cast_pointer(lowering, right, left->type)
                                              : c_convert(lowering, right, left->type, range);
    if (kind != EXPR_EQUAL && kind != EXPR_NOT_EQUAL)
      check_same_object(lowering, left, right, false, range);
    else
      check_alive(lowering, right, range);
    check_alive(lowering, left, range);
  }
  Expr *test = (Expr *)c_compare(lowering, kind, left, right);
  test->is_in_code = left->type->kind == TYPE_POINTER;
  test->range = range;
  return test;
}
