// How an expression computes a pointer from another, or from an object.
#pragma once

#include "core/expr.h"

typedef struct {
  // Under all moves, conversions and addresses of parts: a pointer, or the object itself.
  const Expr *root;
  bool is_object;
  // The innermost array on the way that is a member or a row, and has a length, or a scalar member
  // that counts as one. For a row of variable length, the EXPR_SUBTRACT that leads from its end to
  // its start. May be NULL.
  const Expr *array;
  bool leaves_array; // a conversion may lead out to what holds the array, as container_of does
  // The operand of the first conversion to another pointer. NULL if there is none.
  const Expr *converted;
} PointerDerivation;

// Also of a set of pointers.
PointerDerivation pointer_derivation(const Expr *pointer);
// Whether the lvalue is a member, or an element of an array lvalue.
bool place_is_part(const Expr *lvalue);
// The outermost struct or union that the lvalue is a part of, or else the lvalue itself.
const Expr *place_outermost(const Expr *lvalue);
// Whether an access by way of the struct or union `record` must find that very one in an `object`,
// or that object in it. Compilers take the members of any other two to be apart.
bool records_must_nest(const Type *record, const Type *object);
// Whether the lvalue is an array with a length, inside a larger object.
bool is_inner_array(const Expr *lvalue);
// Whether a pointer that is converted to point to `type` may go from an array to what holds it.
bool type_may_hold_array(const Type *type);
// As those of long and long long or of two enums do, although they may be equal types in all else.
bool type_ranks_differ(const Type *a, const Type *b);
// Whether C lets one scalar type access an object of another.
bool type_may_access(const Type *access, const Type *object);
// The same for a member of a struct, where a character has no privilege.
bool member_may_access(const Type *access, const Type *object);
bool points_to_member(const Expr *pointer);
// Whether it is neither void nor a character, which leave the type of an object open. NULL is not.
bool type_binds_accesses(const Type *type);
// Whether the bit-field may lie over an object of that scalar type: an integer as wide as its unit.
bool bit_field_may_overlay(const Field *field, const Type *scalar);
// How many bytes, from its `offset` on, hold its bits.
uint64_t bit_field_bytes(const Field *field);
// Whether `part` is `whole`, or a member or an element of it at any depth.
bool type_contains(const Type *whole, const Type *part);
// Of a struct. POSIX lets each kind be read as another.
bool type_is_socket_address(const Type *type);
bool type_holds_bool(const Type *type);
// Whether it is an array of characters, which may serve as storage for any type.
bool type_is_storage(const Type *type);
bool type_holds_storage(const Type *type);
// Whether it is a union that holds such an array.
bool type_is_open_union(const Type *type);
// Whether it is the address of a part of a union, which may be read whatever member was stored.
bool points_into_union(const Expr *pointer);

// Whether an annotation orders, equates or subtracts two pointers here, so that each is taken to
// come from the array of the other.
bool expr_ties_pointers(const Expr *expr);
