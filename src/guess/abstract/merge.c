// The join of two states. Cells that differ get new unknowns, which keep their equalities,
// congruences, bounds and distances from what they were compared with.
#include "abstract/hull.h"
#include "abstract/world.h"

enum {
  MOST_RELATED = 12, // amounts that stay, to which the new unknowns are tied
  MOST_PAIRED = 8,   // differing cells that are bounded in pairs too
  // How much it costs to give up a difference.
  COST_OF_FLAG = 8,
  COST_OF_STRAND = 256,
  COST_OF_OBJECT = 4096,
  COST_OF_NULL = 65536,
};

typedef struct {
  Binding binding;
  Spot *object;      // that both sides point into, or NULL
  Amount amounts[2]; // on each side
} Difference;

typedef struct {
  Universe *universe;
  const World *sides[2];
  World *joined;
  GArray *differences; // Difference
  GHashTable *staying; // the unknowns in the cells that agree
  GArray *related;     // Amount
} Join;

static bool is_variable_cell(const Spot *spot) {
  return spot->variable && spot->variable->kind != VARIABLE_GLOBAL;
}

static void note_staying(Join *join, const Amount *amount) {
  for (unsigned i = 0; i < amount->count; i++)
    g_hash_table_add(join->staying, GUINT_TO_POINTER(amount->addends[i].unknown + 1));
}

static bool stays(Join *join, unsigned unknown) {
  if (g_hash_table_contains(join->staying, GUINT_TO_POINTER(unknown + 1)))
    return true;
  const Amount *source = universe_origin(join->universe, unknown)->source;
  for (unsigned i = 0; source && i < source->count; i++)
    if (!stays(join, source->addends[i].unknown))
      return false;
  return source != NULL;
}

static bool all_stay(const Amount *direction, void *join) {
  for (unsigned i = 0; i < direction->count; i++)
    if (!stays(join, direction->addends[i].unknown))
      return false;
  return true;
}

// Either binding may be NULL.
static void join_bindings(Join *join, const Binding *one, const Binding *two) {
  Universe *universe = join->universe;
  Binding binding = one ? *one : *two;
  binding.time = MAX(one ? one->time : 0, two ? two->time : 0);
  if (!binding.datum) {
    world_bind(universe, join->joined, binding);
    return;
  }
  if (!(one && two) && is_variable_cell(binding.spot))
    return;
  Datum data[2];
  for (unsigned side = 0; side < 2; side++)
    data[side] = world_read(universe, join->sides[side], binding.spot, binding.type);
  world_bind(universe, join->joined, binding);
  Difference difference = {binding, data[0].object == data[1].object ? data[0].object : NULL, {}};
  if (difference.object)
    note_staying(join, &difference.object->address);
  if (datum_equal(&data[0], &data[1])) {
    note_staying(join, &data[0].amount);
    return;
  }
  for (unsigned side = 0; side < 2; side++)
    difference.amounts[side] =
        difference.object ? data[side].amount : datum_number(universe, data[side]);
  g_array_append_val(join->differences, difference);
}

typedef void (*PairVisit)(const Binding *one, const Binding *two, void *data);

static void visit_pairs(const World *a, const World *b, PairVisit visit, void *data) {
  for (unsigned i = 0, j = 0; i < a->count || j < b->count;) {
    unsigned left = i < a->count ? a->bindings[i].spot->id : G_MAXUINT;
    unsigned right = j < b->count ? b->bindings[j].spot->id : G_MAXUINT;
    const Binding *one = left <= right ? &a->bindings[i++] : NULL;
    visit(one, right <= left ? &b->bindings[j++] : NULL, data);
  }
}

static void visit_for_join(const Binding *one, const Binding *two, void *join) {
  join_bindings(join, one, two);
}

static void relate(Join *join, Amount amount) {
  if (amount.count == 0 || join->related->len == MOST_RELATED)
    return;
  amount = amount_direction(amount, &(int64_t){0});
  for (unsigned i = 0; i < join->related->len; i++)
    if (amount_equal(&g_array_index(join->related, Amount, i), &amount))
      return;
  g_array_append_val(join->related, amount);
}

// Relates what stays of the amount, as a whole and in parts.
static void relate_rest(Join *join, const Amount *amount) {
  Amount rest = amount_constant(0);
  for (unsigned i = 0; i < amount->count; i++)
    if (stays(join, amount->addends[i].unknown))
      rest.addends[rest.count++] = amount->addends[i];
  relate(join, rest);
  for (unsigned i = 0; i < rest.count; i++)
    relate(join, amount_unknown(rest.addends[i].unknown));
}

static Difference *difference_at(const Join *join, unsigned index) {
  return &g_array_index(join->differences, Difference, index);
}

static bool bears_on_difference(const Join *join, unsigned side, const Amount *direction) {
  for (unsigned i = 0; i < join->differences->len; i++)
    for (unsigned j = 0; j < direction->count; j++)
      if (amount_factor(&difference_at(join, i)->amounts[side], direction->addends[j].unknown))
        return true;
  return false;
}

static bool is_weakened(const Join *join, const Constraint *constraint) {
  Interval range =
      constraints_range(join->universe->space, join->joined->known, constraint->direction);
  return range.low < constraint->range.low || range.high > constraint->range.high;
}

static void find_related(Join *join) {
  for (unsigned side = 0; side < 2; side++)
    for (unsigned i = 0; i < join->differences->len; i++)
      relate_rest(join, &difference_at(join, i)->amounts[side]);
  for (unsigned side = 0; side < 2; side++)
    for (const Constraint *each = join->sides[side]->known; each; each = each->next)
      if (!each->is_hole && each->direction.count > 1 &&
          bears_on_difference(join, side, &each->direction))
        relate_rest(join, &each->direction);
  // A cell that is 1 where n > 0, and 2 where n > 1, is at most n.
  for (unsigned side = 0; side < 2; side++)
    for (const Constraint *each = join->sides[side]->known; each; each = each->next)
      if (!each->is_hole && all_stay(&each->direction, join) && is_weakened(join, each))
        relate(join, each->direction);
}

static void add_both_ways(GArray *templates, Amount sum) {
  g_array_append_vals(templates, (Template[]){{.sum = sum}, {.sum = amount_scale(sum, -1)}}, 2);
}

static void join_differences(Join *join) {
  Universe *universe = join->universe;
  find_related(join);
  unsigned given = join->related->len, size = given + join->differences->len;
  g_autoptr(GArray) templates = g_array_new(false, false, sizeof(Template));
  for (unsigned i = given; i < size; i++)
    add_both_ways(templates, amount_unknown(i));
  for (unsigned i = given; i < MIN(size, given + MOST_PAIRED); i++)
    for (unsigned j = 0; j < i; j++)
      for (int sign = -1; sign <= 1; sign += 2)
        add_both_ways(templates, amount_add(amount_unknown(i), sign, amount_unknown(j)));
  Arena *scratch = arena_new();
  Hull *hull = hull_new(scratch, size, templates);
  Amount *values = ARENA_ARRAY(scratch, Amount, size);
  for (unsigned side = 0; side < 2; side++) {
    for (unsigned i = 0; i < size; i++)
      values[i] = i < given ? g_array_index(join->related, Amount, i)
                            : difference_at(join, i - given)->amounts[side];
    hull_cover(hull, universe->space, join->sides[side]->known, values);
  }
  hull_extend(hull);
  for (unsigned i = given; i < size; i++)
    values[i] = amount_lost();
  bool is_possible = hull_impose(hull, universe->space, &join->joined->known, values, given);
  for (unsigned i = given; i < size; i++) {
    const Difference *difference = difference_at(join, i - given);
    Binding binding = difference->binding;
    Datum datum =
        is_possible ? (Datum){values[i], difference->object} : universe_any(universe, binding.type);
    if (binding.type->kind == TYPE_POINTER && !datum.object) {
      datum = universe_any(universe, binding.type);
      datum.object->address = values[i];
    }
    binding.datum = arena_copy(universe->arena, &datum, sizeof datum);
    world_bind(universe, join->joined, binding);
  }
  arena_free(scratch);
}

static World *world_join(Universe *universe, const World *one, const World *two) {
  g_autoptr(GArray) differences = g_array_new(false, false, sizeof(Difference));
  g_autoptr(GArray) related = g_array_new(false, false, sizeof(Amount));
  g_autoptr(GHashTable) staying = g_hash_table_new(NULL, NULL);
  Join join = {universe, {one, two}, world_copy(universe, one), differences, staying, related};
  join.joined->count = 0;
  visit_pairs(one, two, visit_for_join, &join);
  join.joined->known = constraints_common(universe->space, one->known, two->known, all_stay, &join);
  if (differences->len)
    join_differences(&join);
  return join.joined;
}

static void add_distance(const Binding *one, const Binding *two, void *distance) {
  if (!one || !two || !one->datum || !two->datum || datum_equal(one->datum, two->datum))
    return;
  const Datum *a = one->datum, *b = two->datum;
  bool is_flag = !a->object && (a->amount.count == 0 || b->amount.count == 0);
  unsigned cost = is_flag ? COST_OF_FLAG : 1;
  if (a->object != b->object && is_variable_cell(one->spot))
    cost = a->object && b->object ? COST_OF_OBJECT : COST_OF_NULL;
  // The outcome of a test or call that is about to be branched on.
  const Variable *variable = one->spot->variable;
  if (variable && (variable->kind == VARIABLE_TEMPORARY || variable->kind == VARIABLE_RESULT) &&
      !a->object && !b->object && (a->amount.count + b->amount.count == 0) &&
      (a->amount.constant == 0 || b->amount.constant == 0))
    cost = COST_OF_NULL;
  *(unsigned *)distance += cost;
}

void worlds_merge(Universe *universe, GPtrArray *worlds, unsigned most) {
  while (worlds->len > MAX(most, 1)) {
    unsigned best = G_MAXUINT, first = 0, second = 1;
    for (unsigned j = worlds->len; j-- > 0 && best > 0;)
      for (unsigned i = j; i-- > 0 && best > 0;) {
        const World *one = worlds->pdata[i], *two = worlds->pdata[j];
        unsigned distance = one->strand == two->strand ? 0 : COST_OF_STRAND;
        if (distance < best) {
          space_charge(universe->space, one->count * 10UL);
          visit_pairs(one, two, add_distance, &distance);
        }
        if (distance < best) {
          best = distance;
          first = i;
          second = j;
        }
      }
    // A pointer that may be null keeps no bounds, which is worth some more states.
    if (best >= COST_OF_OBJECT && worlds->len <= (best >= COST_OF_NULL ? 3 : 2) * most)
      return;
    worlds->pdata[first] = world_join(universe, worlds->pdata[first], worlds->pdata[second]);
    g_ptr_array_remove_index(worlds, second);
  }
}
