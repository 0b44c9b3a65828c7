// Values as the target's bytes.
#include "run/machine.h"

#include <string.h>

enum { ALL_BITS = 0xff, LARGEST_VALUE = 1 << 20 };

__extension__ typedef unsigned __int128 Bits;

static size_t byte_position(const Machine *machine, size_t significance, size_t size) {
  return machine->program->target.big_endian ? size - 1 - significance : significance;
}

// Clang counts a bit-field's bits from the most significant one on a big-endian target.
static uint8_t bit_position(const Machine *machine, const Field *field, unsigned significance,
                            size_t *byte) {
  bool big_endian = machine->program->target.big_endian;
  uint64_t bit =
      field->bit_offset + (big_endian ? field->type->bits - 1 - significance : significance);
  *byte = bit / 8;
  return (uint8_t)(1U << (big_endian ? 7 - bit % 8 : bit % 8));
}

uint8_t bit_field_mask(const Machine *machine, const Field *bit_field, int64_t offset) {
  uint8_t mask = 0;
  for (unsigned i = 0; i < bit_field->type->bits; i++) {
    size_t byte = 0;
    uint8_t bit = bit_position(machine, bit_field, i, &byte);
    mask |= (int64_t)byte == offset ? bit : 0;
  }
  return mask;
}

Byte *bytes_zeroed(Machine *machine, const Type *type) {
  if (type->size > LARGEST_VALUE || !machine_spend(machine, type->size / WORD_BYTES))
    return NULL;
  Byte *bytes = ARENA_ARRAY(machine->arena, Byte, type->size);
  for (size_t i = 0; i < type->size; i++)
    bytes[i] = (Byte){.set = ALL_BITS, .known = ALL_BITS};
  return bytes;
}

static uint64_t address_mask(const Machine *machine) {
  return UINT64_MAX >> (64 - 8 * machine->program->target.pointer_size);
}

Concrete pointer_to_integer(const Machine *machine, Concrete pointer) {
  pointer.object->is_exposed = true;
  return concrete_integer((pointer.object->address + (uint64_t)pointer.number) &
                          address_mask(machine));
}

Concrete pointer_from_integer(const Machine *machine, uint64_t address) {
  address &= address_mask(machine);
  if (address != 0) {
    FOR_EACH(Object, object, machine->objects) {
      if (object->is_exposed && address - object->address <= object->size)
        return concrete_pointer(object, address - object->address);
    }
  }
  return concrete_pointer(machine->absolute, address);
}

// The x87's format is binary128 with a shorter fraction, before which it stores the leading digit.
enum { WIDE_FRACTION = 112, X87_FRACTION = 63, WIDE_EXPONENTS = 0x7fff };

static Bits wide_float_bits(Real real, const Type *type) {
  Bits bits = 0;
  memcpy(&bits, &real, sizeof bits);
  Bits top = bits >> WIDE_FRACTION, leading = (Bits)1 << X87_FRACTION;
  if (type->bits != X87_BITS)
    return bits;
  return top << (X87_FRACTION + 1) | (top & WIDE_EXPONENTS ? leading : 0) |
         (bits >> (WIDE_FRACTION - X87_FRACTION) & (leading - 1));
}

static Concrete decode_wide_float(Bits bits, const Type *type) {
  Bits top = (uint16_t)(bits >> (X87_FRACTION + 1)), leading = (Bits)1 << X87_FRACTION;
  if (type->bits == X87_BITS && !(bits & leading) != !(top & WIDE_EXPONENTS))
    return concrete_unknown();
  if (type->bits == X87_BITS)
    bits = top << WIDE_FRACTION | (bits & (leading - 1)) << (WIDE_FRACTION - X87_FRACTION);
  Concrete value = {.kind = CONCRETE_FLOAT};
  memcpy(&value.real, &bits, sizeof bits);
  return value;
}

static Bits bits_of(const Type *type, Concrete value) {
  if (value.kind == CONCRETE_POINTER)
    return value.object->address + (uint64_t)value.number;
  if (value.kind == CONCRETE_BIG) {
    Bits magnitude = ((Bits)mpz_getlimbn(value.big, 1) << 64) | mpz_getlimbn(value.big, 0);
    return mpz_sgn(value.big) < 0 ? -magnitude : magnitude;
  }
  if (value.kind != CONCRETE_FLOAT)
    return (Bits)value.number;
  if (type->bits == 32) {
    union {
      float real;
      uint32_t bits;
    } narrow = {(float)value.real};
    return narrow.bits;
  }
  if (type->bits > 64)
    return wide_float_bits(value.real, type);
  double real = (double)value.real;
  uint64_t bits = 0;
  memcpy(&bits, &real, sizeof bits);
  return bits;
}

void bytes_encode(Machine *machine, Byte *bytes, const Type *type, const Field *bit_field,
                  Concrete value) {
  if (value.kind == CONCRETE_BYTES) {
    memmove(bytes, value.bytes, type->size * sizeof *bytes);
    return;
  }
  uint8_t set = concrete_is_known(value) ? ALL_BITS : 0;
  Bits bits = set ? bits_of(type, value) : 0;
  if (bit_field) {
    for (unsigned i = 0; i < bit_field->type->bits; i++) {
      size_t position = 0;
      uint8_t bit = bit_position(machine, bit_field, i, &position);
      Byte *byte = &bytes[position];
      *byte = (Byte){.value = (byte->value & ~bit) | ((bits >> i) & 1 ? bit : 0),
                     .set = (byte->set & ~bit) | (set & bit),
                     .known = byte->known | bit};
    }
    return;
  }
  bool points = value.kind == CONCRETE_POINTER && value.object != machine->absolute;
  uint32_t origin = points ? (uint32_t)value.holder << 16 | value.array : 0;
  for (size_t i = 0; i < type->size; i++, bits >>= 8, origin >>= 8)
    bytes[byte_position(machine, i, type->size)] =
        (Byte){(uint8_t)bits, set, ALL_BITS, (uint8_t)origin, points ? value.object->number : 0};
}

static Concrete decode_integer(Machine *machine, Bits bits, const Type *type) {
  if (type->bits <= 64)
    return number_convert(machine->arena, concrete_integer((uint64_t)bits), type);
  mpz_t integer;
  mpz_init(integer);
  concrete_to_mpz(concrete_integer((Wide)bits), integer);
  type_wrap(type, integer);
  Concrete value = concrete_from_mpz(machine->arena, integer);
  mpz_clear(integer);
  return value;
}

static Concrete decode_float(uint64_t bits, const Type *type) {
  union {
    uint32_t bits;
    float real;
  } narrow = {(uint32_t)bits};
  union {
    uint64_t bits;
    double real;
  } wide = {bits};
  return (Concrete){.kind = CONCRETE_FLOAT, .real = type->bits == 32 ? narrow.real : wide.real};
}

static Concrete decode_bit_field(Machine *machine, const Byte *bytes, const Field *field) {
  Bits bits = 0;
  for (unsigned i = 0; i < field->type->bits; i++) {
    size_t position = 0;
    uint8_t bit = bit_position(machine, field, i, &position);
    if (!(bytes[position].set & bit))
      return concrete_undefined(NULL);
    bits |= (Bits)((bytes[position].value & bit) != 0) << i;
  }
  return decode_integer(machine, bits, field->type);
}

Concrete bytes_decode(Machine *machine, const Byte *bytes, const Type *type,
                      const Field *bit_field) {
  if (bit_field)
    return decode_bit_field(machine, bytes, bit_field);
  if (type_is_aggregate(type))
    return (Concrete){.kind = CONCRETE_BYTES, .bytes = bytes, .number = type->size};
  if (type->kind != TYPE_INT && type->kind != TYPE_FLOAT && type->kind != TYPE_POINTER)
    return concrete_unknown();
  Bits bits = 0;
  uint32_t origin = 0;
  bool is_one_pointer = type->kind == TYPE_POINTER && bytes[0].object;
  for (size_t i = type->size; i-- > 0;) {
    Byte byte = bytes[byte_position(machine, i, type->size)];
    if (byte.set != ALL_BITS)
      return concrete_undefined(NULL);
    bits = bits << 8 | byte.value;
    origin = origin << 8 | byte.origin;
    is_one_pointer &= byte.object == bytes[0].object;
    if (byte.object && type->kind != TYPE_POINTER)
      ((Object *)machine->objects->pdata[byte.object - 1])->is_exposed = true;
  }
  if (type->kind == TYPE_INT)
    return decode_integer(machine, bits, type);
  if (type->kind == TYPE_FLOAT)
    return type->bits > 64 ? decode_wide_float(bits, type) : decode_float((uint64_t)bits, type);
  if (!is_one_pointer)
    return pointer_from_integer(machine, (uint64_t)bits);
  Object *object = machine->objects->pdata[bytes[0].object - 1];
  uint64_t mask = address_mask(machine), offset = ((uint64_t)bits - object->address) & mask;
  bool is_before = offset > mask / 2 && offset > object->size;
  Concrete pointer = concrete_pointer(object, is_before ? (Wide)offset - mask - 1 : offset);
  // A pointer that is put together from the bytes of others may name what does not exist.
  pointer.array = (uint16_t)origin <= list_length(machine->arrays) ? (uint16_t)origin : 0;
  pointer.holder = origin >> 16 <= list_length(machine->holders) ? (uint16_t)(origin >> 16) : 0;
  return pointer;
}
