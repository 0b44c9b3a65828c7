// Frames: what has changed since a snapshot, and whether a frame allows it.
#include "analysis/leaves.h"
#include "run/machine.h"

enum { MOST_CELLS = 4096 };

typedef struct {
  const Set *pointers;
  const Type *type;
  const Field *bit_field;
} Area;

struct Region {
  GArray *areas;
  GPtrArray *variables; // plain
  GPtrArray *anywhere;  // Type
  Concrete doubt;       // true, unless some location could not be evaluated
};

static void region_add(Region *region, const Scope *scope, const Expr *location);

static bool add_instance(const Scope *scope, void *data) {
  void **pair = data;
  region_add(pair[0], scope, pair[1]);
  return true;
}

static const Variable *plain_root(const Expr *location) {
  while ((location->kind == EXPR_FIELD || location->kind == EXPR_INDEX) &&
         expr_member_type(location->operands[0])->kind != TYPE_POINTER)
    location = location->operands[0];
  return location->kind == EXPR_VARIABLE && !location->variable->in_memory ? location->variable
                                                                           : NULL;
}

static void region_add(Region *region, const Scope *scope, const Expr *location) {
  Scope inner = *scope;
  const Variable *plain = plain_root(location);
  if (plain) {
    list_add(region->variables, plain);
  } else if (location->kind == EXPR_ANYWHERE) {
    list_add(region->anywhere, expr_member_type(location));
  } else if (location->kind == EXPR_UNION) {
    for (unsigned i = 0; i < location->count; i++)
      region_add(region, scope, location->operands[i]);
  } else if (location->kind == EXPR_AT && (inner.now = label_find(scope, location->label))) {
    region_add(region, &inner, location->operands[0]);
  } else if (location->kind == EXPR_COMPREHENSION) {
    void *pair[] = {region, (void *)location->operands[0]};
    Concrete ended_early = quantifier_search(scope, location->binders, location->operands[1], true,
                                             add_instance, pair);
    region->doubt = concrete_and(region->doubt, concrete_not(ended_early));
  } else {
    Concrete pointers = locate(scope, location);
    Area area = {set_of(scope->machine, pointers), expr_member_type(location),
                 lvalue_bit_field(location)};
    if (area.pointers)
      g_array_append_val(region->areas, area);
    else
      region->doubt = concrete_and(region->doubt, concrete_doubt(pointers, pointers));
  }
}

static Region region_new(const Scope *scope, const Frame *frame) {
  Region region = {g_array_new(FALSE, FALSE, sizeof(Area)), g_ptr_array_new(), g_ptr_array_new(),
                   concrete_integer(true)};
  FOR_EACH(const Expr, location, frame->locations)
    region_add(&region, scope, location);
  return region;
}

static void region_free(Region *region) {
  g_array_unref(region->areas);
  g_ptr_array_unref(region->variables);
  g_ptr_array_unref(region->anywhere);
}

// The bits of that byte which the area covers.
static uint8_t area_mask(const Machine *machine, const Area *area, const Object *object,
                         int64_t offset) {
  uint8_t mask = 0;
  for (size_t i = 0; i < area->pointers->count; i++) {
    const Progression *part = &area->pointers->parts[i];
    if (part->first.object != object || offset < part->first.number)
      continue;
    Wide index = MIN((offset - part->first.number) / part->stride, part->count - 1);
    Wide within = offset - progression_member(part, index).number;
    if (area->bit_field)
      mask |= bit_field_mask(machine, area->bit_field, (int64_t)within);
    else if (within < area->type->size ||
             (area->type->kind == TYPE_ARRAY && area->type->length < 0))
      return UINT8_MAX;
  }
  return mask;
}

Region *region_of_frame(const Scope *scope, const Frame *frame) {
  Region region = region_new(scope, frame);
  return g_memdup2(&region, sizeof region);
}

void region_delete(Region *region) {
  region_free(region);
  g_free(region);
}

static Concrete includes_part(const Region *whole, const Area *area, const Progression *part,
                              Machine *machine) {
  const Object *object = part->first.object;
  Wide end = area->bit_field ? (Wide)object->size
                             : progression_member(part, part->count - 1).number + area->type->size;
  for (Wide at = MAX(part->first.number, 0); at < MIN(end, object->size); at++) {
    if (!machine_spend(machine, 1))
      return concrete_unknown();
    uint8_t left = area_mask(machine, area, object, (int64_t)at);
    for (unsigned i = 0; left && i < whole->areas->len; i++)
      left &= ~area_mask(machine, &g_array_index(whole->areas, Area, i), object, (int64_t)at);
    if (left)
      return concrete_not(whole->doubt);
  }
  return concrete_integer(true);
}

Concrete region_includes(const Region *whole, const Region *part, const Snapshot *since,
                         bool with_locals) {
  Machine *machine = since->machine;
  Concrete all = part->anywhere->len ? concrete_integer(false) : part->doubt;
  FOR_EACH(const Variable, variable, part->variables) {
    const History *slot = with_locals && variable->kind != VARIABLE_TEMPORARY
                              ? variable_slot(machine, machine->activation, variable)
                              : NULL;
    if ((variable->kind == VARIABLE_GLOBAL || (slot && slot->born <= since->time)) &&
        !g_ptr_array_find(whole->variables, variable, NULL))
      return concrete_integer(false);
  }
  for (unsigned i = 0; i < part->areas->len; i++) {
    const Area *area = &g_array_index(part->areas, Area, i);
    for (size_t j = 0; j < area->pointers->count; j++)
      if (area->pointers->parts[j].first.kind == CONCRETE_POINTER &&
          object_is_alive(area->pointers->parts[j].first.object, since->time))
        all = concrete_and(all, includes_part(whole, area, &area->pointers->parts[j], machine));
  }
  return all;
}

static bool word_is_kept(Machine *machine, const History *word, const Snapshot *since,
                         const Region *region, Change *first) {
  Byte before[WORD_BYTES], after[WORD_BYTES];
  Snapshot present = machine_present(machine);
  memory_read(since, word->object, word->offset, WORD_BYTES, before);
  memory_read(&present, word->object, word->offset, WORD_BYTES, after);
  for (int i = 0; i < WORD_BYTES; i++) {
    uint8_t changed = ((before[i].value ^ after[i].value) & after[i].set) |
                      (after[i].set & ~before[i].set) |
                      (before[i].object != after[i].object ? UINT8_MAX : 0);
    if (word->object->is_received) // padding has no value to change from
      changed &= before[i].known;
    for (unsigned j = 0; region && changed && j < region->areas->len; j++)
      changed &= ~area_mask(machine, &g_array_index(region->areas, Area, j), word->object,
                            word->offset + i);
    if (changed) {
      *first = (Change){word, word->offset + i};
      return false;
    }
  }
  return true;
}

static Concrete variable_is_kept(Machine *machine, const History *slot, const Snapshot *since) {
  const Concrete *before = history_read(slot, since->time, sizeof *before);
  const Concrete *after = history_read(slot, TIME_NOW, sizeof *after);
  if (!before || !concrete_is_known(*before) || !concrete_is_known(*after))
    return concrete_integer(!concrete_is_known(*after));
  if (before->kind == CONCRETE_FLOAT) // by its bits
    return concrete_integer(before->number == after->number);
  return concrete_equal(machine, slot->variable->type, *before, *after);
}

static Concrete history_is_kept(Machine *machine, const History *history, const Snapshot *since,
                                const Region *region, Change *first) {
  const Variable *variable = history->variable;
  if (history->born > since->time)
    return concrete_integer(true);
  if (history->object)
    return concrete_integer(!object_is_alive(history->object, TIME_NOW) ||
                            (region && region->anywhere->len > 0) ||
                            word_is_kept(machine, history, since, region, first));
  if (!variable ||
      (region && (variable->kind == VARIABLE_TEMPORARY || variable->kind == VARIABLE_RESULT ||
                  g_ptr_array_find(region->variables, variable, NULL))))
    return concrete_integer(true);
  *first = (Change){history, 0};
  return variable_is_kept(machine, history, since);
}

bool change_lasts(Machine *machine, const Snapshot *since, Change change) {
  return change.history &&
         concrete_is(history_is_kept(machine, change.history, since, NULL, &change), false);
}

Concrete changes_within(Machine *machine, const Snapshot *since, const Frame *frame,
                        const Scope *scope, Change *first) {
  Region region = frame ? region_new(scope, frame) : (Region){.doubt = concrete_integer(true)};
  Concrete result = concrete_integer(true);
  for (const History *history = machine->newest;
       history && history->times[history->count - 1] > since->time && !concrete_is(result, false);
       history = history->older) {
    Concrete is_kept = machine_spend(machine, history->object ? 4 : 1)
                           ? history_is_kept(machine, history, since, frame ? &region : NULL, first)
                           : concrete_unknown();
    if (concrete_is(is_kept, false) && history->object && !concrete_is(region.doubt, true))
      is_kept = region.doubt;
    result = concrete_and(result, is_kept);
  }
  if (frame)
    region_free(&region);
  return result;
}

typedef struct {
  PlaceVisit visit;
  void *data;
  Object *object;
  int left;
} CellWalk;

static bool visit_cell(const InputCell *where, const Type *type, void *data) {
  CellWalk *walk = data;
  if (where->offset >= 0 && (uint64_t)where->offset < walk->object->size)
    walk->visit(walk->object, where, type, walk->data);
  return --walk->left > 0;
}

static void walk_part(CellWalk *walk, const Progression *part, const Type *type,
                      const Field *bit_field) {
  walk->object = part->first.object;
  walk->left = MOST_CELLS;
  if (!object_is_alive(walk->object, TIME_NOW) || walk->object->read_only)
    return;
  if (type->kind == TYPE_VOID) { // bytes of any type
    const Object *object = walk->object;
    type = object->variable ? type_without_arrays(object->variable->type) : object->element;
    type = type && type->size && type->kind != TYPE_VOID ? type : type_byte();
    Wide first = MAX(part->first.number, 0) / type->size;
    Wide end = (MIN(part->first.number + part->count, object->size) + type->size - 1) / type->size;
    walk_part(
        walk,
        &(Progression){concrete_pointer(walk->object, first * type->size), end - first, type->size},
        type, NULL);
    return;
  }
  for (Wide i = MAX(-part->first.number / part->stride, 0); i < part->count; i++) {
    Wide offset = progression_member(part, i).number;
    if (offset >= walk->object->size || --walk->left <= 0)
      return;
    if (bit_field)
      visit_cell(&(InputCell){.offset = (int64_t)offset, .bit_field = bit_field}, type, walk);
    else
      type_walk_cells(type, (int64_t)offset, visit_cell, walk);
  }
}

void frame_walk_cells(const Scope *scope, const Frame *frame, PlaceVisit visit, void *data) {
  Region region = region_new(scope, frame);
  CellWalk walk = {.visit = visit, .data = data};
  for (unsigned i = 0; i < region.areas->len; i++) {
    const Area *area = &g_array_index(region.areas, Area, i);
    for (size_t j = 0; j < area->pointers->count; j++)
      walk_part(&walk, &area->pointers->parts[j], area->type, area->bit_field);
  }
  Machine *machine = scope->machine;
  if (region.anywhere->len > 0) {
    FOR_EACH(const Variable, global, machine->program->globals) {
      if (global->in_memory && !global->read_only && global->range.file &&
          !global->range.file->is_library)
        variable_slot(machine, machine->activation, global);
    }
    // The objects that this reveals are left alone, or a linked list would never end.
    for (unsigned i = 0, count = machine->objects->len; i < count; i++) {
      Object *object = machine->objects->pdata[i];
      const Type *type = object->element;
      if (type && type->size > 0)
        walk_part(
            &walk,
            &(Progression){concrete_pointer(object, 0), object->size / type->size, type->size},
            type, NULL);
    }
  }
  region_free(&region);
}
