// Memory with no declared type has the type of the last store to it. These keep a list of what has
// been written on each path, and are lenient about whatever is not on it.
#pragma once

#include "encode/internal.h"

// Of a union that is read as a whole. No scalar has more.
enum { MOST_TYPED_BYTES = 16 };

typedef struct {
  Address address;
  const Type *type;
  const Type *record; // the outermost struct or union on the way there, or else `type`
  Term record_start;
  bool is_punned;   // it is in a union, so only the record must suit
  bool is_in_array; // its pointer comes from an inner array
  bool is_named;    // its pointer is plainly the address of a variable
} TypedAccess;

// The bytes may then be read as any type.
void stored_types_forget(Encoder *encoder, Address address, Term bytes);
void stored_types_write(Encoder *encoder, TypedAccess store);
// Each Region may have been written with its own type.
void stored_types_change(Encoder *encoder, const GPtrArray *regions);
// Whether the last stores to the bytes allow the read. With `is_converted` its pointer may be
// another form of any that was stored through.
Term stored_types_allow(Encoder *encoder, TypedAccess read, bool is_converted);
bool stored_types_hold_bool(const Encoder *encoder, Term block);
