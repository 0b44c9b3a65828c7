// What the library does that C cannot say, for its models and for the functions that are lowered in
// place.
#pragma once

#include "front/c/lower/lowering.h"

// False if `name` is none of those in share/libc/model.h. `result` is NULL for void.
bool lower_intrinsic(Lowering *lowering, const Node *call, const char *name, const Expr **result);

// These have an effect only in a program that names errno, which is known once all is lowered.
// An allocation of some bytes sets it to ENOMEM if it fails, and may set it to anything if not.
void emit_errno_of_failure(Lowering *lowering, const Expr *bytes, Range range);
void emit_errno_of_success(Lowering *lowering, Range range);
// sqrt may set it to EDOM. Returns the argument, as a value that this does not change.
const Expr *emit_root_errno(Lowering *lowering, const Expr *argument, Range range);
void complete_errno_writes(Loader *loader);

// Notes whether this call of strerror gives a message that may outlive the next. If any does, all
// of them become calls of this version.
#define KEPT_STRERROR "strerror" PART_MARK "kept"
void note_message(Lowering *lowering, const Node *call);
