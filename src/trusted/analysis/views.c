// Which heaps each proof must see as bytes. Two accesses in different heaps need that whenever they
// may meet: in a mixed region, under a union, or by way of a pointer that regions do not follow.
#include "analysis/flows.h"
#include "analysis/frames.h"

// --- Pointers that were lost and found ---

static void loosen(Region *region, Heaps heaps) {
  g_autoptr(GPtrArray) pending = g_ptr_array_new();
  list_add(pending, region);
  while (pending->len > 0) {
    region = region_find(g_ptr_array_remove_index(pending, pending->len - 1));
    if (!region || !(heaps & ~region->loose))
      continue;
    region->loose |= heaps;
    list_add(pending, region->target);
    FOR_EACH(const Link, link, region->members)
      list_add(pending, link->other);
  }
}

static void add_once(GPtrArray *list, const void *item) {
  if (!g_ptr_array_find(list, item, NULL))
    list_add(list, item);
}

static GPtrArray *instances_of(Arena *arena, const Procedure *procedure) {
  GPtrArray *instances = arena_list(arena);
  g_ptr_array_extend(instances, procedure->contract.instances, NULL, NULL);
  g_ptr_array_extend(instances, procedure->body.instances, NULL, NULL);
  return instances;
}

// No pointer of the program's own can lead into the records behind a va_list.
static bool is_behind_list(const Region *region) {
  const Link *only = list_length(region->containers) == 1 ? region->containers->pdata[0] : NULL;
  const char *name = only ? only->record->name : region->type ? region->type->name : NULL;
  return !(region->flags & REGION_MIXED) &&
         (g_strcmp0(name, LIST_CURSOR) == 0 || g_strcmp0(name, LIST_ARGUMENT) == 0);
}

static void add_lost(GPtrArray *types, const Procedure *procedure, unsigned flags) {
  FOR_EACH(Region, made, procedure->regions) {
    const Region *region = region_find(made);
    if ((region->flags & flags) == flags && region->type && !is_behind_list(region))
      add_once(types, region->type);
  }
}

// What comes back may be anything that the procedure or a callee has lost, or one of the `shared`
// types. `lost` maps each Procedure to the Type of those.
static void loosen_found(const Flows *flows, const Procedure *procedure, const GPtrArray *shared,
                         GHashTable *lost) {
  Arena *arena = flows->regions.arena;
  GPtrArray *types = arena_list(arena);
  g_hash_table_insert(lost, (void *)procedure, types);
  g_ptr_array_extend(types, (GPtrArray *)shared, NULL, NULL);
  const GPtrArray *instances = instances_of(arena, procedure);
  FOR_EACH(const Instance, instance, instances)
    FOR_EACH(const Type, type, (GPtrArray *)g_hash_table_lookup(lost, instance->callee))
      add_once(types, type);
  add_lost(types, procedure, REGION_LOST);
  const unsigned open_slot = REGION_VIA_BLIND | REGION_OPEN;
  FOR_EACH(Region, made, types->len > 0 ? procedure->regions : NULL) {
    Region *region = region_find(made);
    bool is_found = (region->flags & REGION_FOUND) || (region->flags & open_slot) == open_slot;
    FOR_EACH(const Type, type, is_found && region->type && !is_behind_list(region) ? types : NULL) {
      if (!type_equal(type, region->type))
        loosen(region, type_heaps(flows->regions.program, type));
    }
  }
}

// A number may also be an address that a caller, or another of its callees, has lost.
static void loosen_numbers(const Flows *flows, GHashTable *lost) {
  g_autoptr(GPtrArray) reached = g_ptr_array_new();
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  FOR_EACH(Procedure, procedure, flows->procedures) {
    if (list_length(g_hash_table_lookup(lost, procedure)) > 0 && g_hash_table_add(seen, procedure))
      list_add(reached, procedure);
  }
  FOR_EACH(const Procedure, procedure, reached) {
    FOR_EACH(Region, made, procedure->regions) {
      if (region_find(made)->flags & REGION_FROM_NUMBER)
        loosen(made, ~(Heaps)0);
    }
    const GPtrArray *instances = instances_of(flows->regions.arena, procedure);
    FOR_EACH(const Instance, instance, instances) {
      if (g_hash_table_add(seen, (void *)instance->callee))
        list_add(reached, instance->callee);
    }
  }
}

// --- What callers pass ---

static void choose_member(const Regions *regions, const Link *link, GPtrArray *choices) {
  const Field *field = link->field;
  Choice choice = {link->record, field,
                   field->is_bit_field ? leaf_heaps((Leaf){field->type, true})
                                       : type_heaps(regions->program, field->type)};
  list_add(choices, arena_copy(regions->arena, &choice, sizeof choice));
}

// Returns the heaps of the unions around the region. `choices` gets their members, if not NULL.
static Heaps unions_around(const Regions *regions, Region *region, GPtrArray *choices) {
  Heaps heaps = 0;
  g_autoptr(GPtrArray) around = region->flags & REGION_IN_UNION ? g_ptr_array_new() : NULL;
  if (around)
    list_add(around, region);
  FOR_EACH(const Region, each, around) {
    FOR_EACH(const Link, link, each->containers) {
      add_once(around, region_find(link->other));
      if (!link->record->is_union)
        continue;
      heaps |= type_heaps(regions->program, link->record);
      if (!choices)
        continue;
      choose_member(regions, link, choices);
      // A pointer in memory may be read back through an alias, which regions do not follow.
      FOR_EACH(const Link, member, region_find(link->other)->members) {
        if (region_find(member->other)->flags & REGION_STORED)
          choose_member(regions, member, choices);
      }
    }
  }
  return heaps;
}

static Heaps mixed_heaps(const Region *region) {
  return region->flags & REGION_MIXED ? region->heaps : 0;
}

static Heaps if_several(Heaps own, Heaps other) {
  return own && other && heaps_are_several(own | other) ? own | other : 0;
}

static Heaps conflicts_of_choices(const Program *program, const GPtrArray *own,
                                  const GPtrArray *others) {
  Heaps bytes = 0;
  FOR_EACH(const Choice, a, own) {
    FOR_EACH(const Choice, b, others) {
      if (a->shared == b->shared && a->chosen != b->chosen && if_several(a->heaps, b->heaps))
        bytes |= a->heaps | b->heaps | type_heaps(program, a->shared);
    }
  }
  return bytes;
}

static void inherit(void *original, void *copy, void *regions) {
  Region *own = region_find(original), *passed = region_find(copy);
  g_autoptr(GPtrArray) choices = g_ptr_array_new();
  Heaps unions = unions_around(regions, passed, choices);
  own->loose_in_caller |= conflicts_of_choices(((Regions *)regions)->program, choices, choices);
  own->mixed_with |= passed->mixed_with | mixed_heaps(passed) |
                     (unions == unions_around(regions, own, NULL) ? 0 : unions);
  own->loose_in_caller |= passed->loose | passed->loose_in_caller |
                          (passed->flags & REGION_OPEN ? mixed_heaps(passed) : 0);
  own->flags |= passed->flags & REGION_OPEN ? REGION_OPEN_IN_CALLER : 0;
}

// --- What a proof sees ---

// The accesses of a procedure, with those of its callees that it sees too.
typedef struct {
  GPtrArray *suspects; // Touch: those that may meet another heap's
  GPtrArray *choices;  // Choice
  Heaps bytes;
  Heaps open, open_in_caller; // of the other touches, by the flags of their regions
} Picture;

typedef struct {
  Picture contract, proof, search;
  GPtrArray *leaves;
} Pictures;

typedef struct {
  const Flows *flows;
  Arena *arena;
  GHashTable *pictures; // Procedure to Pictures
  bool has_grown;
} Painter;

static void add_heaps(Painter *painter, Heaps *to, Heaps more) {
  painter->has_grown |= (more & ~*to) != 0;
  *to |= more;
}

static void add_choices(Painter *painter, Picture *picture, const GPtrArray *choices) {
  FOR_EACH(const Choice, choice, choices) {
    bool is_known = false;
    FOR_EACH(const Choice, known, picture->choices)
      is_known |= known->shared == choice->shared && known->chosen == choice->chosen;
    if (!is_known)
      list_add(picture->choices, choice);
    painter->has_grown |= !is_known;
  }
}

static bool is_open_in_caller(const Region *region) {
  const unsigned exported = REGION_GLOBAL | REGION_OPEN;
  return (region->flags & (REGION_OPEN_IN_CALLER | REGION_LOST)) ||
         (region->flags & exported) == exported;
}

static void add_touch(Painter *painter, Picture *picture, Touch touch) {
  Region *region = touch.region = region_find(touch.region);
  if (!region)
    return;
  if (!(region->flags & (REGION_MIXED | REGION_IN_UNION)) && !region->mixed_with &&
      !region->loose && !region->loose_in_caller) {
    add_heaps(painter, &picture->open, region->flags & REGION_OPEN ? touch.heaps : 0);
    add_heaps(painter, &picture->open_in_caller, is_open_in_caller(region) ? touch.heaps : 0);
    return;
  }
  FOR_EACH(Touch, known, picture->suspects) {
    if (known->region == region && known->root == touch.root) {
      add_heaps(painter, &known->heaps, touch.heaps);
      return;
    }
  }
  list_add(picture->suspects, arena_copy(painter->arena, &touch, sizeof touch));
  painter->has_grown = true;
  g_autoptr(GPtrArray) choices = g_ptr_array_new();
  unions_around(&painter->flows->regions, region, choices);
  add_choices(painter, picture, choices);
}

static void add_seen(Painter *painter, Picture *picture, const Instance *call,
                     const Picture *seen) {
  add_heaps(painter, &picture->bytes, seen->bytes);
  add_heaps(painter, &picture->open, seen->open);
  add_heaps(painter, &picture->open_in_caller, seen->open);
  add_choices(painter, picture, seen->choices);
  for (unsigned i = 0, count = seen->suspects->len; i < count; i++) {
    Touch touch = *(const Touch *)seen->suspects->pdata[i];
    Region *copy = call->copies ? g_hash_table_lookup(call->copies, touch.region) : NULL;
    unsigned position = 0;
    touch.region = copy ? copy : touch.region;
    if (g_ptr_array_find((GPtrArray *)call->callee->parameters, touch.root, &position))
      touch.root = call->roots[position];
    add_touch(painter, picture, touch);
  }
}

// A written frame hides a body from its callers.
static bool is_hidden(const Procedure *procedure) {
  const Contract *contract = procedure->function ? procedure->function->contract : NULL;
  return contract && frames_unconditional(contract->assigns);
}

static void add_usage(Painter *painter, Picture *picture, const Usage *usage, bool is_search) {
  add_heaps(painter, &picture->bytes, usage->bytes);
  add_choices(painter, picture, usage->choices);
  FOR_EACH(const Touch, touch, usage->touches)
    add_touch(painter, picture, *touch);
  FOR_EACH(const Instance, call, usage->instances) {
    const Pictures *callee = g_hash_table_lookup(painter->pictures, call->callee);
    add_seen(painter, picture, call,
             is_search                 ? &callee->search
             : is_hidden(call->callee) ? &callee->contract
                                       : &callee->proof);
  }
}

static void add_leaves(Painter *painter, GPtrArray *to, const GPtrArray *leaves) {
  unsigned count = to->len;
  FOR_EACH(const Leaf, leaf, leaves)
    leaves_add(painter->flows->regions.program->arena, to, *leaf);
  painter->has_grown |= to->len > count;
}

static void paint(Painter *painter, const Procedure *procedure) {
  Pictures *own = g_hash_table_lookup(painter->pictures, procedure);
  add_usage(painter, &own->contract, &procedure->contract, false);
  add_leaves(painter, own->leaves, procedure->body.leaves);
  add_leaves(painter, own->leaves, procedure->contract.leaves);
  for (unsigned i = 0; i < 2; i++) {
    const Usage *usage = i == 0 ? &procedure->contract : &procedure->body;
    add_usage(painter, &own->proof, usage, false);
    add_usage(painter, &own->search, usage, true);
    FOR_EACH(const Instance, call, usage->instances)
      add_leaves(painter, own->leaves,
                 ((Pictures *)g_hash_table_lookup(painter->pictures, call->callee))->leaves);
  }
}

// --- Conflicts ---

// Those of `b`'s heaps in which it may see the bytes of `a`.
static Heaps heaps_meeting(const Regions *regions, const Touch *a, const Touch *b) {
  const Region *own = a->region;
  Region *other = b->region;
  if (a->root && a->root == b->root)
    return 0;
  Heaps heaps = (other->flags & REGION_OPEN ? own->loose : 0) |
                (is_open_in_caller(other) ? own->loose_in_caller : 0);
  if (own->mixed_with &&
      (a->heaps & (other->mixed_with | mixed_heaps(other) | unions_around(regions, other, NULL))))
    heaps |= own->mixed_with;
  return heaps & b->heaps;
}

static Heaps conflicts(const Painter *painter, const Picture *picture) {
  const Regions *regions = &painter->flows->regions;
  const Pictures *initial = g_hash_table_lookup(painter->pictures, painter->flows->initializers);
  Heaps bytes = picture->bytes |
                conflicts_of_choices(regions->program, picture->choices, picture->choices) |
                conflicts_of_choices(regions->program, picture->choices, initial->proof.choices);
  FOR_EACH(const Touch, touch, picture->suspects) {
    const Region *region = touch->region;
    Heaps others = mixed_heaps(region) | (region->loose & (picture->open | initial->proof.open)) |
                   (region->loose_in_caller & picture->open_in_caller);
    bool may_meet = region->mixed_with || region->loose || region->loose_in_caller;
    FOR_EACH(const Touch, other, may_meet ? picture->suspects : NULL)
      others |= heaps_meeting(regions, touch, other);
    bytes |= if_several(touch->heaps, others);
  }
  return bytes;
}

static Picture picture_new(Arena *arena) {
  return (Picture){.suspects = arena_list(arena), .choices = arena_list(arena)};
}

// A variable has its initial value, or lacks one, with no access by its name. And the cells that a
// callee needs set are asked for where no contract names them.
static void add_births(Painter *painter, const Procedure *procedure, Picture *picture) {
  const unsigned mixed_unset = REGION_MIXED | REGION_MAY_BE_UNSET;
  bool loses_unset = false;
  FOR_EACH(const Touch, mention, procedure->body.mentions) {
    bool is_lost = region_has_part(mention->region, REGION_LOST) &&
                   region_has_part(mention->region, REGION_OPEN);
    picture->open |= is_lost ? mention->heaps : 0;
    loses_unset |= is_lost && mention->root->may_be_unset;
  }
  FOR_EACH(Region, made, procedure->regions) {
    Region *region = region_find(made);
    if ((loses_unset && region->loose) || (region->flags & mixed_unset) == mixed_unset)
      add_touch(painter, picture, (Touch){region, region->heaps, NULL});
  }
}

static void paint_all(Painter *painter) {
  const Flows *flows = painter->flows;
  Arena *arena = painter->arena;
  FOR_EACH(Procedure, procedure, flows->procedures) {
    Pictures pictures = {picture_new(arena), picture_new(arena), picture_new(arena),
                         arena_list(flows->regions.program->arena)};
    add_births(painter, procedure, &pictures.proof);
    add_births(painter, procedure, &pictures.search);
    g_hash_table_insert(painter->pictures, procedure,
                        arena_copy(arena, &pictures, sizeof pictures));
  }
  // Callees come first, so only recursion needs another round.
  do {
    painter->has_grown = false;
    FOR_EACH(const Procedure, procedure, flows->procedures)
      paint(painter, procedure);
  } while (painter->has_grown);
}

Views views_choose(const Flows *flows) {
  Arena *arena = flows->regions.arena;
  GHashTable *lost = arena_pointer_map(arena);
  // A global region is listed only by the first procedure that met it, whichever one lost it.
  GPtrArray *shared = arena_list(arena);
  FOR_EACH(const Procedure, procedure, flows->procedures)
    add_lost(shared, procedure,
             REGION_LOST | (procedure == flows->initializers ? 0 : REGION_GLOBAL));
  FOR_EACH(const Procedure, procedure, flows->procedures)
    loosen_found(flows, procedure, shared, lost);
  loosen_numbers(flows, lost);
  for (unsigned i = flows->procedures->len; i-- > 0;) {
    const GPtrArray *instances = instances_of(arena, flows->procedures->pdata[i]);
    FOR_EACH(const Instance, call, instances) {
      if (call->copies)
        g_hash_table_foreach(call->copies, inherit, (void *)&flows->regions);
    }
  }
  Painter painter = {flows, arena, arena_pointer_map(arena), false};
  paint_all(&painter);
  // A lemma that is proved of bytes is false of separate heaps.
  const Pictures *lemmas = g_hash_table_lookup(painter.pictures, flows->lemmas);
  Heaps always = conflicts(&painter, &lemmas->search);
  FOR_EACH(const Procedure, procedure, flows->procedures) {
    const Pictures *own = g_hash_table_lookup(painter.pictures, procedure);
    if (procedure->function)
      procedure->function->interface->views =
          (Views){own->leaves, always | conflicts(&painter, &own->proof),
                  always | conflicts(&painter, &own->search)};
  }
  return (Views){lemmas->leaves, always, always};
}
