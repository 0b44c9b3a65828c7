// Regions: sets of objects that the analysis does not tell apart. Whatever one pointer may point to
// is one region, and each member of a struct is a region of its own, linked to its container. All
// elements of an array are one region.
//
// A region that is seen at two types is *mixed*: it then absorbs its members and its containers.
// Regions are merged in place, so every function here starts from region_find.
#pragma once

#include "analysis/leaves.h"

typedef enum {
  REGION_MIXED = 1 << 0,
  REGION_INDEXED = 1 << 1, // a pointer into it is moved
  REGION_CLIMBED = 1 << 2, // a pointer to it is made one to a struct around it
  REGION_DECLARED = 1 << 3,

  // Where a pointer goes that regions do not follow, and where one comes back from.
  REGION_LOST = 1 << 4,
  REGION_FOUND = 1 << 5,
  REGION_FROM_NUMBER = 1 << 6,
  REGION_VIA_BLIND = 1 << 7, // a `void *` in memory points to it

  // These spread to members.
  REGION_WRITTEN = 1 << 8,
  REGION_IN_UNION = 1 << 9,
  REGION_OVERWRITTEN = 1 << 30, // code or the library writes it through a pointer
  // These spread to all that it leads to.
  REGION_GLOBAL = 1 << 10,  // it is one region in all functions
  REGION_OPEN = 1 << 11,    // a pointer that the function receives may lead to it
  REGION_EXPOSED = 1 << 12, // code outside the run may come by its address

  REGION_OPEN_IN_CALLER = 1 << 13,
  REGION_STORED = 1 << 14, // memory holds a pointer to it or into it
  REGION_DISGUISED =
      1 << 15, // that pointer is made a number, or shares its bytes with other things

  // These spread to members too.
  REGION_CONVERTED = 1 << 16,    // it may be seen at a type that is not its own, even if not mixed
  REGION_INNER_ARRAY = 1 << 17,  // a pointer into it comes from a member or a row that is an array
  REGION_MAY_BE_UNSET = 1 << 18, // it is a local that may lack a value

  // A scalar member confines the pointers to it, unless one is converted, as for container_of.
  REGION_LENT = 1 << 19,    // code takes the address of a scalar member in it
  REGION_STEPPED = 1 << 20, // a pointer to a scalar that is no character is moved in it
  REGION_RECAST = 1 << 21,  // such a pointer is converted

  // These spread to members too.
  REGION_UNDERALIGNED = 1 << 22, // an allocated block that some type is too aligned for
  REGION_OWN_LOCAL = 1 << 23,    // a local of the function's outermost block, or a parameter
  REGION_MORTAL = 1 << 24,       // it may die while the function runs
  REGION_RESTRICTED = 1 << 25,   // a restrict pointer may lead to it. Also spreads to containers.
} RegionFlag;

typedef struct Region Region;

// Between a struct and one of its members.
typedef struct {
  const Type *record;
  const Field *field;
  Region *other;
} Link;

struct Region {
  Region *same;     // what it has been merged into, or NULL
  const Type *type; // never an array; NULL until it is seen at one
  Heaps heaps;      // of all the types that it is seen at
  unsigned flags;
  unsigned handling;               // what kind of block it is made as, and used as: see handles.c
  GPtrArray *members, *containers; // Link; may be NULL
  Region *target;                  // what the pointers in it point to; may be NULL

  // The heaps in which other pointers may see the same bytes: those into regions that are mixed
  // too, any that the function receives, and any that its callers receive.
  Heaps mixed_with, loose, loose_in_caller;
};

typedef struct {
  Arena *arena;
  const Program *program;
  GPtrArray *made;     // Region: each new one is added
  GPtrArray *pending;  // Region: those whose flags have consequences to be drawn
  GHashTable *indexes; // a long list of Link to its table by Field
} Regions;

Region *region_new(Regions *regions);
Region *region_find(Region *region);
// NULL is the region of no object. These accept it, and make a new region where one is needed.
Region *region_merge(Regions *regions, Region *a, Region *b);
void region_mark(Regions *regions, Region *region, unsigned flags);
Region *region_see(Regions *regions, Region *region, const Type *type);
Region *region_member(Regions *regions, Region *region, const Type *record, const Field *field);
Region *region_container(Regions *regions, Region *region, const Type *record, const Field *field);
Region *region_target(Regions *regions, Region *region);

// Whether the region, or a member of it, has one of the flags.
bool region_has_part(Region *region, unsigned flags);
// Adds to `found` each region that `region` leads to and that is not global, once.
void region_gather(Region *region, GPtrArray *found, GHashTable *seen);
// Makes a copy of each of `originals`, linked alike. `copies` maps the one to the other.
void regions_copy(Regions *regions, const GPtrArray *originals, GHashTable *copies);
