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
  bool is_in_sight; // a compiler sees which bytes of which variable it is
} TypedAccess;

// Whether a union in an `object`, whose member in use is not known, counts as the storage that its
// array of characters offers: for a struct, or if that array is what gives the union its size.
bool is_storage_for(const Type *record, const Type *object);

// The bytes may then be read as any type.
void stored_types_forget(Encoder *encoder, Address address, Term bytes);
// Without a `record` the store gives the memory no type, but may still choose a union's member.
// `source` is where an aggregate is copied from; may be NULL.
void stored_types_write(Encoder *encoder, TypedAccess store, const Address *source);
// Each Region may have been written with its own type, or with one of the change's `retypes`.
void stored_types_change(Encoder *encoder, const GPtrArray *regions, const Change *change);
// Whether the list has anything on that byte.
Term stored_types_cover(Encoder *encoder, Address byte);
// Whether the last store to the first byte allows it to be read as a character of the record.
Term stored_types_allow_character(Encoder *encoder, TypedAccess read);
// Whether the last stores to the bytes allow the read. With `is_converted` its pointer may be
// another form of any that was stored through.
Term stored_types_allow(Encoder *encoder, TypedAccess read, bool is_converted);
bool stored_types_hold_bool(const Encoder *encoder, Term block);
