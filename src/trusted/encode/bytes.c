// Scalars as the bytes that hold them, and pointers as numbers.
#include "encode/internal.h"

static Term power_of_two(Encoder *encoder, uint64_t exponent) {
  mpz_ptr power = arena_integer(encoder->arena);
  mpz_setbit(power, exponent);
  return term_integer(encoder->terms, power);
}

static Term bits_of(Encoder *encoder, Term whole, uint64_t first, uint64_t count) {
  return term_mod(term_div(whole, power_of_two(encoder, first)), power_of_two(encoder, count));
}

Value pointer_at(Encoder *encoder, const Type *type, Address address) {
  Term unit = number_unsigned(encoder, type->element->align);
  Term is_aligned = term_equal(term_mod(address.byte_offset, unit), number(encoder, 0));
  Term offset = term_div(address.byte_offset, unit);
  if (is_aligned->kind != TERM_TRUE)
    offset = term_ite(
        is_aligned, offset,
        unspecified(encoder, "misaligned", offset->sort, 2, (Term[]){address.byte_offset, unit}));
  return value_pointer(encoder, type, address.block, offset);
}

Term bytes_span(Encoder *encoder, Address address, const Type *type, unsigned *count) {
  const Field *field = address.bit_field;
  if (!field) {
    *count = (unsigned)type->size;
    return address.byte_offset;
  }
  *count = (unsigned)(field->bit_offset % CHAR_BIT + field->type->bits + CHAR_BIT - 1) / CHAR_BIT;
  return term_add(address.byte_offset, number_unsigned(encoder, field->bit_offset / CHAR_BIT));
}

// The power of two that byte `index` of `count` is worth.
static uint64_t byte_weight(const Encoder *encoder, unsigned index, unsigned count) {
  return (uint64_t)CHAR_BIT * (encoder->program->target.big_endian ? count - 1 - index : index);
}

// Where a bit-field's lowest bit lies in the number that its bytes make.
static uint64_t bit_field_shift(const Encoder *encoder, const Field *field, unsigned count) {
  uint64_t before = field->bit_offset % CHAR_BIT;
  return encoder->program->target.big_endian
             ? (uint64_t)count * CHAR_BIT - before - field->type->bits
             : before;
}

// The unsigned number in the scalar's bytes.
static Term join_bytes(Encoder *encoder, Term row, Term first, unsigned count) {
  Term *bytes = terms_array(encoder, count), sum = number(encoder, 0);
  for (unsigned i = 0; i < count; i++) {
    bytes[i] = term_select(row, term_add(first, number(encoder, i)));
    sum = term_add(sum,
                   term_multiply(power_of_two(encoder, byte_weight(encoder, i, count)), bytes[i]));
  }
  // Bytes that were stored together give their number back, which spares the solver the division.
  Term whole = g_hash_table_lookup(encoder->joined_bytes, sum);
  return whole ? whole : sum;
}

// The x87 stores the leading digit of a number too, and padding follows. These take all the bytes.
enum { X87_FRACTION = 63, X87_EXPONENT = 15 };

static Term x87_pattern(Encoder *encoder, Term whole) {
  return term_add(bits_of(encoder, whole, 0, X87_FRACTION),
                  term_multiply(power_of_two(encoder, X87_FRACTION),
                                bits_of(encoder, whole, X87_FRACTION + 1, X87_EXPONENT + 1)));
}

static Term x87_leading_digit(Encoder *encoder, Term exponent) {
  return term_ite(term_equal(exponent, number(encoder, 0)), number(encoder, 0), number(encoder, 1));
}

static Term x87_load(Encoder *encoder, Term whole) {
  Term pattern = x87_pattern(encoder, whole);
  Term real = term_make(TERM_FLOAT_FROM_BITS, sort_float(encoder->terms, X87_BITS), 1, &pattern);
  Term is_number = term_equal(
      bits_of(encoder, whole, X87_FRACTION, 1),
      x87_leading_digit(encoder, bits_of(encoder, whole, X87_FRACTION + 1, X87_EXPONENT)));
  return term_ite(is_number, real, unspecified(encoder, "unnormal", real->sort, 1, &whole));
}

Value bytes_load(Encoder *encoder, Term row, Address address, const Type *type) {
  unsigned count = 0;
  Term first = bytes_span(encoder, address, type, &count);
  Term whole = join_bytes(encoder, row, first, count);
  if (type->kind == TYPE_POINTER)
    return integer_to_pointer(encoder, whole, type);
  if (type->kind == TYPE_FLOAT && type->bits == X87_BITS)
    return value_scalar(encoder, type, x87_load(encoder, whole));
  if (type->kind == TYPE_FLOAT)
    return value_scalar(
        encoder, type,
        term_make(TERM_FLOAT_FROM_BITS, sort_float(encoder->terms, type->bits), 1, &whole));
  if (address.bit_field)
    whole =
        term_div(whole, power_of_two(encoder, bit_field_shift(encoder, address.bit_field, count)));
  if (address.bit_field || type->is_signed || type->bits < count * CHAR_BIT)
    whole = term_wrap(whole, type->bits, type->is_signed);
  return value_scalar(encoder, type, whole);
}

static Term float_to_bits(Encoder *encoder, Value value) {
  Term real = value.parts[0];
  if (real->kind == TERM_FLOAT &&
      term_make(TERM_FLOAT_IS_NAN, sort_bool(encoder->terms), 1, &real)->kind == TERM_FALSE)
    return term_integer(encoder->terms, real->integer);
  // A NaN has many patterns, so each store gets its own.
  Term bits = encoder->binder_depth > 0
                  ? unspecified(encoder, arena_printf(encoder->arena, "bits%u", value.type->bits),
                                sort_int(encoder->terms), 1, &real)
                  : fresh_integer(encoder, "bits");
  bits = term_wrap(bits, value.type->bits, false);
  know(encoder, term_equal(term_make(TERM_FLOAT_FROM_BITS, real->sort, 1, &bits), real));
  return bits;
}

Term lowest_byte(Encoder *encoder, const State *state, Address address, const Type *type) {
  uint64_t index = encoder->program->target.big_endian ? type->size - 1 : 0;
  return term_select(state_row(encoder, state, &encoder->bytes->values[0], address.block),
                     term_add(address.byte_offset, number_unsigned(encoder, index)));
}

// A pointer says more than the number that it was converted to.
void keep_word(Encoder *encoder, Term lowest, Value word) {
  if (word.type->kind == TYPE_POINTER || !g_hash_table_contains(encoder->stored_words, lowest))
    g_hash_table_insert(encoder->stored_words, (void *)lowest,
                        arena_copy(encoder->arena, &word, sizeof word));
}

static Term float_to_bytes(Encoder *encoder, Value value) {
  Term pattern = float_to_bits(encoder, value);
  if (value.type->bits != X87_BITS)
    return pattern;
  Term padding = encoder->binder_depth > 0
                     ? unspecified(encoder, "padding", pattern->sort, 1, &pattern)
                     : fresh_integer(encoder, "padding");
  const struct {
    Term part;
    unsigned shift;
  } parts[] = {{x87_leading_digit(encoder, bits_of(encoder, pattern, X87_FRACTION, X87_EXPONENT)),
                X87_FRACTION},
               {bits_of(encoder, pattern, X87_FRACTION, X87_EXPONENT + 1), X87_FRACTION + 1},
               {term_wrap(padding, (unsigned)value.type->size * CHAR_BIT - X87_BITS - 1, false),
                X87_BITS + 1}};
  Term whole = bits_of(encoder, pattern, 0, X87_FRACTION);
  for (unsigned i = 0; i < G_N_ELEMENTS(parts); i++)
    whole = term_add(whole, term_multiply(power_of_two(encoder, parts[i].shift), parts[i].part));
  // This follows, and spares the solver the division.
  know(encoder,
       term_equal(x87_load(encoder, term_wrap(whole, (unsigned)value.type->size * CHAR_BIT, false)),
                  value.parts[0]));
  return whole;
}

Term bytes_store(Encoder *encoder, Term row, Address address, Value value) {
  const Type *type = value.type;
  unsigned count = 0;
  Term first = bytes_span(encoder, address, type, &count);
  Term whole = type->kind == TYPE_POINTER ? encode_pointer_number(encoder, value, false)
               : type->kind == TYPE_FLOAT ? float_to_bytes(encoder, value)
               : type->is_signed          ? term_wrap(value.parts[0], type->bits, false)
                                          : value.parts[0];
  if (address.bit_field) {
    uint64_t shift = bit_field_shift(encoder, address.bit_field, count);
    Term old = join_bytes(encoder, row, first, count);
    Term change = term_subtract(whole, bits_of(encoder, old, shift, type->bits));
    whole = term_add(old, term_multiply(change, power_of_two(encoder, shift)));
  }
  if (count == 1)
    return term_store(row, first, whole);
  for (unsigned i = 0; i < count; i++)
    row = term_store(row, term_add(first, number(encoder, i)),
                     bits_of(encoder, whole, byte_weight(encoder, i, count), CHAR_BIT));
  if (type->kind != TYPE_FLOAT && count == encoder->program->target.pointer_size)
    keep_word(encoder, bits_of(encoder, whole, 0, CHAR_BIT), value);
  Term sum = join_bytes(encoder, row, first, count);
  g_hash_table_insert(encoder->joined_bytes, (void *)sum,
                      (void *)term_wrap(whole, count * CHAR_BIT, false));
  return row;
}
