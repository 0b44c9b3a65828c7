#include "abstract/world.h"

#include <string.h>

enum { NARROW_BITS = 16, MOST_WORK = 500000000 };

static unsigned hash_spot(const void *item) {
  const Spot *spot = item;
  return (((g_direct_hash(spot->parent) * 31) + g_direct_hash(spot->key)) * 31) +
         amount_hash(&spot->index);
}

static int are_same_spot(const void *one, const void *two) {
  const Spot *a = one, *b = two;
  return a->kind == b->kind && a->parent == b->parent && a->key == b->key &&
         amount_equal(&a->index, &b->index);
}

Universe *universe_new(Arena *arena, const Program *program, const Function *function) {
  Universe *universe = ARENA_NEW(arena, Universe);
  *universe = (Universe){.arena = arena,
                         .program = program,
                         .function = function,
                         .space = space_new(arena),
                         .spots = arena_own(arena, g_hash_table_new(hash_spot, are_same_spot),
                                            (GDestroyNotify)g_hash_table_unref),
                         .origins = arena_own(arena, g_array_new(false, true, sizeof(Origin)),
                                              (GDestroyNotify)g_array_unref)};
  return universe;
}

bool universe_is_spent(const Universe *universe) {
  return space_work(universe->space) > MOST_WORK;
}

Origin *universe_origin(Universe *universe, unsigned unknown) {
  if (unknown >= universe->origins->len)
    g_array_set_size(universe->origins, unknown + 1);
  return &g_array_index(universe->origins, Origin, unknown);
}

Amount universe_derive(Universe *universe, Interval range, Amount source) {
  Amount unknown = space_unknown(universe->space, range);
  if (!source.is_lost)
    universe_origin(universe, unknown.addends[0].unknown)->source =
        arena_copy(universe->arena, &source, sizeof source);
  return unknown;
}

Interval type_interval(const Type *type) {
  if (type->kind == TYPE_BOOLEAN)
    return (Interval){0, 1};
  if (type->kind != TYPE_INT)
    return ANY_VALUE;
  double count = type->bits <= NARROW_BITS ? ldexp(1, (int)type->bits) : INFINITY;
  return type->is_signed ? (Interval){-count / 2, (count / 2) - 1} : (Interval){0, count - 1};
}

bool type_is_tracked(const Type *type) {
  return type_is_integral(type) || type->kind == TYPE_BOOLEAN || type->kind == TYPE_POINTER;
}

Datum universe_any(Universe *universe, const Type *type) {
  if (type->kind == TYPE_POINTER)
    return (Datum){amount_constant(0), spot_root(universe, NULL, NULL)};
  return (Datum){type_is_tracked(type) ? space_unknown(universe->space, type_interval(type))
                                       : amount_lost(),
                 NULL};
}

static Spot *spot_new(Universe *universe, Spot model) {
  Spot *spot = arena_copy(universe->arena, &model, sizeof model);
  spot->id = universe->spot_count++;
  spot->address = spot->length = amount_lost();
  spot->family = spot;
  return spot;
}

Spot *spot_root(Universe *universe, const void *key, const Variable *variable) {
  Spot model = {.kind = SPOT_ROOT, .key = key, .variable = variable, .is_definite = true};
  Spot *spot = key ? g_hash_table_lookup(universe->spots, &model) : NULL;
  if (spot)
    return spot;
  spot = spot_new(universe, model);
  if (key)
    g_hash_table_add(universe->spots, spot);
  return spot;
}

Spot *spot_child(Universe *universe, SpotKind kind, Spot *parent, const void *key, Amount index) {
  Spot model = {.kind = kind, .parent = parent, .key = key, .index = index};
  Spot *spot = g_hash_table_lookup(universe->spots, &model);
  if (spot)
    return spot;
  spot = spot_new(universe, model);
  g_hash_table_add(universe->spots, spot);
  if (kind == SPOT_MEMO)
    return spot;
  spot->variable = parent->variable;
  spot->is_definite = parent->is_definite && amount_is_constant(index);
  spot->family =
      spot_child(universe, kind, parent->family, key, kind == SPOT_ELEMENT ? amount_lost() : index);
  return spot;
}

Spot *spot_at(Universe *universe, Datum pointer) {
  return spot_child(
      universe, SPOT_ELEMENT, pointer.object ? pointer.object : spot_root(universe, NULL, NULL),
      NULL, pointer.amount.is_lost ? space_unknown(universe->space, ANY_VALUE) : pointer.amount);
}

Spot *spot_of_variable(Universe *universe, const Variable *variable) {
  return spot_at(universe, (Datum){amount_constant(0), spot_root(universe, variable, variable)});
}

Spot *spot_member(Universe *universe, Spot *cell, const Field *field) {
  return spot_child(universe, SPOT_MEMBER, cell, field, amount_constant(0));
}

Amount datum_number(Universe *universe, Datum datum) {
  Spot *object = datum.object;
  if (!object)
    return datum.amount;
  if (object->address.is_lost)
    object->address = universe_derive(
        universe, (Interval){object->variable || object->parent, INFINITY}, amount_constant(0));
  return amount_add(object->address, 1, datum.amount);
}

bool datum_equal(const Datum *a, const Datum *b) {
  return a == b || (a && b && a->object == b->object && amount_equal(&a->amount, &b->amount));
}

static void make_room(Universe *universe, World *world) {
  const Binding *old = world->bindings;
  world->capacity = world->count + 4 + (world->count / 8);
  world->bindings = ARENA_ARRAY(universe->arena, Binding, world->capacity);
  if (old)
    memcpy(world->bindings, old, world->count * sizeof(Binding));
  space_charge(universe->space, world->capacity * sizeof(Binding));
}

World *world_copy(Universe *universe, const World *world) {
  World *copy = arena_copy(universe->arena, world, sizeof *world);
  make_room(universe, copy);
  return copy;
}

// Where its binding is, or would be.
static unsigned position_of(const World *world, const Spot *spot) {
  unsigned low = 0, high = world->count;
  while (low < high) {
    unsigned middle = (low + high) / 2;
    if (world->bindings[middle].spot->id < spot->id)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

const Binding *world_binding(const World *world, const Spot *spot) {
  unsigned at = position_of(world, spot);
  return at < world->count && world->bindings[at].spot == spot ? &world->bindings[at] : NULL;
}

void world_bind(Universe *universe, World *world, Binding binding) {
  unsigned at = position_of(world, binding.spot);
  if (at == world->count || world->bindings[at].spot != binding.spot) {
    if (world->count == world->capacity)
      make_room(universe, world);
    memmove(world->bindings + at + 1, world->bindings + at,
            (world->count++ - at) * sizeof(Binding));
  }
  world->bindings[at] = binding;
}

static Amount indexes_of(const Spot *spot) {
  Amount all = amount_constant(0);
  for (; spot; spot = spot->parent)
    all = amount_add(all, 1, spot->index);
  return all;
}

// A cell that has no binding gives the same unknown until its family changes.
Datum world_read(Universe *universe, const World *world, Spot *cell, const Type *type) {
  const Binding *binding = world_binding(world, cell);
  if (binding && binding->datum)
    return binding->type->kind == type->kind && binding->type->size == type->size
               ? *binding->datum
               : universe_any(universe, type);
  unsigned time = 0;
  for (const Spot *family = cell->family; family; family = family->parent)
    if ((binding = world_binding(world, family)))
      time = MAX(time, binding->time);
  Spot *memo = spot_child(universe, SPOT_MEMO, cell,
                          GUINT_TO_POINTER((type->kind * 256U + type->bits) * 2 + type->is_signed),
                          amount_constant(time));
  if (memo->memo)
    return *memo->memo;
  Datum datum = universe_any(universe, type);
  if (type_is_tracked(type) && !datum.object) {
    datum.amount = universe_derive(universe, type_interval(type), indexes_of(cell));
    universe_origin(universe, datum.amount.addends[0].unknown)->cell = cell;
  }
  memo->memo = arena_copy(universe->arena, &datum, sizeof datum);
  return datum;
}

void world_write(Universe *universe, World *world, Spot *cell, const Type *type, Datum datum) {
  if (!cell->is_definite) {
    world_spoil(universe, world, cell);
    return;
  }
  if (datum.amount.is_lost)
    datum = universe_any(universe, type);
  world_bind(
      universe, world,
      (Binding){cell, type, arena_copy(universe->arena, &datum, sizeof datum), ++universe->clock});
}

static bool lies_in(const Spot *spot, const Spot *family) {
  for (spot = spot->family; spot; spot = spot->parent)
    if (spot == family)
      return true;
  return false;
}

void world_forget(World *world, const Spot *root) {
  unsigned kept = 0;
  for (unsigned i = 0; i < world->count; i++)
    if (!lies_in(world->bindings[i].spot, root))
      world->bindings[kept++] = world->bindings[i];
  world->count = kept;
}

void world_spoil(Universe *universe, World *world, Spot *spot) {
  world_forget(world, spot->family);
  world_bind(universe, world, (Binding){spot->family, NULL, NULL, ++universe->clock});
}
