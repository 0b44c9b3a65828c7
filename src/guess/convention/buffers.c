// Which length, end or terminator goes with each pointer that a caller provides.
#include "convention/library.h"

#include "analysis/leaves.h"
#include "convention/names.h"
#include "core/streams.h"
#include "infer/uses.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  const Library *library;
  Entry *entry;
} Pairing;

// The parameter or member that stands for the cell among its neighbours: `len` for `*len`.
static const Cell *handle_of(const Cell *cell) {
  return cell->pointer ? cell->pointer : cell;
}

static const char *name_of(const Cell *cell) {
  cell = handle_of(cell);
  return cell->field                          ? cell->field->name
         : cell->place->kind == EXPR_VARIABLE ? cell->place->variable->name
                                              : NULL;
}

// Among the parameters, or among the members of one struct. Negative if they are not neighbours.
static int position_beside(const Pairing *pairing, const Cell *cell, const Cell *other) {
  cell = handle_of(cell);
  unsigned position = 0;
  if (cell->outer != handle_of(other)->outer || cell->pointer)
    return -1;
  if (cell->outer)
    return (int)cell->field->index;
  return g_ptr_array_find(pairing->entry->function->parameters, cell->place->variable, &position)
             ? (int)position
             : -1;
}

static bool is_provided(const Entry *entry, const Cell *cell) {
  return cell->is_input && cell_is_single(cell) && !entry_owner(entry, cell) &&
         (cell->is_read_first ||
          (!cell_parent(cell) && cell->place->variable->kind == VARIABLE_PARAMETER));
}

static bool holds_bytes(const Buffer *buffer) {
  return buffer->place->type->element->size == 1 && buffer->place->type->element->kind == TYPE_INT;
}

static bool holds_text(const Buffer *buffer) {
  return holds_bytes(buffer) && g_strcmp0(buffer->pointer->type->element->name, "char") == 0;
}

static bool looks_like_string(const Buffer *buffer) {
  const Cell *object = buffer->object;
  return holds_bytes(buffer) && (object->is_string || (object->is_scanned && object->meets_zero));
}

static bool is_related(const Cell *object, const Cell *number) {
  return cells_have(cells_or(object->offsets, cells_or(object->limits, object->guards)),
                    number->number);
}

static bool is_in_precondition(const Entry *entry, const Buffer *buffer) {
  FOR_EACH(const Clause, clause, entry->written ? entry->written->requires : NULL)
    if (form_has(clause->predicate, buffer->pointer->place))
      return true;
  return false;
}

// A pointer to one number that is written is a result, whatever follows it.
static bool may_have_length(const Buffer *buffer) {
  const Cell *object = buffer->object, *handle = handle_of(buffer->pointer);
  bool is_const = handle->place->kind == EXPR_VARIABLE && handle->place->variable->points_to_const;
  // As a packet is, that is read through the struct of its header.
  bool is_untyped_input = buffer->pointer->type->element->kind == TYPE_VOID && is_const;
  return buffer->kind == BUFFER_NEEDED || (buffer->kind == BUFFER_OBJECT && is_untyped_input) ||
         (buffer->kind <= BUFFER_OBJECT && !object->is_stream &&
          object->type->kind != TYPE_FUNCTION &&
          (holds_bytes(buffer) || (is_const && object->type->kind != TYPE_STRUCT)));
}

// --- Lengths ---

// What speaks for a number's being a buffer's length.
typedef struct {
  Buffer *buffer;
  const Cell *number; // NULL if too little does
  NumberName name;
  Pace pace;
  bool is_kin, follows, is_related;
  bool is_start;    // of a walk that ends at a fixed place
  bool is_capacity; // by its use alone
} Bid;

// As a header holds the length of what follows it.
static bool is_recorded(const Bid *bid) {
  return !bid->is_kin && cells_have(bid->buffer->object->recorded, bid->number->number);
}

static bool is_only_recorded(const Bid *bid) {
  const Cell *object = bid->buffer->object;
  return is_recorded(bid) && bid->pace != PACE_EVEN &&
         !cells_have(cells_or(object->offsets, object->limits), bid->number->number);
}

static bool is_named_after(const Bid *bid) {
  return bid->follows && bid->name == NAMED_LENGTH;
}

// Nothing but its place ties it to the buffer, and the code has another use for it.
static bool serves_elsewhere(const Entry *entry, const Bid *bid) {
  bool is_stored = false;
  FOR_EACH(const Cell, cell, entry->usage->cells)
    is_stored |= cell->is_input && cell != bid->number &&
                 cells_have(cell->stored.numbers, bid->number->number);
  return (bid->number->is_allocated || (is_stored && !bid->number->is_tested)) &&
         !bid->is_related && !bid->is_kin && bid->buffer->object->kept_in->len == 0 &&
         !bid->buffer->object->is_remembered;
}

static bool is_likely(const Bid *bid, bool precedes) {
  const Cell *object = bid->buffer->object, *number = bid->number;
  bool bounds =
      bid->is_related && (number->is_tested || !cells_have(object->offsets, number->number));
  if (bid->is_start ||
      (object->is_string && !bid->is_related && !bid->is_kin &&
       !(is_named_after(bid) && number->is_tested)) ||
      (is_only_recorded(bid) && !number->is_tested))
    return false;
  switch (bid->name) {
  case NAMED_LENGTH: return bid->is_related || bid->is_kin || bid->follows || precedes;
  case NAMED_COUNT:
    return bid->is_related
               ? bounds || bid->pace != PACE_INDEX || cells_count(object->rivals) > 0
               : bid->is_kin ||
                     (bid->follows && (object->is_walked || holds_bytes(bid->buffer) ||
                                       bid->buffer->pointer->type->element->kind == TYPE_VOID));
  default:
    return bounds && bid->pace == PACE_EVEN && (bid->name == NAMED_OTHERWISE || bid->follows);
  }
}

// Whatever its name, a number is an output's capacity if it only serves to test what the code goes
// on to fill that by.
static bool is_capacity(const Pairing *pairing, const Bid *bid) {
  const Entry *entry = pairing->entry;
  const Cell *object = bid->buffer->object, *number = bid->number;
  FOR_EACH(const Cell, cell, entry->usage->cells)
    if (cells_have(cells_or(cell->offsets, cell->stored.numbers), number->number) && cell != number)
      return false;
  bool is_size = !number->type->is_signed && number->type->size == bid->buffer->pointer->type->size;
  if (bid->follows && is_size && number->is_tested && object->is_walked && !object->is_string &&
      !cells_have(object->guards, number->number))
    return true;
  Cells fills = cells_or(object->offsets, cells_or(object->limits, object->guards));
  FOR_EACH_CELL(other, entry->usage, cells_and(number->compared, fills))
  if (other != number && !cells_have(object->guards, number->number))
    return object->is_written && object->is_walked;
  return false;
}

static Bid bid_for(const Pairing *pairing, Buffer *buffer, const Cell *number) {
  if (!type_is_integral(number->type) || number->type->bits < 8 || number == buffer->object ||
      !is_provided(pairing->entry, number))
    return (Bid){0};
  int own = position_beside(pairing, buffer->pointer, number),
      other = position_beside(pairing, number, buffer->pointer);
  Bid bid = {buffer,
             number,
             name_of_number(name_of(number)),
             PACE_UNKNOWN,
             false,
             other == own + 1,
             .is_related = is_related(buffer->object, number)};
  bid.is_kin =
      bid.name >= NAMED_COUNT && names_go_together(name_of(buffer->pointer), name_of(number));
  bid.is_capacity = bid.name == NAMED_OTHERWISE && is_capacity(pairing, &bid);
  bid.name = bid.is_capacity ? NAMED_LENGTH : bid.name;
  bid.is_related |= bid.is_capacity;
  bid.pace = bid.is_related ? sizes_pace(pairing->entry, buffer, number) : PACE_UNKNOWN;
  bid.is_start =
      bid.pace == PACE_FIXED && !bid.is_kin && !bid.is_capacity && sizes_start_at(buffer, number);
  return own >= 0 && other >= 0 && is_likely(&bid, other == own - 1) ? bid : (Bid){0};
}

// Among the numbers that one pointer could have.
static unsigned merit_of_number(const Bid *bid) {
  return bid->number ? 1 + 32 * bid->is_kin + 16 * (bid->name >= NAMED_COUNT) + 8 * bid->follows +
                           4 * bid->is_related + 2 * (bid->name == NAMED_LENGTH)
                     : 0;
}

// Among the pointers that could have one number.
static unsigned merit_of_pointer(const Bid *bid) {
  const Cell *object = bid->buffer->object;
  bool is_input = !object->is_written && object->is_walked;
  bool is_single = !object->is_walked && !bid->follows;
  bool is_text =
      looks_like_string(bid->buffer) && (holds_text(bid->buffer) || !is_named_after(bid));
  return 512 * bid->is_kin + 256 * !is_single + 128 * !is_recorded(bid) + 64 * !is_text +
         32 * (bid->pace == PACE_EVEN) +
         16 * (is_input && bid->is_related && bid->pace != PACE_FIXED) +
         8 * (bid->pace != PACE_FIXED && bid->pace != PACE_OTHER) + 4 * is_input +
         2 * bid->follows + bid->is_related;
}

// It may count blocks or bits, or come after an offset.
static bool is_in_other_units(const Entry *entry, const Bid *bid) {
  if (bid->follows && !bid->buffer->is_written &&
      sizes_add_lengths(entry, bid->buffer, bid->number))
    return false;
  bool is_its_own =
      (bid->follows || bid->is_kin) &&
      (bid->name == NAMED_LENGTH || (bid->name == NAMED_COUNT && !holds_bytes(bid->buffer)));
  return !bid->is_capacity &&
         (bid->pace == PACE_PRODUCT || (bid->pace == PACE_OTHER && !is_its_own));
}

// Two pointers that the code compares may be one, and then have one length.
static bool shares_length(const Bid *bid, const Bid *home) {
  bool is_rival = cells_have(bid->buffer->object->rivals, home->buffer->object->number);
  return (bid->pace == PACE_EVEN || (is_rival && bid->pace == PACE_INDEX)) &&
         (!looks_like_string(bid->buffer) || (is_named_after(bid) && !holds_text(bid->buffer))) &&
         (!is_recorded(bid) || bid->follows);
}

// As a count of elements is followed by the size of one.
static bool is_first_of_two(const Pairing *pairing, const Bid *bid) {
  int position = position_beside(pairing, bid->number, bid->buffer->pointer);
  FOR_EACH(const Cell, cell,
           bid->buffer->pointer->type->element->kind == TYPE_VOID ? pairing->entry->usage->cells
                                                                  : NULL)
    if (type_is_integral(cell->type) && is_provided(pairing->entry, cell) &&
        name_of_number(name_of(cell)) >= NAMED_COUNT &&
        name_of_number(name_of(cell)) != bid->name &&
        abs(position_beside(pairing, cell, bid->buffer->pointer) - position) == 1 &&
        bid->buffer->object->kept_in->len > 0)
      return true;
  return false;
}

static bool is_uncertain(const Pairing *pairing, const Bid *bid, const Bid *home) {
  const Entry *entry = pairing->entry;
  return (bid == home ? is_only_recorded(bid) : is_recorded(bid)) ||
         (bid->is_capacity && !bid->follows) || serves_elsewhere(entry, bid) ||
         is_first_of_two(pairing, bid) ||
         (bid->buffer->object->is_string && !bid->is_related && !bid->is_kin);
}

static void share_length(const Pairing *pairing, const Cell *length, const GArray *bids) {
  const Bid *first = (const Bid *)bids->data, *home = NULL;
  for (const Bid *bid = first; bid < first + bids->len; bid++)
    if (bid->number == length && (!home || merit_of_pointer(bid) > merit_of_pointer(home)))
      home = bid;
  for (const Bid *bid = first; bid < first + bids->len; bid++) {
    if (bid->number != length)
      continue;
    if (bid == home)
      bid->buffer->length = length;
    if (bid == home ? is_in_other_units(pairing->entry, bid) : !shares_length(bid, home))
      continue;
    bid->buffer->is_uncertain = is_uncertain(pairing, bid, home);
    bid->buffer->kind = BUFFER_COUNTED;
    bid->buffer->count = length->place;
    if (bid->buffer->pointer->type->element->kind == TYPE_VOID)
      bid->buffer->place =
          phrase_seen_as(pairing->library->program, bid->buffer->pointer->place, type_void());
    bid->buffer->length = length;
  }
}

static void pair_lengths(const Pairing *pairing) {
  const Entry *entry = pairing->entry;
  g_autoptr(GArray) bids = g_array_new(false, false, sizeof(Bid));
  FOR_EACH(Buffer, buffer, entry->buffers) {
    Bid best = {0};
    FOR_EACH(const Cell, number,
             may_have_length(buffer) && !is_in_precondition(entry, buffer) ? entry->usage->cells
                                                                           : NULL) {
      Bid bid = bid_for(pairing, buffer, number);
      best = merit_of_number(&bid) > merit_of_number(&best) ? bid : best;
    }
    if (best.number)
      g_array_append_val(bids, best);
  }
  FOR_EACH(const Cell, number, bids->len > 0 ? entry->usage->cells : NULL)
    share_length(pairing, number, bids);
}

// The number so many places after the pointer, if it has that kind of name.
static const Cell *number_after(const Pairing *pairing, const Buffer *buffer, int places,
                                NumberName name) {
  FOR_EACH(const Cell, cell, pairing->entry->usage->cells) {
    if (!type_is_integral(cell->type) || !is_provided(pairing->entry, cell))
      continue;
    int own = position_beside(pairing, buffer->pointer, cell);
    if (own >= 0 && position_beside(pairing, cell, buffer->pointer) == own + places)
      return name_of_number(name_of(cell)) == name ? cell : NULL;
  }
  return NULL;
}

// An array that is passed as to qsort does not grow because the code uses the element after its
// last. A count that has a name of one letter, or is tested against a capacity, may be an index.
static void limit_to_elements(const Pairing *pairing, Buffer *buffer) {
  const Demands *demands = pairing->entry->demands;
  const Cell *count = number_after(pairing, buffer, 1, NAMED_COUNT),
             *size = number_after(pairing, buffer, 2, NAMED_LENGTH);
  if (!count || !size || strlen(name_of(count)) == 1 ||
      cells_count(cells_and(count->compared, cells_not(cells_of(count->number)))) > 0)
    return;
  FOR_EACH(const Use, use, buffer->uses) {
    const Expr *last =
        use->kind <= USE_SPAN ? demand_bound(demands, use->demand, use->index).last : NULL;
    Affine sum = affine_of(pairing->library->arena, last);
    for (unsigned i = 0; i < affine_count(sum) && affine_factor(sum, size->place) > 0; i++) {
      const Expr *atom = affine_atom(sum, i);
      if (atom->kind != EXPR_MULTIPLY || !form_has(atom, count->place) ||
          !form_has(atom, size->place) || atom->operands[0]->count + atom->operands[1]->count > 0)
        continue;
      buffer->kind = BUFFER_COUNTED;
      buffer->count = atom;
      buffer->length = count;
      buffer->is_uncertain = true;
    }
  }
}

// --- Ends ---

static bool is_end_of(const Pairing *pairing, const Buffer *end, const Buffer *start) {
  int own = position_beside(pairing, start->pointer, end->pointer),
      other = position_beside(pairing, end->pointer, start->pointer);
  if (own < 0 || other < 0 || end == start || start->kind == BUFFER_END || start->count ||
      !type_equal(start->pointer->type, end->pointer->type))
    return false;
  bool is_named = name_says_end(name_of(end->pointer));
  bool are_ordered = cells_have(start->object->ends, end->object->number) ||
                     cells_have(end->object->ends, start->object->number);
  bool is_idle = !end->object->is_read && !end->object->is_written;
  if (name_says_end(name_of(start->pointer)))
    return false;
  return is_named ? are_ordered || (other == own + 1 && is_idle)
                  : are_ordered && is_idle && other > own;
}

static void pair_ends(const Pairing *pairing) {
  FOR_EACH(Buffer, start, pairing->entry->buffers)
    FOR_EACH(Buffer, end,
             is_in_precondition(pairing->entry, start) ? NULL : pairing->entry->buffers) {
      if (!is_end_of(pairing, end, start))
        continue;
      end->kind = BUFFER_END;
      start->kind = BUFFER_COUNTED;
      start->length = end->pointer;
      start->is_written |= end->is_written;
      start->count = expr_binary(pairing->library->arena, EXPR_SUBTRACT, type_integer(),
                                 phrase_seen_as(pairing->library->program, end->pointer->place,
                                                start->place->type->element),
                                 start->place);
    }
}

// --- The whole ---

static void add_buffer(const Pairing *pairing, const Cell *pointer) {
  const Library *library = pairing->library;
  const Cell *object = pointer->target;
  const Variable *parameter =
      pointer->place->kind == EXPR_VARIABLE ? pointer->place->variable : NULL;
  bool is_opaque = type_is_blind(object->type) || object->type->kind == TYPE_FUNCTION ||
                   object->type->kind == TYPE_OPAQUE || type_is_stream(pointer->type);
  Buffer buffer = {pointer,
                   object,
                   object->type->kind == TYPE_FUNCTION
                       ? pointer->place
                       : phrase_seen_as(library->program, pointer->place, object->type),
                   object->is_walked && (object->is_read || object->is_written || !is_opaque)
                       ? BUFFER_NEEDED
                   : is_opaque ? BUFFER_OPAQUE
                               : BUFFER_OBJECT,
                   .is_nullable = cell_may_be_null(object),
                   .is_written = object->is_written || object->is_freed ||
                                 ((object->kept_in->len > 0 || object->is_remembered) &&
                                  parameter && !parameter->points_to_const)};
  // How much of it the other functions will use is not known here.
  if (buffer.kind == BUFFER_OBJECT && object->is_remembered && object->type->kind != TYPE_STRUCT)
    buffer.kind = BUFFER_NEEDED;
  if (parameter && parameter->declared_length > 0) {
    buffer.kind = BUFFER_COUNTED;
    buffer.count = expr_small(library->arena, (long)parameter->declared_length);
  }
  sizes_find_uses(library, pairing->entry, &buffer);
  list_add(pairing->entry->buffers, arena_copy(library->arena, &buffer, sizeof buffer));
}

// A loop that nothing but the text itself stops can only be meant for a string.
static bool is_string(const Pairing *pairing, const Buffer *buffer) {
  return looks_like_string(buffer) || (holds_text(buffer) && buffer->object->is_scanned &&
                                       !sizes_by_checks(pairing->library, pairing->entry, buffer));
}

// It is read only at an index that is passed in, and at fixed distances after that.
static bool is_read_from_index(const Buffer *buffer) {
  bool has_start = false;
  FOR_EACH(const Use, use, cells_count(buffer->object->offsets) == 1 ? buffer->uses : NULL) {
    if (use->kind > USE_MOVE || affine_count(use->index) != 1 ||
        affine_factor_at(use->index, 0) != 1 || affine_offset(use->index) < 0 ||
        affine_atom(use->index, 0)->kind != EXPR_VARIABLE ||
        affine_atom(use->index, 0)->variable->kind != VARIABLE_PARAMETER)
      return false;
    has_start |= affine_offset(use->index) == 0;
  }
  return has_start;
}

// Text that decides how far it is read may be a string, or a field of a fixed width. A fixed size
// would assume the short strings away.
static void find_string(const Pairing *pairing, Buffer *buffer) {
  const Cell *object = buffer->object;
  if (is_string(pairing, buffer)) {
    buffer->kind = BUFFER_STRING;
  } else if ((holds_text(buffer) || (holds_bytes(buffer) && object->meets_zero)) &&
             object->is_steered && !object->is_written && cells_count(object->offsets) == 0) {
    buffer->kind = BUFFER_STRING;
    buffer->is_uncertain = !object->meets_zero || !holds_text(buffer);
  } else if (holds_text(buffer) && object->meets_zero && object->is_steered &&
             !object->is_written && is_read_from_index(buffer)) {
    buffer->kind = BUFFER_STRING;
    buffer->is_uncertain = true;
  }
}

void buffers_find(const Library *library, Entry *entry) {
  Pairing pairing = {library, entry};
  FOR_EACH(const Cell, cell, entry->usage->cells)
    if (cell->target && is_provided(entry, cell))
      add_buffer(&pairing, cell);
  pair_ends(&pairing);
  pair_lengths(&pairing);
  FOR_EACH(Buffer, buffer, entry->buffers)
    if (buffer->kind == BUFFER_NEEDED && buffer->pointer->type->element->kind == TYPE_VOID &&
        holds_bytes(buffer))
      limit_to_elements(&pairing, buffer);
  FOR_EACH(Buffer, buffer, entry->buffers)
    if (buffer->kind == BUFFER_NEEDED && !buffer->length)
      find_string(&pairing, buffer);
}

static const Expr *reach_of(const Program *program, const Buffer *buffer) {
  bool is_row = buffer->kind != BUFFER_OBJECT && (!buffer->is_written || buffer->length);
  return is_row ? phrase_block(program, buffer->place) : buffer->place;
}

const Expr *buffers_apart(const Program *program, const Buffer *a, const Buffer *b) {
  if (a->kind == BUFFER_OPAQUE || b->kind == BUFFER_OPAQUE || a->kind == BUFFER_END ||
      b->kind == BUFFER_END || (!a->is_written && !b->is_written))
    return NULL;
  return expr_test(program->arena, EXPR_SEPARATED, reach_of(program, a->is_written ? a : b),
                   reach_of(program, a->is_written ? b : a));
}
