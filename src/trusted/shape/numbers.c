// Intervals. The result of an operation gets the same symbol whenever its operands do, so what a
// test shows of `a + b` holds when that is computed again.
#include "shape/heap.h"

static const Wide largest = (Wide)1 << 66, largest_factor = (Wide)1 << 60;

Cell number_exactly(Wide value) {
  return (Cell){.kind = CELL_NUMBER, .low = value, .high = value};
}

static Cell number_between(Analyser *analyser, Wide low, Wide high) {
  return low < -largest || high > largest
             ? (Cell){.kind = CELL_ANY}
             : (Cell){.kind = CELL_NUMBER, .symbol = ++analyser->symbols, .low = low, .high = high};
}

Cell number_of_type(Analyser *analyser, const Type *type) {
  if (type->kind == TYPE_BOOLEAN)
    return number_between(analyser, 0, 1);
  if (type->kind != TYPE_INT || type->bits > 64)
    return (Cell){.kind = CELL_ANY};
  Wide span = (Wide)1 << (type->bits - type->is_signed);
  return number_between(analyser, type->is_signed ? -span : 0, span - 1);
}

bool wide_from_mpz(mpz_srcptr integer, Wide *value) {
  *value = mpz_sgn(integer) < 0 ? -(Wide)mpz_get_ui(integer) : (Wide)mpz_get_ui(integer);
  return mpz_sizeinbase(integer, 2) <= 64;
}

static Wide magnitude(Cell number) {
  return MAX(ABS(number.low), ABS(number.high));
}

// For an operation that is monotonic in each operand.
static Cell from_corners(Analyser *analyser, ExprKind kind, Cell a, Cell b) {
  Wide low = 0, high = 0;
  for (unsigned i = 0; i < 4; i++) {
    Wide x = i & 1 ? a.high : a.low, y = i & 2 ? b.high : b.low;
    Wide corner = kind == EXPR_MULTIPLY ? x * y : x / y;
    low = i ? MIN(low, corner) : corner;
    high = i ? MAX(high, corner) : corner;
  }
  return number_between(analyser, low, high);
}

static Cell calculate_bits(Analyser *analyser, ExprKind kind, Cell a, Cell b) {
  if (a.low == a.high && b.low == b.high)
    return number_exactly(kind == EXPR_BIT_AND  ? a.low & b.low
                          : kind == EXPR_BIT_OR ? a.low | b.low
                                                : a.low ^ b.low);
  if (kind == EXPR_BIT_AND && (a.low >= 0 || b.low >= 0))
    return number_between(analyser, 0,
                          MIN(a.low >= 0 ? a.high : largest, b.low >= 0 ? b.high : largest));
  return a.low >= 0 && b.low >= 0 ? number_between(analyser, 0, a.high + b.high)
                                  : (Cell){.kind = CELL_ANY};
}

static Cell calculate(Analyser *analyser, ExprKind kind, Cell a, Cell b) {
  Cell any = {.kind = CELL_ANY};
  bool may_be_zero = b.low <= 0 && 0 <= b.high;
  switch (kind) {
  case EXPR_NEGATE: return number_between(analyser, -a.high, -a.low);
  case EXPR_ADD: return number_between(analyser, a.low + b.low, a.high + b.high);
  case EXPR_SUBTRACT: return number_between(analyser, a.low - b.high, a.high - b.low);
  case EXPR_MIN: return number_between(analyser, MIN(a.low, b.low), MIN(a.high, b.high));
  case EXPR_MAX: return number_between(analyser, MAX(a.low, b.low), MAX(a.high, b.high));
  case EXPR_MULTIPLY:
    return MIN(magnitude(a), magnitude(b)) > largest_factor ? any
                                                            : from_corners(analyser, kind, a, b);
  case EXPR_DIVIDE: return may_be_zero ? any : from_corners(analyser, kind, a, b);
  case EXPR_REMAINDER:
    if (may_be_zero)
      return any;
    if (a.low == a.high && b.low == b.high)
      return number_exactly(a.low % b.low);
    return number_between(analyser, MAX(MIN(a.low, 0), 1 - magnitude(b)),
                          MIN(MAX(a.high, 0), magnitude(b) - 1));
  case EXPR_BIT_AND:
  case EXPR_BIT_OR:
  case EXPR_BIT_XOR: return calculate_bits(analyser, kind, a, b);
  default: return any;
  }
}

Cell number_calculate(Analyser *analyser, ExprKind kind, Cell a, Cell b) {
  if (a.kind != CELL_NUMBER || b.kind != CELL_NUMBER)
    return (Cell){.kind = CELL_ANY};
  Cell result = calculate(analyser, kind, a, b);
  if (result.kind != CELL_NUMBER || result.low == result.high)
    return result;
  Wide key[] = {kind, a.low == a.high, a.low == a.high ? a.low : a.symbol, b.low == b.high,
                b.low == b.high ? b.low : b.symbol};
  bool is_named = (a.symbol || a.low == a.high) && (b.symbol || b.low == b.high);
  result.symbol = is_named ? analyser_number(analyser, key, sizeof key) : 0;
  return result;
}

Cell number_wrap(Analyser *analyser, Cell number, const Type *type) {
  Cell all = number_of_type(analyser, type);
  if (number.kind != CELL_NUMBER || all.kind != CELL_NUMBER)
    return all;
  if (all.low <= number.low && number.high <= all.high)
    return number;
  Wide span = all.high - all.low + 1;
  return number.low == number.high
             ? number_exactly(all.low + (((number.low - all.low) % span + span) % span))
             : all;
}
