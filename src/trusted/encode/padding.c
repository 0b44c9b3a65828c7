// Storing a struct gives its padding any value.
#include "encode/internal.h"

enum { SPELLED_OUT_BYTES = 64 };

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
    uint64_t size =
        field->is_bit_field
            ? (field->bit_offset % CHAR_BIT + field->type->bits + CHAR_BIT - 1) / CHAR_BIT
        : field->type->kind == TYPE_ARRAY && field->type->length < 0 ? 0
                                                                     : field->type->size;
    Term inner = term_subtract(offset, number_unsigned(encoder, field->offset));
    Term is_inside = term_and(term_less_equal(number(encoder, 0), inner),
                              term_less(inner, number_unsigned(encoder, size)));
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
  const GPtrArray *all_cells = type_is_aggregate(type) ? cells_in(encoder, type) : NULL;
  // Only a view as bytes can see it, and static objects start with theirs zero.
  if (list_length(all_cells) != 1 || all_cells->pdata[0] != encoder->bytes ||
      state->origin->is_scratch)
    return state;
  const Heap *heap = &encoder->bytes->values[0];
  Term index = fresh_integer(encoder, "j"), offset = term_subtract(index, address.byte_offset);
  Term is_lost = is_padding(encoder, type, offset, has_members);
  if (is_lost->kind == TERM_FALSE)
    return state;
  Term row = state_row(encoder, state, heap, address.block);
  Term any = heap_fresh(encoder, heap, 1, BOUNDS_ANY);
  if (type->size > SPELLED_OUT_BYTES) {
    Term is_inside = term_and(term_less_equal(number(encoder, 0), offset),
                              term_less(offset, number_unsigned(encoder, type->size)));
    row = define_row(
        encoder, heap, index,
        term_ite(term_and(is_inside, is_lost), term_select(any, index), term_select(row, index)));
  }
  for (long i = 0; type->size <= SPELLED_OUT_BYTES && i < (long)type->size; i++) {
    Term at = term_add(address.byte_offset, number(encoder, i));
    if (is_padding(encoder, type, number(encoder, i), has_members)->kind != TERM_FALSE)
      row = term_store(row, at, term_select(any, at));
  }
  return state_with_row(encoder, state, heap, address.block, row);
}
