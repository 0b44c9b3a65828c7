#include "run/concrete.h"

#include <float.h>
#include <math.h>

enum { SMALL_BITS = 120, LARGEST_BITS = 1 << 16 };

Concrete concrete_doubt(Concrete a, Concrete b) {
  bool a_is_settled = a.kind == CONCRETE_UNDEFINED || concrete_is_known(a);
  bool b_is_settled = b.kind == CONCRETE_UNDEFINED || concrete_is_known(b);
  if (!a_is_settled || !b_is_settled)
    return concrete_unknown();
  if (a.kind == CONCRETE_UNDEFINED)
    return a;
  return b.kind == CONCRETE_UNDEFINED ? b : concrete_unknown();
}

Concrete concrete_not(Concrete a) {
  return a.kind == CONCRETE_INTEGER ? concrete_integer(!a.number) : concrete_doubt(a, a);
}

Concrete concrete_and(Concrete a, Concrete b) {
  if (concrete_is(a, false) || concrete_is(b, false))
    return concrete_integer(false);
  return concrete_is(a, true) && concrete_is(b, true) ? a : concrete_doubt(a, b);
}

Concrete concrete_or(Concrete a, Concrete b) {
  return concrete_not(concrete_and(concrete_not(a), concrete_not(b)));
}

Concrete concrete_from_mpz(Arena *arena, mpz_srcptr integer) {
  if (mpz_fits_slong_p(integer))
    return concrete_integer(mpz_get_si(integer));
  size_t bits = mpz_sizeinbase(integer, 2);
  if (bits > LARGEST_BITS)
    return concrete_unknown();
  if (bits <= SMALL_BITS) {
    uint64_t halves[2] = {0};
    mpz_export(halves, NULL, -1, sizeof halves[0], 0, 0, integer);
    return concrete_integer(mpz_sgn(integer) * (((Wide)halves[1] << 64) | halves[0]));
  }
  mpz_ptr copy = arena_integer(arena);
  mpz_set(copy, integer);
  return (Concrete){.kind = CONCRETE_BIG, .big = copy};
}

void concrete_to_mpz(Concrete integer, mpz_ptr result) {
  if (integer.kind == CONCRETE_BIG) {
    mpz_set(result, integer.big);
    return;
  }
  mpz_set_si(result, (long)(integer.number >> 64));
  mpz_mul_2exp(result, result, 64);
  mpz_add_ui(result, result, (uint64_t)integer.number);
}

static Concrete float_of(Real real, unsigned bits) {
  return (Concrete){.kind = CONCRETE_FLOAT, .real = ieee_narrow(real, bits)};
}

static void scale(mpq_ptr rational, long exponent) {
  if (exponent >= 0)
    mpq_mul_2exp(rational, rational, (mp_bitcnt_t)exponent);
  else
    mpq_div_2exp(rational, rational, (mp_bitcnt_t)-exponent);
}

Concrete concrete_float(mpq_srcptr rational, unsigned bits) {
  if (bits > 64)
    return float_of(ieee_round(rational, bits, 0), bits);
  long precision = bits == 32 ? FLT_MANT_DIG : DBL_MANT_DIG;
  long least = (bits == 32 ? FLT_MIN_EXP : DBL_MIN_EXP) - 1;
  long exponent =
      (long)mpz_sizeinbase(mpq_numref(rational), 2) - (long)mpz_sizeinbase(mpq_denref(rational), 2);
  mpq_t scaled;
  mpq_init(scaled);
  mpq_abs(scaled, rational);
  scale(scaled, -exponent);
  long unit = MAX(exponent - (mpq_cmp_ui(scaled, 1, 1) < 0), least) - (precision - 1);
  scale(scaled, exponent - unit);

  mpz_t digits, rest;
  mpz_inits(digits, rest, NULL);
  mpz_fdiv_qr(digits, rest, mpq_numref(scaled), mpq_denref(scaled));
  mpz_mul_2exp(rest, rest, 1);
  int side = mpz_cmp(rest, mpq_denref(scaled));
  mpz_add_ui(digits, digits, side > 0 || (side == 0 && mpz_odd_p(digits)));
  double real = ldexp(mpz_get_d(digits), (int)MIN(unit, DBL_MAX_EXP));
  mpz_clears(digits, rest, NULL);
  mpq_clear(scaled);
  return float_of(mpq_sgn(rational) < 0 ? -real : real, bits);
}

static bool is_integer(Concrete value) {
  return value.kind == CONCRETE_INTEGER || value.kind == CONCRETE_BIG;
}

// False where the result may not be small, or is not defined.
static bool operate_small(ExprKind kind, Wide a, Wide b, Wide *result) {
  const Wide limit = (Wide)1 << 58;
  switch (kind) {
  case EXPR_NEGATE: *result = -a; break;
  case EXPR_ADD: *result = a + b; break;
  case EXPR_SUBTRACT: *result = a - b; break;
  case EXPR_BIT_NOT: *result = ~a; break;
  case EXPR_BIT_AND: *result = a & b; break;
  case EXPR_BIT_OR: *result = a | b; break;
  case EXPR_BIT_XOR: *result = a ^ b; break;
  case EXPR_ABS: *result = ABS(a); break;
  case EXPR_MIN: *result = MIN(a, b); break;
  case EXPR_MAX: *result = MAX(a, b); break;
  case EXPR_MULTIPLY:
    if (ABS(a) > limit || ABS(b) > limit)
      return false;
    *result = a * b;
    break;
  case EXPR_DIVIDE:
  case EXPR_REMAINDER:
    if (b == 0)
      return false;
    *result = kind == EXPR_DIVIDE ? a / b : a % b;
    break;
  case EXPR_SHIFT_LEFT:
    if (b < 0 || b > 58 || ABS(a) > limit)
      return false;
    *result = a * ((Wide)1 << b);
    break;
  case EXPR_SHIFT_RIGHT:
    if (b < 0)
      return false;
    *result = a >> MIN(b, SMALL_BITS + 1);
    break;
  default: return false;
  }
  return ABS(*result) >> SMALL_BITS == 0;
}

// Leaves the result in `a`.
static ConcreteKind operate_big(ExprKind kind, mpz_ptr a, mpz_srcptr b) {
  bool divides = kind == EXPR_DIVIDE || kind == EXPR_REMAINDER || kind == EXPR_EUCLIDEAN_DIVIDE;
  bool shifts = kind == EXPR_SHIFT_LEFT || kind == EXPR_SHIFT_RIGHT;
  if ((divides && mpz_sgn(b) == 0) || (shifts && mpz_sgn(b) < 0))
    return CONCRETE_UNDEFINED;
  if (shifts && mpz_cmp_ui(b, LARGEST_BITS) > 0)
    return CONCRETE_UNKNOWN;
  switch (kind) {
  case EXPR_NEGATE: mpz_neg(a, a); break;
  case EXPR_ADD: mpz_add(a, a, b); break;
  case EXPR_SUBTRACT: mpz_sub(a, a, b); break;
  case EXPR_MULTIPLY: mpz_mul(a, a, b); break;
  case EXPR_DIVIDE: mpz_tdiv_q(a, a, b); break;
  case EXPR_REMAINDER: mpz_tdiv_r(a, a, b); break;
  case EXPR_EUCLIDEAN_DIVIDE: (mpz_sgn(b) > 0 ? mpz_fdiv_q : mpz_cdiv_q)(a, a, b); break;
  case EXPR_BIT_NOT: mpz_com(a, a); break;
  case EXPR_BIT_AND: mpz_and(a, a, b); break;
  case EXPR_BIT_OR: mpz_ior(a, a, b); break;
  case EXPR_BIT_XOR: mpz_xor(a, a, b); break;
  case EXPR_SHIFT_LEFT: mpz_mul_2exp(a, a, mpz_get_ui(b)); break;
  case EXPR_SHIFT_RIGHT: mpz_fdiv_q_2exp(a, a, mpz_get_ui(b)); break;
  case EXPR_ABS: mpz_abs(a, a); break;
  case EXPR_MIN: mpz_set(a, mpz_cmp(a, b) < 0 ? a : b); break;
  case EXPR_MAX: mpz_set(a, mpz_cmp(a, b) > 0 ? a : b); break;
  case EXPR_FLOOR:
  case EXPR_CEIL: break;
  default: return CONCRETE_UNKNOWN;
  }
  return CONCRETE_BIG;
}

static Concrete operate_integers(Arena *arena, ExprKind kind, Concrete a, Concrete b) {
  Wide small = 0;
  if (a.kind == CONCRETE_INTEGER && b.kind == CONCRETE_INTEGER &&
      operate_small(kind, a.number, b.number, &small))
    return concrete_integer(small);
  mpz_t left, right;
  mpz_inits(left, right, NULL);
  concrete_to_mpz(a, left);
  concrete_to_mpz(b, right);
  Concrete result = {.kind = operate_big(kind, left, right)};
  if (result.kind == CONCRETE_BIG)
    result = concrete_from_mpz(arena, left);
  mpz_clears(left, right, NULL);
  return result;
}

static Concrete operate_reals(Arena *arena, ExprKind kind, const Type *type, mpq_srcptr a,
                              mpq_srcptr b) {
  mpq_ptr result = arena_rational(arena);
  switch (kind) {
  case EXPR_NEGATE: mpq_neg(result, a); break;
  case EXPR_ADD: mpq_add(result, a, b); break;
  case EXPR_SUBTRACT: mpq_sub(result, a, b); break;
  case EXPR_MULTIPLY: mpq_mul(result, a, b); break;
  case EXPR_ABS: mpq_abs(result, a); break;
  case EXPR_MIN: mpq_set(result, mpq_cmp(a, b) < 0 ? a : b); break;
  case EXPR_MAX: mpq_set(result, mpq_cmp(a, b) > 0 ? a : b); break;
  case EXPR_FLOOR: mpz_fdiv_q(mpq_numref(result), mpq_numref(a), mpq_denref(a)); break;
  case EXPR_CEIL: mpz_cdiv_q(mpq_numref(result), mpq_numref(a), mpq_denref(a)); break;
  case EXPR_DIVIDE:
    if (mpq_sgn(b) == 0)
      return concrete_undefined(NULL);
    mpq_div(result, a, b);
    break;
  case EXPR_SQRT:
    if (!mpz_perfect_square_p(mpq_numref(a)) || !mpz_perfect_square_p(mpq_denref(a)))
      return concrete_unknown();
    mpz_sqrt(mpq_numref(result), mpq_numref(a));
    mpz_sqrt(mpq_denref(result), mpq_denref(a));
    break;
  default: return concrete_unknown();
  }
  if (mpz_sizeinbase(mpq_numref(result), 2) + mpz_sizeinbase(mpq_denref(result), 2) > LARGEST_BITS)
    return concrete_unknown();
  if (type_is_integral(type))
    return concrete_from_mpz(arena, mpq_numref(result));
  return (Concrete){.kind = CONCRETE_REAL, .rational = result};
}

static Concrete operate_wide_floats(ExprKind kind, unsigned bits, Real a, Real b) {
  static const ExprKind kinds[] = {
      [IEEE_ADD] = EXPR_ADD,       [IEEE_SUBTRACT] = EXPR_SUBTRACT, [IEEE_MULTIPLY] = EXPR_MULTIPLY,
      [IEEE_DIVIDE] = EXPR_DIVIDE, [IEEE_NEGATE] = EXPR_NEGATE,     [IEEE_ABS] = EXPR_ABS,
      [IEEE_SQRT] = EXPR_SQRT,     [IEEE_FLOOR] = EXPR_FLOOR,       [IEEE_CEIL] = EXPR_CEIL};
  for (unsigned i = 0; i < G_N_ELEMENTS(kinds); i++)
    if (kinds[i] == kind)
      return float_of(ieee_operate(i, bits, a, b), bits);
  return concrete_unknown();
}

// Binary64 is wide enough that rounding its result again gives binary32's.
static Concrete operate_doubles(ExprKind kind, unsigned bits, double a, double b) {
  switch (kind) {
  case EXPR_NEGATE: return float_of(-a, bits);
  case EXPR_ADD: return float_of(a + b, bits);
  case EXPR_SUBTRACT: return float_of(a - b, bits);
  case EXPR_MULTIPLY: return float_of(a * b, bits);
  case EXPR_DIVIDE: return float_of(a / b, bits);
  case EXPR_ABS: return float_of(fabs(a), bits);
  case EXPR_SQRT: return float_of(sqrt(a), bits);
  case EXPR_FLOOR: return float_of(floor(a), bits);
  case EXPR_CEIL: return float_of(ceil(a), bits);
  default: return concrete_unknown();
  }
}

static Concrete operate_floats(ExprKind kind, unsigned bits, Real a, Real b) {
  switch (kind) {
  case EXPR_MIN: return isunordered(a, b) ? concrete_unknown() : float_of(MIN(a, b), bits);
  case EXPR_MAX: return isunordered(a, b) ? concrete_unknown() : float_of(MAX(a, b), bits);
  case EXPR_IS_NAN: return concrete_integer(isnan(a) != 0);
  case EXPR_IS_FINITE: return concrete_integer(isfinite(a) != 0);
  default:
    return bits > 64 ? operate_wide_floats(kind, bits, a, b)
                     : operate_doubles(kind, bits, (double)a, (double)b);
  }
}

Concrete number_operate(Arena *arena, ExprKind kind, const Type *type, Concrete a, Concrete b) {
  if (is_integer(a) && is_integer(b))
    return operate_integers(arena, kind, a, b);
  if (a.kind == CONCRETE_REAL && b.kind == CONCRETE_REAL)
    return operate_reals(arena, kind, type, a.rational, b.rational);
  if (a.kind == CONCRETE_FLOAT && b.kind == CONCRETE_FLOAT)
    return operate_floats(kind, type->bits, a.real, b.real);
  return concrete_doubt(a, b);
}

Concrete number_compare(ExprKind kind, Concrete a, Concrete b) {
  int order = 0;
  if (a.kind == CONCRETE_INTEGER && b.kind == CONCRETE_INTEGER) {
    order = (a.number > b.number) - (a.number < b.number);
  } else if (a.kind == CONCRETE_BIG && is_integer(b)) {
    order = b.kind == CONCRETE_BIG ? mpz_cmp(a.big, b.big) : mpz_sgn(a.big);
  } else if (a.kind == CONCRETE_INTEGER && b.kind == CONCRETE_BIG) {
    order = -mpz_sgn(b.big);
  } else if (a.kind == CONCRETE_REAL && b.kind == CONCRETE_REAL) {
    order = mpq_cmp(a.rational, b.rational);
  } else if (a.kind == CONCRETE_FLOAT && b.kind == CONCRETE_FLOAT) {
    if (isunordered(a.real, b.real))
      return concrete_integer(kind == EXPR_NOT_EQUAL);
    order = (a.real > b.real) - (a.real < b.real);
  } else {
    return concrete_doubt(a, b);
  }
  switch (kind) {
  case EXPR_EQUAL: return concrete_integer(order == 0);
  case EXPR_NOT_EQUAL: return concrete_integer(order != 0);
  case EXPR_LESS: return concrete_integer(order < 0);
  case EXPR_LESS_EQUAL: return concrete_integer(order <= 0);
  case EXPR_GREATER: return concrete_integer(order > 0);
  default: return concrete_integer(order >= 0);
  }
}

static Wide wrap_small(Wide number, const Type *type) {
  Wide modulus = (Wide)1 << type->bits;
  number &= modulus - 1;
  return type->is_signed && number >= modulus / 2 ? number - modulus : number;
}

static Concrete convert_rational(Arena *arena, mpq_ptr exact, const Type *type) {
  if (type->kind == TYPE_BOOLEAN)
    return concrete_integer(mpq_sgn(exact) != 0);
  if (type->kind == TYPE_FLOAT)
    return concrete_float(exact, type->bits);
  if (type->kind == TYPE_REAL) {
    mpq_ptr kept = arena_rational(arena);
    mpq_set(kept, exact);
    return (Concrete){.kind = CONCRETE_REAL, .rational = kept};
  }
  if (!type_is_integral(type))
    return concrete_unknown();
  mpz_ptr whole = mpq_numref(exact);
  mpz_tdiv_q(whole, whole, mpq_denref(exact));
  if (type->kind == TYPE_INT)
    type_wrap(type, whole);
  return concrete_from_mpz(arena, whole);
}

Concrete number_convert(Arena *arena, Concrete number, const Type *type) {
  if (number.kind == CONCRETE_INTEGER) {
    if (type->kind == TYPE_INTEGER)
      return number;
    if (type->kind == TYPE_BOOLEAN)
      return concrete_integer(number.number != 0);
    if (type->kind == TYPE_INT && type->bits <= SMALL_BITS)
      return concrete_integer(wrap_small(number.number, type));
  } else if (number.kind == CONCRETE_FLOAT) {
    if (type->kind == TYPE_FLOAT)
      return float_of(number.real, type->bits);
    if (!isfinite(number.real))
      return type->kind == TYPE_BOOLEAN ? concrete_integer(true) : concrete_undefined(NULL);
  } else if (number.kind != CONCRETE_BIG && number.kind != CONCRETE_REAL) {
    return concrete_doubt(number, number);
  }
  mpq_t exact;
  mpq_init(exact);
  if (number.kind == CONCRETE_FLOAT)
    ieee_to_rational(exact, number.real);
  else if (number.kind == CONCRETE_REAL)
    mpq_set(exact, number.rational);
  else
    concrete_to_mpz(number, mpq_numref(exact));
  Concrete result = convert_rational(arena, exact, type);
  mpq_clear(exact);
  return result;
}
