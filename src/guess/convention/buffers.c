// Which length, end or terminator goes with each pointer that a caller provides.
#include "convention/library.h"

#include "analysis/leaves.h"
#include "convention/names.h"
#include "core/streams.h"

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

static bool looks_like_string(const Buffer *buffer) {
  const Cell *object = buffer->object;
  return holds_bytes(buffer) && (object->is_string || (object->is_scanned && object->meets_zero));
}

static bool is_related(const Cell *object, const Cell *number) {
  return cells_have(cells_or(object->offsets, cells_or(object->limits, object->guards)),
                    number->number);
}

// A pointer to one number that is written is a result, whatever follows it.
static bool may_have_length(const Buffer *buffer) {
  const Cell *object = buffer->object, *handle = handle_of(buffer->pointer);
  bool is_const = handle->place->kind == EXPR_VARIABLE && handle->place->variable->points_to_const;
  return buffer->kind == BUFFER_NEEDED ||
         (buffer->kind <= BUFFER_OBJECT && !object->is_stream &&
          object->type->kind != TYPE_FUNCTION &&
          (holds_bytes(buffer) || (is_const && object->type->kind != TYPE_STRUCT)));
}

// 0 if the number is not its length.
static unsigned score(const Pairing *pairing, const Buffer *buffer, const Cell *number) {
  const Cell *object = buffer->object;
  int own = position_beside(pairing, buffer->pointer, number),
      other = position_beside(pairing, number, buffer->pointer);
  if (own < 0 || other < 0 || !type_is_integral(number->type) || number->type->bits < 8 ||
      number == object || !is_provided(pairing->entry, number))
    return 0;
  NumberName name = name_of_number(name_of(number));
  bool follows = other == own + 1,
       is_kin = names_go_together(name_of(buffer->pointer), name_of(number));
  bool related = is_related(object, number);
  bool bounds = related && (number->is_tested || !cells_have(object->offsets, number->number));
  Pace pace = related ? sizes_pace(pairing->entry, buffer, number) : PACE_UNKNOWN;
  bool is_likely =
      name == NAMED_LENGTH ? related || is_kin || follows || other == own - 1
      : name == NAMED_COUNT
          ? (related ? bounds || pace != PACE_INDEX
                     : is_kin || (follows && (object->is_walked || holds_bytes(buffer))))
          : bounds && pace == PACE_EVEN && (name == NAMED_OTHERWISE || follows);
  if (!is_likely || (object->is_string && !related && !is_kin))
    return 0;
  return 1 + 16 * (is_kin && name >= NAMED_COUNT) + 8 * (name >= NAMED_COUNT) + 4 * follows +
         2 * related + (name == NAMED_LENGTH);
}

// --- One length, and the pointers that could have it ---

typedef struct {
  Buffer *buffer;
  unsigned score;
  Pace pace;
} Bid;

static void give_length(Buffer *buffer, const Cell *length) {
  buffer->kind = BUFFER_COUNTED;
  buffer->count = length->place;
  buffer->length = length;
}

static unsigned rank(const Bid *bid) {
  const Buffer *buffer = bid->buffer;
  return 256 * (bid->score > 16) + 128 * !looks_like_string(buffer) +
         64 * (bid->pace == PACE_EVEN) + 32 * (bid->pace != PACE_FIXED && bid->pace != PACE_OTHER) +
         16 * (!buffer->object->is_written && buffer->object->is_walked) + bid->score % 16;
}

static void share_length(const Cell *length, GArray *bids) {
  const Bid *home = NULL;
  for (unsigned i = 0; i < bids->len; i++) {
    const Bid *bid = &g_array_index(bids, Bid, i);
    home = !home || rank(bid) > rank(home) ? bid : home;
  }
  for (unsigned i = 0; i < bids->len; i++) {
    const Bid *bid = &g_array_index(bids, Bid, i);
    // It may count blocks or bits, or come after an offset.
    bool is_scaled = bid->pace == PACE_PRODUCT ||
                     (bid->pace == PACE_OTHER &&
                      (name_of_number(name_of(length)) != NAMED_LENGTH || bid->score % 8 < 5));
    if (bid == home ? !is_scaled : bid->pace == PACE_EVEN && !looks_like_string(bid->buffer))
      give_length(bid->buffer, length);
    else if (bid == home)
      bid->buffer->length = length;
  }
}

static void pair_lengths(const Pairing *pairing) {
  const Entry *entry = pairing->entry;
  GHashTable *choices = arena_pointer_map(pairing->library->arena);
  FOR_EACH(Buffer, buffer, entry->buffers) {
    unsigned best = 0;
    FOR_EACH(Cell, number, may_have_length(buffer) ? entry->usage->cells : NULL) {
      unsigned own = number->place ? score(pairing, buffer, number) : 0;
      if (own > best)
        g_hash_table_insert(choices, buffer, number);
      best = MAX(best, own);
    }
  }
  FOR_EACH(const Cell, number, entry->usage->cells) {
    g_autoptr(GArray) bids = g_array_new(false, false, sizeof(Bid));
    FOR_EACH(Buffer, buffer, entry->buffers)
      if (g_hash_table_lookup(choices, buffer) == number)
        g_array_append_val(bids, ((Bid){buffer, score(pairing, buffer, number),
                                        sizes_pace(entry, buffer, number)}));
    share_length(number, bids);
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
    FOR_EACH(Buffer, end, pairing->entry->buffers) {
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
  Buffer buffer = {
      pointer,
      object,
      object->type->kind == TYPE_FUNCTION
          ? pointer->place
          : phrase_seen_as(library->program, pointer->place, object->type),
      object->is_walked && (object->is_read || object->is_written || !is_opaque) ? BUFFER_NEEDED
      : is_opaque                                                                ? BUFFER_OPAQUE
                                                                                 : BUFFER_OBJECT,
      .is_nullable = cell_may_be_null(object),
      .is_written = object->is_written || object->is_freed ||
                    (object->kept_in->len > 0 && parameter && !parameter->points_to_const)};
  if (parameter && parameter->declared_length > 0) {
    buffer.kind = BUFFER_COUNTED;
    buffer.count = expr_small(library->arena, (long)parameter->declared_length);
  }
  sizes_find_uses(library, pairing->entry, &buffer);
  list_add(pairing->entry->buffers, arena_copy(library->arena, &buffer, sizeof buffer));
}

// A loop that nothing but the text itself stops can only be meant for a string.
static bool is_string(const Pairing *pairing, const Buffer *buffer) {
  const Type *element = buffer->pointer->type->element;
  return looks_like_string(buffer) ||
         (holds_bytes(buffer) && g_strcmp0(element->name, "char") == 0 &&
          buffer->object->is_scanned && !sizes_by_checks(pairing->library, pairing->entry, buffer));
}

void buffers_find(const Library *library, Entry *entry) {
  Pairing pairing = {library, entry};
  FOR_EACH(const Cell, cell, entry->usage->cells)
    if (cell->target && is_provided(entry, cell))
      add_buffer(&pairing, cell);
  pair_ends(&pairing);
  pair_lengths(&pairing);
  FOR_EACH(Buffer, buffer, entry->buffers)
    if (buffer->kind == BUFFER_NEEDED && is_string(&pairing, buffer))
      buffer->kind = BUFFER_STRING;
}
