#include "analysis/region.h"

#include "core/derivation.h"

enum {
  TO_TARGET = REGION_GLOBAL | REGION_OPEN | REGION_EXPOSED,
  TO_CONTAINERS = REGION_GLOBAL | REGION_EXPOSED | REGION_STORED | REGION_RESTRICTED,
  TO_MEMBERS = TO_TARGET | REGION_WRITTEN | REGION_OVERWRITTEN | REGION_IN_UNION |
               REGION_CONVERTED | REGION_INNER_ARRAY | REGION_MAY_BE_UNSET | REGION_UNDERALIGNED |
               REGION_OWN_LOCAL | REGION_MORTAL | REGION_RESTRICTED,
};

enum { MANY_LINKS = 32 };

Region *region_new(Regions *regions) {
  Region *region = ARENA_NEW(regions->arena, Region);
  list_add(regions->made, region);
  return region;
}

Region *region_find(Region *region) {
  while (region && region->same) {
    if (region->same->same)
      region->same = region->same->same;
    region = region->same;
  }
  return region;
}

// --- Changes, whose consequences wait in `pending` so that long chains need no deep recursion ---

static void add_flags(Regions *regions, Region *region, unsigned flags) {
  region = region_find(region);
  if (region && (flags & ~region->flags)) {
    region->flags |= flags;
    list_add(regions->pending, region);
    list_add(regions->pending, NULL);
  }
}

static void ask_merge(Regions *regions, Region *a, Region *b) {
  list_add(regions->pending, a);
  list_add(regions->pending, b);
}

// Of two types that share a heap.
static bool are_told_apart(const Type *a, const Type *b) {
  return a && b && a != b &&
         (!member_may_access(a, b) || (a->kind == TYPE_POINTER && !type_equal(a, b)));
}

// Where a va_list is a `char *`, it leads to its cursor, which nothing reads as characters.
static bool is_list_link(const Type *cursor, const Type *other) {
  return cursor && other && cursor->kind == TYPE_STRUCT &&
         g_strcmp0(cursor->name, LIST_CURSOR) == 0 && other->kind == TYPE_INT && other->size == 1;
}

static void add_type(Regions *regions, Region *region, const Type *type, Heaps heaps) {
  if (is_list_link(type, region->type))
    region->type = type;
  bool agrees =
      !type || !region->type || region->type == type || is_list_link(region->type, type) ||
      (!type_is_aggregate(type) && !type_is_aggregate(region->type) && region->heaps == heaps);
  if (agrees && are_told_apart(type, region->type))
    region->flags |= REGION_CONVERTED;
  bool is_new = (heaps & ~region->heaps) != 0;
  region->type = region->type ? region->type : type;
  region->heaps |= heaps;
  if (!agrees)
    region->flags |= REGION_MIXED;
  if (!agrees || is_new)
    ask_merge(regions, region, NULL);
}

static Link *find_link(const Regions *regions, const GPtrArray *links, const Field *field) {
  if (list_length(links) > MANY_LINKS) {
    GHashTable *by_field = g_hash_table_lookup(regions->indexes, links);
    if (!by_field)
      g_hash_table_insert(regions->indexes, (void *)links,
                          by_field = arena_pointer_map(regions->arena));
    for (unsigned i = g_hash_table_size(by_field); i < links->len; i++)
      g_hash_table_insert(by_field, (void *)((const Link *)links->pdata[i])->field,
                          links->pdata[i]);
    return g_hash_table_lookup(by_field, field);
  }
  FOR_EACH(Link, link, links) {
    if (link->field == field)
      return link;
  }
  return NULL;
}

static void add_link(Regions *regions, GPtrArray **links, Link link) {
  Link *known = find_link(regions, *links, link.field);
  if (known) {
    ask_merge(regions, known->other, link.other);
    return;
  }
  *links = *links ? *links : arena_list(regions->arena);
  list_add(*links, arena_copy(regions->arena, &link, sizeof link));
}

static void absorb(Regions *regions, Region *kept, Region *gone) {
  gone->same = kept;
  kept->flags |= gone->flags;
  kept->handling |= gone->handling;
  add_type(regions, kept, gone->type, gone->heaps);
  FOR_EACH(const Link, link, gone->members)
    add_link(regions, &kept->members, *link);
  FOR_EACH(const Link, link, gone->containers)
    add_link(regions, &kept->containers, *link);
  if (kept->target && gone->target)
    ask_merge(regions, kept->target, gone->target);
  kept->target = kept->target ? kept->target : gone->target;
}

// Whether a pointer that starts in it may end up in a neighbour, or in another kind of struct.
static bool strays(const Regions *regions, const Region *region) {
  if ((region->flags & REGION_CLIMBED) &&
      (list_length(region->containers) > 1 || (region->flags & (REGION_DECLARED | REGION_INDEXED))))
    return true;
  FOR_EACH(const Link, link, region->flags & REGION_INDEXED ? region->containers : NULL) {
    if (link->field->type->kind != TYPE_ARRAY || regions->program->skips[CHECK_SUBOBJECT])
      return true;
  }
  return false;
}

static void pass_to_member(Regions *regions, const Region *region, const Link *link) {
  add_flags(regions, link->other,
            (region->flags & TO_MEMBERS) | (link->record->is_union ? REGION_IN_UNION : 0));
}

static void draw_consequences(Regions *regions, Region *region) {
  if (strays(regions, region))
    region->flags |= REGION_MIXED;
  unsigned flags = region->flags;
  FOR_EACH(const Link, link, region->members) {
    if (flags & REGION_MIXED)
      ask_merge(regions, region, link->other);
    pass_to_member(regions, region, link);
  }
  FOR_EACH(const Link, link, region->containers) {
    if (flags & REGION_MIXED)
      ask_merge(regions, region, link->other);
    add_flags(regions, link->other,
              flags & (TO_CONTAINERS | (flags & REGION_CLIMBED ? TO_TARGET : 0)));
  }
  if (flags & REGION_MIXED)
    region->members = region->containers = NULL;
  // A pointer that shares its bytes with something else can be read or written as that.
  bool is_overlaid =
      (flags & REGION_IN_UNION) || ((flags & REGION_MIXED) && heaps_are_several(region->heaps));
  add_flags(regions, region->target,
            (flags & TO_TARGET) | (flags & REGION_IN_UNION ? REGION_RECAST : 0) |
                (is_overlaid ? REGION_LOST | REGION_FOUND | REGION_OPEN | REGION_CONVERTED |
                                   REGION_DISGUISED
                             : 0));
}

// `pending` holds pairs: two regions to merge, or one that has changed and NULL.
static Region *settle(Regions *regions, Region *result) {
  GPtrArray *pending = regions->pending;
  while (pending->len > 0) {
    Region *b = region_find(g_ptr_array_remove_index(pending, pending->len - 1));
    Region *a = region_find(g_ptr_array_remove_index(pending, pending->len - 1));
    if (a == b)
      continue;
    if (b && list_length(b->members) > list_length(a->members)) {
      absorb(regions, b, a);
      a = b;
    } else if (b) {
      absorb(regions, a, b);
    }
    draw_consequences(regions, a);
  }
  return region_find(result);
}

// --- Operations ---

Region *region_merge(Regions *regions, Region *a, Region *b) {
  if (!a || !b)
    return a ? a : b;
  ask_merge(regions, a, b);
  return settle(regions, a);
}

void region_mark(Regions *regions, Region *region, unsigned flags) {
  add_flags(regions, region, flags);
  settle(regions, NULL);
}

static Region *present(Regions *regions, Region *region) {
  return region ? region_find(region) : region_new(regions);
}

Region *region_see(Regions *regions, Region *region, const Type *type) {
  region = present(regions, region);
  type = type_without_arrays(type);
  if (type == region->type || type_is_blind(type) || type->kind == TYPE_FUNCTION)
    return region;
  add_type(regions, region, type, type_heaps(regions->program, type));
  return settle(regions, region);
}

static void join(Regions *regions, Region *container, Link link) {
  Region *member = link.other;
  add_link(regions, &container->members, link);
  // The other members have had all that follows from the container.
  if (container->members->len > MANY_LINKS && !(container->flags & (REGION_MIXED | REGION_CLIMBED)))
    pass_to_member(regions, container, &link);
  else
    ask_merge(regions, container, NULL);
  link.other = container;
  add_link(regions, &member->containers, link);
  ask_merge(regions, member, NULL);
  settle(regions, NULL);
}

Region *region_member(Regions *regions, Region *region, const Type *record, const Field *field) {
  region = region_see(regions, region, record);
  const Link *known = find_link(regions, region->members, field);
  if (known || (region->flags & REGION_MIXED))
    return known ? region_find(known->other) : region;
  Region *member = region_see(regions, NULL, field->type);
  join(regions, region, (Link){record, field, member});
  return region_find(member);
}

Region *region_container(Regions *regions, Region *region, const Type *record, const Field *field) {
  region = region_see(regions, region, field->type);
  region->flags |= REGION_CLIMBED;
  const Link *known = find_link(regions, region->containers, field);
  Region *container = region_see(regions, known ? known->other : NULL, record);
  join(regions, region_find(container), (Link){record, field, region_find(region)});
  return region_find(container);
}

Region *region_target(Regions *regions, Region *region) {
  region = present(regions, region);
  if (region->target)
    return region_find(region->target);
  Region *target = region->target = region_new(regions);
  ask_merge(regions, region, NULL);
  return settle(regions, target);
}

bool region_has_part(Region *region, unsigned flags) {
  region = region_find(region);
  if (!region || !region->members)
    return region && (region->flags & flags);
  g_autoptr(GPtrArray) parts = g_ptr_array_new();
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  list_add(parts, region);
  FOR_EACH(const Region, part, parts) {
    if (part->flags & flags)
      return true;
    FOR_EACH(const Link, link, part->members) {
      if (g_hash_table_add(seen, region_find(link->other)))
        list_add(parts, region_find(link->other));
    }
  }
  return false;
}

// --- Copies ---

static void gather_one(Region *region, GPtrArray *found, GHashTable *seen) {
  region = region_find(region);
  if (region && !(region->flags & REGION_GLOBAL) && g_hash_table_add(seen, region))
    list_add(found, region);
}

void region_gather(Region *region, GPtrArray *found, GHashTable *seen) {
  unsigned next = found->len;
  gather_one(region, found, seen);
  for (; next < found->len; next++) {
    const Region *each = found->pdata[next];
    gather_one(each->target, found, seen);
    FOR_EACH(const Link, link, each->members)
      gather_one(link->other, found, seen);
    FOR_EACH(const Link, link, each->containers)
      gather_one(link->other, found, seen);
  }
}

static Region *copy_of(GHashTable *copies, Region *region) {
  region = region_find(region);
  Region *copy = g_hash_table_lookup(copies, region);
  return copy ? copy : region;
}

static GPtrArray *copy_links(Regions *regions, const GPtrArray *links, GHashTable *copies) {
  GPtrArray *copied = links ? arena_list(regions->arena) : NULL;
  FOR_EACH(const Link, link, links) {
    Link *copy = arena_copy(regions->arena, link, sizeof *link);
    copy->other = copy_of(copies, link->other);
    list_add(copied, copy);
  }
  return copied;
}

void regions_copy(Regions *regions, const GPtrArray *originals, GHashTable *copies) {
  FOR_EACH(Region, original, originals)
    g_hash_table_insert(copies, original, region_new(regions));
  FOR_EACH(const Region, original, originals) {
    Region *copy = g_hash_table_lookup(copies, original);
    *copy = *original;
    copy->flags |= copy->flags & REGION_OWN_LOCAL ? REGION_MORTAL : 0;
    copy->target = copy_of(copies, original->target);
    copy->members = copy_links(regions, original->members, copies);
    copy->containers = copy_links(regions, original->containers, copies);
  }
}
