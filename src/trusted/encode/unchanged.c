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

// --- A shortcut for a function's frame: every write that the terms show is inside it ---

typedef struct {
  Encoder *encoder;
  const GPtrArray *regions;
  const Cells *cells;
  Term old;                 // the heap before
  GHashTable *heaps, *rows; // to what was found; a row is keyed by storing it into `old`
} WriteSearch;

static Term row_writes_fit(const WriteSearch *search, Term row, Term block);

// Implies that `heap` equals the old one outside the regions and the function's own blocks.
static Term heap_writes_fit(const WriteSearch *search, Term heap) {
  Term fit = g_hash_table_lookup(search->heaps, heap);
  if (fit)
    return fit;
  const Term *parts = heap->arguments;
  fit = truth(search->encoder, heap == search->old);
  if (heap != search->old && heap->kind == TERM_STORE) {
    Term is_own = term_less(parts[1], number(search->encoder, 0));
    Term rest = heap_writes_fit(search, parts[0]);
    fit = is_own->kind == TERM_TRUE
              ? rest
              : term_and(rest, term_or(is_own, row_writes_fit(search, parts[2], parts[1])));
  } else if (heap != search->old && heap->kind == TERM_ITE) {
    Term then = heap_writes_fit(search, parts[1]);
    fit = term_ite(parts[0], then, heap_writes_fit(search, parts[2]));
  }
  g_hash_table_insert(search->heaps, (void *)heap, (void *)fit);
  return fit;
}

// The same of `row`, as the row of `block`.
static Term row_writes_fit(const WriteSearch *search, Term row, Term block) {
  Encoder *encoder = search->encoder;
  Term key = term_store(search->old, block, row);
  Term fit = g_hash_table_lookup(search->rows, key);
  if (fit)
    return fit;
  const Term *parts = row->arguments;
  const RowChange *change = g_hash_table_lookup(encoder->row_changes, row);
  if (row->kind == TERM_SELECT && parts[1] == block) {
    fit = heap_writes_fit(search, parts[0]);
  } else if (row->kind == TERM_STORE) {
    Term rest = row_writes_fit(search, parts[0], block);
    fit = term_and(rest, regions_cover(encoder, search->regions, search->cells, block, parts[1]));
  } else if (row->kind == TERM_ITE) {
    Term then = row_writes_fit(search, parts[1], block);
    fit = term_ite(parts[0], then, row_writes_fit(search, parts[2], block));
  } else if (change) {
    Term rest = row_writes_fit(search, change->old, block);
    Term allowed = regions_cover(encoder, search->regions, search->cells, block, change->index);
    fit = term_and(rest, term_forall(1, &change->index, term_implies(change->covered, allowed)));
  } else {
    fit = truth(encoder, false);
  }
  g_hash_table_insert(search->rows, (void *)key, (void *)fit);
  return fit;
}

// Implies cells_are_kept, and needs no reasoning about arrays.
static Term writes_fit(Encoder *encoder, const Comparison *comparison, const Cells *cells) {
  Term all = truth(encoder, !comparison->compares_locals && encoder->width == 0);
  for (unsigned part = 0; all->kind != TERM_FALSE && part < cells->count; part++) {
    const Heap *heap = &cells->values[part];
    g_autoptr(GHashTable) heaps = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) rows = g_hash_table_new(NULL, NULL);
    WriteSearch search = {encoder, comparison->regions,
                          cells,   state_heap(encoder, comparison->before, heap),
                          heaps,   rows};
    all = term_and(all, heap_writes_fit(&search, state_heap(encoder, comparison->after, heap)));
  }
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
  FOR_EACH(const Cells, cells, encoder->cells) {
    Term fit = writes_fit(encoder, &comparison, cells);
    if (fit->kind != TERM_TRUE)
      all = term_and(all, term_or(fit, cells_are_kept(encoder, &comparison, cells)));
  }
  if (!change->frame->condition)
    return all;
  Scope scope = scope_moved(change->scope, change->reads_after ? after : before);
  return term_implies(encode_term(encoder, scope, change->frame->condition), all);
}
