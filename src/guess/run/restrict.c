// Which bytes have been accessed through each live restrict pointer, and which in other ways.
#include "run/machine.h"

enum { THROUGH_IT = 1, OTHERWISE = 2, WRITTEN = 4, BROKEN = THROUGH_IT | OTHERWISE | WRITTEN };

typedef struct {
  const Variable *variable;
  const Activation *activation;
  uint16_t number, parent; // the pointer that it was given is based on that one
  GHashTable *objects;     // Object to a table from offsets to how they were accessed
} Holder;

static bool is_based_on(const Machine *machine, uint16_t number, const Holder *holder) {
  while (number && number != holder->number)
    number = ((const Holder *)machine->holders->pdata[number - 1])->parent;
  return number != 0;
}

static Holder *find_holder(const Machine *machine, const Variable *variable) {
  FOR_EACH(Holder, holder, machine->live_holders) {
    if (holder->variable == variable && holder->activation == machine->activation)
      return holder;
  }
  return NULL;
}

Concrete restrict_hold(Machine *machine, const Variable *variable, Concrete value) {
  enum { MOST_LIVE = 16 };
  if (value.kind != CONCRETE_POINTER || variable->kind == VARIABLE_GLOBAL)
    return value;
  if (!machine->holders) {
    machine->holders = arena_list(machine->arena);
    machine->live_holders = arena_list(machine->arena);
  }
  Holder *holder = find_holder(machine, variable);
  if (!holder && machine->holders->len < UINT16_MAX && machine->live_holders->len < MOST_LIVE) {
    holder = ARENA_NEW(machine->arena, Holder);
    list_add(machine->holders, holder);
    list_add(machine->live_holders, holder);
    *holder = (Holder){variable, machine->activation, (uint16_t)machine->holders->len, value.holder,
                       arena_pointer_map(machine->arena)};
  }
  value.holder = holder ? holder->number : value.holder;
  return value;
}

void restrict_release(Machine *machine, const Variable *variable) {
  Holder *holder = find_holder(machine, variable);
  if (holder)
    g_ptr_array_remove(machine->live_holders, holder);
}

static bool note_bytes(Machine *machine, Holder *holder, Concrete pointer, Wide end, unsigned how) {
  GHashTable *bytes = g_hash_table_lookup(holder->objects, pointer.object);
  if (!bytes)
    g_hash_table_insert(holder->objects, pointer.object, bytes = arena_pointer_map(machine->arena));
  bool is_broken = false;
  for (Wide offset = pointer.number; offset < end && machine_spend(machine, 1); offset++) {
    void *key = GSIZE_TO_POINTER((size_t)offset);
    unsigned all = GPOINTER_TO_UINT(g_hash_table_lookup(bytes, key)) | how;
    g_hash_table_insert(bytes, key, GUINT_TO_POINTER(all));
    is_broken |= all == BROKEN;
  }
  return is_broken;
}

void restrict_note_access(Machine *machine, Concrete pointer, Wide end, bool is_write) {
  FOR_EACH(Holder, holder, machine->live_holders) {
    unsigned how = (is_based_on(machine, pointer.holder, holder) ? THROUGH_IT : OTHERWISE) |
                   (is_write ? WRITTEN : 0);
    machine->breaks_restrict |= note_bytes(machine, holder, pointer, end, how);
  }
}
