// Checking that nothing outside a frame has changed.
#include "encode/havoc.h"

Term is_alive(Encoder *encoder, const State *state, Term block) {
  return term_less(number(encoder, BLOCK_DEAD), state_block_kind(encoder, state, block));
}

// Term: the blocks outside which two arrays are the same, or NULL.
static GPtrArray *written_blocks(Encoder *encoder, Term old, Term array) {
  if (array_base(old) != array_base(array))
    return NULL;
  GPtrArray *blocks = arena_list(encoder->arena);
  Term chains[] = {array, old};
  for (unsigned i = 0; i < G_N_ELEMENTS(chains); i++)
    for (Term link = chains[i]; link->kind == TERM_STORE; link = link->arguments[0])
      if (!g_ptr_array_find(blocks, link->arguments[1], NULL))
        list_add(blocks, link->arguments[1]);
  return blocks;
}

typedef struct {
  const State *before, *after;
  const GPtrArray *regions;
  bool compares_locals;
} Comparison;

static Term cell_is_kept(Encoder *encoder, const Comparison *comparison, const Cells *cells,
                         Term block, Term index) {
  Term same = truth(encoder, true);
  for (unsigned part = 0; part < cells->count; part++) {
    const Heap *heap = &cells->values[part];
    same = term_and(
        same, term_equal(cell_of(state_heap(encoder, comparison->before, heap), block, index),
                         cell_of(state_heap(encoder, comparison->after, heap), block, index)));
  }
  Term position = cells->leaf.is_bit_field ? term_div(index, number(encoder, CHAR_BIT))
                                           : scaled(index, cells->unit);
  Term matters = term_and(is_alive(encoder, comparison->before, block),
                          term_and(term_less_equal(number(encoder, 0), position),
                                   term_less(position, encoder_block_size(encoder, block))));
  if (!comparison->compares_locals)
    matters = term_and(matters, term_less_equal(number(encoder, 0), block));
  return term_implies(
      matters, term_or(same, regions_cover(encoder, comparison->regions, cells, block, index)));
}

static Term block_is_kept(Encoder *encoder, const Comparison *comparison, const Cells *cells,
                          Term block) {
  // Where both rows are a few stores into one row, only those cells can differ.
  GPtrArray *indexes = arena_list(encoder->arena);
  for (unsigned part = 0; indexes && part < cells->count; part++) {
    const Heap *heap = &cells->values[part];
    GPtrArray *written =
        written_blocks(encoder, term_select(state_heap(encoder, comparison->before, heap), block),
                       term_select(state_heap(encoder, comparison->after, heap), block));
    if (written)
      g_ptr_array_extend(indexes, written, NULL, NULL);
    else
      indexes = NULL;
  }
  Term all = truth(encoder, true);
  FOR_EACH(const struct TermNode, index, indexes)
    all = term_and(all, cell_is_kept(encoder, comparison, cells, block, index));
  if (indexes)
    return all;
  Term index = fresh_integer(encoder, "j");
  return term_forall(1, &index, cell_is_kept(encoder, comparison, cells, block, index));
}

static Term cells_are_kept(Encoder *encoder, const Comparison *comparison, const Cells *cells) {
  GPtrArray *blocks = arena_list(encoder->arena);
  for (unsigned part = 0; part < cells->count; part++) {
    Term old = state_heap(encoder, comparison->before, &cells->values[part]);
    Term array = state_heap(encoder, comparison->after, &cells->values[part]);
    GPtrArray *written =
        old == array ? arena_list(encoder->arena) : written_blocks(encoder, old, array);
    if (!written) {
      Term at[] = {fresh_integer(encoder, "b"), fresh_integer(encoder, "j")};
      return term_forall(2, at, cell_is_kept(encoder, comparison, cells, at[0], at[1]));
    }
    FOR_EACH(const struct TermNode, block, written) {
      if (!g_ptr_array_find(blocks, block, NULL))
        list_add(blocks, block);
    }
  }
  Term all = truth(encoder, true);
  FOR_EACH(const struct TermNode, block, blocks)
    all = term_and(all, block_is_kept(encoder, comparison, cells, block));
  return all;
}

Term frame_holds(Encoder *encoder, const State *before, const State *after, const Change *change,
                 bool compares_locals) {
  Locations locations = change_locations(encoder, before, after, change);
  Comparison comparison = {before, after, locations.regions, compares_locals};
  Term all = truth(encoder, true);
  const GPtrArray *differences = state_differences(encoder, before, after);
  FOR_EACH(const Variable, variable, differences) {
    bool is_compared = variable->kind == VARIABLE_GLOBAL ||
                       (compares_locals &&
                        (variable->kind == VARIABLE_LOCAL || variable->kind == VARIABLE_PARAMETER));
    if (is_compared && !g_ptr_array_find(locations.variables, variable, NULL))
      all = term_and(all, value_equal(encoder, state_variable(encoder, before, variable),
                                      state_variable(encoder, after, variable), true));
  }
  FOR_EACH(const Cells, cells, encoder->cells)
    all = term_and(all, cells_are_kept(encoder, &comparison, cells));
  if (!change->frame->condition)
    return all;
  Scope scope = scope_moved(change->scope, change->reads_after ? after : before);
  return term_implies(encode_term(encoder, scope, change->frame->condition), all);
}
