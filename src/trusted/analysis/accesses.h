// What one statement or expression reads, writes and takes the address of. Annotations are not run,
// so they access nothing.
#pragma once

#include "core/program.h"

typedef enum {
  ACCESS_READ,
  ACCESS_WRITE,
  ACCESS_ADDRESS, // a pointer to the place is made, which may be kept
} AccessKind;

typedef struct {
  // `place` is an lvalue, or NULL for bytes that a pointer leads to.
  void (*visit)(AccessKind kind, const Expr *place, void *data);
  void *data;
} AccessVisitor;

// The statement's own: not those of its callee, nor of the statements that it holds.
void accesses_of_statement(const Stmt *stmt, const AccessVisitor *visitor);
void accesses_of_value(const Expr *value, const AccessVisitor *visitor);
// Those of the pointers and indexes that say where it is.
void accesses_of_location(const Expr *place, const AccessVisitor *visitor);

// The VARIABLE, DEREF or pointer's INDEX that a place or a set of places is a part of, or else the
// struct value that it is taken from.
const Expr *place_root(const Expr *place);
// The location of a frame without the condition, if any, under which alone the frame has it.
const Expr *location_without_condition(const Expr *location);
// NULL if the place is reached through a pointer.
const Variable *place_variable(const Expr *place);
// The outermost array that it is an element of, or else the place itself.
const Expr *place_without_indexes(const Expr *place);
bool place_lies_in_union(const Expr *place);
// Whether they are different members of one kind of struct, and no union lets them overlap.
bool places_are_other_members(const Expr *a, const Expr *b);
// The place of `&place` or of an array that decays, else NULL.
const Expr *place_addressed(const Expr *expr);
