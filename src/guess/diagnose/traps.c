// Loops that run for ever without repeating a state: a run enters a set that it never leaves.
#include "diagnose/inquiry.h"
#include "infer/recurrence.h"
#include "run/random_inputs.h"

enum { RUNS = 24, STEPS_OF_A_RUN = 40000, MOST_TRIES = 4, SAMPLED_TURN = 8, LAST_TURN = 24 };

typedef struct {
  const Goal *goal;
  const Snapshot *sample;
  bool is_long;
} Watch;

static bool take_sample(const Stmt *loop, const Stmt *site, unsigned iteration, const Snapshot *now,
                        void *data) {
  Watch *watch = data;
  if (loop != watch->goal->statement || site != watch->goal->site)
    return true;
  watch->sample = iteration == SAMPLED_TURN ? now : watch->sample;
  watch->is_long = iteration == LAST_TURN;
  return !watch->is_long;
}

// A state of the goal's loop, if the run stays there for long. It fills in the witness's inputs.
static const Snapshot *sample_of_long_run(Arena *arena, const Hints *hints, const Witness *witness,
                                          unsigned seed) {
  Watch watch = {.goal = &witness->goal};
  RunOptions options = {
      .most_choices = 1 + (seed / 2),
      .supplier = random_supplier(arena, hints, witness->inputs, seed, 4 + (seed % 3 * 20)),
      .data = &watch,
      .on_loop_top = take_sample};
  const Run *run = witness_run(arena, witness, &options);
  bool counts = !run->is_uncertain && run->undecided->len == 0 && !run_uses_contracts(run);
  return watch.is_long && counts ? watch.sample : NULL;
}

static void try_to_trap(Inquiry *inquiry, Case *which) {
  Arena *arena = inquiry->arena;
  const Function *function = inquiry->function;
  const Hints *hints = hints_new(arena, function, NULL);
  bool takes_nondet = function_count_nondet(arena, function) > 0;
  Recurrence *recurrence = NULL;
  for (unsigned i = 0, tries = 0; i < RUNS && tries < MOST_TRIES && which->is_open; i++) {
    Witness witness = {.program = inquiry->prover->program,
                       .goal = which->failure->goal,
                       .is_total = inquiry->prover->settings->total,
                       .inputs = inputs_new(arena, function),
                       .step_limit = STEPS_OF_A_RUN};
    long input = i % 2 == 0;
    if (takes_nondet) {
      witness.inputs->cycle = arena_list(arena);
      list_add(witness.inputs->cycle, datum_small(arena, type_integer(), input));
    }
    const Snapshot *sample = sample_of_long_run(arena, hints, &witness, i);
    if (!sample)
      continue;
    if (tries++ == 0)
      recurrence = recurrence_new(arena, inquiry->prover, function, &which->failure->goal);
    witness.trap = recurrence ? recurrence_find(recurrence, sample, input) : NULL;
    if (witness.trap && witness_breach(arena, &witness, witness_run(arena, &witness, NULL)))
      inquiry_report_bug(inquiry, which, &witness);
  }
}

void stage_trap(Inquiry *inquiry) {
  const GPtrArray *cases = inquiry_open_cases(inquiry);
  FOR_EACH(Case, which, cases) {
    const Goal *goal = &which->failure->goal;
    if (which->is_open && goal->kind == GOAL_TERMINATES && goal->statement && goal->statement->loop)
      try_to_trap(inquiry, which);
  }
}
