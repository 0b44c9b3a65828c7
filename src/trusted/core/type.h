// Types of the core language: C's, with the target's layout, and those of the logic.
//
// Qualifiers are gone: `const` objects are Variable.read_only, and volatile reads are STMT_INPUT.
// Structs and abstract types are equal only to themselves; the rest compare by type_equal.
#pragma once

#include "base/source.h"

typedef enum {
  TYPE_VOID,
  TYPE_BOOLEAN, // truth values: predicates and conditions. C's _Bool is a TYPE_INT.
  TYPE_INTEGER, // unbounded
  TYPE_REAL,
  TYPE_INT,   // a machine integer, enum, _Bool (1 bit) or bit-field
  TYPE_FLOAT, // IEEE 754, in the format that base/ieee.h has for its `bits`
  TYPE_POINTER,
  TYPE_ARRAY,
  TYPE_STRUCT, // or union
  TYPE_FUNCTION,
  TYPE_MAP, // total, from integers to `element`: the arrays of the small languages
  TYPE_ABSTRACT,
  TYPE_LIST,
  TYPE_SET,
  TYPE_OPAQUE, // has a layout but no model (_Complex, a vector): any use is unsupported
} TypeKind;

typedef struct Type Type;

// The names of the struct that a va_list points to, and of those that hold variable arguments.
#define LIST_CURSOR "struct <cursor>"
#define LIST_ARGUMENT "struct <argument>"

typedef struct {
  const char *name; // NULL for an anonymous struct or union member
  const Type *type; // for a bit-field, a TYPE_INT of its width
  unsigned index;
  uint64_t offset; // in bytes; for a bit-field, of the byte that holds its first bit
  bool is_bit_field, is_restrict, is_const;
  uint64_t bit_offset; // from the start of the struct, as clang counts it
} Field;

struct Type {
  TypeKind kind;
  const char *name;     // a C or ACSL spelling, for types with no `element`: "unsigned", "struct s"
  uint64_t size, align; // in bytes. Void, functions and incomplete structs have 1 and 1.
  unsigned bits;        // INT, FLOAT
  bool is_signed;       // INT
  unsigned enumeration; // INT: tells one enum from another; 0 if it is none
  const Type *element;  // POINTER, ARRAY, MAP, LIST, SET; the result of a FUNCTION
  int64_t length;       // ARRAY; -1 if unknown
  GPtrArray *fields;    // STRUCT: Field; NULL while incomplete
  bool is_union;
  GPtrArray *parameters; // FUNCTION: Type. ABSTRACT: the arguments of a polymorphic one.
};

typedef struct {
  unsigned pointer_size;
  bool big_endian;
  bool is_host; // programs for it can be compiled and run here
} Target;

const Type *type_void(void);
const Type *type_boolean(void);
const Type *type_integer(void);
const Type *type_real(void);
const Type *type_byte(void); // unsigned char

Type *type_new(Arena *arena, TypeKind kind, const char *name);
// Aligned to its size; the caller corrects that where the target differs.
Type *type_int(Arena *arena, const char *name, unsigned bits, bool is_signed);
Type *type_pointer(Arena *arena, const Target *target, const Type *pointee);
Type *type_array(Arena *arena, const Type *element, int64_t length);
// What a pointer to `type` points to if a typedef lowers its alignment: a struct with one member.
Type *type_unaligned(Arena *arena, const Type *type, uint64_t align);
// That member, or NULL for any other type.
const Field *unaligned_content(const Type *type);
// A MAP, LIST or SET.
Type *type_container(Arena *arena, TypeKind kind, const Type *element);

// Machine integers are equal when their width and sign are.
bool type_equal(const Type *a, const Type *b);
bool type_is_integral(const Type *type);  // INTEGER or INT
bool type_is_aggregate(const Type *type); // ARRAY or STRUCT
// The least and greatest value of a TYPE_INT.
void type_bounds(const Type *type, mpz_ptr least, mpz_ptr greatest);
// `value` modulo the width of a TYPE_INT, in place.
void type_wrap(const Type *type, mpz_ptr value);
const Field *type_field(const Type *type, unsigned index);
// A declaration of `name`, which may be empty: "int (*name)[3]".
const char *type_declare(Arena *arena, const Type *type, const char *name);
