// Sets of lvalues as intervals of bytes, with as few quantified indexes as they allow.
#include "encode/internal.h"

#include "analysis/leaves.h"
#include "encode/provenance.h"

static Term with_index(Term term, const Index *index, Term value) {
  return term_substitute(term, 1, &index->constant, &value);
}

static bool others_need(const Region *region, const Index *index) {
  FOR_EACH(const Index, other, region->indexes) {
    if ((other->low && term_contains(other->low, index->constant)) ||
        (other->high && term_contains(other->high, index->constant)))
      return true;
  }
  return term_contains(region->block, index->constant) ||
         term_contains(region->condition, index->constant);
}

// Stretches the interval over all values of the index, if it moves by a constant step.
static bool absorb(Encoder *encoder, Region *region, const Index *index, bool allows_stride) {
  long step = 0, width = 0;
  if (index->constant->sort->kind != SORT_INT || !region->start || !region->end ||
      region->stride != 0 || region->bit_field || others_need(region, index) ||
      !as_long(term_subtract(region->end, region->start), &width))
    return false;
  Term anchor = with_index(region->start, index, number(encoder, 0));
  if (!as_long(term_subtract(with_index(region->start, index, number(encoder, 1)), anchor),
               &step) ||
      step <= 0 || term_add(anchor, scaled(index->constant, (uint64_t)step)) != region->start ||
      (step > width && !allows_stride))
    return false;
  if (step > width) {
    region->anchor = anchor;
    region->stride = (uint64_t)step;
    region->width = (uint64_t)width;
  }
  if (index->low && index->high)
    region->condition = term_and(region->condition, term_less_equal(index->low, index->high));
  region->aligned =
      with_index(region->aligned, index, index->low ? index->low : number(encoder, 0));
  region->end = index->high ? with_index(region->end, index, index->high) : NULL;
  region->start = index->low ? with_index(region->start, index, index->low) : NULL;
  return true;
}

Region *region_of_member(Encoder *encoder, const Member *member, Address address, const Type *type,
                         Term aligned, bool allows_stride) {
  Region *region = ARENA_NEW(encoder->arena, Region);
  *region = (Region){.indexes = arena_list(encoder->arena),
                     .condition = member->condition,
                     .aligned = aligned,
                     .block = address.block,
                     .start = address.byte_offset,
                     .type = type,
                     .bit_field = address.bit_field};
  // An array of unknown length runs to the end of its block.
  if (type->kind != TYPE_ARRAY || type->length >= 0)
    region->end = term_add(region->start, number_unsigned(encoder, type->size));
  g_ptr_array_extend(region->indexes, member->indexes, NULL, NULL);
  for (unsigned i = region->indexes->len; i-- > 0;)
    if (absorb(encoder, region, region->indexes->pdata[i], allows_stride))
      g_ptr_array_remove_index(region->indexes, i);
  return region;
}

static const Variable *root_variable(Encoder *encoder, Scope scope, const Expr *expr) {
  if (expr->kind == EXPR_FIELD || expr->kind == EXPR_INDEX || expr->kind == EXPR_AT)
    return root_variable(encoder, scope, expr->operands[0]);
  if (expr->kind != EXPR_VARIABLE)
    return NULL;
  const Binding *binding = scope_binding(encoder, scope, expr->variable);
  if (!binding)
    return expr->variable->kind == VARIABLE_RESULT ? NULL : expr->variable;
  // Otherwise it is a callee's parameter or result, which is nobody else's concern.
  return binding->expr ? root_variable(encoder, binding->scope, binding->expr) : NULL;
}

static bool is_at_converted_pointer(Encoder *encoder, const Member *member) {
  const Expr *place = member->element;
  if (place->kind != EXPR_DEREF && place->kind != EXPR_INDEX)
    return false;
  Limiting outer = encoder->limiting;
  encoder->limiting = LIMITS_ALL;
  const Type *first = provenance_of(encoder, member->scope, place->operands[0]).first_type;
  encoder->limiting = outer;
  return first && !type_is_blind(first);
}

// An incomplete struct that lies in a variable, in a block that the function has made, or in memory
// of another type, may take up all the rest of it.
static void add_storage(Encoder *encoder, const Member *member, Address address,
                        GPtrArray *regions) {
  Region *rest =
      region_of_member(encoder, member, address, type_void(), truth(encoder, true), true);
  rest->end = NULL;
  if (address.block->kind != TERM_INTEGER && !is_at_converted_pointer(encoder, member))
    rest->condition = term_and(rest->condition, term_less(address.block, number(encoder, 0)));
  if (rest->condition->kind != TERM_FALSE)
    list_add(regions, rest);
}

// Who may write a member may write the padding around it.
static void add_padding(Encoder *encoder, const Member *member, GPtrArray *regions) {
  encoder->binder_depth += member->indexes->len > 0;
  g_autoptr(GArray) gaps = gaps_around(encoder, member->scope, member->element);
  encoder->binder_depth -= member->indexes->len > 0;
  for (unsigned i = 0; i < gaps->len; i++) {
    Gap gap = g_array_index(gaps, Gap, i);
    // The padding around an array is the same for all its elements.
    bool varies = false;
    FOR_EACH(const Index, index, member->indexes)
      varies |= term_contains(gap.address.block, index->constant) ||
                term_contains(gap.address.byte_offset, index->constant);
    Member any = {arena_list(encoder->arena), .condition = truth(encoder, true)};
    list_add(regions,
             region_of_member(encoder, varies || !member->indexes->len ? member : &any, gap.address,
                              type_array(encoder->arena, type_byte(), (int64_t)gap.size),
                              truth(encoder, true), true));
  }
}

void regions_of_location(Encoder *encoder, Scope scope, const Expr *location, GPtrArray *regions,
                         GPtrArray *variables) {
  if (location->kind == EXPR_ANYWHERE) {
    Region region = {.indexes = arena_list(encoder->arena),
                     .condition = truth(encoder, true),
                     .type = expr_member_type(location)};
    list_add(regions, arena_copy(encoder->arena, &region, sizeof region));
    return;
  }
  const GPtrArray *members = set_members(encoder, scope, location);
  FOR_EACH(const Member, member, members) {
    encoder->binder_depth += member->indexes->len > 0;
    Place place = encode_place(encoder, member->scope, member->element);
    encoder->binder_depth -= member->indexes->len > 0;
    const Variable *variable =
        place.state ? NULL : root_variable(encoder, member->scope, member->element);
    if (place.state)
      list_add(regions, region_of_member(encoder, member, place.address, member->element->type,
                                         truth(encoder, true), true));
    else if (variable)
      list_add(variables, variable);
    if (place.state && type_is_blind(member->element->type) &&
        member->element->type->kind != TYPE_VOID)
      add_storage(encoder, member, place.address, regions);
    add_padding(encoder, member, regions);
  }
}

bool region_is_whole_block(Encoder *encoder, const Region *region) {
  return region->indexes->len == 0 && region->stride == 0 && !region->bit_field &&
         region->condition->kind == TERM_TRUE && region->start == number(encoder, 0) &&
         region->end == encoder_block_size(encoder, region->block);
}

bool region_touches(Encoder *encoder, const Region *region, const Cells *cells) {
  if (region->bit_field)
    return cells_of(encoder, (Leaf){region->bit_field->type, true}) == cells;
  return region->type->kind == TYPE_VOID ||
         g_ptr_array_find(cells_of_location(encoder, region->type), cells, NULL);
}

static Term covers_bit_field(Encoder *encoder, const Region *region, const Cells *cells,
                             Term index) {
  Address address = {region->block, region->start, region->bit_field};
  if (!region_touches(encoder, region, cells))
    return truth(encoder, false);
  if (cells != encoder->bytes)
    return term_equal(index, cell_index(encoder, cells, address));
  refuse(encoder, "a frame that names a bit-field which is also viewed as bytes");
  return truth(encoder, true);
}

static Term covers_position(Encoder *encoder, const Region *region, const Cells *cells,
                            Term index) {
  uint64_t scale = cells->leaf.is_bit_field ? CHAR_BIT : 1;
  Term position = cells->leaf.is_bit_field ? index : scaled(index, cells->unit);
  Term inside = truth(encoder, true);
  // Bytes of any type may start in the middle of a cell.
  bool may_split = region->type->kind == TYPE_VOID && cells->leaf.type && cells != encoder->bytes;
  Term last = may_split
                  ? term_add(position, number_unsigned(encoder, cells->leaf.type->size * scale - 1))
                  : position;
  if (region->start)
    inside = term_less_equal(scaled(region->start, scale), last);
  if (region->end)
    inside = term_and(inside, term_less(position, scaled(region->end, scale)));
  if (region->stride == 0)
    return inside;
  Term phase = term_mod(term_subtract(position, scaled(region->anchor, scale)),
                        number_unsigned(encoder, region->stride * scale));
  return term_and(inside, term_less(phase, number_unsigned(encoder, region->width * scale)));
}

Term region_covers(Encoder *encoder, const Region *region, const Cells *cells, Term block,
                   Term index) {
  if (!region->block)
    return region_touches(encoder, region, cells)
               ? term_less(number(encoder, FIRST_PRIVATE_BLOCK), block)
               : truth(encoder, false);
  Term inside = region->bit_field ? covers_bit_field(encoder, region, cells, index)
                                  : covers_position(encoder, region, cells, index);
  inside = term_and(region->condition, term_and(term_equal(block, region->block), inside));
  return indexes_close(encoder, region->indexes, inside, false);
}
