// Storing a struct, or a member of one, gives its padding any value.
#include "core/derivation.h"
#include "encode/internal.h"

enum { SPELLED_OUT_BYTES = 64 };

static uint64_t field_size(const Field *field) {
  return field->is_bit_field
             ? (field->bit_offset % CHAR_BIT + field->type->bits + CHAR_BIT - 1) / CHAR_BIT
         : field->type->kind == TYPE_ARRAY && field->type->length < 0 ? 0
                                                                      : field->type->size;
}

// Only a view as bytes can see padding.
static bool is_seen_as_bytes(Encoder *encoder, const Type *type) {
  const GPtrArray *all_cells =
      encoder->bytes && type_is_aggregate(type) ? cells_in(encoder, type) : NULL;
  return list_length(all_cells) == 1 && all_cells->pdata[0] == encoder->bytes;
}

static Term is_among(Encoder *encoder, Term offset, uint64_t size) {
  return term_and(term_less_equal(number(encoder, 0), offset),
                  term_less(offset, number_unsigned(encoder, size)));
}

static Term row_with_any(Encoder *encoder, Term row, Term index, Term is_lost) {
  const Heap *heap = &encoder->bytes->values[0];
  return define_row(encoder, heap, index,
                    term_ite(is_lost, term_select(heap_fresh(encoder, heap, 1, BOUNDS_ANY), index),
                             term_select(row, index)));
}

// Whether no member has all of the byte at `offset`, or with `is_strict` any of it.
static Term is_padding(Encoder *encoder, const Type *type, Term offset, bool is_strict) {
  if (type->kind == TYPE_ARRAY)
    return is_padding(encoder, type->element,
                      term_mod(offset, number_unsigned(encoder, MAX(type->element->size, 1))),
                      is_strict);
  if (type->kind != TYPE_STRUCT || type->is_union)
    return truth(encoder, false);
  Term all = truth(encoder, true);
  uint64_t end = 0;
  bool is_tight = true;
  FOR_EACH(const Field, field, type->fields) {
    if (field->is_bit_field && !is_strict)
      continue;
    uint64_t size = field_size(field);
    Term inner = term_subtract(offset, number_unsigned(encoder, field->offset));
    Term is_inside = is_among(encoder, inner, size);
    Term within = is_inside->kind == TERM_FALSE
                      ? is_inside
                      : is_padding(encoder, field->type, inner, is_strict);
    all = term_and(all, term_implies(is_inside, within));
    is_tight &= field->offset <= end && within->kind == TERM_FALSE;
    end = MAX(end, field->offset + size);
  }
  return is_tight && end >= type->size ? truth(encoder, false) : all;
}

const State *forget_padding(Encoder *encoder, const State *state, Address address, const Type *type,
                            bool has_members) {
  // Static objects start with theirs zero.
  if (!is_seen_as_bytes(encoder, type) || state->origin->is_scratch)
    return state;
  const Heap *heap = &encoder->bytes->values[0];
  Term index = fresh_integer(encoder, "j"), offset = term_subtract(index, address.byte_offset);
  Term is_lost = is_padding(encoder, type, offset, has_members);
  if (is_lost->kind == TERM_FALSE)
    return state;
  Term row = state_row(encoder, state, heap, address.block);
  Term any = heap_fresh(encoder, heap, 1, BOUNDS_ANY);
  if (type->size > SPELLED_OUT_BYTES)
    row =
        row_with_any(encoder, row, index, term_and(is_among(encoder, offset, type->size), is_lost));
  for (long i = 0; type->size <= SPELLED_OUT_BYTES && i < (long)type->size; i++) {
    Term at = term_add(address.byte_offset, number(encoder, i));
    if (is_padding(encoder, type, number(encoder, i), has_members)->kind != TERM_FALSE)
      row = term_store(row, at, term_select(any, at));
  }
  return state_with_row(encoder, state, heap, address.block, row);
}

// --- Members ---

static void add_gap(Encoder *encoder, Address record, uint64_t start, uint64_t end, GArray *gaps) {
  if (start < end)
    g_array_append_val(gaps,
                       ((Gap){address_plus(record, number_unsigned(encoder, start)), end - start}));
}

static bool is_struct(const Type *type) {
  return type->kind == TYPE_STRUCT && !type->is_union;
}

static void find_gaps(Encoder *encoder, Address address, const Type *record, GArray *gaps) {
  uint64_t end = 0;
  FOR_EACH(const Field, field, record->fields) {
    add_gap(encoder, address, end, field->offset, gaps);
    if (is_struct(field->type))
      find_gaps(encoder, address_of_field(encoder, address, field), field->type, gaps);
    // A flexible member starts in what would be padding.
    end = field->type->kind == TYPE_ARRAY && field->type->length <= 0
              ? record->size
              : MAX(end, field->offset + field_size(field));
  }
  add_gap(encoder, address, end, record->size, gaps);
}

// The padding of the struct that holds `member`, or the rest of the union.
static void find_gaps_beside(Encoder *encoder, Scope scope, const Expr *member, GArray *gaps) {
  const Type *record = member->operands[0]->type;
  bool is_short = record->is_union && member->type->size < record->size &&
                  (member->type->kind != TYPE_ARRAY || member->type->length > 0);
  Place place = (is_short || is_struct(record)) && is_seen_as_bytes(encoder, record)
                    ? encode_place(encoder, scope, member->operands[0])
                    : (Place){0};
  if (place.state && is_short)
    add_gap(encoder, place.address, field_size(member->field), record->size, gaps);
  else if (place.state)
    find_gaps(encoder, place.address, record, gaps);
}

GArray *gaps_around(Encoder *encoder, Scope scope, const Expr *member) {
  GArray *gaps = g_array_new(false, false, sizeof(Gap));
  for (; place_is_part(member); member = member->operands[0]) {
    const Expr *whole = member->operands[0];
    // The gaps of a struct take in those of the structs that are its members.
    if (whole->type->is_union || whole->kind != EXPR_FIELD || !is_struct(whole->operands[0]->type))
      find_gaps_beside(encoder, scope, member, gaps);
  }
  return gaps;
}

const State *forget_gaps(Encoder *encoder, const State *state, const GArray *gaps) {
  for (unsigned i = 0; i < gaps->len; i++) {
    Gap gap = g_array_index(gaps, Gap, i);
    const Heap *heap = &encoder->bytes->values[0];
    Term row = state_row(encoder, state, heap, gap.address.block);
    if (gap.size > SPELLED_OUT_BYTES) {
      Term index = fresh_integer(encoder, "j");
      row =
          row_with_any(encoder, row, index,
                       is_among(encoder, term_subtract(index, gap.address.byte_offset), gap.size));
    }
    for (uint64_t k = 0; gap.size <= SPELLED_OUT_BYTES && k < gap.size; k++)
      row = term_store(row, term_add(gap.address.byte_offset, number_unsigned(encoder, k)),
                       heap_fresh(encoder, heap, 0, BOUNDS_ANY));
    state = state_with_row(encoder, state, heap, gap.address.block, row);
  }
  return state;
}
