// The abstract interpreter's states. Each cell holds a sum of unknowns, so an assignment loses
// nothing, and tests become constraints on those unknowns.
#pragma once

#include "abstract/constraints.h"
#include "core/program.h"

typedef struct Spot Spot;

// An integer, a truth value, or a pointer: the element `amount` of `object`, or else that address.
typedef struct {
  Amount amount;
  Spot *object;
} Datum;

typedef enum {
  SPOT_ROOT,    // an object: a variable, or whatever an unknown pointer leads to
  SPOT_ELEMENT, // a cell: `index` in the object `parent`
  SPOT_MEMBER,  // an object: the field `key` of the cell `parent`, or the array in it
  SPOT_MEMO,    // no place: remembers the result of the operation `key` on `index`
} SpotKind;

// A way to reach memory. Equal ones are one pointer.
struct Spot {
  SpotKind kind;
  Spot *parent;
  const void *key;
  Amount index;
  unsigned id;
  const Variable *variable; // at its root; may be NULL
  Spot *family;             // the same way with any indexes, or for a root itself
  bool is_definite;         // all its indexes are constants
  Amount address, length;   // of an object, and of the string in it; lost until asked for
  const Datum *memo;
};

// A definite cell with its value; or a family with none, whose cells all changed at `time`.
typedef struct {
  Spot *spot;
  const Type *type;
  const Datum *datum;
  unsigned time;
} Binding;

typedef struct {
  Binding *bindings; // by the ids of their spots
  unsigned count, capacity;
  const Constraint *known;
  unsigned strand; // states of different strands are merged last
} World;

// Where an unknown came from.
typedef struct {
  const Amount *source; // it can come up again as long as this can; NULL if it cannot
  Spot *cell;           // that it was read from; may be NULL
} Origin;

typedef struct {
  Arena *arena;
  const Program *program;
  const Function *function;
  Space *space;
  GHashTable *spots;
  GArray *origins; // Origin, by unknown
  unsigned spot_count, clock;
  bool is_reading_contract; // only a contract can tell that an object holds a string
} Universe;

Universe *universe_new(Arena *arena, const Program *program, const Function *function);
// Whether the run has had its time, which is about a second.
bool universe_is_spent(const Universe *universe);
Origin *universe_origin(Universe *universe, unsigned unknown);
// An unknown that stands for a function of `source`.
Amount universe_derive(Universe *universe, Interval range, Amount source);
// Any value of the type.
Datum universe_any(Universe *universe, const Type *type);
// Without the limits of wide types, which would only yield idle bounds.
Interval type_interval(const Type *type);
bool type_is_tracked(const Type *type);

// `key` may be NULL, for an object that is like no other.
Spot *spot_root(Universe *universe, const void *key, const Variable *variable);
Spot *spot_child(Universe *universe, SpotKind kind, Spot *parent, const void *key, Amount index);
Spot *spot_of_variable(Universe *universe, const Variable *variable);
// The cell that the pointer leads to.
Spot *spot_at(Universe *universe, Datum pointer);
Spot *spot_member(Universe *universe, Spot *cell, const Field *field);
// The integer, or the pointer's address in elements.
Amount datum_number(Universe *universe, Datum datum);
bool datum_equal(const Datum *a, const Datum *b);

World *world_copy(Universe *universe, const World *world);
// Replaces any that the spot has.
void world_bind(Universe *universe, World *world, Binding binding);
const Binding *world_binding(const World *world, const Spot *spot);
Datum world_read(Universe *universe, const World *world, Spot *cell, const Type *type);
void world_write(Universe *universe, World *world, Spot *cell, const Type *type, Datum datum);
// Whatever lies in the spot may have changed.
void world_spoil(Universe *universe, World *world, Spot *spot);
// Drops what lies in an object that has died.
void world_forget(World *world, const Spot *root);

// merge.c
// Joins the most similar of `worlds` (World) until `most` are left, or a few more.
void worlds_merge(Universe *universe, GPtrArray *worlds, unsigned most);
