// The conventions on a function's arguments, as predicates.
#include "convention/library.h"

#include "analysis/leaves.h"
#include "core/streams.h"
#include "infer/extents.h"

enum { AMPLE = 4096 };

typedef struct {
  Library *library;
  Entry *entry;
  Arena *arena;
} Drafter;

// `predicate` speaks of what lies behind the cell, so only where the pointers on the way are there.
static const Expr *if_there(Arena *arena, const Cell *cell, const Expr *predicate) {
  for (; cell; cell = cell_parent(cell))
    if (cell->pointer && cell_may_be_null(cell))
      predicate = phrase_if_not_null(arena, cell->pointer->place, predicate);
  return predicate;
}

static void expect(const Drafter *drafter, const Cell *of, const Expr *predicate) {
  forms_add(drafter->entry->requires, if_there(drafter->arena, of, predicate));
}

static void doubt(const Drafter *drafter, const Cell *cell) {
  drafter->entry->vague = cells_or(drafter->entry->vague, cells_of(cell->number));
  drafter->library->has_vague_global |= cell->is_remembered && cell->pointer;
  FOR_EACH(const Field, field, cell->pointer ? cell->kept_in : NULL)
    list_add(drafter->library->vague, field);
}

static void describe_length(const Drafter *drafter, const Buffer *buffer) {
  Arena *arena = drafter->arena;
  const Cell *length = buffer->length;
  long most = MOST_BYTES / (long)buffer->place->type->element->size;
  if (length->type->kind == TYPE_POINTER) {
    expect(drafter, buffer->object,
           expr_test(arena, EXPR_LESS_EQUAL, buffer->pointer->place, length->place));
    expect(drafter, buffer->object, phrase_at_most(arena, buffer->count, most));
    return;
  }
  if (length->type->is_signed && !length->may_be_negative)
    expect(drafter, length, expr_test(arena, EXPR_LESS_EQUAL, expr_small(arena, 0), length->place));
  if (!length->may_be_huge && (length->type->bits > 32 ||
                               (1L << (length->type->bits - length->type->is_signed)) - 1 > most))
    expect(drafter, length, phrase_at_most(arena, length->place, most));
}

static void describe_string(const Drafter *drafter, const Buffer *buffer, const Expr *premise) {
  const Program *program = drafter->library->program;
  Arena *arena = drafter->arena;
  const Expr *parts[] = {extent_string(arena, program, buffer->place, buffer->is_written),
                         form_test(arena, EXPR_LESS, phrase_strlen(program, buffer->place),
                                   expr_small(arena, MOST_BYTES))};
  for (unsigned i = 0; i < G_N_ELEMENTS(parts); i++)
    expect(drafter, buffer->object,
           premise && parts[i] ? expr_test(arena, EXPR_IMPLIES, premise, parts[i]) : parts[i]);
  if (!parts[0])
    doubt(drafter, buffer->object);
}

// Code may take a negative length or none for a sign that it is given a string.
static void describe_string_with_length(const Drafter *drafter, const Buffer *buffer) {
  FOR_EACH(const Use, use, buffer->uses)
    FOR_EACH(const Expr, condition, use->kind == USE_STRING ? use->demand->conditions : NULL)
      if (form_is_comparison(condition) && expr_equal(condition->operands[0], buffer->count) &&
          condition->operands[1]->kind == EXPR_INTEGER && condition->kind != EXPR_NOT_EQUAL &&
          condition->kind != EXPR_GREATER && condition->kind != EXPR_GREATER_EQUAL) {
        describe_string(drafter, buffer, condition);
        return;
      }
  // As with strlcat, it may be meant to be both.
  if (buffer->is_written)
    doubt(drafter, buffer->object);
}

static void describe_counted(const Drafter *drafter, const Buffer *buffer) {
  Arena *arena = drafter->arena;
  const Cell *length = buffer->length;
  if (length)
    describe_length(drafter, buffer);
  if (length && !buffer->is_nullable)
    expect(drafter, buffer->object, phrase_not_null(arena, buffer->pointer->place));
  expect(drafter, buffer->object,
         if_there(arena, length,
                  phrase_valid(arena, buffer->place, buffer->count, buffer->is_written)));
  if (buffer->object->kept_in->len > 0 || buffer->object->is_remembered)
    forms_add(drafter->entry->ends, phrase_ends_at(arena, buffer->place, buffer->count));
  if (buffer->object->is_string && length)
    describe_string_with_length(drafter, buffer);
}

static bool describe_needed(const Drafter *drafter, const Buffer *buffer) {
  doubt(drafter, buffer->object);
  const GPtrArray *predicates = sizes_by_checks(drafter->library, drafter->entry, buffer);
  if (!buffer->is_nullable && !(predicates && predicates->len == 1))
    expect(drafter, buffer->object, phrase_not_null(drafter->arena, buffer->pointer->place));
  FOR_EACH(const Expr, predicate, predicates)
    expect(drafter, buffer->object, predicate);
  return predicates != NULL;
}

// False if its size is still to be found.
static bool describe(const Drafter *drafter, const Buffer *buffer) {
  Arena *arena = drafter->arena;
  const Cell *object = buffer->object;
  const Expr *pointer = buffer->pointer->place;
  // Whether a member is of use may depend on the others.
  if (buffer->is_uncertain ||
      (buffer->pointer->outer && (buffer->kind != BUFFER_COUNTED || buffer->is_nullable)))
    doubt(drafter, object);
  if (object->is_freed)
    expect(drafter, object, expr_unary(arena, EXPR_FREEABLE, type_boolean(), pointer));
  if (object->alignment > buffer->place->type->element->align &&
      pointer->type->element->kind == TYPE_VOID && object->alignment > 1)
    expect(drafter, object, phrase_aligned(arena, pointer, object->alignment));
  switch (buffer->kind) {
  case BUFFER_OPAQUE:
    if (!buffer->is_nullable &&
        (pointer->type->element->kind != TYPE_VOID || object->is_stream || object->is_read))
      expect(drafter, object, phrase_not_null(arena, pointer));
    break;
  case BUFFER_OBJECT:
    expect(drafter, object, phrase_valid(arena, buffer->place, NULL, buffer->is_written));
    break;
  case BUFFER_COUNTED: describe_counted(drafter, buffer); break;
  case BUFFER_STRING: describe_string(drafter, buffer, NULL); break;
  case BUFFER_NEEDED: return describe_needed(drafter, buffer);
  case BUFFER_END: break;
  }
  return true;
}

static void describe_by_tests(const Drafter *drafter, const GPtrArray *unsized) {
  Arena *arena = drafter->arena;
  FOR_EACH(const Buffer, buffer, unsized) {
    GPtrArray *others = arena_list(arena);
    g_ptr_array_extend(others, drafter->entry->requires, NULL, NULL);
    FOR_EACH(const Buffer, other, unsized)
      if (other != buffer)
        list_add(others, phrase_valid(arena, other->place, expr_small(arena, AMPLE), true));
    bool is_used = buffer->object->is_read || buffer->object->is_written;
    const Expr *count = is_used && buffer->object->kept_in->len == 0
                            ? sizes_by_tests(drafter->library, drafter->entry, buffer, others)
                            : NULL;
    if (count)
      expect(drafter, buffer->object,
             phrase_valid(arena, buffer->place, count, buffer->is_written));
  }
}

// --- Overlap ---

static bool is_changed(const Cell *object) {
  return object->is_written || object->is_freed;
}

static bool may_clash(const Drafter *drafter, const Cell *a, const Cell *b) {
  const Program *program = drafter->library->program;
  bool are_kept = a->kept_in->len > 0 || b->kept_in->len > 0;
  if (!is_changed(a) && !is_changed(b) && !are_kept)
    return false;
  Heaps heaps[2];
  for (unsigned i = 0; i < 2; i++) {
    const Type *type = (i ? b : a)->type;
    heaps[i] = type_heaps(program, type_is_blind(type) ? type_byte() : type);
  }
  return are_kept || a->is_freed || b->is_freed || (heaps[0] & heaps[1]) ||
         drafter->entry->function->interface->views.bytes;
}

// NULL unless it is memory that other pointers may lead to as well.
static const Expr *pointer_to(const Drafter *drafter, const Cell *object) {
  if (!object->is_input || !object->place || object->outer || object->is_stream ||
      object->type->kind == TYPE_FUNCTION || object->type->kind == TYPE_OPAQUE ||
      !(object->is_read || is_changed(object) || object->kept_in->len > 0))
    return NULL;
  if (object->pointer)
    return cell_is_single(object->pointer) && !type_is_stream(object->pointer->type)
               ? object->pointer->place
               : NULL;
  const Variable *variable = object->place->variable;
  return variable->kind == VARIABLE_GLOBAL && variable_is_reachable(variable) &&
                 variable->in_memory && !variable->owner
             ? phrase_address(drafter->library->program, object->place)
             : NULL;
}

static const Subject *subject_holding(const Entry *entry, const Cell *object) {
  FOR_EACH(const Subject, subject, entry->subjects)
    if (subject->cell == object)
      return subject;
  return entry_owner(entry, object);
}

static bool may_be_null(const Entry *entry, const Cell *object) {
  return object->pointer && (cell_may_be_null(object) || entry_owner(entry, object));
}

static void keep_apart(const Drafter *drafter, const Cell *a, const Cell *b) {
  const Entry *entry = drafter->entry;
  const Expr *first = pointer_to(drafter, a), *second = pointer_to(drafter, b);
  const Subject *holder = subject_holding(entry, a);
  if (!first || !second || !(a->pointer || b->pointer) || !may_clash(drafter, a, b) ||
      cells_have(a->rivals, b->number) || (holder && holder == subject_holding(entry, b)))
    return;
  FOR_EACH(const Buffer, buffer, entry->buffers)
    if (buffer->kind == BUFFER_END && (buffer->object == a || buffer->object == b))
      return;
  bool are_single = !a->is_walked && !b->is_walked && !a->is_freed && !b->is_freed &&
                    !type_is_blind(first->type->element) && !type_is_blind(second->type->element) &&
                    a->kept_in->len + b->kept_in->len == 0;
  const Expr *apart = are_single ? expr_test(drafter->arena, EXPR_SEPARATED, first, second)
                                 : phrase_apart(drafter->library->program, first, second);
  if (may_be_null(entry, a) && may_be_null(entry, b))
    apart = phrase_if_not_null(drafter->arena, first, apart);
  forms_add(entry->outer,
            if_there(drafter->arena, a->pointer, if_there(drafter->arena, b->pointer, apart)));
}

// --- The whole ---

static bool is_described(const Entry *entry, const Cell *cell) {
  FOR_EACH(const Buffer, buffer, entry->buffers)
    if (buffer->object == cell || buffer->length == cell)
      return true;
  return false;
}

static bool is_set_by_library(const Entry *entry, const Cell *cell) {
  const Subject *owner = entry_owner(entry, cell);
  const Cell *object = cell_object(cell->pointer ? cell->pointer : cell);
  return owner && (owner->cell ? object == cell_object(owner->cell) : !object->pointer);
}

// What lies in a struct that the caller fills in may have to be consistent in ways that no
// convention tells.
static void doubt_the_rest(const Drafter *drafter) {
  const Entry *entry = drafter->entry;
  doubt(drafter, entry->usage->beyond);
  FOR_EACH(const Cell, cell, entry->usage->cells) {
    bool is_global = cell->place && cell->place->kind == EXPR_VARIABLE &&
                     cell->place->variable->kind == VARIABLE_GLOBAL;
    bool is_member = (cell->outer || is_global) && !type_is_aggregate(cell->type) &&
                     cell->is_read_first && !cell_object(cell)->is_walked &&
                     cell->type->kind != TYPE_POINTER;
    if (cell->is_input && (cell->pointer || is_member) && !is_described(entry, cell) &&
        !is_set_by_library(entry, cell))
      doubt(drafter, cell);
  }
}

void arguments_describe(Library *library, Entry *entry) {
  Drafter drafter = {library, entry, library->arena};
  entry->demands = demands_of(library->arena, library->program, entry->function);
  buffers_find(library, entry);
  GPtrArray *unsized = arena_list(library->arena);
  FOR_EACH(const Buffer, buffer, entry->buffers)
    if (!describe(&drafter, buffer))
      list_add(unsized, buffer);
  if (!entry->is_helper)
    describe_by_tests(&drafter, unsized);
  const GPtrArray *cells = entry->usage->cells;
  for (unsigned i = 0; i < cells->len; i++)
    for (unsigned k = i + 1; k < cells->len; k++)
      keep_apart(&drafter, cells->pdata[i], cells->pdata[k]);
  trust_assertions(library, entry);
  trust_indexes(library, entry);
  doubt_the_rest(&drafter);
}
