#include "encode/stored_types.h"

#include "core/derivation.h"

// Where several of the regions hold a byte, it may have the type of any.
typedef struct {
  Term path;
  const GPtrArray *regions;
} Write;

static void add_write(Encoder *encoder, const GPtrArray *regions) {
  list_add(encoder->writes,
           arena_copy(encoder->arena, &(Write){encoder->path, regions}, sizeof(Write)));
}

void stored_types_write(Encoder *encoder, Address address, Term bytes, const Type *type) {
  if (!type && encoder->writes->len == 0)
    return;
  Region region = {.condition = truth(encoder, true),
                   .block = address.block,
                   .start = address.byte_offset,
                   .end = term_add(address.byte_offset, bytes),
                   .type = type ? type : type_byte()};
  GPtrArray *regions = arena_list(encoder->arena);
  list_add(regions, arena_copy(encoder->arena, &region, sizeof region));
  add_write(encoder, regions);
}

void stored_types_change(Encoder *encoder, const GPtrArray *regions) {
  if (regions->len > 0 && (encoder->byte_heaps || encoder->writes->len > 0))
    add_write(encoder, regions);
}

static bool is_exact(const Region *region) {
  return region->block && region->start && region->end && list_length(region->indexes) == 0;
}

static Term may_cover(Encoder *encoder, const Region *region, Address byte) {
  if (!region->block || list_length(region->indexes) > 0)
    return truth(encoder, true);
  Term covers = term_and(region->condition, term_equal(region->block, byte.block));
  return is_exact(region)
             ? term_and(covers, term_and(term_less_equal(region->start, byte.byte_offset),
                                         term_less(byte.byte_offset, region->end)))
             : covers;
}

static bool chooses(Term choice, Term block) {
  return choice == block || (choice->kind == TERM_ITE && term_contains(choice, block));
}

// Blocks that only may be one are left to the rule that each access fits its object.
static Term region_allows(Encoder *encoder, const Region *region, Address byte,
                          const Type *access) {
  const Type *type = region->type;
  if (!is_exact(region) || region->stride || region->bit_field || type->size == 0 ||
      !type_binds_accesses(type) || member_may_access(access, type) ||
      !chooses(region->block, byte.block))
    return truth(encoder, true);
  return type_suits(encoder, access, type,
                    term_mod(term_subtract(byte.byte_offset, region->start),
                             number_unsigned(encoder, type->size)));
}

static Term byte_allows(Encoder *encoder, Address byte, const Type *access) {
  Term yes = truth(encoder, true), allows = yes;
  FOR_EACH(const Write, write, encoder->writes) {
    bool matters = allows != yes;
    FOR_EACH(const Region, region, write->regions)
      matters |= region_allows(encoder, region, byte, access) != yes;
    Term is_covered = truth(encoder, false), suits = is_covered;
    FOR_EACH(const Region, region, matters ? write->regions : NULL) {
      Term covers = may_cover(encoder, region, byte);
      is_covered = term_or(is_covered, covers);
      suits = term_or(suits, term_and(covers, region_allows(encoder, region, byte, access)));
    }
    allows = term_ite(term_and(write->path, is_covered), suits, allows);
  }
  return allows;
}

Term stored_types_allow(Encoder *encoder, Address address, const Type *access) {
  Term all = truth(encoder, true);
  for (uint64_t i = 0; i < access->size; i++)
    all = term_and(
        all, byte_allows(encoder, address_plus(address, number_unsigned(encoder, i)), access));
  return all;
}

bool stored_types_hold_bool(const Encoder *encoder, Term block) {
  FOR_EACH(const Write, write, encoder->writes) {
    FOR_EACH(const Region, region, write->regions) {
      if ((!region->block || region->block == block || !block_info(encoder, region->block)) &&
          type_holds_bool(region->type))
        return true;
    }
  }
  return false;
}
