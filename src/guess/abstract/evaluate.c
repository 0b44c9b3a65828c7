#include "abstract/meaning.h"

enum { WIDEST_SHIFT = 24, EXACT_BITS = 32, KEPT_MODULUS = 256 };

typedef enum { MEMO_QUOTIENT = 1, MEMO_FLOOR, MEMO_CAST } MemoKind;

static Interval range_of(View view, Amount amount) {
  return constraints_range(view.universe->space, view.world->known, amount);
}

static void confine(View view, Amount amount, double low, double high) {
  constraints_confine(view.universe->space, &view.world->known, amount, (Interval){low, high});
}

static Amount any_within(View view, double low, double high) {
  return space_unknown(view.universe->space, (Interval){low, high});
}

// The same unknown each time that the operation meets these operands.
static Amount remembered(View view, MemoKind kind, int64_t number, Amount operand, Interval range) {
  Universe *universe = view.universe;
  Spot *operation =
      spot_child(universe, SPOT_MEMO, NULL, GUINT_TO_POINTER(kind), amount_constant(number));
  Spot *spot = spot_child(universe, SPOT_MEMO, operation, NULL, operand);
  if (!spot->memo)
    spot->memo = arena_copy(
        universe->arena, &(Datum){universe_derive(universe, range, operand), NULL}, sizeof(Datum));
  return spot->memo->amount;
}

static Amount quotient_by_constant(View view, Amount dividend, int64_t divisor, bool rounds_down) {
  Amount exact = amount_divide(dividend, divisor);
  if (!exact.is_lost)
    return exact;
  if (dividend.count == 0)
    return amount_constant((dividend.constant / divisor) - (rounds_down && dividend.constant < 0));
  Interval range = range_of(view, dividend);
  Amount quotient =
      remembered(view, rounds_down ? MEMO_FLOOR : MEMO_QUOTIENT, divisor, dividend, ANY_VALUE);
  double most = (double)divisor - 1;
  confine(view, amount_add(dividend, -divisor, quotient), rounds_down || range.low >= 0 ? 0 : -most,
          rounds_down || range.high > 0 ? most : 0);
  return quotient;
}

static Amount remainder_by_constant(View view, Amount dividend, int64_t divisor, bool rounds_down) {
  return amount_add(dividend, -divisor, quotient_by_constant(view, dividend, divisor, rounds_down));
}

// Something from 0 to each of the two that is not negative. Lost if both may be.
static Amount below_both(View view, Amount one, Amount two) {
  Amount result = amount_lost(), limits[] = {one, two};
  for (unsigned i = 0; i < 2; i++) {
    if (range_of(view, limits[i]).low < 0)
      continue;
    result = result.is_lost ? any_within(view, 0, INFINITY) : result;
    confine(view, amount_add(limits[i], -1, result), 0, INFINITY);
  }
  return result;
}

static Amount divide(View view, ExprKind kind, Amount left, Amount right) {
  if (amount_is_constant(right) && right.constant > 0)
    return kind == EXPR_REMAINDER
               ? remainder_by_constant(view, left, right.constant, false)
               : quotient_by_constant(view, left, right.constant, kind != EXPR_DIVIDE);
  if (range_of(view, left).low < 0 || (kind != EXPR_REMAINDER && range_of(view, right).low < 0))
    return amount_lost();
  return below_both(view, left, kind == EXPR_REMAINDER ? amount_shift(right, -1) : amount_lost());
}

static Amount multiply(View view, Amount left, Amount right) {
  if (amount_is_constant(left))
    return amount_scale(right, left.constant);
  if (amount_is_constant(right))
    return amount_scale(left, right.constant);
  Interval a = range_of(view, left), b = range_of(view, right);
  if (a.low < 0 || b.low < 0 || isinf(a.low + b.low))
    return amount_equal(&left, &right) ? any_within(view, 0, INFINITY) : amount_lost();
  Amount product = any_within(view, 0, a.high == 0 || b.high == 0 ? 0 : a.high * b.high);
  confine(view, amount_add(product, -(int64_t)a.low, right), 0, INFINITY);
  confine(view, amount_add(product, -(int64_t)b.low, left), 0, INFINITY);
  return product;
}

static Amount combine_bits(View view, ExprKind kind, Amount left, Amount right) {
  if (amount_is_constant(left) && amount_is_constant(right))
    return amount_constant(kind == EXPR_BIT_AND  ? left.constant & right.constant
                           : kind == EXPR_BIT_OR ? left.constant | right.constant
                                                 : left.constant ^ right.constant);
  if (amount_is_constant(left))
    return combine_bits(view, kind, right, left);
  if (kind == EXPR_BIT_AND) {
    int64_t mask = right.constant;
    bool is_residue = amount_is_constant(right) && mask > 0 && (mask & (mask + 1)) == 0;
    return is_residue ? remainder_by_constant(view, left, mask + 1, true)
                      : below_both(view, left, right);
  }
  if (range_of(view, left).low < 0 || range_of(view, right).low < 0)
    return amount_lost();
  Amount bits = below_both(view, amount_add(left, 1, right), amount_lost());
  double greatest = MAX(range_of(view, left).high, range_of(view, right).high);
  if (greatest < (double)((int64_t)1 << WIDEST_SHIFT))
    confine(view, bits, 0, exp2(g_bit_storage((gulong)greatest)) - 1);
  return bits;
}

static Amount shift(View view, ExprKind kind, Amount left, Amount right) {
  if (!amount_is_constant(right) || right.constant < 0 || right.constant > WIDEST_SHIFT)
    return kind == EXPR_SHIFT_RIGHT       ? below_both(view, left, amount_lost())
           : range_of(view, left).low < 0 ? amount_lost()
                                          : any_within(view, 0, INFINITY);
  int64_t power = (int64_t)1 << right.constant;
  return kind == EXPR_SHIFT_LEFT ? amount_scale(left, power)
                                 : quotient_by_constant(view, left, power, true);
}

// A wide type is trusted not to wrap unless it must.
static Amount convert(View view, Amount value, const Type *type) {
  if (type->kind != TYPE_INT || value.is_lost)
    return value;
  Interval range = range_of(view, value), usual = type_interval(type);
  double count = ldexp(1, (int)type->bits), least = type->is_signed ? -count / 2 : 0;
  double turns = floor((range.low - least) / count);
  if (isfinite(turns) && turns == floor((range.high - least) / count))
    return turns == 0                ? value
           : type->bits > EXACT_BITS ? amount_lost()
                                     : amount_shift(value, -(int64_t)(turns * count));
  if (isinf(usual.high))
    return value;
  Amount wrapped = remembered(view, MEMO_CAST, (type->bits * 2) + type->is_signed, value, usual);
  if (value.count == 1 && value.constant == 0) {
    Spot *cell = universe_origin(view.universe, value.addends[0].unknown)->cell;
    universe_origin(view.universe, wrapped.addends[0].unknown)->cell = cell;
  }
  return wrapped;
}

// Whether some integer in the state is known to be no less.
static bool is_capped(View view, Amount value) {
  for (unsigned i = 0; i < view.world->count; i++) {
    const Datum *datum = view.world->bindings[i].datum;
    if (datum && range_of(view, amount_add(value, -1, datum->amount)).high < INFINITY)
      return true;
  }
  return range_of(view, value).high < INFINITY;
}

// Hashes and running totals do wrap. Counters hardly can.
static bool is_apt_to_wrap(View view, const Expr *operand, Amount value) {
  bool grows = operand->kind == EXPR_MULTIPLY || operand->kind == EXPR_SHIFT_LEFT;
  if (operand->kind == EXPR_ADD)
    grows = range_of(view, view_value(view, operand->operands[0]).amount).high == INFINITY &&
            range_of(view, view_value(view, operand->operands[1]).amount).high == INFINITY;
  return grows && !is_capped(view, value);
}

static Datum cast_pointer(View view, Datum pointer, const Type *from, const Type *to) {
  if (from->size == to->size || to->size == 0)
    return pointer;
  Amount index =
      amount_divide(amount_scale(pointer.amount, (int64_t)from->size), (int64_t)to->size);
  return index.is_lost ? (Datum){amount_constant(0), spot_root(view.universe, NULL, NULL)}
                       : (Datum){index, pointer.object};
}

static Datum start_of_array(View view, const Expr *array) {
  Spot *cell = view_cell(view, array);
  return (Datum){amount_constant(0), cell ? spot_member(view.universe, cell, NULL)
                                          : spot_root(view.universe, NULL, NULL)};
}

static Datum cast(View view, const Expr *expr) {
  const Expr *operand = expr->operands[0];
  const Type *from = operand->type, *to = expr->type;
  if (to->kind == TYPE_POINTER && from->kind == TYPE_ARRAY)
    return start_of_array(view, operand);
  if (to->kind == TYPE_POINTER && from->kind == TYPE_POINTER)
    return cast_pointer(view, view_value(view, operand), from->element, to->element);
  if (!type_is_integral(from) || !type_is_integral(to))
    return (Datum){amount_lost(), NULL};
  Amount value = view_value(view, operand).amount;
  bool widens = from->kind == TYPE_INT && from->bits < to->bits && from->is_signed <= to->is_signed;
  // What it leaves modulo a power of two is still known.
  if (to->kind == TYPE_INT && !to->is_signed && to->bits >= EXACT_BITS &&
      is_apt_to_wrap(view, operand, value)) {
    value = amount_add(value, -KEPT_MODULUS, any_within(view, -INFINITY, INFINITY));
    confine(view, value, 0, INFINITY);
  }
  return (Datum){widens ? value : convert(view, value, to), NULL};
}

static Datum offset(View view, const Expr *base, int sign, const Expr *index) {
  TypeKind kind = expr_member_type(base)->kind;
  Datum datum =
      kind == TYPE_ARRAY || kind == TYPE_MAP ? start_of_array(view, base) : view_value(view, base);
  Datum other = view_value(view, index);
  if (index->type->kind == TYPE_POINTER)
    return (Datum){datum.object == other.object ? amount_add(datum.amount, -1, other.amount)
                                                : amount_add(datum_number(view.universe, datum), -1,
                                                             datum_number(view.universe, other)),
                   NULL};
  datum.amount = amount_add(datum.amount, sign, other.amount);
  return datum;
}

Spot *view_cell(View view, const Expr *expr) {
  Universe *universe = view.universe;
  switch (expr->kind) {
  case EXPR_VARIABLE: return spot_of_variable(universe, expr->variable);
  case EXPR_DEREF: return spot_at(universe, view_value(view, expr->operands[0]));
  case EXPR_INDEX: return spot_at(universe, offset(view, expr->operands[0], 1, expr->operands[1]));
  case EXPR_FIELD: {
    Spot *whole = view_cell(view, expr->operands[0]);
    return whole ? spot_at(universe,
                           (Datum){amount_constant(0), spot_member(universe, whole, expr->field)})
                 : NULL;
  }
  default: return NULL;
  }
}

Spot *spot_of_argument(Universe *universe, const Variable *parameter) {
  return spot_at(universe, (Datum){amount_constant(-1), spot_root(universe, parameter, parameter)});
}

static Amount string_length(View view, const Expr *string) {
  Datum pointer = view_value(view, string);
  if (!pointer.object || (pointer.object->length.is_lost && !view.universe->is_reading_contract))
    return amount_lost();
  if (pointer.object->length.is_lost)
    pointer.object->length =
        universe_derive(view.universe, (Interval){0, INFINITY}, amount_constant(0));
  return amount_add(pointer.object->length, -1, pointer.amount);
}

Amount string_rest(Universe *universe, unsigned unknown) {
  const Spot *cell = universe_origin(universe, unknown)->cell;
  return cell ? amount_add(cell->parent->length, -1, cell->index) : amount_lost();
}

static bool is_constant_global(const Variable *variable) {
  return variable->kind == VARIABLE_GLOBAL && variable->initializer && !variable->is_volatile &&
         (variable->read_only ||
          (variable->is_static && !variable->is_assigned && !variable->escapes));
}

static Datum read_lvalue(View view, const Expr *expr) {
  if (expr->kind == EXPR_VARIABLE) {
    const Datum *passed =
        view.arguments ? g_hash_table_lookup(view.arguments, expr->variable) : NULL;
    if (passed)
      return *passed;
    if (is_constant_global(expr->variable))
      return view_value(view, expr->variable->initializer);
  }
  Spot *cell = view_cell(view, expr);
  return cell ? world_read(view.universe, view.world, cell, expr->type)
              : (Datum){amount_lost(), NULL};
}

static Datum earlier_value(View view, const Expr *expr) {
  const Expr *operand = expr->operands[0];
  if (expr->label == label_here() || expr->label == label_post())
    return view_value(view, operand);
  if (view.before) {
    World then = *view.before;
    then.known = view.world->known;
    view.world = &then;
    return view_value(view, operand);
  }
  if (expr->label != label_pre() || operand->kind != EXPR_VARIABLE ||
      operand->variable->kind != VARIABLE_PARAMETER)
    return (Datum){amount_lost(), NULL};
  Spot *cell = spot_of_argument(view.universe, operand->variable);
  return world_binding(view.world, cell) ? world_read(view.universe, view.world, cell, expr->type)
                                         : view_value(view, operand);
}

static Amount operate(View view, const Expr *expr) {
  if (expr->count != 2 || !type_is_integral(expr->type) ||
      !type_is_integral(expr->operands[0]->type) || !type_is_integral(expr->operands[1]->type))
    return amount_lost();
  Amount left = view_value(view, expr->operands[0]).amount;
  Amount right = view_value(view, expr->operands[1]).amount;
  switch (expr->kind) {
  case EXPR_MULTIPLY: return multiply(view, left, right);
  case EXPR_DIVIDE:
  case EXPR_EUCLIDEAN_DIVIDE:
  case EXPR_REMAINDER: return divide(view, expr->kind, left, right);
  case EXPR_BIT_AND:
  case EXPR_BIT_OR:
  case EXPR_BIT_XOR: return combine_bits(view, expr->kind, left, right);
  case EXPR_SHIFT_LEFT:
  case EXPR_SHIFT_RIGHT: return shift(view, expr->kind, left, right);
  case EXPR_MIN: return below_both(view, left, right);
  default: return amount_lost();
  }
}

static Datum evaluate(View view, const Expr *expr) {
  const Expr *first = expr->count ? expr->operands[0] : NULL;
  Datum datum = {amount_lost(), NULL};
  switch (expr->kind) {
  case EXPR_INTEGER:
  case EXPR_BOOLEAN: datum.amount = amount_of_integer(expr->integer); break;
  case EXPR_NULL: datum.amount = amount_constant(0); break;
  case EXPR_VARIABLE:
  case EXPR_DEREF:
  case EXPR_FIELD:
  case EXPR_INDEX: return read_lvalue(view, expr);
  case EXPR_ADDRESS: {
    const Spot *cell = view_cell(view, first);
    return cell ? (Datum){cell->index, cell->parent} : datum;
  }
  case EXPR_CAST: return cast(view, expr);
  case EXPR_AT: return earlier_value(view, expr);
  case EXPR_ADD:
  case EXPR_SUBTRACT:
    return offset(view, first, expr->kind == EXPR_ADD ? 1 : -1, expr->operands[1]);
  case EXPR_NEGATE:
  case EXPR_BIT_NOT:
    datum.amount = amount_add(amount_constant(expr->kind == EXPR_NEGATE ? 0 : -1), -1,
                              view_value(view, first).amount);
    break;
  case EXPR_APPLY:
    if (is_library_length(expr->logic_function))
      datum.amount = string_length(view, first);
    break;
  default: datum.amount = operate(view, expr);
  }
  return datum;
}

Datum view_value(View view, const Expr *expr) {
  if (!type_is_tracked(expr_member_type(expr)))
    return (Datum){amount_lost(), NULL};
  Datum datum = evaluate(view, expr);
  if (!datum.amount.is_lost)
    return datum;
  if (expr->kind == EXPR_INTEGER && mpz_sgn(expr->integer) > 0)
    return (Datum){any_within(view, LARGEST_CONSTANT / 2.0, INFINITY), NULL};
  return datum.object ? (Datum){any_within(view, -INFINITY, INFINITY), datum.object}
                      : universe_any(view.universe, expr_member_type(expr));
}
