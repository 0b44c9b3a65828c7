#include "encode/stored_types.h"

#include "analysis/leaves.h"
#include "core/derivation.h"
#include "encode/memo.h"

#include <string.h>

// The member in use is followed through this many copies of a union.
enum { MOST_FOLLOWED_COPIES = 3 };

// Where several of the regions hold a byte, it may have the type of any.
typedef struct {
  Term path;
  const GPtrArray *regions;
  unsigned position;  // in the list
  const Type *stored; // by an assignment, or characters by a fill or a copy of bytes; else NULL
  Address source;     // of an aggregate that is copied; else its block is NULL
  const GPtrArray *retypes; // Type: what else the regions may have been stored as; may be NULL
  bool is_in_sight, is_outside;
  bool is_bit_field, is_punned;
} Write;

static Write *add_write(Encoder *encoder, const GPtrArray *regions) {
  Write *write = ARENA_NEW(encoder->arena, Write);
  *write = (Write){encoder->path, regions, .position = encoder->writes->len};
  list_add(encoder->writes, write);
  return write;
}

// `anchor` is where the type starts.
static Write *add_store(Encoder *encoder, Address address, Term bytes, const Type *type,
                        Term anchor) {
  Region region = {.condition = truth(encoder, true),
                   .block = address.block,
                   .start = address.byte_offset,
                   .end = term_add(address.byte_offset, bytes),
                   .anchor = anchor,
                   .type = type};
  GPtrArray *regions = arena_list(encoder->arena);
  list_add(regions, arena_copy(encoder->arena, &region, sizeof region));
  return add_write(encoder, regions);
}

// No union is read as another without bytes, so then an empty list needs nothing that is untyped.
void stored_types_forget(Encoder *encoder, Address address, Term bytes) {
  if (encoder->writes->len > 0 || encoder->bytes)
    add_store(encoder, address, bytes, type_byte(), NULL)->stored = type_byte();
}

void stored_types_write(Encoder *encoder, TypedAccess store, const Address *source) {
  if (!store.record && encoder->writes->len == 0 && !(encoder->bytes && store.is_punned))
    return;
  const Field *bits = store.address.bit_field;
  Write *write = add_store(
      encoder,
      bits ? address_plus(store.address, number_unsigned(encoder, bits->offset)) : store.address,
      number_unsigned(encoder, bits ? bit_field_bytes(bits) : store.type->size),
      store.record ? store.record : type_byte(), store.record_start);
  write->stored = store.type;
  write->source = source ? *source : (Address){0};
  write->is_in_sight = store.is_in_sight;
  write->is_bit_field = bits != NULL;
  write->is_punned = store.is_punned;
}

void stored_types_change(Encoder *encoder, const GPtrArray *regions, const Change *change) {
  if (regions->len == 0)
    return;
  Write *write = add_write(encoder, regions);
  write->retypes = change->retypes;
  write->is_outside = change->is_outside;
}

// A bit-field is no character, however wide it is.
static bool stores_characters(const Write *write) {
  return !write->is_bit_field && !type_binds_accesses(type_without_arrays(write->stored));
}

static bool holds_pool(const Type *type) {
  type = type_without_arrays(type);
  uint64_t room = 0, largest = 0;
  FOR_EACH(const Field, field, type->fields) {
    if (holds_pool(field->type))
      return true;
    uint64_t *size = type_is_storage(field->type) ? &room : &largest;
    *size = MAX(*size, field->type->size);
  }
  return type->is_union && room > largest;
}

bool is_storage_for(const Type *record, const Type *object) {
  return record->is_union ? holds_pool(object) : type_holds_storage(object);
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

static Term write_may_cover(Encoder *encoder, const Write *write, Address byte) {
  Term covers = truth(encoder, false);
  FOR_EACH(const Region, region, write->regions)
    covers = term_or(covers, may_cover(encoder, region, byte));
  return covers->kind == TERM_FALSE ? covers : term_and(write->path, covers);
}

// A frame only may have been written.
Term stored_types_cover(Encoder *encoder, Address byte) {
  Term covers = truth(encoder, false);
  FOR_EACH(const Write, write, encoder->writes)
    if (write->stored)
      covers = term_or(covers, write_may_cover(encoder, write, byte));
  encoder->rule_work += encoder->writes->len;
  return covers;
}

static bool chooses(Encoder *encoder, Term choice, Term block) {
  static const char memo_key;
  if (choice == block || choice->kind != TERM_ITE)
    return choice == block;
  Memo *memo = encoder_memo(encoder, (MemoKey){{&memo_key, choice, block}});
  memo->term = memo->term ? memo->term : truth(encoder, term_contains(choice, block));
  return memo->term->kind == TERM_TRUE;
}

typedef enum {
  RULE_SCALAR,
  RULE_CHARACTER,
  // The same, had the run's own loops and callees left their frames alone.
  RULE_CHARACTER_UNCHANGED,
} Rule;

typedef struct {
  Encoder *encoder;
  TypedAccess access; // of a scalar
  bool is_converted;
  Rule rule;
} Read;

// Other blocks that only may be one are left to the rule that each access fits its object.
static bool may_meet(const Read *read, const Region *region) {
  Term own = read->access.address.block;
  Encoder *encoder = read->encoder;
  if (!region->block)
    return read->is_converted && encoder->bytes &&
           region_touches(encoder, region, encoder->bytes) &&
           cells_of(encoder, (Leaf){read->access.type, false}) == encoder->bytes;
  return chooses(encoder, region->block, own) ||
         (read->is_converted &&
          !(is_taken_on_trust(encoder, own) && is_taken_on_trust(encoder, region->block)));
}

// The whole access goes into the key, after its first four parts.
static Memo *memo_of(const Read *read, MemoKey key) {
  G_STATIC_ASSERT(sizeof key >= (4 * sizeof *key.parts) + sizeof read->access);
  memcpy((void *)&key.parts[4], &read->access, sizeof read->access);
  return encoder_memo(read->encoder, key);
}

// A union may read at any of its types a scalar that was stored at one of them.
// `inner` is where `offset` lies in what was stored.
static Term pun_allows(const Read *read, const Type *stored, Term offset, Term inner) {
  const TypedAccess *access = &read->access;
  Term own = term_subtract(offset, access->record_start);
  if (!type_is_aggregate(access->record))
    return truth(read->encoder, true);
  if (type_is_aggregate(stored))
    return type_holds_storage(access->record) && type_binds_accesses(access->type)
               ? has_member_for(read->encoder, access->record, own, stored, inner, false)
               : truth(read->encoder, true);
  if (access->address.bit_field && !type_holds_union(access->record))
    return truth(read->encoder, bit_field_may_overlay(access->address.bit_field, stored));
  return type_suits(read->encoder, stored, access->record, own, !type_binds_accesses(access->type));
}

// Of objects of this type, one after another from `start`.
static Term object_allows(const Read *read, const Type *type, Term start, Term offset) {
  static const char memo_key;
  Encoder *encoder = read->encoder;
  const TypedAccess *access = &read->access;
  Memo *memo = memo_of(read, (MemoKey){{&memo_key, type, start, offset}});
  if (memo->term)
    return memo->term;
  Term inner = term_mod(term_subtract(offset, start), number_unsigned(encoder, type->size));
  // Each member may then be the one, even if the terms that say so are not new.
  encoder->rule_work += inner->kind == TERM_INTEGER ? 0 : list_length(type->fields);
  Term record_start = term_subtract(inner, term_subtract(offset, access->record_start));
  return memo->term =
             term_and(access->is_punned ? pun_allows(read, type, offset, inner)
                                        : type_suits(encoder, access->type, type, inner, true),
                      record_suits(encoder, access->record, record_start, type, inner));
}

static Term region_allows(const Read *read, const Region *region, Term offset) {
  Encoder *encoder = read->encoder;
  const Type *type = region->type;
  const TypedAccess *access = &read->access;
  if (region->bit_field || type->size == 0 || !type_binds_accesses(type) || !may_meet(read, region))
    return truth(encoder, true);
  Term start = region->anchor ? region->anchor : region->start;
  if (access->is_punned && (!start || list_length(region->indexes) > 0 || region->stride))
    return truth(encoder, true);
  if (!start || list_length(region->indexes) > 0)
    return truth(encoder, type_is_aggregate(type) || member_may_access(access->type, type));
  if (!region->stride)
    return object_allows(read, type, start, offset);
  if (type_is_aggregate(type) || member_may_access(access->type, type))
    return truth(encoder, true);
  return term_less_equal(
      number_unsigned(encoder, region->width),
      term_mod(term_subtract(offset, start), number_unsigned(encoder, region->stride)));
}

// Whether the union that is read at `offset` has the type of the member that the assignment puts in
// use at the byte `at` of its target. A copy of a union has the member of its source.
static Term member_allows(const Read *read, const Write *write, Term at, Term offset,
                          unsigned copies) {
  Encoder *encoder = read->encoder;
  const Type *stored = write->stored;
  if (!type_is_aggregate(stored))
    return type_binds_accesses(stored) ? pun_allows(read, stored, offset, NULL)
                                       : truth(encoder, true);
  Term inner = term_subtract(at, ((const Region *)write->regions->pdata[0])->start);
  Term with_any =
      has_member_for(encoder, read->access.record, term_subtract(offset, read->access.record_start),
                     stored, inner, true);
  if (with_any->kind == TERM_TRUE || !write->source.block || copies == MOST_FOLLOWED_COPIES ||
      undecided_past_limit(encoder))
    return with_any;
  Address from = address_plus(write->source, inner);
  Term no = truth(encoder, false), allows = no;
  for (unsigned i = 0; i < write->position; i++) {
    const Write *earlier = encoder->writes->pdata[i];
    Term covers = write_may_cover(encoder, earlier, from);
    if (covers != no)
      allows = term_ite(
          covers,
          earlier->stored ? member_allows(read, earlier, from.byte_offset, offset, copies + 1) : no,
          allows);
  }
  encoder->rule_work += write->position;
  return term_or(with_any, allows);
}

// What another union must have to read a union that the write has reached.
static Term other_union_allows(const Read *read, const Write *write, const Region *region,
                               Term offset) {
  Encoder *encoder = read->encoder;
  const TypedAccess *access = &read->access;
  const Type *whole = region->type;
  if (type_is_aggregate(write->stored ? write->stored : whole) &&
      !type_binds_accesses(access->type))
    return truth(encoder, true);
  if (write->stored)
    return member_allows(read, write, offset, offset, 0);
  Term start = region->anchor ? region->anchor : region->start;
  if (is_storage_for(access->record, whole) || whole->size == 0)
    return truth(encoder, true);
  if (!start || list_length(region->indexes) > 0)
    return truth(encoder, false);
  Term period = number_unsigned(encoder, region->stride ? region->stride : whole->size);
  return has_member_for(encoder, access->record, term_subtract(offset, access->record_start), whole,
                        term_mod(term_subtract(offset, start), period), true);
}

// Whether a frame hides no store of another type in the record. One that goes beyond the record
// and does not name its type is that of a pool, whose other types belong to other objects.
static Term keeps_types(const Read *read, const Write *write, const Region *region) {
  Encoder *encoder = read->encoder;
  const Type *record = read->access.record, *type = region->type;
  bool has_other = false;
  FOR_EACH(const Type, other, write->retypes)
    has_other |= !type_is_aggregate(other) ||
                 (!type_contains(other, record) && !type_contains(record, other));
  if (!has_other || (type_binds_accesses(type) && !type_holds_storage(type)))
    return truth(encoder, true);
  if (type_contains(type, record) || !is_exact(region))
    return truth(encoder, !type_contains(type, record));
  Term start = read->access.record_start;
  Term end = term_add(start, number_unsigned(encoder, record->size));
  // A flexible member goes on past the end.
  return term_or(
      term_less(region->start, start),
      term_and(term_less(end, region->end), term_less(read->access.address.byte_offset, end)));
}

// Whether the record that is read may have been placed in the characters of a `holder` at `start`.
static Term may_be_room_for(const Read *read, const Type *holder, Term start) {
  const TypedAccess *access = &read->access;
  if (!type_holds_storage(holder))
    return truth(read->encoder, false);
  return holder->is_union || holder->size > access->record->size
             ? term_less_equal(start, access->record_start)
             : term_less(start, access->record_start);
}

// GCC takes a store to leave the characters of a struct or union alone, unless one of the two lies
// in the other by its type.
static Term character_allows(const Read *read, const Write *write, const Region *region,
                             Term offset) {
  Encoder *encoder = read->encoder;
  const TypedAccess *access = &read->access;
  const Type *type = region->type, *element = type_without_arrays(type);
  Term yes = truth(encoder, true), own = term_subtract(offset, access->record_start);
  Term start = region->anchor ? region->anchor : region->start;
  if ((write->is_in_sight && access->is_in_sight) || region->bit_field || !may_meet(read, region))
    return yes;
  if (write->stored && !type_binds_accesses(type))
    return yes;
  if (write->stored)
    return term_or(stores_characters(write) ? may_be_room_for(read, type, start)
                                            : truth(encoder, false),
                   characters_suit(encoder, access->record, own, type, term_subtract(offset, start),
                                   read->rule == RULE_CHARACTER_UNCHANGED));
  Term keeps = keeps_types(read, write, region);
  if (!type_binds_accesses(element) || type->size == 0 || keeps->kind == TERM_FALSE)
    return keeps;
  if (!start || list_length(region->indexes) > 0)
    return truth(encoder, type_is_aggregate(element) && (type_contains(element, access->record) ||
                                                         type_contains(access->record, element) ||
                                                         type_holds_storage(element)));
  Term inner = term_mod(term_subtract(offset, start),
                        number_unsigned(encoder, region->stride ? region->stride : type->size));
  return term_and(keeps,
                  term_implies(term_less(inner, number_unsigned(encoder, type->size)),
                               characters_suit(encoder, access->record, own, type, inner, true)));
}

// A store that names a struct or union gives its array of characters that type again, and GCC takes
// it to leave other types alone. Only after a store to an element will a pointer from that array
// do.
static Term write_allows(const Read *read, const Write *write, const Region *region, Term offset) {
  Encoder *encoder = read->encoder;
  const TypedAccess *access = &read->access;
  const Type *whole = region->type;
  if (read->rule != RULE_SCALAR)
    return character_allows(read, write, region, offset);
  Term allows = region_allows(read, region, offset);
  if (access->is_punned && type_holds_union(whole) && !region->bit_field &&
      !type_contains(whole, access->record) && !type_contains(access->record, whole) &&
      may_meet(read, region))
    return term_and(allows, other_union_allows(read, write, region, offset));
  if (!write->stored || (access->is_named && type_is_storage(write->stored)) ||
      !type_holds_storage(whole) || whole->kind != TYPE_STRUCT ||
      (access->is_in_array && !write->is_bit_field && !type_binds_accesses(write->stored)) ||
      type_is_socket_address(whole) || !may_meet(read, region))
    return allows;
  bool nests = type_contains(whole, access->record) || type_contains(access->record, whole);
  if (access->is_punned)
    return nests || type_holds_storage(access->record)
               ? allows
               : term_and(allows,
                          term_not(type_suits(encoder, type_byte(), whole,
                                              term_subtract(offset, region->anchor), false)));
  if (records_must_nest(access->record, access->record) && !nests)
    return truth(encoder, false);
  return term_and(allows, type_suits(encoder, access->type, whole,
                                     term_subtract(offset, region->anchor), false));
}

// A compiler drops a store by way of a union that puts back what was there, so that only ends what
// held `before` if it is known to bring the type that is read. `at` is the byte of the store's
// target that has come to be at `offset`.
static Term union_store_allows(const Read *read, const Write *write, Term at, Term offset,
                               Term before, unsigned copies) {
  Encoder *encoder = read->encoder;
  if (!write->stored || stores_characters(write))
    return before;
  const Region *region = write->regions->pdata[0];
  Term inner = term_subtract(at, region->start);
  if (!type_holds_union(write->stored)) {
    Term suits = type_suits(encoder, read->access.type, write->stored, inner, true);
    return write->is_punned || type_holds_union(region->type) || !region->anchor
               ? term_or(suits, before)
               : object_allows(read, region->type,
                               term_subtract(offset, term_subtract(at, region->anchor)), offset);
  }
  Term is_plain = term_not(lies_in_union(encoder, write->stored, inner)), allows = before;
  if (is_plain->kind == TERM_TRUE || !write->source.block || copies == MOST_FOLLOWED_COPIES)
    return term_or(is_plain, before);
  Term undecided = undecided_past_limit(encoder);
  if (undecided)
    return undecided;
  Address from = address_plus(write->source, inner);
  for (unsigned i = 0; i < write->position; i++) {
    const Write *earlier = encoder->writes->pdata[i];
    Term covers = write_may_cover(encoder, earlier, from);
    if (covers->kind != TERM_FALSE)
      allows = term_ite(
          covers, union_store_allows(read, earlier, from.byte_offset, offset, before, copies + 1),
          allows);
  }
  encoder->rule_work += write->position;
  return term_or(is_plain, allows);
}

// Whether the read is by a pointer to a member of what the write may have stored as a union.
static bool bypasses_union(const Read *read, const Write *write) {
  return read->rule == RULE_SCALAR && !read->access.is_punned && write->stored &&
         (write->is_punned || type_holds_union(write->stored)) && !stores_characters(write) &&
         may_meet(read, write->regions->pdata[0]);
}

// It goes on from where the last such read stopped.
static Term byte_allows(const Read *read, Address byte) {
  static const char memo_key;
  Encoder *encoder = read->encoder;
  Memo *memo =
      memo_of(read, (MemoKey){{&memo_key, byte.byte_offset, GINT_TO_POINTER(read->is_converted),
                               GINT_TO_POINTER(read->rule)}});
  Term yes = truth(encoder, true), allows = memo->term ? memo->term : yes;
  for (; memo->progress < encoder->writes->len; memo->progress++) {
    unsigned made = terms_count(encoder->terms);
    const Write *write = encoder->writes->pdata[memo->progress];
    if (read->rule == RULE_CHARACTER_UNCHANGED && !write->stored && !write->is_outside)
      continue;
    Term kept = bypasses_union(read, write)
                    ? union_store_allows(read, write, byte.byte_offset, byte.byte_offset, allows, 0)
                    : yes;
    bool matters = allows != yes || kept != yes;
    FOR_EACH(const Region, region, write->regions)
      matters |= write_allows(read, write, region, byte.byte_offset) != yes;
    Term is_covered = truth(encoder, false), suits = is_covered;
    FOR_EACH(const Region, region, matters ? write->regions : NULL) {
      Term covers = may_cover(encoder, region, byte);
      is_covered = term_or(is_covered, covers);
      suits = term_or(suits, term_and(covers, write_allows(read, write, region, byte.byte_offset)));
    }
    allows = term_ite(term_and(write->path, is_covered), term_and(suits, kept), allows);
    encoder->rule_work += terms_count(encoder->terms) - made;
  }
  return memo->term = allows;
}

// Each scalar of a struct counts, and the first element stands for an array.
Term stored_types_allow(Encoder *encoder, TypedAccess read, bool is_converted) {
  const Type *type = read.type;
  Term all = truth(encoder, true);
  if (type->kind == TYPE_ARRAY) {
    read.type = type->element;
    return type->length > 0 && !type_is_storage(type)
               ? stored_types_allow(encoder, read, is_converted)
               : all;
  }
  FOR_EACH(const Field, field, type->is_union ? NULL : type->fields) {
    TypedAccess member = read;
    member.address = address_of_field(encoder, read.address, field);
    member.type = field->type;
    member.is_punned |= field->is_bit_field;
    if (!field->is_bit_field)
      all = term_and(all, stored_types_allow(encoder, member, is_converted));
    for (uint64_t i = 0; field->is_bit_field && i < bit_field_bytes(field); i++)
      all = term_and(all, byte_allows(&(Read){encoder, member, .is_converted = is_converted},
                                      address_plus(read.address,
                                                   number_unsigned(encoder, field->offset + i))));
  }
  read.is_punned |= type->is_union;
  bool is_bound = (type->kind != TYPE_STRUCT || type->is_union) &&
                  (type_binds_accesses(type) || read.record->kind == TYPE_STRUCT);
  for (uint64_t i = 0; is_bound && i < MIN(type->size, MOST_TYPED_BYTES); i++)
    all = term_and(all, byte_allows(&(Read){encoder, read, .is_converted = is_converted},
                                    address_plus(read.address, number_unsigned(encoder, i))));
  return all;
}

Term stored_types_allow_character(Encoder *encoder, TypedAccess read) {
  return term_and(
      byte_allows(&(Read){encoder, read, true, RULE_CHARACTER}, read.address),
      byte_allows(&(Read){encoder, read, true, RULE_CHARACTER_UNCHANGED}, read.address));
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
