// Which cells have been given values, as the rules for calls and loops ask about them.
#include "encode/internal.h"

// --- One bit as a formula, which spares the solver a chain of stores that may alias ---

typedef struct {
  Term block, index;
  GHashTable *known; // a heap to its bit
} BitSearch;

static Term bit_of_heap(const BitSearch *search, Term heap);

// `row` is stored at `stored`, which is taken to be the block in question.
static Term bit_of_row(const BitSearch *search, Term row, Term stored, GHashTable *known) {
  Term bit = g_hash_table_lookup(known, row);
  if (bit)
    return bit;
  const Term *parts = row->arguments;
  if (row->kind == TERM_STORE)
    bit = term_ite(term_equal(parts[1], search->index), parts[2],
                   bit_of_row(search, parts[0], stored, known));
  else if (row->kind == TERM_ITE)
    bit = term_ite(parts[0], bit_of_row(search, parts[1], stored, known),
                   bit_of_row(search, parts[2], stored, known));
  else if (row->kind == TERM_SELECT && parts[1] == stored)
    bit = bit_of_heap(search, parts[0]);
  else
    bit = term_select(row, search->index);
  g_hash_table_insert(known, (void *)row, (void *)bit);
  return bit;
}

static Term bit_of_heap(const BitSearch *search, Term heap) {
  Term bit = g_hash_table_lookup(search->known, heap);
  if (bit)
    return bit;
  const Term *parts = heap->arguments;
  if (heap->kind == TERM_STORE) {
    g_autoptr(GHashTable) rows = g_hash_table_new(NULL, NULL);
    Term is_here = term_equal(parts[1], search->block);
    bit = is_here->kind == TERM_TRUE ? is_here : bit_of_heap(search, parts[0]);
    if (is_here->kind != TERM_FALSE)
      bit = term_ite(is_here, bit_of_row(search, parts[2], parts[1], rows), bit);
  } else if (heap->kind == TERM_ITE) {
    bit = term_ite(parts[0], bit_of_heap(search, parts[1]), bit_of_heap(search, parts[2]));
  } else {
    bit = cell_of(heap, search->block, search->index);
  }
  g_hash_table_insert(search->known, (void *)heap, (void *)bit);
  return bit;
}

Term state_set_bit(Encoder *encoder, const State *state, const Heap *set, Term block, Term index) {
  if (encoder->received == RECEIVED_SET || constant_row(encoder, set, block))
    return term_select(state_row(encoder, state, set, block), index);
  g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
  return bit_of_heap(&(BitSearch){block, index, known}, state_heap(encoder, state, set));
}

// --- Whole states ---

// With `only_received`, blocks that the function made itself do not count.
static bool may_hold_unset(Encoder *encoder, const State *state, bool only_received) {
  Term last_skipped = number(encoder, only_received ? -1 : FIRST_PRIVATE_BLOCK);
  FOR_EACH(const Cells, cells, encoder->cells) {
    Term array = state_heap(encoder, state, &cells->set);
    for (; array->kind == TERM_STORE; array = array->arguments[0])
      if (!is_always_set(array->arguments[2]) &&
          term_less_equal(array->arguments[1], last_skipped)->kind != TERM_TRUE)
        return true;
    if (!is_always_set(array))
      return true;
  }
  return false;
}

bool state_may_reach_unset(Encoder *encoder, const State *state, const Value *pointer) {
  FOR_EACH(const Cells, cells, pointer ? encoder->cells : NULL) {
    if (!is_always_set(state_row(encoder, state, &cells->set, pointer->parts[0])))
      return true;
  }
  return !pointer && may_hold_unset(encoder, state, false);
}

bool state_may_hold_unset_received(Encoder *encoder, const State *state) {
  return may_hold_unset(encoder, state, true);
}

bool state_may_hold_own_address(Encoder *encoder, const State *state) {
  const State *entry = state_of_origin(encoder, state->origin);
  FOR_EACH(const Cells, cells, encoder->cells) {
    const Heap *heap = &cells->values[0];
    if ((cells->leaf.type->kind == TYPE_POINTER || cells == encoder->bytes) &&
        state_heap(encoder, state, heap) != state_heap(encoder, entry, heap))
      return true;
  }
  const GPtrArray *changed = state_differences(encoder, entry, state);
  FOR_EACH(const Variable, variable, changed) {
    if (!type_is_integral(variable->type))
      return true;
  }
  return false;
}

// For a reader of other blocks than those that the function made itself.
static Term without_own_rows(Term heap) {
  long block = 0;
  if (heap->kind != TERM_STORE)
    return heap;
  Term rest = without_own_rows(heap->arguments[0]);
  return as_long(heap->arguments[1], &block) && block < 0
             ? rest
             : term_store(rest, heap->arguments[1], heap->arguments[2]);
}

Term set_bits_are_kept(Encoder *encoder, const State *before, const State *after, bool is_entry) {
  Term at[] = {fresh_integer(encoder, "b"), fresh_integer(encoder, "j")},
       all = truth(encoder, true);
  FOR_EACH(const Cells, cells, encoder->cells) {
    Term was = cell_of(state_heap(encoder, before, &cells->set), at[0], at[1]);
    Term heap = state_heap(encoder, after, &cells->set);
    Term is = cell_of(is_entry ? without_own_rows(heap) : heap, at[0], at[1]);
    all = term_and(all, term_implies(term_and(is_alive(encoder, before, at[0]), was), is));
  }
  all = term_forall(2, at, all);
  FOR_EACH(const Variable, variable, state_differences(encoder, before, after)) {
    Value was = value_set_bits(encoder, state_variable(encoder, before, variable));
    Value is = value_set_bits(encoder, state_variable(encoder, after, variable));
    for (unsigned i = 0; type_is_aggregate(variable->type) && i < was.count; i++)
      all = term_and(all, was.parts[i]->sort->kind == SORT_BOOL
                              ? term_implies(was.parts[i], is.parts[i])
                              : term_equal(was.parts[i], is.parts[i]));
  }
  return all;
}

Term encode_as_reads(Encoder *encoder, Scope scope, const Expr *precondition) {
  encoder->asks_reads = true;
  Term formula = encode_term(encoder, scope, precondition);
  encoder->asks_reads = false;
  return formula;
}

Value value_with_any_set_bits(Encoder *encoder, Value value) {
  Value all = value_set_bits(encoder, value);
  Term *bits = terms_array(encoder, value.count);
  for (unsigned i = 0; i < value.count; i++)
    bits[i] = term_fresh("is_set", all.parts[i]->sort);
  value.set = bits;
  return value;
}

bool state_may_be_unset(Encoder *encoder, const State *state, const Expr *lvalue) {
  Expr *is_set = expr_unary(encoder->arena, EXPR_IS_SET, type_boolean(), lvalue);
  return encode_predicate(encoder, state, is_set)->kind != TERM_TRUE;
}
