// What the two halves of the search for flows share: expressions, and statements with calls.
#pragma once

#include "analysis/flows.h"

typedef struct {
  Flows *flows;
  Regions *regions;
  const Program *program;
  Procedure *procedure;
  Usage *usage;
  GHashTable *signs; // a leaf's key to how many more accesses are signed than unsigned
  bool is_annotation;
} Tracer;

// trace.c
// What a pointer points to, or where an aggregate is held. NULL for other values, and for null.
Region *trace_value(Tracer *tracer, const Expr *expr);
// Where an lvalue lies. This is no access.
Region *trace_place(Tracer *tracer, const Expr *place);
// Notes an access of `place`, and returns where it lies.
Region *trace_access(Tracer *tracer, const Expr *place);
Region *trace_variable(Tracer *tracer, const Variable *variable);
// Puts `value` into `cell`, which holds a `type`.
void trace_store(Tracer *tracer, Region *cell, const Type *type, const Expr *value);
// Lets the pointers in two objects of `type` point to the same regions.
void trace_copy(Tracer *tracer, Region *to, Region *from, const Type *type);
void trace_touch(Tracer *tracer, Region *region, const Type *type, const Variable *root);
void trace_query(const Tracer *tracer, Query query);
// A value of this type is held outside memory.
void trace_held_value(Tracer *tracer, const Type *type);
const Variable *pointer_root(const Expr *pointer);

// handles.c
void handles_prepare(Flows *flows);
// Notes which kinds of block the statement makes or ends, and which addresses it puts out.
void trace_handles(Tracer *tracer, const Stmt *stmt);
// For the copies of a callee's regions, before they are joined to those of the caller.
void handles_enter_call(const Tracer *tracer, GHashTable *copies);

// flows.c
// The cell that holds the result.
Region *trace_application(Tracer *tracer, const Expr *apply);
