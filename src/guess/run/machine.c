#include "run/machine.h"

#include <string.h>

enum { DEFAULT_STEP_LIMIT = 1000000 };

Machine *machine_new(Arena *arena, const Program *program, Inputs *inputs,
                     const RunOptions *options) {
  Machine *machine = ARENA_NEW(arena, Machine);
  *machine = (Machine){
      .arena = arena,
      .program = program,
      .inputs = inputs,
      .options = options ? *options : (RunOptions){0},
      .run = ARENA_NEW(arena, Run),
      .clock = 1,
      .globals = arena_pointer_map(arena),
      .known = arena_pointer_map(arena),
      .objects = arena_list(arena),
      .allocations = arena_list(arena),
      .next_address = (uint64_t)1 << (program->target.pointer_size * 5),
      .loop_notes = arena_pointer_map(arena),
  };
  if (!machine->options.step_limit)
    machine->options.step_limit = DEFAULT_STEP_LIMIT;
  machine->fuel = (long)machine->options.step_limit;
  machine->run->failed_checks = arena_list(arena);
  machine->run->undecided = arena_list(arena);
  machine->run->choices = arena_list(arena);
  machine->run->steps = arena_list(arena);

  machine->absolute = object_new(machine, 0, NULL);
  machine->absolute->address = 0;
  machine->absolute->born = machine->absolute->died = 0;
  activation_new(machine, inputs->function);
  if (inputs->absolute)
    object_receive(machine, machine->absolute, inputs->absolute);
  return machine;
}

bool machine_end(Machine *machine, RunStatus status, const Stmt *statement, const char *reason) {
  if (machine->is_over)
    return false;
  machine->is_over = true;
  Run *run = machine->run;
  run->status = status;
  run->statement = statement;
  run->site = machine->activation->site;
  run->reason = status == RUN_STOPPED && machine->fuel < 0 ? "the step limit was reached" : reason;
  if (!run->end)
    run->end = machine_snapshot(machine);
  return false;
}

Snapshot machine_present(Machine *machine) {
  return (Snapshot){.machine = machine, .activation = machine->activation, .time = TIME_NOW};
}

Snapshot *machine_snapshot(Machine *machine) {
  Snapshot *snapshot = ARENA_NEW(machine->arena, Snapshot);
  *snapshot = machine_present(machine);
  snapshot->time = machine->clock++;
  return snapshot;
}

Scope scope_at(const Snapshot *snapshot) {
  return (Scope){snapshot->machine, snapshot, snapshot, snapshot->bindings};
}

const Binding *binding_new(Machine *machine, const void *name, Concrete value,
                           const Binding *next) {
  return arena_copy(machine->arena, &(Binding){name, value, next}, sizeof(Binding));
}

const Binding *binding_find(const Binding *bindings, const void *name) {
  while (bindings && bindings->name != name)
    bindings = bindings->next;
  return bindings;
}

const void *history_read(const History *history, unsigned time, size_t size) {
  unsigned low = 0, high = history->count;
  if (high > 0 && history->times[high - 1] <= time)
    low = high;
  while (low < high) {
    unsigned middle = (low + high) / 2;
    if (history->times[middle] <= time)
      low = middle + 1;
    else
      high = middle;
  }
  return low > 0 ? history->versions + (low - 1) * size : NULL;
}

static void make_newest(Machine *machine, History *history) {
  if (machine->newest == history)
    return;
  if (history->newer)
    history->newer->older = history->older;
  if (history->older)
    history->older->newer = history->newer;
  history->newer = NULL;
  history->older = machine->newest;
  if (machine->newest)
    machine->newest->newer = history;
  machine->newest = history;
}

void *history_write(Machine *machine, History *history, size_t size) {
  unsigned count = history->count;
  if (count > 0 && history->times[count - 1] == machine->clock)
    return history->versions + (count - 1) * size;
  if (count == history->capacity) {
    history->capacity = count * 2 + 1;
    unsigned *times = ARENA_ARRAY(machine->arena, unsigned, history->capacity);
    char *versions = arena_alloc(machine->arena, history->capacity * size);
    if (count > 0) {
      memcpy(times, history->times, count * sizeof *times);
      memcpy(versions, history->versions, count * size);
    }
    history->times = times;
    history->versions = versions;
  }
  char *version = history->versions + count * size;
  if (count > 0)
    memcpy(version, version - size, size);
  history->times[history->count++] = machine->clock;
  make_newest(machine, history);
  return version;
}
