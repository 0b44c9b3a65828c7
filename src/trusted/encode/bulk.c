// Assignments, and writes of many cells at once: initialisers, copies and fills.
#include "analysis/accesses.h"
#include "analysis/leaves.h"
#include "core/derivation.h"
#include "encode/provenance.h"
#include "encode/stored_types.h"

// A run of up to this many cells is written one by one.
enum { SPELLED_OUT_CELLS = 32 };

typedef struct Run Run;

// The bytes from `to` on, of which each cell takes `content`.
struct Run {
  Address to;
  Term bytes;
  Term (*content)(Encoder *encoder, const Run *run, const Heap *heap, Term index);
  const State *source;
  Address from;
  Term byte;
  bool keeps_bools; // it is a copy from a type that holds a _Bool
};

// The size of a cell and the step between cells, in the measure of `scale` to a byte.
typedef struct {
  uint64_t scale, step, size;
} Grid;

static Grid grid_of(const Cells *cells) {
  return cells->leaf.is_bit_field ? (Grid){CHAR_BIT, 1, cells->leaf.type->bits}
                                  : (Grid){1, cells->unit, cells->leaf.type->size};
}

static void note_copied_byte(Encoder *encoder, const Run *run, Term byte, long position) {
  CopiedByte copy = {byte,
                     state_row(encoder, run->source, &encoder->bytes->values[0], run->from.block),
                     address_plus(run->from, number(encoder, position))};
  list_add(encoder->copied_bytes, arena_copy(encoder->arena, &copy, sizeof copy));
}

static Term write_row(Encoder *encoder, const Run *run, const Heap *heap, Term row) {
  Grid grid = grid_of(heap->cells);
  Term step = number_unsigned(encoder, grid.step), zero = number(encoder, 0);
  Term start = scaled(run->to.byte_offset, grid.scale), length = scaled(run->bytes, grid.scale);
  long literal = 0;
  bool is_on_grid =
      term_mod(start, step) == zero && term_mod(length, step) == zero && grid.step == grid.size;
  if (is_on_grid && as_long(term_div(length, step), &literal) && literal <= SPELLED_OUT_CELLS) {
    for (long i = 0; i < literal; i++) {
      Term index = term_add(term_div(start, step), number(encoder, i));
      Term content = run->content(encoder, run, heap, index);
      if (run->keeps_bools && heap == &heap->cells->values[0] && heap->cells == encoder->bytes &&
          content->kind == TERM_SELECT)
        note_copied_byte(encoder, run, content, i);
      if (term_select(row, index) != content)
        row = term_store(row, index, content);
    }
    return row;
  }
  Term index = fresh_integer(encoder, "j"), end = term_add(start, length);
  Term first = scaled(index, grid.step),
       last = term_add(first, number_unsigned(encoder, grid.size));
  Term old = term_select(row, index), outside = old;
  if (!is_on_grid && !heap->holds_set_bits) {
    Term reaches_in =
        term_mod(start, step) == zero ? term_less_equal(start, first) : term_less(start, last);
    Term overlaps = term_and(term_less(zero, length), term_and(reaches_in, term_less(first, end)));
    outside = term_ite(overlaps, term_select(heap_fresh(encoder, heap, 1, BOUNDS_ANY), index), old);
  }
  Term inside = term_and(term_less_equal(start, first), term_less_equal(last, end));
  Term content = term_ite(inside, run->content(encoder, run, heap, index), outside);
  if (content == old)
    return row;
  row = define_row(encoder, heap, index, content);
  if (!run->keeps_bools)
    g_hash_table_add(encoder->rewritten_rows, (void *)row);
  return row;
}

static bool is_whole_block(Encoder *encoder, const Run *run) {
  return run->to.byte_offset == number(encoder, 0) &&
         run->bytes == encoder_block_size(encoder, run->to.block);
}

static const State *write_run(Encoder *encoder, const State *state, const Run *run,
                              const GPtrArray *all_cells) {
  FOR_EACH(const Cells, cells, all_cells) {
    for (unsigned part = 0; part <= cells->count; part++) {
      const Heap *heap = part < cells->count ? &cells->values[part] : &cells->set;
      Term row = term_select(state_heap(encoder, state, heap), run->to.block);
      Term index = fresh_integer(encoder, "j"), content = run->content(encoder, run, heap, index);
      if (term_contains(content, index) || !is_whole_block(encoder, run))
        row = term_constant_array(content) == row ? row : write_row(encoder, run, heap, row);
      else
        row = term_constant_array(content);
      state = state_with_row(encoder, state, heap, run->to.block, row);
    }
  }
  return state;
}

static Term filled_content(Encoder *encoder, const Run *run, const Heap *heap, Term index) {
  const Leaf *leaf = &heap->cells->leaf;
  if (heap->holds_set_bits)
    return truth(encoder, true);
  if (leaf->type->kind == TYPE_INT && !leaf->is_bit_field && leaf->type->bits > 1) {
    mpz_ptr ones = arena_integer(encoder->arena);
    for (unsigned bit = 0; bit < leaf->type->bits; bit += CHAR_BIT)
      mpz_setbit(ones, bit);
    return term_wrap(term_multiply(term_integer(encoder->terms, ones), run->byte), leaf->type->bits,
                     leaf->type->is_signed);
  }
  return term_ite(term_equal(run->byte, number(encoder, 0)),
                  value_zero(encoder, leaf->type).parts[heap->part],
                  term_select(heap_fresh(encoder, heap, 1, BOUNDS_ANY), index));
}

static Term copied_content(Encoder *encoder, const Run *run, const Heap *heap, Term index) {
  Grid grid = grid_of(heap->cells);
  Term step = number_unsigned(encoder, grid.step), zero = number(encoder, 0);
  Term distance = scaled(term_subtract(run->from.byte_offset, run->to.byte_offset), grid.scale);
  Term content = term_select(state_row(encoder, run->source, heap, run->from.block),
                             term_add(index, term_div(distance, step)));
  if (heap->holds_set_bits)
    return counts_as_set(encoder, run->source, heap, run->from.block,
                         term_add(index, term_div(distance, step)), content);
  Term is_on_grid = term_equal(term_mod(distance, step), zero);
  return is_on_grid->kind == TERM_TRUE
             ? content
             : term_ite(is_on_grid, content,
                        term_select(heap_fresh(encoder, heap, 1, BOUNDS_ANY), index));
}

const State *memory_zero(Encoder *encoder, const State *state, Address address, const Type *type) {
  Run run = {address, number_unsigned(encoder, type->size), filled_content,
             .byte = number(encoder, 0)};
  return write_run(encoder, state, &run, cells_in(encoder, type));
}

const State *state_fill(Encoder *encoder, const State *state, const GPtrArray *arguments) {
  Scope scope = scope_of(state);
  Run run = {pointer_target(encoder, scope, arguments->pdata[0], NULL),
             encode_term(encoder, scope, arguments->pdata[2]), filled_content,
             .byte = term_wrap(encode_term(encoder, scope, arguments->pdata[1]), CHAR_BIT, false)};
  stored_types_forget(encoder, run.to, run.bytes);
  // A block that was just allocated has no type yet.
  const Block *block = block_info(encoder, run.to.block);
  const GPtrArray *all_cells = !block ? cells_in(encoder, stmt_bulk_type(arguments->pdata[0]))
                               : block->variable ? cells_in(encoder, block->variable->type)
                                                 : encoder->cells;
  return write_run(encoder, state, &run, all_cells);
}

const State *state_copy(Encoder *encoder, const State *state, const GPtrArray *arguments) {
  Scope scope = scope_of(state);
  Run run = {pointer_target(encoder, scope, arguments->pdata[0], NULL),
             encode_term(encoder, scope, arguments->pdata[2]),
             copied_content,
             state,
             pointer_target(encoder, scope, arguments->pdata[1], NULL),
             NULL,
             type_holds_bool(stmt_bulk_type(arguments->pdata[1]))};
  stored_types_forget(encoder, run.to, run.bytes);
  encoder->has_moved_pointers = true;
  g_autoptr(GPtrArray) all_cells =
      g_ptr_array_copy(cells_in(encoder, stmt_bulk_type(arguments->pdata[0])), NULL, NULL);
  FOR_EACH(const Cells, cells, cells_in(encoder, stmt_bulk_type(arguments->pdata[1]))) {
    if (!g_ptr_array_find(all_cells, cells, NULL))
      list_add(all_cells, cells);
  }
  const Block *block = block_info(encoder, run.to.block);
  return write_run(encoder, state, &run, block && !block->variable ? encoder->cells : all_cells);
}

static Term any_content(Encoder *encoder, G_GNUC_UNUSED const Run *run, const Heap *heap,
                        Term index) {
  return heap->holds_set_bits ? truth(encoder, true)
                              : term_select(heap_fresh(encoder, heap, 1, BOUNDS_ANY), index);
}

// Compilers need not zero the rest of a union, past the member that is initialised. Clang leaves it
// open even in a constant.
static const State *forget_rest(Encoder *encoder, const State *state, Address address,
                                const Type *whole, const Field *member) {
  uint64_t size = member->type->size;
  if (size < whole->size)
    state = write_run(encoder, state,
                      &(Run){address_plus(address, number_unsigned(encoder, size)),
                             number_unsigned(encoder, whole->size - size), .content = any_content},
                      cells_in(encoder, whole));
  return forget_padding(encoder, state, address, member->type, true);
}

static const State *assign_members(Encoder *encoder, const State *state, Address address,
                                   const Type *type, const Expr *aggregate, Scope scope) {
  for (unsigned i = 0; i < aggregate->count; i++) {
    const Expr *operand = aggregate->operands[i];
    int64_t position = aggregate->positions[i];
    const Field *field = type->kind == TYPE_STRUCT ? type_field(type, (unsigned)position) : NULL;
    const Type *member = field ? field->type : type->element;
    Address at = field ? address_of_field(encoder, address, field)
                       : address_plus(address, scaled(number(encoder, position), member->size));
    state = operand->kind == EXPR_AGGREGATE
                ? assign_members(encoder, state, at, member, operand, scope)
                : memory_assign(encoder, state, at, member, operand, scope);
    if (field && type->is_union && !state->origin->is_scratch)
      stored_types_write(
          encoder, (TypedAccess){at, member, type, address.byte_offset, .is_in_sight = true}, NULL);
    if (field && type->is_union)
      state = forget_rest(encoder, state, address, type, field);
  }
  return state;
}

const State *memory_assign(Encoder *encoder, const State *state, Address address, const Type *type,
                           const Expr *value, Scope scope) {
  if (type_is_aggregate(type))
    provenance_assign(encoder, scope, address, value);
  bool is_bulky = type_is_aggregate(type) &&
                  (type_holds_union(type) || type_cell_count(type) > SPELLED_OUT_CELLS ||
                   (type_holds_bool(type) && encoder->bytes &&
                    g_ptr_array_find(cells_in(encoder, type), encoder->bytes, NULL)));
  if (is_bulky && value->kind == EXPR_AGGREGATE) {
    if (!state->origin->is_scratch)
      state = memory_zero(encoder, state, address, type);
    return forget_padding(encoder, assign_members(encoder, state, address, type, value, scope),
                          address, type, true);
  }
  Place from = is_bulky ? encode_place(encoder, scope, value) : (Place){0};
  if (from.state) {
    Run run = {address,
               number_unsigned(encoder, type->size),
               copied_content,
               from.state,
               from.address,
               NULL,
               type_holds_bool(type)};
    return forget_padding(encoder, write_run(encoder, state, &run, cells_in(encoder, type)),
                          address, type, true);
  }
  Value stored = encode_copy(encoder, scope, value);
  stored.type = type;
  return encode_store(encoder, forget_padding(encoder, state, address, type, false), address,
                      stored);
}

const State *state_write(Encoder *encoder, const State *state, const Variable *variable,
                         Value value) {
  value.type = variable->type;
  encoder->has_moved_pointers |= variable->in_memory && type_is_aggregate(value.type) &&
                                 type_holds_pointer(encoder->program, value.type);
  if (!variable->in_memory)
    return state_with_value(encoder, state, variable, value);
  Address address = state_address(encoder, state, variable);
  if (variable->is_converted && type_holds_union(value.type))
    stored_types_write(
        encoder,
        (TypedAccess){address, value.type, value.type, address.byte_offset, .is_in_sight = true},
        NULL);
  return encode_store(encoder, state, address, value);
}

// `target` is a plain variable or a part of one.
static const State *assign_plain(Encoder *encoder, const State *state, const Expr *target,
                                 Value value) {
  if (target->kind == EXPR_VARIABLE)
    return state_with_value(encoder, state, target->variable, value);
  Scope scope = scope_of(state);
  Value whole = encode_copy(encoder, scope, target->operands[0]);
  whole = target->kind == EXPR_FIELD
              ? value_with_field(encoder, whole, target->field, value)
              : value_with_element(encoder, whole, encode_term(encoder, scope, target->operands[1]),
                                   value);
  return assign_plain(encoder, state, target->operands[0], whole);
}

static void note_store(Encoder *encoder, Scope scope, const Expr *target, TypedAccess store,
                       const Expr *value) {
  const Variable *variable = place_variable(target);
  bool holds_union = type_holds_union(store.type);
  store.is_punned = holds_union || place_lies_in_union(target);
  store.is_in_sight = variable || target->is_in_sight;
  if (target->is_typed ||
      (variable && variable->is_converted &&
       type_without_arrays(variable->type)->kind == TYPE_STRUCT &&
       (type_holds_storage(variable->type) || type_holds_union(variable->type)))) {
    const Expr *record = place_outermost(target);
    store.record = record->type;
    store.record_start = encode_place(encoder, scope, record).address.byte_offset;
  }
  Place from = holds_union && encoder->bytes ? encode_place(encoder, scope, value) : (Place){0};
  stored_types_write(encoder, store, from.state ? &from.address : NULL);
}

const State *state_assign(Encoder *encoder, const State *state, const Expr *target,
                          const Expr *value) {
  Scope scope = scope_of(state);
  Place place = encode_place(encoder, scope, target);
  if (!place.state)
    return assign_plain(encoder, state, target, encode_copy(encoder, scope, value));
  const Type *type = place.address.bit_field ? place.address.bit_field->type : target->type;
  note_store(encoder, scope, target, (TypedAccess){place.address, .type = type}, value);
  g_autoptr(GArray) gaps = gaps_around(encoder, scope, target);
  return memory_assign(encoder, forget_gaps(encoder, state, gaps), place.address, type, value,
                       scope);
}
