// The values of the interpreter, and the operators on numbers. Values are immutable, and what they
// point to lives in the run's arena.
#pragma once

#include "run/inputs.h"

__extension__ typedef __int128 Wide;

typedef struct Object Object;
typedef struct Sequence Sequence;
typedef struct MapEntry MapEntry;
typedef struct Set Set;

// `set` and `known` are masks of bits: those that have a value, and those that this layer of memory
// speaks for. `object` is the number of the object that a pointer's byte points into, or 0.
typedef struct {
  uint8_t value, set, known;
  uint8_t origin; // the bytes of a pointer share out its `array` and its `holder`
  uint32_t object;
} Byte;

typedef enum {
  CONCRETE_UNKNOWN,   // could not be computed
  CONCRETE_UNDEFINED, // nobody may rely on it, because of `culprit` (which may be NULL)
  // Stand-ins, of which every operator makes CONCRETE_UNKNOWN. `handle` is their owner's.
  CONCRETE_OPEN,    // a bound variable whose range is being worked out
  CONCRETE_PROBE,   // a bound variable that differs from all it is compared with
  CONCRETE_GARBAGE, // an unset local, where that is an input
  CONCRETE_MOMENT,  // the Snapshot of a label

  CONCRETE_INTEGER, // `number`, of at most 120 bits; also truth values
  CONCRETE_BIG,     // any larger integer
  CONCRETE_REAL,
  CONCRETE_FLOAT,
  CONCRETE_POINTER, // `number` bytes into `object`
  CONCRETE_BYTES,   // a struct or array of `number` bytes
  CONCRETE_MAP,
  CONCRETE_LIST,
  CONCRETE_SET,
} ConcreteKind;

typedef struct {
  union {
    Wide number;
    Real real;
  };
  ConcreteKind kind;
  // Of a pointer, numbered from 1: the inner array that it comes from, and the restrict pointer
  // that it is based on.
  uint16_t array, holder;
  union {
    const Expr *culprit;
    void *handle;
    mpz_srcptr big;
    mpq_srcptr rational;
    Object *object;
    const Byte *bytes;
    const MapEntry *map;
    const Sequence *list;
    const Set *set;
  };
} Concrete;

struct Sequence {
  size_t count;
  Concrete *items;
  const LogicFunction *constructor; // if it is a value of a sum type, and these are its arguments
};

// The newest update of a map. The oldest has no `older`, and stands for the entries of `base`.
struct MapEntry {
  Concrete key, value;
  const MapEntry *older;
  const Datum *base;
};

static inline Concrete concrete_unknown(void) {
  return (Concrete){.kind = CONCRETE_UNKNOWN};
}
static inline Concrete concrete_undefined(const Expr *culprit) {
  return (Concrete){.kind = CONCRETE_UNDEFINED, .culprit = culprit};
}
static inline Concrete concrete_integer(Wide number) {
  return (Concrete){.kind = CONCRETE_INTEGER, .number = number};
}
static inline Concrete concrete_pointer(Object *object, Wide offset) {
  return (Concrete){.kind = CONCRETE_POINTER, .number = offset, .object = object};
}
static inline bool concrete_is_known(Concrete value) {
  return value.kind >= CONCRETE_INTEGER;
}
static inline bool concrete_is(Concrete value, bool truth) {
  return value.kind == CONCRETE_INTEGER && (value.number != 0) == truth;
}
static inline bool wide_fits_long(Wide number) {
  return number == (long)number;
}
// Rounds down.
static inline Wide wide_floor_divide(Wide dividend, Wide divisor) {
  Wide quotient = dividend / divisor;
  return quotient - (quotient * divisor != dividend && (dividend < 0) != (divisor < 0));
}

// What comes of operands that are not both known: undefined only if nothing is in doubt.
Concrete concrete_doubt(Concrete a, Concrete b);
// Kleene's connectives.
Concrete concrete_not(Concrete a);
Concrete concrete_and(Concrete a, Concrete b);
Concrete concrete_or(Concrete a, Concrete b);

Concrete concrete_from_mpz(Arena *arena, mpz_srcptr integer);
void concrete_to_mpz(Concrete integer, mpz_ptr result);
// Rounded to nearest.
Concrete concrete_float(mpq_srcptr rational, unsigned bits);

// The operators from EXPR_NEGATE to EXPR_IS_FINITE, on numbers. `b` repeats `a` if there is one
// operand. The caller fills in the culprit of an undefined result.
Concrete number_operate(Arena *arena, ExprKind kind, const Type *type, Concrete a, Concrete b);
// Any of the six comparisons, on numbers of one sort.
Concrete number_compare(ExprKind kind, Concrete a, Concrete b);
Concrete number_convert(Arena *arena, Concrete number, const Type *type);
