// Which blocks a run allocates, frees and loses.
#include "analysis/implicit.h"
#include "analysis/leaves.h"
#include "run/machine.h"

enum { MOST_ELEMENTS_READ = 64 };

// --- `allocates` and `frees` ---

static Concrete frames_name(const GPtrArray *frames, const Snapshot *start, const Snapshot *at,
                            const Object *object) {
  Scope before = scope_at(start), scope = scope_at(at);
  Concrete all = concrete_integer(true);
  FOR_EACH(const Frame, frame, frames) {
    Concrete any = frame->condition ? concrete_not(evaluate(&before, frame->condition))
                                    : concrete_integer(false);
    FOR_EACH(const Expr, location, frame->locations) {
      const Set *set = set_of(at->machine, evaluate(&scope, location));
      any = set ? any : concrete_or(any, concrete_unknown());
      for (size_t i = 0; set && i < set->count; i++)
        any = concrete_or(any, concrete_integer(set->parts[i].first.object == object));
    }
    all = concrete_and(all, any);
  }
  return all;
}

bool lifetimes_check(Machine *machine, const LifetimeCheck *check) {
  if (machine->options.ignores_annotations)
    return true;
  Concrete truth = concrete_integer(true);
  const char *because = NULL;
  for (unsigned i = 0; i < machine->objects->len && !because; i++) {
    const Object *object = machine->objects->pdata[i];
    bool was = object_is_alive(object, check->before->time);
    if (!object->is_allocated || was == object_is_alive(object, check->after->time))
      continue;
    truth =
        concrete_and(truth, frames_name(was ? check->deallocations : check->allocations,
                                        check->before, was ? check->before : check->after, object));
    if (concrete_is(truth, false))
      because = arena_printf(machine->arena, "a block of %" G_GUINT64_FORMAT " bytes %s",
                             object->size, was ? "has been freed" : "is still allocated");
  }
  return goal_settle(machine, check->goal, truth, check->after, because);
}

// --- Leaks ---

// What ran at each tick of the clock.
typedef struct {
  unsigned time;
  Range range;
} Tick;

static bool read_pointer(const InputCell *where, const Type *type, void *data) {
  const Scope *scope = data;
  if (type->kind == TYPE_POINTER)
    memory_load(scope->now, concrete_pointer(scope->bindings->value.object, where->offset), type,
                NULL);
  return true;
}

// Received memory has a value only where it is read, and a link that is freed unread counts too.
static void read_links(Machine *machine, const Expr *pointer) {
  Snapshot present = machine_present(machine);
  Scope scope = scope_at(&present);
  Binding freed = {NULL, evaluate(&scope, pointer), NULL};
  const Type *type = pointer->type->element;
  if (freed.value.kind != CONCRETE_POINTER || !freed.value.object->is_received ||
      type_is_blind(type) || !type_holds_pointer(machine->program, type))
    return;
  scope.bindings = &freed;
  uint64_t count = MIN(freed.value.object->size / MAX(type->size, 1),
                       type->kind == TYPE_STRUCT ? 1 : MOST_ELEMENTS_READ);
  for (uint64_t i = 0; i < count; i++)
    type_walk_cells(type, (int64_t)(i * type->size), read_pointer, &scope);
}

void leaks_note(Machine *machine, const Stmt *stmt) {
  if (stmt->kind == STMT_FREE)
    read_links(machine, stmt->value);
  if (!stmt->range.file || stmt->range.file->is_library || stmt->kind == STMT_BLOCK ||
      stmt->kind == STMT_ASSERT)
    return;
  if (!machine->timeline)
    machine->timeline = arena_own(machine->arena, g_array_new(false, false, sizeof(Tick)),
                                  (GDestroyNotify)g_array_unref);
  Tick tick = {++machine->clock, stmt->range};
  g_array_append_val(machine->timeline, tick);
}

static unsigned line_at(const Machine *machine, unsigned time) {
  for (unsigned i = machine->timeline ? machine->timeline->len : 0; i-- > 0;) {
    const Tick *tick = &g_array_index(machine->timeline, Tick, i);
    if (tick->time <= time)
      return range_start(tick->range).line;
  }
  return 0;
}

// The objects that are in reach at one time.
typedef struct {
  Machine *machine;
  unsigned time;
  GHashTable *reached;
  GPtrArray *pending;
} Sweep;

static void reach_object(Sweep *sweep, Object *object) {
  if (object && object_is_alive(object, sweep->time) && g_hash_table_add(sweep->reached, object))
    list_add(sweep->pending, object);
}

static void reach_bytes(Sweep *sweep, const Byte *bytes, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (bytes[i].object)
      reach_object(sweep, sweep->machine->objects->pdata[bytes[i].object - 1]);
}

static void reach_value(Sweep *sweep, const Concrete *value) {
  if (value && value->kind == CONCRETE_POINTER)
    reach_object(sweep, value->object);
  else if (value && value->kind == CONCRETE_BYTES)
    reach_bytes(sweep, value->bytes, (size_t)value->number);
}

static void reach_slots(Sweep *sweep, GHashTable *slots) {
  GHashTableIter each;
  History *slot = NULL;
  for (g_hash_table_iter_init(&each, slots); g_hash_table_iter_next(&each, NULL, (void **)&slot);)
    if (!slot->variable || slot->variable->kind != VARIABLE_TEMPORARY)
      reach_value(sweep, history_read(slot, sweep->time, sizeof(Concrete)));
}

static void reach_words(Sweep *sweep, Object *object, GHashTable *words) {
  Snapshot at = {sweep->machine, sweep->machine->activation, .time = sweep->time};
  GHashTableIter each;
  void *key = NULL;
  if (!words)
    return;
  for (g_hash_table_iter_init(&each, words); g_hash_table_iter_next(&each, &key, NULL);) {
    Byte bytes[WORD_BYTES];
    memory_read(&at, object, (int64_t)GPOINTER_TO_SIZE(key), WORD_BYTES, bytes);
    reach_bytes(sweep, bytes, WORD_BYTES);
  }
}

// Whether each of `objects` can be reached, in a table that the caller frees. With no `result`, the
// locals of the verified function count instead.
static GHashTable *sweep_at(Machine *machine, unsigned time, const Concrete *result) {
  g_autoptr(GPtrArray) pending = g_ptr_array_new();
  Sweep sweep = {machine, time, g_hash_table_new(NULL, NULL), pending};
  reach_value(&sweep, result);
  if (!result)
    reach_slots(&sweep, machine->activation->slots);
  reach_slots(&sweep, machine->globals);
  for (const Binding *each = machine->activation->arguments; each; each = each->next)
    reach_value(&sweep, &each->value);
  FOR_EACH(Object, object, machine->objects) {
    if (object->is_exposed || (object->is_received && !object->is_allocated))
      reach_object(&sweep, object);
  }
  FOR_EACH(Object, object, pending) {
    reach_words(&sweep, object, object->words);
    reach_words(&sweep, object, object->base);
  }
  return sweep.reached;
}

static bool is_reached_at(Machine *machine, const Object *object, unsigned time) {
  g_autoptr(GHashTable) reached = sweep_at(machine, time, NULL);
  return g_hash_table_contains(reached, object);
}

static const char *loss_text(Machine *machine, const Object *object) {
  enum { MOST_TICKS_SEARCHED = 2000 };
  unsigned time = machine->clock;
  while (time > object->born && machine->clock - time < MOST_TICKS_SEARCHED &&
         !is_reached_at(machine, object, time))
    time--;
  const char *block =
      object->allocation
          ? arena_printf(machine->arena, "the block of %" G_GUINT64_FORMAT " bytes from line %u",
                         object->size, line_at(machine, object->born))
          : "a block that the function received";
  return arena_printf(machine->arena, "the last pointer to %s is lost at line %u", block,
                      line_at(machine, time + 1));
}

bool leaks_check(Machine *machine, const Snapshot *exit, Concrete result) {
  if (!machine->program->checks_leaks)
    return true;
  g_autoptr(GHashTable) before =
      sweep_at(machine, machine->activation->entry->time, &(Concrete){0});
  g_autoptr(GHashTable) after = sweep_at(machine, exit->time, &result);
  FOR_EACH(const Object, object, machine->objects) {
    if (object->is_allocated && object_is_alive(object, exit->time) &&
        !g_hash_table_contains(after, object) &&
        (object->allocation || g_hash_table_contains(before, object)))
      return goal_settle(machine, leak_goal(machine->program, machine->activation->function),
                         concrete_integer(false), exit, loss_text(machine, object));
  }
  return true;
}
