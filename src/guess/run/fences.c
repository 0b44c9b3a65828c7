// Frames that restrict each write. A function's is broken at the write, a loop's once the loop
// comes round after it.
#include "run/machine.h"

struct Fence {
  const Frame *frame;
  const Stmt *loop;
  Activation *activation;
  const Snapshot *since, *at;
  Region *allowed;
  const Stmt *culprit; // the first write of this turn that is not allowed
  Fence *outer;
};

Fence *run_fences_enter(Machine *machine, const GPtrArray *frames, const Stmt *loop,
                        const Snapshot *since, const Snapshot *at) {
  Fence *outer = machine->fence;
  Scope scope = scope_at(at);
  FOR_EACH(const Frame, frame, machine->options.ignores_annotations ? NULL : frames) {
    if (!frame->is_strict)
      continue;
    Fence fence = {frame,
                   loop,
                   machine->activation,
                   since,
                   at,
                   region_of_frame(&scope, frame),
                   .outer = machine->fence};
    machine->fence = g_memdup2(&fence, sizeof fence);
  }
  return outer;
}

void run_fences_leave(Machine *machine, Fence *outer) {
  while (machine->fence != outer) {
    Fence *fence = machine->fence;
    machine->fence = fence->outer;
    region_delete(fence->allowed);
    g_free(fence);
  }
}

static bool settle(Machine *machine, const Fence *fence, Concrete truth, const Stmt *write) {
  Activation *running = machine->activation;
  machine->activation = fence->activation;
  Goal goal = {fence->loop ? GOAL_LOOP_ASSIGNS : GOAL_ASSIGNS, fence->frame->clause, fence->loop,
               NULL};
  const char *because =
      write->range.file
          ? arena_printf(machine->arena, "%s, at line %u, %s outside it",
                         range_text(machine->arena, write->range), range_start(write->range).line,
                         write->kind == STMT_CALL ? "may write" : "writes")
          : NULL;
  bool goes_on = goal_settle(machine, goal, truth, fence->at, because);
  machine->activation = running;
  return goes_on;
}

static bool check(const Scope *scope, const Frame *frame, const Stmt *write, bool is_callee) {
  Machine *machine = scope->machine;
  Region *written = region_of_frame(scope, frame);
  bool goes_on = true;
  for (Fence *fence = machine->fence; fence && goes_on; fence = fence->outer) {
    bool with_locals = fence->loop && fence->activation == machine->activation && !is_callee;
    Concrete fits = region_includes(fence->allowed, written, fence->since, with_locals);
    if (fence->loop && !fence->culprit && concrete_is(fits, false))
      fence->culprit = write;
    else if (!fence->loop && !concrete_is(fits, true))
      goes_on = settle(machine, fence, fits, write);
  }
  region_delete(written);
  return goes_on;
}

bool run_fences_check_callee(const Scope *scope, const Frame *frame, const Stmt *call) {
  return !scope->machine->fence || check(scope, frame, call, true);
}

bool run_fences_check_statement(const Scope *scope, const Stmt *stmt) {
  Machine *machine = scope->machine;
  const Expr *location =
      machine->fence ? stmt_written_location(machine->arena, &machine->program->target, stmt)
                     : NULL;
  if (!location ||
      (location->kind == EXPR_VARIABLE && location->variable->kind == VARIABLE_TEMPORARY))
    return true;
  g_autoptr(GPtrArray) locations = g_ptr_array_new();
  list_add(locations, location);
  return check(scope, &(Frame){.locations = locations}, stmt, false);
}

bool run_fences_check_turn(Machine *machine, const Stmt *loop) {
  for (Fence *fence = machine->fence; fence && fence->loop == loop; fence = fence->outer) {
    const Stmt *culprit = g_steal_pointer(&fence->culprit);
    if (culprit && !settle(machine, fence, concrete_integer(false), culprit))
      return false;
  }
  return true;
}
