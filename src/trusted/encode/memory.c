// Loading and storing values of any type.
#include "core/derivation.h"
#include "encode/provenance.h"

// An array with more scalars than this is moved by a formula over its cells, not one by one.
enum { SPELLED_OUT_CELLS = 32 };

// A value's parts and its set bits have the same shape, and move through memory in the same way.
typedef enum { LAYER_VALUES, LAYER_SET_BITS } Layer;

uint64_t type_cell_count(const Type *type) {
  uint64_t count = 0;
  if (type->is_union)
    return type->size;
  if (type->kind == TYPE_ARRAY)
    return (uint64_t)MAX(type->length, 0) * type_cell_count(type->element);
  FOR_EACH(const Field, field, type->fields)
    count += type_cell_count(field->type);
  return type->kind == TYPE_STRUCT ? count : 1;
}

Address address_plus(Address address, Term bytes) {
  return (Address){address.block, term_add(address.byte_offset, bytes), NULL};
}

Address address_of_field(Encoder *encoder, Address record, const Field *field) {
  if (field->is_bit_field)
    return (Address){record.block, record.byte_offset, field};
  return address_plus(record, number_unsigned(encoder, field->offset));
}

Term cell_index(Encoder *encoder, const Cells *cells, Address address) {
  if (cells->leaf.is_bit_field)
    return term_add(scaled(address.byte_offset, CHAR_BIT),
                    number_unsigned(encoder, address.bit_field->bit_offset));
  return term_div(address.byte_offset, number_unsigned(encoder, cells->unit));
}

static bool is_scalar(const Type *type) {
  return type->kind == TYPE_INT || type->kind == TYPE_FLOAT || type->kind == TYPE_POINTER;
}

static const Cells *cells_at(Encoder *encoder, Address address, const Type *type) {
  return cells_of(encoder,
                  address.bit_field ? (Leaf){address.bit_field->type, true} : (Leaf){type, false});
}

// Signed and unsigned integers share cells.
static Term with_sign(Term content, const Type *from, const Type *to) {
  return from->kind == TYPE_INT && from->is_signed != to->is_signed
             ? term_wrap(content, to->bits, to->is_signed)
             : content;
}

// A union's value is its bytes.
static const Type *as_array(Encoder *encoder, const Type *type) {
  if (!type->is_union)
    return type;
  FOR_EACH(const Cells, cells, cells_in(encoder, type)) {
    if (cells != encoder->bytes)
      refuse(encoder, "this use of a whole union as a value");
  }
  return type_array(encoder->arena, type_byte(), (int64_t)type->size);
}

// --- Loads ---

Term counts_as_set(Encoder *encoder, const State *state, const Heap *set, Term block, Term index,
                   Term bit) {
  if (encoder->received != RECEIVED_READABLE || bit->kind == TERM_TRUE)
    return bit;
  const State *entry = state_of_origin(encoder, state->origin);
  Term came_unset = term_not(cell_of(state_heap(encoder, entry, set), block, index));
  return term_or(bit, term_and(term_less_equal(number(encoder, 0), block), came_unset));
}

static Term scalar_is_set(Encoder *encoder, const State *state, Address address, const Type *type,
                          bool is_read) {
  const Cells *cells = cells_at(encoder, address, type);
  Term all = truth(encoder, true);
  unsigned count = 1;
  Term first = cells == encoder->bytes ? bytes_span(encoder, address, type, &count)
                                       : cell_index(encoder, cells, address);
  for (unsigned i = 0; i < count; i++) {
    Term index = term_add(first, number(encoder, i));
    Term bit = state_set_bit(encoder, state, &cells->set, address.block, index);
    all = term_and(
        all, is_read ? counts_as_set(encoder, state, &cells->set, address.block, index, bit) : bit);
  }
  return all;
}

static void load_scalar(Encoder *encoder, const State *state, Address address, const Type *type,
                        Layer layer, Term *parts) {
  const Cells *cells = cells_at(encoder, address, type);
  for (unsigned i = 0; i < type_part_count(type); i++) {
    if (layer == LAYER_SET_BITS) {
      parts[i] = scalar_is_set(encoder, state, address, type, true);
    } else if (cells == encoder->bytes) {
      Term row = state_row(encoder, state, &cells->values[0], address.block);
      parts[i] = bytes_load(encoder, row, address, type).parts[i];
    } else {
      Term row = state_row(encoder, state, &cells->values[i], address.block);
      parts[i] =
          with_sign(term_select(row, cell_index(encoder, cells, address)), cells->leaf.type, type);
    }
  }
}

static void load(Encoder *encoder, const State *state, Address address, const Type *type,
                 Layer layer, Term *parts);

static void load_array(Encoder *encoder, const State *state, Address address, const Type *type,
                       Layer layer, Term *parts) {
  unsigned count = type_part_count(type);
  Term *element = terms_array(encoder, count);
  if (type->length < 0 || type_cell_count(type) > SPELLED_OUT_CELLS) {
    Term index = fresh_integer(encoder, "k");
    encoder->binder_depth++;
    load(encoder, state, address_plus(address, scaled(index, type->element->size)), type->element,
         layer, element);
    encoder->binder_depth--;
    for (unsigned i = 0; i < count; i++)
      parts[i] = term_lambda(index, element[i]);
    return;
  }
  // What lies outside the array is unspecified.
  Value outside = value_zero(encoder, type);
  for (unsigned i = 0; i < count; i++) {
    parts[i] =
        layer == LAYER_SET_BITS ? value_set_bits(encoder, outside).parts[i] : outside.parts[i];
  }
  for (long k = 0; k < type->length; k++) {
    Term index = number(encoder, k);
    load(encoder, state, address_plus(address, scaled(index, type->element->size)), type->element,
         layer, element);
    for (unsigned i = 0; i < count; i++)
      parts[i] = term_store(parts[i], index, element[i]);
  }
}

static void load(Encoder *encoder, const State *state, Address address, const Type *type,
                 Layer layer, Term *parts) {
  type = as_array(encoder, type);
  if (is_scalar(type))
    load_scalar(encoder, state, address, type, layer, parts);
  else if (type->kind == TYPE_ARRAY)
    load_array(encoder, state, address, type, layer, parts);
  else if (type->kind != TYPE_STRUCT && type_part_count(type) > 0)
    refuse(encoder, "a value of a logic type in memory");
  FOR_EACH(const Field, field, type->fields) {
    load(encoder, state, address_of_field(encoder, address, field), field->type, layer, parts);
    parts += type_part_count(field->type);
  }
}

static bool is_block_set(Encoder *encoder, const State *state, Term block, const Type *type) {
  FOR_EACH(const Cells, cells, cells_in(encoder, type)) {
    if (!is_always_set(state_row(encoder, state, &cells->set, block)))
      return false;
  }
  return true;
}

Value encode_load(Encoder *encoder, const State *state, Address address, const Type *type,
                  bool with_set_bits) {
  unsigned count = type_part_count(type);
  if (!is_scalar(type) && !type_is_aggregate(type)) {
    refuse(encoder, "a read of memory whose type is not modelled");
    return value_fresh(encoder, type, NULL, BOUNDS_ANY);
  }
  Term *parts = terms_array(encoder, count), *set = NULL;
  load(encoder, state, address, type, LAYER_VALUES, parts);
  if (with_set_bits && !is_block_set(encoder, state, address.block, type)) {
    set = terms_array(encoder, count);
    load(encoder, state, address, type, LAYER_SET_BITS, set);
  }
  return (Value){type, count, parts, set};
}

Value state_load(Encoder *encoder, const State *state, Address address, const Type *type) {
  // Whoever looks at a state from outside must not make the function unsupported.
  Unsupported before = encoder->unsupported;
  Value value = encode_load(encoder, state, address, type, false);
  encoder->unsupported = before;
  return value;
}

Term memory_is_set(Encoder *encoder, const State *state, Address address, const Type *type,
                   bool is_read) {
  if (type->kind == TYPE_VOID)
    type = type_byte();
  if (is_scalar(type))
    return scalar_is_set(encoder, state, address, type, is_read);
  Term all = truth(encoder, true);
  if (type->kind == TYPE_ARRAY) {
    Term index = fresh_integer(encoder, "k");
    Term inside = term_and(term_less_equal(number(encoder, 0), index),
                           term_less(index, number(encoder, type->length)));
    Address element = address_plus(address, scaled(index, type->element->size));
    return term_forall(
        1, &index,
        term_implies(inside, memory_is_set(encoder, state, element, type->element, is_read)));
  }
  FOR_EACH(const Field, field, type->fields)
    all = term_and(all, memory_is_set(encoder, state, address_of_field(encoder, address, field),
                                      field->type, is_read));
  return all;
}

// --- Stores ---

static const Heap *layer_heap(const Cells *cells, Layer layer, unsigned part) {
  return layer == LAYER_SET_BITS ? &cells->set : &cells->values[part];
}

static Term store_set_bit(Term row, Term index, Term bit) {
  return term_select(row, index) == bit ? row : term_store(row, index, bit);
}

// `row` of the layer's heap, with the scalar stored in it.
static Term store_in_row(Encoder *encoder, Term row, Address address, Value value, Layer layer,
                         unsigned part) {
  const Cells *cells = cells_at(encoder, address, value.type);
  if (cells != encoder->bytes) {
    Term index = cell_index(encoder, cells, address);
    return layer == LAYER_SET_BITS
               ? store_set_bit(row, index, value.parts[0])
               : term_store(row, index, with_sign(value.parts[part], value.type, cells->leaf.type));
  }
  if (layer == LAYER_VALUES)
    return bytes_store(encoder, row, address, value);
  unsigned count = 0;
  Term first = bytes_span(encoder, address, value.type, &count);
  for (unsigned i = 0; i < count; i++)
    row = store_set_bit(row, term_add(first, number(encoder, i)), value.parts[0]);
  return row;
}

Term define_row(Encoder *encoder, const Heap *heap, Term index, Term content) {
  if (!term_contains(content, index))
    return term_constant_array(content);
  // A lambda vanishes when it is read, which suits a search for models; a proof needs a name.
  // But named set bits would take a round of instances for each part of a buffer that is filled.
  if (encoder->width > 0 || encoder->binder_depth > 0 ||
      (heap->holds_set_bits && encoder_has_set_ranges(encoder)))
    return term_lambda(index, content);
  Term row = heap_fresh(encoder, heap, 1, BOUNDS_ANY);
  assume(encoder, term_forall(1, &index, term_equal(term_select(row, index), content)));
  return row;
}

// One row of one heap, as a formula for its cell `index`.
typedef struct {
  const Cells *cells;
  Layer layer;
  unsigned part;
  Term index, position; // the cell, and the byte it starts at
  Term row;             // before the store
} RowFormula;

static bool holds_cells(Encoder *encoder, const Type *type, const Cells *cells) {
  return g_ptr_array_find(cells_in(encoder, type), cells, NULL);
}

// The cell's content once `value` is stored, given that it lies within the value.
static Term content_of(Encoder *encoder, const RowFormula *formula, Address address, Value value) {
  const Type *type = as_array(encoder, value.type);
  if (type->kind == TYPE_ARRAY) {
    Term size = number_unsigned(encoder, MAX(type->element->size, 1));
    Term k = term_div(term_subtract(formula->position, address.byte_offset), size);
    return content_of(encoder, formula, address_plus(address, term_multiply(k, size)),
                      value_element(encoder, value, k));
  }
  if (is_scalar(type))
    return term_select(
        store_in_row(encoder, formula->row, address, value, formula->layer, formula->part),
        formula->index);
  Term content = term_select(formula->row, formula->index);
  FOR_EACH(const Field, field, type->fields) {
    Address member = address_of_field(encoder, address, field);
    if (field->is_bit_field && cells_at(encoder, member, field->type) == encoder->bytes)
      refuse(encoder, "a long array of bit-fields that is viewed as bytes and copied as a value");
    if (field->is_bit_field ? cells_at(encoder, member, field->type) != formula->cells
                            : !holds_cells(encoder, field->type, formula->cells))
      continue;
    Term from_here =
        field->is_bit_field
            ? term_less_equal(cell_index(encoder, formula->cells, member), formula->index)
            : term_less_equal(member.byte_offset, formula->position);
    content =
        term_ite(from_here,
                 content_of(encoder, formula, member, value_field(encoder, value, field)), content);
  }
  return content;
}

static const State *store_by_formula(Encoder *encoder, const State *state, Address address,
                                     Value value, Layer layer) {
  FOR_EACH(const Cells, cells, cells_in(encoder, value.type)) {
    for (unsigned part = 0; part < (layer == LAYER_VALUES ? cells->count : 1); part++) {
      const Heap *heap = layer_heap(cells, layer, part);
      Term index = fresh_integer(encoder, "j");
      Term position = cells->leaf.is_bit_field ? term_div(index, number(encoder, CHAR_BIT))
                                               : scaled(index, cells->unit);
      RowFormula formula = {cells, layer,    part,
                            index, position, state_row(encoder, state, heap, address.block)};
      Term end = term_add(address.byte_offset, number_unsigned(encoder, value.type->size));
      Term inside =
          term_and(term_less_equal(address.byte_offset, position), term_less(position, end));
      encoder->binder_depth++;
      Term content = term_ite(inside, content_of(encoder, &formula, address, value),
                              term_select(formula.row, index));
      encoder->binder_depth--;
      state = state_with_row(encoder, state, heap, address.block,
                             define_row(encoder, heap, index, content));
    }
  }
  return state;
}

static const State *store(Encoder *encoder, const State *state, Address address, Value value,
                          Layer layer) {
  const Type *type = as_array(encoder, value.type);
  if (is_scalar(type)) {
    const Cells *cells = cells_at(encoder, address, type);
    for (unsigned part = 0; part < (layer == LAYER_VALUES ? cells->count : 1); part++) {
      const Heap *heap = layer_heap(cells, layer, part);
      Term row = term_select(state_heap(encoder, state, heap), address.block);
      state = state_with_row(encoder, state, heap, address.block,
                             store_in_row(encoder, row, address, value, layer, part));
    }
  } else if (type->kind == TYPE_ARRAY && type_cell_count(type) > SPELLED_OUT_CELLS) {
    state = store_by_formula(encoder, state, address, value, layer);
  } else if (type->kind == TYPE_ARRAY) {
    for (long k = 0; k < type->length; k++)
      state = store(encoder, state,
                    address_plus(address, scaled(number(encoder, k), type->element->size)),
                    value_element(encoder, value, number(encoder, k)), layer);
  }
  FOR_EACH(const Field, field, type->fields)
    state = store(encoder, state, address_of_field(encoder, address, field),
                  value_field(encoder, value, field), layer);
  return state;
}

static bool is_whole_variable(Encoder *encoder, Address address, const Type *type) {
  const Block *block = block_info(encoder, address.block);
  return block && block->variable && !address.bit_field &&
         type_equal(block->variable->type, type) && address.byte_offset == number(encoder, 0);
}

// In this form, a call can tell at once that it is passed nothing unset.
static const State *with_block_set(Encoder *encoder, const State *state, Term block,
                                   const Type *type) {
  FOR_EACH(const Cells, cells, cells_in(encoder, type))
    state = state_with_row(encoder, state, &cells->set, block,
                           term_constant_array(truth(encoder, true)));
  return state;
}

const State *encode_store(Encoder *encoder, const State *state, Address address, Value value) {
  provenance_keep(encoder, value, &address);
  if (!is_scalar(value.type) && !type_is_aggregate(value.type))
    refuse(encoder, "a write to memory whose type is not modelled");
  if (value_is_all_set(value) && is_whole_variable(encoder, address, value.type))
    state = with_block_set(encoder, state, address.block, value.type);
  if (!value_is_all_set(value) || !is_block_set(encoder, state, address.block, value.type))
    state = store(encoder, state, address, value_set_bits(encoder, value), LAYER_SET_BITS);
  value.set = NULL;
  return store(encoder, state, address, value, LAYER_VALUES);
}

static bool is_table_of_literals(const Type *type, const Expr *array) {
  if (type->kind != TYPE_ARRAY || type->element->kind != TYPE_INT || type_holds_bool(type) ||
      array->kind != EXPR_AGGREGATE || array->count > type->length)
    return false;
  for (unsigned i = 0; i < array->count; i++)
    if (array->operands[i]->kind != EXPR_INTEGER || array->positions[i] != i)
      return false;
  return true;
}

Term row_of_literals(Encoder *encoder, const Type *type, const Expr *array) {
  if (!is_table_of_literals(type, array))
    return NULL;
  Term zero = number(encoder, 0), row = term_constant_array(zero);
  long count = type->length > SPELLED_OUT_CELLS ? array->count : type->length;
  for (long i = 0; i < count; i++) {
    Term literal =
        i < array->count ? term_integer(encoder->terms, array->operands[i]->integer) : zero;
    Address at = {zero, number(encoder, i * (long)type->element->size), NULL};
    row =
        store_in_row(encoder, row, at, (Value){type->element, 1, &literal, NULL}, LAYER_VALUES, 0);
  }
  return row;
}

const State *scratch_state(Encoder *encoder, Address *address) {
  *address = (Address){number(encoder, FIRST_PRIVATE_BLOCK * 2L), number(encoder, 0), NULL};
  Origin *origin = origin_new(encoder, "", false);
  origin->is_scratch = true;
  return state_of_origin(encoder, origin);
}
