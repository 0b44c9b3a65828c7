#include "diagnose/input_types.h"

#include "analysis/interface.h"

// A place that the inputs give a type: by a pointer to it, or as a variable.
typedef struct {
  const InputBlock *block;
  int64_t offset;
  const Type *type;
} Claimed;

static void claim_targets(GArray *claims, const Datum *datum) {
  if (datum->block && !type_is_blind(datum->type->element))
    g_array_append_val(claims, ((Claimed){datum->block, datum->offset, datum->type->element}));
  FOR_EACH(const Datum, member, datum->members)
    claim_targets(claims, member);
}

static bool are_alike(const Type *a, const Type *b) {
  if (a->kind != TYPE_POINTER || b->kind != TYPE_POINTER)
    return a->kind == b->kind && a->size == b->size && (!a->fields || type_equal(a, b));
  return type_is_blind(a->element) || type_is_blind(b->element) ||
         are_alike(a->element, b->element);
}

// `inner` starts `offset` bytes into `outer`. Heaps in `bytes` may stand for each other.
static bool clash(const Type *outer, const Type *inner, int64_t offset, Heaps bytes) {
  if (offset >= (int64_t)outer->size || -offset >= (int64_t)inner->size || outer->is_union ||
      inner->is_union || (offset == 0 && type_equal(outer, inner)))
    return false;
  if (outer->kind == TYPE_ARRAY) {
    int64_t size = (int64_t)MAX(outer->element->size, 1);
    return clash(outer->element, inner, offset > 0 ? offset % size : offset, bytes);
  }
  if (outer->kind == TYPE_STRUCT) {
    FOR_EACH(const Field, field, outer->fields) {
      if (!field->is_bit_field && clash(field->type, inner, offset - (int64_t)field->offset, bytes))
        return true;
    }
    return false;
  }
  if (type_is_aggregate(inner))
    return clash(inner, outer, -offset, bytes);
  Heaps both = leaf_heap((Leaf){outer, false}) | leaf_heap((Leaf){inner, false});
  return (both & bytes) != both && (offset != 0 || !are_alike(outer, inner));
}

bool inputs_confuse_types(const Program *program, const Inputs *inputs) {
  if (!inputs->function || program->language != LANGUAGE_C)
    return false;
  g_autoptr(GArray) claims = g_array_new(FALSE, FALSE, sizeof(Claimed));
  FOR_EACH(const InputVariable, input, inputs->variables)
    claim_targets(claims, input->value);
  FOR_EACH(const InputBlock, block, inputs->blocks) {
    if (block->variable)
      g_array_append_val(claims, ((Claimed){block, 0, block->variable->type}));
    FOR_EACH(const InputCell, cell, block->cells)
      claim_targets(claims, cell->value);
  }
  Heaps bytes = views_of(program, inputs->function)->bytes_in_search;
  for (unsigned i = 0; i < claims->len; i++) {
    const Claimed *one = &g_array_index(claims, Claimed, i);
    for (const Claimed *other = &g_array_index(claims, Claimed, 0); other < one; other++)
      if (one->block == other->block &&
          clash(one->type, other->type, other->offset - one->offset, bytes))
        return true;
  }
  return false;
}
