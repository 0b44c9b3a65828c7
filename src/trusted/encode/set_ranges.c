// What is known to be set, put into the state itself. A fact that a range of cells is set would
// cost each later goal a quantifier, and a case for each write since that may alias it.
#include "encode/internal.h"

typedef struct {
  Encoder *encoder;
  bool asks_reads;
  GPtrArray *regions; // Region: each of one scalar type, with no index left
  bool is_exact;      // the regions say all that the predicate does
} Ranges;

// A member that has the indexes and the conditions of both. `inner` may be NULL.
static Member nested(Encoder *encoder, const Member *outer, const Member *inner) {
  Member both = {.indexes = arena_list(encoder->arena), .condition = outer->condition};
  FOR_EACH(const Index, index, outer->indexes)
    list_add(both.indexes, arena_copy(encoder->arena, index, sizeof *index));
  if (inner) {
    g_ptr_array_extend(both.indexes, inner->indexes, NULL, NULL);
    both.condition = term_and(both.condition, inner->condition);
  }
  return both;
}

static void add_index(Encoder *encoder, const Member *member, Index index) {
  list_add(member->indexes, arena_copy(encoder->arena, &index, sizeof index));
}

// Whether the cells that start within the scalar are those that hold it, and no others.
static bool fills_its_cells(Encoder *encoder, Address address, const Type *type) {
  const Cells *cells = cells_of(encoder, (Leaf){type, false});
  unsigned count = 0;
  if (cells == encoder->bytes)
    return bytes_span(encoder, address, type, &count) == address.byte_offset && count == type->size;
  return cells->unit == type->size &&
         term_mod(address.byte_offset, number_unsigned(encoder, cells->unit)) == number(encoder, 0);
}

static void add_scalar(Ranges *ranges, const Member *member, Address address, const Type *type) {
  Encoder *encoder = ranges->encoder;
  Member bounded = nested(encoder, member, NULL);
  for (unsigned i = bounded.indexes->len; i-- > 0;)
    bounded.condition = index_take_bounds(encoder, bounded.condition, bounded.indexes->pdata[i]);
  const Region *region =
      address.bit_field || !fills_its_cells(encoder, address, type)
          ? NULL
          : region_of_member(encoder, &bounded, address, type, truth(encoder, true), true);
  if (region && region->indexes->len == 0)
    list_add(ranges->regions, region);
  else
    ranges->is_exact = false;
}

static void add_object(Ranges *ranges, const Member *member, Address address, const Type *type) {
  Encoder *encoder = ranges->encoder;
  type = type->kind == TYPE_VOID ? type_byte() : type;
  if (type->kind == TYPE_INT || type->kind == TYPE_FLOAT || type->kind == TYPE_POINTER) {
    add_scalar(ranges, member, address, type);
  } else if (type->kind == TYPE_ARRAY && type->length > 0) {
    Member each = nested(encoder, member, NULL);
    Term index = fresh_integer(encoder, "k");
    add_index(encoder, &each,
              (Index){index, number(encoder, 0), number(encoder, type->length - 1)});
    add_object(ranges, &each, address_plus(address, scaled(index, type->element->size)),
               type->element);
  } else {
    ranges->is_exact &= type->kind == TYPE_STRUCT;
    FOR_EACH(const Field, field, type->fields)
      add_object(ranges, member, address_of_field(encoder, address, field), field->type);
  }
}

static void add_pointees(Ranges *ranges, const Member *outer, Scope scope, const Expr *pointers) {
  Encoder *encoder = ranges->encoder;
  const GPtrArray *members = set_members(encoder, scope, pointers);
  FOR_EACH(const Member, member, members) {
    Member both = nested(encoder, outer, member);
    Term aligned = truth(encoder, true);
    add_object(ranges, &both, pointer_target(encoder, member->scope, member->element, &aligned),
               member->element->type->element);
  }
}

// `predicate` holds for all values of the indexes of `outer` that meet its condition.
static void add_predicate(Ranges *ranges, const Member *outer, Scope scope, const Expr *predicate) {
  Encoder *encoder = ranges->encoder;
  const Expr *const *operands = predicate->operands;
  Member inner = nested(encoder, outer, NULL);
  ExprKind kind = predicate->kind;
  if (kind == EXPR_AND) {
    add_predicate(ranges, outer, scope, operands[0]);
    add_predicate(ranges, outer, scope, operands[1]);
  } else if (kind == EXPR_IMPLIES) {
    inner.condition = term_and(inner.condition, encode_term(encoder, scope, operands[0]));
    add_predicate(ranges, &inner, scope, operands[1]);
  } else if (kind == EXPR_FORALL) {
    GPtrArray *constants = arena_list(encoder->arena), *guards = arena_list(encoder->arena);
    scope = bind_constants(encoder, scope, predicate->binders, constants, guards);
    FOR_EACH(const struct TermNode, constant, constants)
      add_index(encoder, &inner, (Index){.constant = constant});
    inner.condition = term_and(inner.condition, conjunction(encoder, guards));
    add_predicate(ranges, &inner, scope, operands[0]);
  } else if (kind == EXPR_INITIALIZED || (kind == EXPR_VALID_READ && ranges->asks_reads)) {
    add_pointees(ranges, outer, scope, operands[0]);
  } else {
    Place place = kind == EXPR_IS_SET ? encode_place(encoder, scope, operands[0]) : (Place){0};
    if (place.state == scope.state && !type_is_aggregate(operands[0]->type))
      add_object(ranges, outer, place.address, operands[0]->type);
    else
      ranges->is_exact = false;
  }
}

static const State *with_region_set(Encoder *encoder, const State *state, const Region *region) {
  const Cells *cells = cells_of(encoder, (Leaf){region->type, false});
  if (is_always_set(state_row(encoder, state, &cells->set, region->block)))
    return state;
  Term index = fresh_integer(encoder, "j");
  Term bit = region_is_whole_block(encoder, region)
                 ? truth(encoder, true)
                 : term_or(state_set_bit(encoder, state, &cells->set, region->block, index),
                           region_covers(encoder, region, cells, region->block, index));
  return state_with_row(encoder, state, &cells->set, region->block,
                        define_row(encoder, &cells->set, index, bit));
}

const State *state_knowing_set(Encoder *encoder, Scope scope, const Expr *predicate,
                               bool asks_reads) {
  if (!encoder_has_set_ranges(encoder))
    return NULL;
  Ranges ranges = {encoder, asks_reads, arena_list(encoder->arena), true};
  Member all = {.indexes = arena_list(encoder->arena), .condition = truth(encoder, true)};
  encoder->binder_depth++;
  encoder->asks_reads = asks_reads;
  add_predicate(&ranges, &all, scope, predicate);
  encoder->asks_reads = false;
  encoder->binder_depth--;
  const State *state = ranges.is_exact ? scope.state : NULL;
  FOR_EACH(const Region, region, state ? ranges.regions : NULL)
    state = with_region_set(encoder, state, region);
  return state;
}

// With RECEIVED_READABLE, a cell may count as set although its bit is false.
bool encoder_has_set_ranges(const Encoder *encoder) {
  return encoder->width == 0 && encoder->received != RECEIVED_READABLE && encoder->subject &&
         encoder->subject->speaks_cbmc;
}
