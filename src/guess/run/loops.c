// Loops: for real, or from a state that their contract allows.
#include "analysis/implicit.h"
#include "run/machine.h"

enum { STEPS_BEFORE_A_LEAP = 6000, TURNS_BETWEEN_LEAPS = 4 };

typedef struct {
  Machine *machine;
  const Stmt *stmt;
  const Snapshot *entry;
  const Snapshot *top; // of the iteration under way, if anything needs it
  unsigned iteration;
  // Brent's search for a cycle: the state at the last power of two.
  const Snapshot *checkpoint;
  unsigned long checkpoint_effects;
  unsigned checkpoint_position; // in the inputs' cycle
  unsigned checkpoint_choices;
  Change change;      // the last that was found, which is the likeliest to be found again
  unsigned next_leap; // the iteration at which to try one
  long fuel;          // the machine's, at the entry
} LoopRun;

typedef struct {
  const Label *label;
  bool is_named;
} LabelSearch;

static bool find_label(const Expr *expr, void *data) {
  LabelSearch *search = data;
  search->is_named |= expr->kind == EXPR_AT && expr->label == search->label;
  for (unsigned i = 0; expr->kind == EXPR_APPLY && i < list_length(expr->logic_function->labels);
       i++)
    search->is_named |= expr->labels[i] == search->label;
  return !search->is_named;
}

// A snapshot for each iteration makes a long loop keep every value it writes.
static bool needs_each_top(Machine *machine, const Stmt *stmt) {
  if (machine->options.on_loop_top ||
      (stmt->loop->contract.variant && !machine->options.ignores_annotations))
    return true;
  void *note = NULL;
  if (!g_hash_table_lookup_extended(machine->loop_notes, stmt, NULL, &note)) {
    LabelSearch search = {stmt->loop->current, false};
    stmt_walk_exprs(stmt, find_label, &search);
    note = GINT_TO_POINTER(search.is_named);
    g_hash_table_insert(machine->loop_notes, (void *)stmt, note);
  }
  return note != NULL;
}

static bool check_top(const LoopRun *loop, const Snapshot *previous) {
  Machine *machine = loop->machine;
  const LoopContract *contract = &loop->stmt->loop->contract;
  Snapshot present = machine_present(machine);
  machine->run->breach.iteration = loop->iteration;
  FOR_EACH(const Clause, invariant, contract->invariants) {
    if (!goal_check(machine, loop->iteration ? GOAL_INVARIANT_STEP : GOAL_INVARIANT_INIT, invariant,
                    loop->stmt, &present))
      return false;
  }
  if (loop->iteration == 0)
    return true;
  if (!run_fences_check_turn(machine, loop->stmt))
    return false;
  if (contract->assigns &&
      !frames_check(machine, &(FrameCheck){contract->assigns, loop->stmt, loop->entry, loop->entry,
                                           &present, NULL}))
    return false;
  if (contract->allocations || contract->deallocations) {
    Goal goal = {GOAL_LOOP_ASSIGNS,
                 lifetimes_clause(machine->program, contract, contract->annotation), loop->stmt,
                 NULL};
    if (!lifetimes_check(machine, &(LifetimeCheck){contract->allocations, contract->deallocations,
                                                   goal, loop->entry, &present}))
      return false;
  }
  const Measure *variant = contract->variant;
  return !variant || measure_check(machine, (Goal){GOAL_VARIANT, variant->clause, loop->stmt, NULL},
                                   variant, previous, variant, &present);
}

static void mark_top(LoopRun *loop) {
  if (!needs_each_top(loop->machine, loop->stmt))
    return;
  loop->top = machine_snapshot(loop->machine);
  label_mark(loop->machine, loop->stmt->loop->current, loop->top);
}

static bool reach_top(LoopRun *loop) {
  Machine *machine = loop->machine;
  const RunOptions *options = &machine->options;
  const Snapshot *previous = loop->top;
  mark_top(loop);
  if (options->on_loop_top && !options->on_loop_top(loop->stmt, machine->activation->site,
                                                    loop->iteration, loop->top, options->data))
    return machine_end(machine, RUN_STOPPED, loop->stmt, "it was asked to stop");
  return check_top(loop, previous);
}

static bool repeats(LoopRun *loop) {
  Machine *machine = loop->machine;
  if (loop->checkpoint_effects == machine->effects &&
      loop->checkpoint_position == machine->cycle_position &&
      !change_lasts(machine, loop->checkpoint, loop->change) &&
      concrete_is(changes_within(machine, loop->checkpoint, NULL, NULL, &loop->change), true)) {
    machine->run->choices_before_cycle = loop->checkpoint_choices;
    return true;
  }
  if ((loop->iteration & (loop->iteration - 1)) == 0) {
    loop->checkpoint = machine_snapshot(machine);
    loop->checkpoint_effects = machine->effects;
    loop->checkpoint_position = machine->cycle_position;
    loop->checkpoint_choices = machine->run->choices->len;
  }
  return false;
}

static bool is_trapped(const LoopRun *loop) {
  Machine *machine = loop->machine;
  const Goal *goal = machine->options.trapping;
  if (!goal || goal->statement != loop->stmt || goal->site != machine->activation->site ||
      machine->run->choices->len < list_length(machine->inputs->choices))
    return false;
  Snapshot present = machine_present(machine);
  Scope scope = scope_at(&present);
  return concrete_is(evaluate(&scope, machine->options.trap), true);
}

static void try_leap(LoopRun *loop) {
  Machine *machine = loop->machine;
  if (loop->iteration < loop->next_leap || loop->fuel - machine->fuel < STEPS_BEFORE_A_LEAP)
    return;
  Wide turns = needs_each_top(machine, loop->stmt) || machine->options.on_branch ||
                       machine->options.on_entry || machine->options.on_return ||
                       machine->options.trapping
                   ? 0
                   : loop_leap(machine, loop->stmt);
  loop->next_leap = loop->iteration + (turns > 0 ? TURNS_BETWEEN_LEAPS : loop->iteration);
  if (turns == 0)
    return;
  machine->run->longest_loop = UINT_MAX;
  trace_add(machine, (Move){.statement = loop->stmt, .value = concrete_integer(turns)});
}

static bool jump_ahead(LoopRun *loop, Decision decision) {
  Machine *machine = loop->machine;
  const LoopContract *contract = &loop->stmt->loop->contract;
  const GPtrArray *frames = contract->assigns;
  bool is_computed = true;
  FOR_EACH(const Frame, frame, frames)
    is_computed &= frame->condition != NULL;
  if (is_computed && decision.occasion) {
    if (!machine->frames)
      machine->frames = frames_new(machine->arena, machine->program);
    GPtrArray *computed = arena_list(machine->arena);
    list_add(computed, frames_of_loop(machine->frames, loop->stmt));
    frames = computed;
  }
  bool is_strict = !is_computed && frames_unconditional(frames)->is_strict;
  decision_apply(machine, decision, frames, is_computed || is_strict ? loop->entry : NULL);
  trace_add(machine, (Move){.statement = loop->stmt, .choice = decision.choice});
  mark_top(loop);
  const char *reason = "the loop's contract does not allow the chosen state";
  Snapshot present = machine_present(machine);
  return goals_assume(machine, contract->invariants, loop->stmt, &present, reason) &&
         frames_check(machine, &(FrameCheck){contract->assigns, loop->stmt, loop->entry,
                                             loop->entry, &present, reason});
}

static Flow run_loop(Machine *machine, const Stmt *stmt, const Snapshot *entry) {
  LoopRun loop = {.machine = machine, .stmt = stmt, .entry = entry};
  loop.checkpoint = loop.entry;
  loop.checkpoint_effects = machine->effects;
  loop.checkpoint_position = machine->cycle_position;
  loop.checkpoint_choices = machine->run->choices->len;
  loop.next_leap = TURNS_BETWEEN_LEAPS;
  loop.fuel = machine->fuel;
  label_mark(machine, stmt->loop->entry, loop.entry);
  if (!reach_top(&loop))
    return FLOW_OVER;
  Decision decision = decision_take(machine, stmt);
  if (decision.choice && !jump_ahead(&loop, decision))
    return FLOW_OVER;
  for (;;) {
    Flow flow = execute(machine, stmt->body);
    if (flow != FLOW_NEXT)
      return flow == FLOW_LEAVE && machine->leaving == stmt ? FLOW_NEXT : flow;
    loop.iteration++;
    machine->run->longest_loop = MAX(machine->run->longest_loop, loop.iteration);
    if (!reach_top(&loop))
      return FLOW_OVER;
    if (decision.choice && !stmt->loop->contract.variant &&
        !goal_doubt_ending(machine, stmt, "nothing limits how often it goes round from there"))
      return FLOW_OVER;
    if (decision.choice || repeats(&loop) || is_trapped(&loop)) {
      machine_end(machine, decision.choice ? RUN_COVERED : RUN_REPEATS, stmt, NULL);
      return FLOW_OVER;
    }
    try_leap(&loop);
  }
}

Flow execute_loop(Machine *machine, const Stmt *stmt) {
  const Snapshot *entry = machine_snapshot(machine);
  Fence *outer = run_fences_enter(machine, stmt->loop->contract.assigns, stmt, entry, entry);
  Flow flow = run_loop(machine, stmt, entry);
  run_fences_leave(machine, outer);
  return flow;
}
