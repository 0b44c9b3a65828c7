// Memory with no declared type has the type of the last store to it. These keep a list of what has
// been written on each path, and are lenient about whatever is not on it.
#pragma once

#include "encode/internal.h"

// `type` is NULL if the bytes may be read as any type.
void stored_types_write(Encoder *encoder, Address address, Term bytes, const Type *type);
// Each Region may have been written with its own type.
void stored_types_change(Encoder *encoder, const GPtrArray *regions);
// Whether the last stores to the bytes let the scalar type `access` read them.
Term stored_types_allow(Encoder *encoder, Address address, const Type *access);
bool stored_types_hold_bool(const Encoder *encoder, Term block);
