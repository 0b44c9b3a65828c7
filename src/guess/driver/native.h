// Annotations as GNU C expressions over embedded/proviso_test.h.
//
// A state is the C text of a `pv_state *`. Whatever has no translation sets `obstacle`, and the
// text that was returned meanwhile must not be used.
#pragma once

#include "core/program.h"

#define NATIVE_HERE "PV_HERE"

// A state that some clause reads. Whoever places the clause has to take its snapshot.
typedef struct {
  const Label *label;
  const char *name;
  GPtrArray *kept; // Variable: the locals that the snapshot must hold
} NativeState;

// What the clauses in one C function share.
typedef struct {
  Arena *arena;
  GHashTable *values;    // Variable to the text of a value that is the same in every state
  GHashTable *aliases;   // Label to the text of a state that exists already
  GPtrArray *states;     // NativeState, for the other labels
  GHashTable *functions; // LogicFunction to the name of its C function
  const char *prototypes, *definitions; // of those functions
  const char *obstacle;                 // a noun phrase
  unsigned *name_count;                 // shared by all that are written into one driver
  bool uses_reals, uses_initialized, uses_ghosts;
} Native;

Native *native_new(Arena *arena, unsigned *name_count);
// A C identifier that is used nowhere else.
const char *native_fresh_name(Native *native, const char *hint);
const char *native_refuse(Native *native, const char *obstacle);
const char *native_state(Native *native, const Label *label);
// A declaration of `name`, which may be empty.
const char *native_declare(Native *native, const Type *type, const char *name);
const char *native_integer(Native *native, mpz_srcptr value);
// A C string literal.
const char *native_string(Arena *arena, const char *text);

const char *native_value(Native *native, const Expr *expr, const char *state);
// The C lvalue, whose address is the same in every state.
const char *native_place(Native *native, const Expr *expr, const char *state);

// Quantifiers, sums and the predicates on sets.
const char *native_aggregate(Native *native, const Expr *expr, const char *state);
// A statement that runs the one that `use` gives for each member of a set, or for a single value.
typedef const char *(*NativeUse)(Native *native, const Expr *member, const char *state,
                                 const void *data);
const char *native_each(Native *native, const Expr *set, const char *state, NativeUse use,
                        const void *data);
// The name of the run-time function for an operator on integers, less its `pv_`; NULL if none.
const char *native_operator(ExprKind kind);
