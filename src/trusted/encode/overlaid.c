// Not all bytes are a value of a _Bool or of a pointer. What the function receives, and what
// contracts leave, is taken to suit its type unless something says otherwise.
#include "core/derivation.h"
#include "encode/havoc.h"
#include "encode/memo.h"
#include "encode/stored_types.h"

// So many visits cost as much as making a term.
enum { VISITS_PER_TERM = 16 };

typedef struct {
  Encoder *encoder;
  const State *state;
  Address address;
  GHashTable *known; // a heap or row to the answer
} BitSearch;

// Term: the named heaps and rows that lie under all the stores of `array`.
static void find_underlying(Encoder *encoder, Term array, GPtrArray *found, GHashTable *seen) {
  if (array->sort->kind != SORT_ARRAY || !g_hash_table_add(seen, (void *)array))
    return;
  const RowChange *change = g_hash_table_lookup(encoder->row_changes, array);
  if (change)
    find_underlying(encoder, change->old, found, seen);
  if (g_hash_table_contains(encoder->rewritten_rows, array))
    return;
  if (array->kind == TERM_APPLY)
    list_add(found, array);
  for (unsigned i = 0; i < array->count; i++)
    find_underlying(encoder, array->arguments[i], found, seen);
}

typedef struct {
  Term row;
  GPtrArray *cells; // Term: those of the row that are read, outside quantifiers
} CellSearch;

static bool find_cell(Term term, void *data) {
  const CellSearch *search = data;
  if (term->kind == TERM_SELECT && term->arguments[0] == search->row)
    list_add(search->cells, term);
  return !term_is_binder(term) && term->id > search->row->id;
}

// The fact, with the byte's lowest bit in place of the byte. True if it does not read the byte.
static Term with_bit(Encoder *encoder, Term fact, Term byte) {
  g_autoptr(GPtrArray) cells = g_ptr_array_new();
  g_autoptr(GPtrArray) bits = g_ptr_array_new();
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  if (byte->kind == TERM_SELECT)
    term_walk(fact, seen, find_cell, &(CellSearch){byte->arguments[0], cells});
  else
    list_add(cells, byte);
  // The substitution below builds again most of what was visited.
  encoder->rule_work += g_hash_table_size(seen) / (cells->len ? 1 : VISITS_PER_TERM);
  FOR_EACH(const struct TermNode, cell, cells)
    list_add(bits, term_ite(cell == byte ? truth(encoder, true)
                                         : term_equal(cell->arguments[1], byte->arguments[1]),
                            term_wrap(cell, 1, false), cell));
  Term changed = cells->len ? term_substitute(fact, cells->len, (const Term *)cells->pdata,
                                              (const Term *)bits->pdata)
                            : fact;
  return changed == fact ? truth(encoder, true) : changed;
}

// Whether all that is known would hold of the byte's lowest bit alone, as it does if the byte has
// only been read as a _Bool.
static Term may_be_bit(Encoder *encoder, Term byte) {
  static const char memo_key;
  Memo *memo = encoder_memo(encoder, (MemoKey){{&memo_key, byte}});
  memo->term = memo->term ? memo->term : truth(encoder, true);
  for (; memo->progress < encoder->facts->len; memo->progress++) {
    Term undecided = undecided_past_limit(encoder);
    if (undecided)
      return undecided;
    memo->term =
        term_and(memo->term, with_bit(encoder, encoder->facts->pdata[memo->progress], byte));
  }
  return term_and(with_bit(encoder, term_and(encoder->path, encoder->expansion_guard), byte),
                  memo->term);
}

// Not if it is a constant, or a variable that was not declared to hold a _Bool and was given none.
static Term may_hold_bool(Encoder *encoder, Term own) {
  Term all = truth(encoder, true);
  const GPtrArray *converted = encoder->converted_blocks;
  for (unsigned i = 0; i <= converted->len; i++) {
    Term block = i < converted->len ? converted->pdata[i] : own;
    const Block *info = block_info(encoder, block);
    const Variable *variable = info ? info->variable : NULL;
    if (variable && ((variable->read_only && variable->initializer) ||
                     !(type_holds_bool(variable->type) || stored_types_hold_bool(encoder, block))))
      all = term_and(all, term_not(term_equal(own, block)));
  }
  return all;
}

static Term byte_in(Term array, Address address) {
  return array->sort->element->kind == SORT_ARRAY
             ? cell_of(array, address.block, address.byte_offset)
             : term_select(array, address.byte_offset);
}

static Term is_bit(Encoder *encoder, const State *state, Term array, Address address,
                   unsigned copies);

// Whether the byte is one that was there to begin with, or was left by a change to a bit.
static Term is_inherited_bit(const BitSearch *search, Term array, unsigned copies) {
  Encoder *encoder = search->encoder;
  Term any = g_hash_table_lookup(search->known, array);
  if (any)
    return any;
  Term byte = byte_in(array, search->address);
  any = term_less_equal(byte, number(encoder, 1));
  for (unsigned i = 0; i < copies && any->kind != TERM_TRUE; i++) {
    const CopiedByte *copy = encoder->copied_bytes->pdata[i];
    if (term_contains(array, copy->byte))
      any =
          term_or(any, term_and(term_equal(byte, copy->byte),
                                copy->row ? is_bit(encoder, search->state, copy->row, copy->from, i)
                                          : may_be_bit(encoder, copy->byte)));
  }
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) underlying = g_ptr_array_new();
  Origin *origin = search->state->origin;
  if (origin->is_initial)
    g_hash_table_add(seen, (void *)state_heap(encoder, state_of_origin(encoder, origin),
                                              &encoder->bytes->values[0]));
  if (any->kind != TERM_TRUE)
    find_underlying(encoder, array, underlying, seen);
  encoder->rule_work += underlying->len;
  FOR_EACH(const struct TermNode, named, underlying) {
    Term other = byte_in(named, search->address);
    const RowChange *change = g_hash_table_lookup(encoder->row_changes, named);
    Term conjuncts[] = {term_equal(byte, other), may_hold_bool(encoder, search->address.block),
                        may_be_bit(encoder, other),
                        change ? is_inherited_bit(search, change->old, copies)
                               : truth(encoder, true)};
    any = term_or(any, term_all(encoder->terms, G_N_ELEMENTS(conjuncts), conjuncts));
  }
  g_hash_table_insert(search->known, (void *)array, (void *)any);
  return any;
}

// `array` is a heap or a row, into which only the first `copies` of the copied bytes can have gone.
static Term is_bit(Encoder *encoder, const State *state, Term array, Address address,
                   unsigned copies) {
  g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
  return is_inherited_bit(&(BitSearch){encoder, state, address, known}, array, copies);
}

// A pointer or a number that the function has stored must be as aligned as a conversion would ask.
static Term is_aligned_word(Encoder *encoder, Term lowest, const Type *pointee, GHashTable *known) {
  Term answer = g_hash_table_lookup(known, lowest);
  if (answer)
    return answer;
  const Value *word = g_hash_table_lookup(encoder->stored_words, lowest);
  if (lowest->kind == TERM_INTEGER || (word && word->type->kind != TYPE_POINTER))
    answer =
        term_equal(term_mod(lowest, number_unsigned(encoder, MIN(pointee->align, UCHAR_MAX + 1))),
                   number(encoder, 0));
  else if (word && word->type->element->align < pointee->align)
    answer = is_aligned_for(encoder, value_address(encoder, *word), pointee, true);
  else if (!word && lowest->kind == TERM_ITE)
    answer = term_ite(lowest->arguments[0],
                      is_aligned_word(encoder, lowest->arguments[1], pointee, known),
                      is_aligned_word(encoder, lowest->arguments[2], pointee, known));
  else
    answer = truth(encoder, true);
  g_hash_table_insert(known, (void *)lowest, (void *)answer);
  return answer;
}

Term holds_value(Encoder *encoder, const State *state, Address address, const Type *type) {
  if (cells_of(encoder, (Leaf){type, false}) != encoder->bytes)
    return truth(encoder, true);
  Term undecided = undecided_past_limit(encoder);
  if (undecided)
    return undecided;
  if (type->kind != TYPE_POINTER)
    return is_bit(encoder, state,
                  state_row(encoder, state, &encoder->bytes->values[0], address.block), address,
                  encoder->copied_bytes->len);
  g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
  return is_aligned_word(encoder, lowest_byte(encoder, state, address, type), type->element, known);
}
