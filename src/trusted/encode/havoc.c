#include "encode/havoc.h"

#include "analysis/leaves.h"
#include "core/derivation.h"
#include "encode/memo.h"
#include "encode/stored_types.h"

enum { SPELLED_OUT_CELLS = 24 };

Locations change_locations(Encoder *encoder, const State *before, const State *after,
                           const Change *change) {
  Locations locations = {arena_list(encoder->arena), arena_list(encoder->arena)};
  Scope scope = scope_moved(change->scope, change->reads_after ? after : before);
  scope = scope_with_label(encoder, scope, label_post(), after);
  FOR_EACH(const Expr, location, change->frame->locations)
    regions_of_location(encoder, scope, location, locations.regions, locations.variables);
  return locations;
}

static GPtrArray *touching(Encoder *encoder, const GPtrArray *regions, const Cells *cells) {
  GPtrArray *found = arena_list(encoder->arena);
  FOR_EACH(const Region, region, regions) {
    if (region_touches(encoder, region, cells))
      list_add(found, region);
  }
  return found;
}

Term regions_cover(Encoder *encoder, const GPtrArray *regions, const Cells *cells, Term block,
                   Term index) {
  Term any = truth(encoder, false);
  encoder->binder_depth++;
  FOR_EACH(const Region, region, regions)
    any = term_or(any, region_covers(encoder, region, cells, block, index));
  encoder->binder_depth--;
  return any;
}

static bool has_one_block(const Region *region) {
  FOR_EACH(const Index, index, region->indexes) {
    if (term_contains(region->block, index->constant))
      return false;
  }
  return region->block != NULL;
}

Term cell_of(Term array, Term block, Term index) {
  return term_select(term_select(array, block), index);
}

// Gives the value of a cell that may have changed.
static Term changed_cell(Encoder *encoder, const Heap *heap, const Change *change, Term old,
                         Term any) {
  if (!heap->holds_set_bits || change->set_bits == SET_BITS_ANY)
    return any;
  return change->set_bits == SET_BITS_SET ? truth(encoder, true) : term_or(old, any);
}

static void add_cell_indexes(Encoder *encoder, const Cells *cells, Address address,
                             const Type *type, GPtrArray *indexes) {
  if (address.bit_field || !type_is_aggregate(type)) {
    const Type *leaf = address.bit_field ? address.bit_field->type : type;
    if (type_part_count(leaf) > 0 &&
        cells_of(encoder, (Leaf){leaf, address.bit_field != NULL}) == cells)
      list_add(indexes, cell_index(encoder, cells, address));
  }
  for (long i = 0; type->kind == TYPE_ARRAY && i < type->length; i++)
    add_cell_indexes(encoder, cells,
                     address_plus(address, scaled(number(encoder, i), type->element->size)),
                     type->element, indexes);
  FOR_EACH(const Field, field, type->fields)
    add_cell_indexes(encoder, cells, address_of_field(encoder, address, field), field->type,
                     indexes);
}

// The cells of a short region one by one, or NULL.
static GPtrArray *spelled_out(Encoder *encoder, const Region *region, const Cells *cells) {
  long bytes = 0;
  const Type *type = region->type;
  if (region->indexes->len > 0 || region->stride != 0 || !region->start || !region->end ||
      !as_long(term_subtract(region->end, region->start), &bytes))
    return NULL;
  if (cells == encoder->bytes || type->kind == TYPE_VOID) {
    if (region->bit_field || cells != encoder->bytes)
      return NULL;
    type = type_byte();
  }
  if (type_is_blind(type) || type->size == 0 || bytes % (long)type->size != 0 ||
      bytes / (long)type->size * (long)type_cell_count(type) > SPELLED_OUT_CELLS)
    return NULL;
  GPtrArray *indexes = arena_list(encoder->arena);
  for (long offset = 0; offset < bytes; offset += (long)type->size) {
    Address address = {region->block, term_add(region->start, number(encoder, offset)),
                       region->bit_field};
    add_cell_indexes(encoder, cells, address, type, indexes);
  }
  return indexes;
}

// A row that equals `old` wherever `covered`, a formula in `index`, is false.
static Term row_changed_where(Encoder *encoder, const Heap *heap, const Change *change, Term old,
                              Term index, Term covered) {
  Term row = heap_fresh(encoder, heap, 1, BOUNDS_ANY), kept = term_select(old, index);
  if (heap->holds_set_bits || encoder->width > 0) {
    Term content =
        term_ite(covered, changed_cell(encoder, heap, change, kept, term_select(row, index)), kept);
    return content == kept ? old : define_row(encoder, heap, index, content);
  }
  assume(encoder,
         term_forall(1, &index, term_or(covered, term_equal(term_select(row, index), kept))));
  RowChange made = {old, index, covered};
  g_hash_table_insert(encoder->row_changes, (void *)row,
                      arena_copy(encoder->arena, &made, sizeof made));
  return row;
}

// Whether what it stores in a _Bool is a value of that type.
static bool keeps_bools(const Region *region) {
  return type_holds_bool(region->type) ||
         (type_is_blind(region->type) && region->type->kind != TYPE_VOID);
}

static bool may_overlay_bool(const Type *type) {
  return type_holds_bool(type) && type_holds_union(type);
}

static bool find_overlaid_bool(const Expr *expr, void *found) {
  *(bool *)found |=
      may_overlay_bool(expr->type->kind == TYPE_POINTER ? expr->type->element : expr->type);
  return !*(bool *)found;
}

// Whether a global, or any object that the function's code names, may have a _Bool in a union.
static bool meets_overlaid_bool(Encoder *encoder) {
  static const char memo_key;
  Memo *memo = encoder_memo(encoder, (MemoKey){{&memo_key}});
  if (!memo->term) {
    bool is_found = !encoder->subject;
    FOR_EACH(const Variable, global, encoder->program->globals)
      is_found |= may_overlay_bool(global->type);
    const GPtrArray *reached =
        is_found ? NULL : function_reachable(encoder->arena, encoder->subject);
    FOR_EACH(const Function, function, reached)
      stmt_walk_exprs(function->body, find_overlaid_bool, &is_found);
    memo->term = truth(encoder, is_found);
  }
  return memo->term->kind == TERM_TRUE;
}

// Whether the rule of aliasing lets a store of that type, to any place, land on a _Bool.
static bool may_land_on_bool(Encoder *encoder, const Type *type) {
  const Program *program = encoder->program;
  return !type_binds_accesses(type) || type_is_aggregate(type) || program->skips[CHECK_ALIASING] ||
         program->relaxes_aliasing || meets_overlaid_bool(encoder);
}

// `array` is the row or heap that the change leaves. Outside code with no bounded frame is trusted.
static void note_rewriting(Encoder *encoder, const Heap *heap, const Change *change,
                           const Region *region, Term array) {
  if (heap->cells == encoder->bytes && !heap->holds_set_bits && !keeps_bools(region) &&
      (region->block || (!change->is_outside && may_land_on_bool(encoder, region->type))))
    g_hash_table_add(encoder->rewritten_rows, (void *)array);
}

static const State *havoc_region(Encoder *encoder, const State *state, const Heap *heap,
                                 const Change *change, const Region *region) {
  Term row = term_select(state_heap(encoder, state, heap), region->block);
  const GPtrArray *indexes = spelled_out(encoder, region, heap->cells);
  bool holds_bytes = heap->cells == encoder->bytes && !heap->holds_set_bits;
  FOR_EACH(const struct TermNode, index, indexes) {
    Term old = term_select(row, index);
    Term any = changed_cell(encoder, heap, change, old, heap_fresh(encoder, heap, 0, BOUNDS_ANY));
    if (holds_bytes && keeps_bools(region))
      list_add(encoder->copied_bytes,
               arena_copy(encoder->arena, &(CopiedByte){.byte = any}, sizeof(CopiedByte)));
    if (any != old)
      row = term_store(row, index, term_ite(region->condition, any, old));
  }
  if (!indexes) {
    Term index = fresh_integer(encoder, "j");
    encoder->binder_depth++;
    Term covered = region_is_whole_block(encoder, region)
                       ? truth(encoder, true)
                       : region_covers(encoder, region, heap->cells, region->block, index);
    encoder->binder_depth--;
    row = row_changed_where(encoder, heap, change, row, index, covered);
    note_rewriting(encoder, heap, change, region, row);
  }
  state = state_with_row(encoder, state, heap, region->block, row);
  if (holds_bytes && region->type->kind == TYPE_POINTER &&
      list_length(indexes) == region->type->size) {
    Address address = {region->block, region->start, NULL};
    keep_word(encoder, lowest_byte(encoder, state, address, region->type),
              bytes_load(encoder, row, address, region->type));
  }
  return state;
}

bool is_always_set(Term array) {
  return array->kind == TERM_CONSTANT_ARRAY ? is_always_set(array->arguments[0])
                                            : array->kind == TERM_TRUE;
}

static bool stays_all_set(const Heap *heap, const Change *change, Term array) {
  return heap->holds_set_bits && change->set_bits != SET_BITS_ANY && is_always_set(array);
}

Term with_private_rows(Term array, Term old) {
  long block = 0;
  for (Term link = old; link->kind == TERM_STORE; link = link->arguments[0])
    if (as_long(link->arguments[1], &block) && block <= FIRST_PRIVATE_BLOCK)
      array = term_store(array, link->arguments[1], term_select(old, link->arguments[1]));
  return array;
}

static Term new_heap(Encoder *encoder, const Heap *heap) {
  Term array = heap_fresh(encoder, heap, 2, BOUNDS_ANY);
  if (!heap->holds_set_bits)
    add_base(encoder, heap, array, false);
  return array;
}

// Ties the new `array` to `old` by the regions.
static void relate_heaps(Encoder *encoder, const Heap *heap, const Change *change, Term old,
                         Term array, const GPtrArray *regions) {
  Term at[] = {fresh_integer(encoder, "b"), fresh_integer(encoder, "j")};
  Term covered = regions_cover(encoder, regions, heap->cells, at[0], at[1]);
  Term was = cell_of(old, at[0], at[1]), is = cell_of(array, at[0], at[1]);
  Term if_covered =
      !heap->holds_set_bits
          ? truth(encoder, true)
          : term_implies(changed_cell(encoder, heap, change, was, truth(encoder, false)), is);
  assume(encoder, term_forall(2, at, term_ite(covered, if_covered, term_equal(is, was))));
}

static bool is_anywhere(const GPtrArray *regions) {
  FOR_EACH(const Region, region, regions) {
    if (!region->block)
      return true;
  }
  return false;
}

static const State *havoc_heap(Encoder *encoder, const State *state, const Heap *heap,
                               const Change *change, const GPtrArray *regions) {
  Term old = state_heap(encoder, state, heap);
  if (stays_all_set(heap, change, old))
    return state;
  GPtrArray *single = arena_list(encoder->arena), *scattered = arena_list(encoder->arena);
  FOR_EACH(const Region, region, regions)
    list_add(has_one_block(region) ? single : scattered, region);
  if (scattered->len > 0) {
    Term array = new_heap(encoder, heap);
    if (heap->cells == encoder->bytes && !heap->holds_set_bits)
      g_hash_table_insert(encoder->row_changes, (void *)array,
                          arena_copy(encoder->arena, &(RowChange){.old = old}, sizeof(RowChange)));
    FOR_EACH(const Region, region, scattered)
      note_rewriting(encoder, heap, change, region, array);
    if (heap->holds_set_bits || !is_anywhere(scattered))
      relate_heaps(encoder, heap, change, old, array, scattered);
    state = state_with_heap(encoder, state, heap,
                            is_anywhere(scattered) ? with_private_rows(array, old) : array);
  }
  FOR_EACH(const Region, region, single)
    state = havoc_region(encoder, state, heap, change, region);
  return state;
}

// Whether a write to memory that no code here reads could matter: to callers that rely on the
// function's frame, or to what its parameters and the globals name.
static bool has_outside_memory(const Encoder *encoder) {
  const Function *function = encoder->subject;
  if (!function || (function->contract && list_length(function->contract->assigns)))
    return true;
  FOR_EACH(const Variable, parameter, function->parameters) {
    if (type_holds_pointer(encoder->program, parameter->type))
      return true;
  }
  FOR_EACH(const Variable, global, encoder->program->globals) {
    if (global->in_memory && !global->read_only)
      return true;
  }
  return false;
}

// Heap: those of the cells that the change can write.
static GPtrArray *changed_heaps(Encoder *encoder, const GPtrArray *regions) {
  GPtrArray *heaps = arena_list(encoder->arena);
  FOR_EACH(const Region, region, regions) {
    if (region->bit_field)
      cells_of(encoder, (Leaf){region->bit_field->type, true});
    else if (region->type->kind != TYPE_VOID)
      cells_of_location(encoder, region->type);
    else if (encoder->cells->len == 0 && has_outside_memory(encoder))
      cells_in(encoder, type_byte());
  }
  FOR_EACH(const Cells, cells, encoder->cells) {
    if (touching(encoder, regions, cells)->len == 0)
      continue;
    for (unsigned part = 0; part < cells->count; part++)
      list_add(heaps, &cells->values[part]);
    list_add(heaps, &cells->set);
  }
  return heaps;
}

// Everything in the regions' blocks is new, or with `is_total` everything in their heaps.
static const State *forget_blocks(Encoder *encoder, const State *state, const Change *change,
                                  const GPtrArray *regions, bool is_total) {
  const GPtrArray *heaps = changed_heaps(encoder, regions);
  FOR_EACH(const Heap, heap, heaps) {
    if (stays_all_set(heap, change, state_heap(encoder, state, heap)))
      continue;
    const GPtrArray *own = touching(encoder, regions, heap->cells);
    FOR_EACH(const Region, region, own) {
      bool is_whole = is_total || !has_one_block(region);
      Term array = heap_fresh(encoder, heap, is_whole ? 2 : 1, BOUNDS_ANY);
      FOR_EACH(const Region, other, own)
        note_rewriting(encoder, heap, change, other, array);
      state = is_whole ? state_with_heap(encoder, state, heap, array)
                       : state_with_row(encoder, state, heap, region->block, array);
    }
  }
  return state;
}

// The regions have the same indexes only by name, so they are compared with their indexes closed.
static Term signature(Encoder *encoder, const Region *region, const Term *probe, bool blocks_only) {
  if (!region->block)
    return truth(encoder, true);
  Term zero = number(encoder, 0);
  Term parts[] = {term_equal(probe[0], region->block), region->condition,
                  term_equal(probe[1], region->start ? region->start : zero),
                  term_equal(probe[2], region->end ? region->end : zero),
                  term_equal(probe[3], region->anchor ? region->anchor : zero)};
  encoder->binder_depth++;
  Term all = term_all(encoder->terms, blocks_only ? 1 : G_N_ELEMENTS(parts), parts);
  Term closed = blocks_only && has_one_block(region)
                    ? all
                    : indexes_close(encoder, region->indexes, all, false);
  encoder->binder_depth--;
  return closed;
}

static bool are_same(Encoder *encoder, const GPtrArray *a, const GPtrArray *b, bool blocks_only) {
  Term probe[4];
  for (unsigned i = 0; i < G_N_ELEMENTS(probe); i++)
    probe[i] = fresh_integer(encoder, "probe");
  for (unsigned i = 0; a->len == b->len && i < a->len; i++)
    if (signature(encoder, a->pdata[i], probe, blocks_only) !=
        signature(encoder, b->pdata[i], probe, blocks_only))
      return false;
  return a->len == b->len;
}

// For locations that depend on what they allow to change: forget more, then say what stayed.
static const State *havoc_circular(Encoder *encoder, const State *before, const State *after,
                                   const Change *change, const GPtrArray *regions) {
  const GPtrArray *heaps = changed_heaps(encoder, regions);
  FOR_EACH(const Heap, heap, heaps) {
    Term old = state_heap(encoder, before, heap), array = state_heap(encoder, after, heap);
    const GPtrArray *own = touching(encoder, regions, heap->cells);
    if (array == old)
      continue;
    if (heap->holds_set_bits || array_base(array) != array_base(old)) {
      relate_heaps(encoder, heap, change, old, array, own);
      continue;
    }
    FOR_EACH(const Region, region, own) {
      Term index = fresh_integer(encoder, "j");
      Term stays =
          term_equal(cell_of(array, region->block, index), cell_of(old, region->block, index));
      assume(encoder,
             term_forall(
                 1, &index,
                 term_or(regions_cover(encoder, own, heap->cells, region->block, index), stays)));
    }
  }
  return after;
}

static bool mentions_post(const Expr *expr, void *found) {
  *(bool *)found |= expr->kind == EXPR_AT && expr->label == label_post();
  return true;
}

const State *state_havoc_variable(Encoder *encoder, const State *state, const Variable *plain,
                                  bool may_unset) {
  if (!state_holds(encoder, state, plain) && plain->kind != VARIABLE_TEMPORARY)
    return state;
  Value value = value_fresh(encoder, plain->type, plain->name, BOUNDS_ANY);
  Value old = value_set_bits(encoder, state_variable(encoder, state, plain));
  if (encoder->program->checks_initialization &&
      (may_unset || !value_is_all_set((Value){old.type, old.count, old.parts, old.parts}))) {
    Term *bits = terms_array(encoder, value.count);
    for (unsigned i = 0; i < value.count; i++) {
      bits[i] = term_fresh("is_set", old.parts[i]->sort);
      if (!may_unset && bits[i]->sort->kind == SORT_BOOL)
        bits[i] = term_or(old.parts[i], bits[i]);
    }
    value.set = bits;
  }
  return state_with_value(encoder, state, plain, value);
}

const State *state_havoc(Encoder *encoder, const State *before, const Change *change) {
  const State *state = before;
  const GPtrArray *variables = change_locations(encoder, before, before, change).variables;
  FOR_EACH(const Variable, variable, variables) {
    bool may_unset = change->set_bits == SET_BITS_ANY && type_is_aggregate(variable->type);
    state = change->set_bits == SET_BITS_SET
                ? state_with_value(encoder, state, variable,
                                   value_fresh(encoder, variable->type, variable->name, BOUNDS_ANY))
                : state_havoc_variable(encoder, state, variable, may_unset);
  }
  const GPtrArray *regions = change_locations(encoder, before, state, change).regions;
  stored_types_change(encoder, regions, change);

  bool may_be_circular = change->reads_after;
  FOR_EACH(const Expr, location, change->frame->locations)
    expr_walk(location, mentions_post, &may_be_circular);
  if (may_be_circular && regions->len > 0) {
    const State *after = forget_blocks(encoder, state, change, regions, false);
    const GPtrArray *later = change_locations(encoder, before, after, change).regions;
    if (!are_same(encoder, regions, later, true)) {
      after = forget_blocks(encoder, state, change, regions, true);
      later = change_locations(encoder, before, after, change).regions;
    }
    if (!are_same(encoder, regions, later, false))
      return havoc_circular(encoder, state, after, change, later);
  }
  const GPtrArray *heaps = changed_heaps(encoder, regions);
  FOR_EACH(const Heap, heap, heaps)
    state = havoc_heap(encoder, state, heap, change, touching(encoder, regions, heap->cells));
  return is_anywhere(regions) ? state_with_new_epoch(encoder, state) : state;
}
