// `restrict`: what is written, and reached through such a pointer, is reached in no other way.
#pragma once

#include "front/c/finish/optional.h"

typedef struct Restriction Restriction;

Restriction *restriction_new(Arena *arena, Placing *placing);
// Starts on the function of the placing.
void restrict_enter(Restriction *restriction);
// These emit the checks that go round each of its statements, in order.
void restrict_before(Restriction *restriction, const Stmt *stmt);
void restrict_after(Restriction *restriction, const Stmt *stmt);
