// Seeded tests. They reach what the solver does not: long loops, products of variables and floats.
#include "diagnose/inquiry.h"
#include "run/random_inputs.h"

enum {
  LONG_RUN = 1000000,
  DEEP_RUNS = 200,
  DEEP_STEPS = 3000000,
  STEPS_A_TURN = 500,
  LARGE_INPUT = 65537
};
enum { LONGEST_LOOP = 200000, STEPS_AN_ITERATION = 120, SAMPLES = 32, MOST_DOUBTS = 6 };

typedef struct {
  long scale;
  unsigned runs;
  long steps; // for all of them
} Batch;

static Case *case_broken(const Inquiry *inquiry, Arena *arena, Witness *witness, const Run *run) {
  if (run_uses_contracts(run))
    return NULL;
  for (Case *open = inquiry->cases; open < inquiry->cases + inquiry->count; open++) {
    witness->goal = open->failure->goal;
    open->is_undecided |= run->status == RUN_RETURNED && run->is_uncertain;
    FOR_EACH(const Breach, undecided, run->undecided)
      open->is_undecided |= goal_equal(&undecided->goal, &witness->goal);
    // Shrinking is dear, and gives some of what is read outside an object a place inside it.
    bool is_in_vain = run->reads_outside && open->doubts >= MOST_DOUBTS;
    if (open->is_open && !is_in_vain && witness_breach(arena, witness, run))
      return open;
  }
  return NULL;
}

void inquiry_judge_test(Inquiry *inquiry, Arena *arena, Witness *witness, const Run *run) {
  Reach *reach = &inquiry->reach;
  if (run->status == RUN_RETURNED && !run->is_uncertain) {
    reach->shortest_run =
        reach->tests ? MIN(reach->shortest_run, run->longest_loop) : run->longest_loop;
    reach->tests++;
  }
  Case *broken = case_broken(inquiry, arena, witness, run);
  witness->step_limit *= 2;
  if (broken && witness_breach(arena, witness, witness_run(arena, witness, NULL)))
    inquiry_report_bug(inquiry, broken, witness);
}

void stage_sample(Inquiry *inquiry) {
  Arena *arena = inquiry->arena;
  Plan plan = {.replaced = arena_list(arena),
               .bound = 8,
               .stops_at_entry = true,
               .seconds = inquiry_seconds(inquiry) / 5};
  Search *search = search_new(arena, inquiry->prover, inquiry->proof, plan);
  g_autoptr(GRand) random = g_rand_new_with_seed(0);
  Witness witness;
  for (unsigned i = 0; search && i < SAMPLES && inquiry_open_cases(inquiry)->len > 0; i++) {
    if (!search_sample(search, random, &witness))
      return;
    inquiry_judge_test(inquiry, arena, &witness, witness_run(arena, &witness, NULL));
  }
}

static Witness blank_test(Arena *arena, const Inquiry *inquiry, unsigned long step_limit) {
  return (Witness){.program = inquiry->prover->program,
                   .is_total = inquiry->prover->settings->total,
                   .inputs = inputs_new(arena, inquiry->function),
                   .step_limit = step_limit};
}

static unsigned long test_once(Inquiry *inquiry, const Hints *hints, uint32_t seed, long scale,
                               unsigned long step_limit) {
  Arena *arena = arena_new();
  Witness witness = blank_test(arena, inquiry, step_limit);
  RunOptions options = {.supplier = random_supplier(arena, hints, witness.inputs, seed, scale)};
  const Run *run = witness_run(arena, &witness, &options);
  unsigned long steps = run->steps_taken;
  inquiry_judge_test(inquiry, arena, &witness, run);
  arena_free(arena);
  return steps;
}

static void test_batch(Inquiry *inquiry, const Hints *hints, Batch batch,
                       unsigned long step_limit) {
  for (unsigned i = 0; i < batch.runs && batch.steps > 0; i++) {
    if (inquiry_open_cases(inquiry)->len == 0)
      return;
    uint32_t seed = (uint32_t)batch.scale * batch.runs + i;
    batch.steps -= (long)test_once(inquiry, hints, seed, batch.scale, step_limit);
  }
}

void stage_test_briefly(Inquiry *inquiry) {
  static const Batch batches[] = {{1, 8, 10000}, {4, 12, 20000}, {9, 12, 30000}};
  const Hints *hints = hints_new(inquiry->arena, inquiry->function, NULL);
  for (unsigned i = 0; i < G_N_ELEMENTS(batches); i++)
    test_batch(inquiry, hints, batches[i], (unsigned long)batches[i].steps / 2);
}

bool inquiry_wants_many_tests(const Inquiry *inquiry) {
  return inquiry->effort == EFFORT_FULL || (inquiry->reach.is_stuck && !inquiry->reach.bound);
}

void stage_test(Inquiry *inquiry) {
  static const Batch batches[] = {{1, 20, 50000},   {2, 40, 100000},  {3, 40, 100000},
                                  {5, 40, 150000},  {12, 30, 150000}, {40, 20, 150000},
                                  {300, 10, 150000}};
  const Hints *hints = hints_new(inquiry->arena, inquiry->function, NULL);
  for (unsigned i = 0; i < G_N_ELEMENTS(batches); i++) {
    Batch batch = batches[i];
    unsigned long step_limit = (unsigned long)batch.steps / 3;
    if (inquiry_wants_many_tests(inquiry)) {
      batch.runs *= 4;
      batch.steps *= 4;
    }
    test_batch(inquiry, hints, batch, step_limit);
  }
  // A constant in the text may be how long a loop must run before it goes wrong.
  long longest = hints_greatest_constant(hints, LONGEST_LOOP);
  if (longest > 100) {
    long steps = MAX(longest, 2000) * STEPS_AN_ITERATION;
    test_batch(inquiry, hints, (Batch){2 * longest, 30, 2 * steps}, (unsigned long)steps);
  }
}

static bool count_nondet(const Stmt *statement, void *count) {
  *(unsigned *)count += statement_is_nondet(statement);
  return true;
}

unsigned function_count_nondet(Arena *arena, const Function *function) {
  unsigned count = 0;
  FOR_EACH(const Function, each, function_reachable(arena, function))
    stmt_walk(each->body, count_nondet, &count);
  return count;
}

// The first runs may be the only ones that there is time for: one has varied inputs throughout, and
// the next has them only at the start, which suits code that sorts or searches. The third has
// inputs whose squares need more than 32 bits.
static GPtrArray *cycle_of_run(Arena *arena, const Hints *hints, unsigned index) {
  static const unsigned lengths[] = {1, 1, 2, 3, 5, 7, 13};
  if (index == 1)
    return NULL;
  if (index == 2) {
    GPtrArray *large = arena_list(arena);
    list_add(large, datum_small(arena, type_integer(), LARGE_INPUT));
    return large;
  }
  if (index > 0)
    return random_cycle(arena, hints, index, lengths[index % G_N_ELEMENTS(lengths)]);
  static const long varied[] = {3, 1, 4, 2, 7, 5, 6};
  GPtrArray *cycle = arena_list(arena);
  for (unsigned i = 0; i < G_N_ELEMENTS(varied); i++)
    list_add(cycle, datum_small(arena, type_integer(), varied[i]));
  return cycle;
}

static unsigned long test_deeply(Inquiry *inquiry, const Hints *hints, unsigned index,
                                 unsigned long step_limit) {
  Arena *arena = arena_new();
  Witness witness = blank_test(arena, inquiry, step_limit);
  witness.inputs->cycle = cycle_of_run(arena, hints, index);
  RunOptions options = {.supplier = random_supplier(arena, hints, witness.inputs, index, 9),
                        .most_choices = index == 0 || index == 2 ? 1 : 8 << index % 4};
  const Run *run = witness_run(arena, &witness, &options);
  unsigned long steps = run->steps_taken;
  g_debug("long test %u: %lu steps; %s", index, steps, run->reason ? run->reason : "it ends");
  if (!run->reads_cycle)
    witness.inputs->cycle = NULL;
  Case *broken = steps > LONG_RUN ? case_broken(inquiry, arena, &witness, run) : NULL;
  if (broken)
    inquiry_report_long_bug(inquiry, broken, &witness);
  else if (steps <= LONG_RUN)
    inquiry_judge_test(inquiry, arena, &witness, run);
  arena_free(arena);
  return steps;
}

void stage_test_deeply(Inquiry *inquiry) {
  const Hints *hints = hints_new(inquiry->arena, inquiry->function, NULL);
  // As above, a constant in the text may be how long the loops run.
  unsigned long longest = (unsigned long)hints_greatest_constant(hints, LONGEST_LOOP);
  unsigned long step_limit = MAX(longest * STEPS_A_TURN, DEEP_STEPS / 30), steps = 0;
  bool is_open_ended = function_count_nondet(inquiry->arena, inquiry->function) > 0;
  unsigned runs = is_open_ended ? DEEP_RUNS : longest * STEPS_A_TURN > LONG_RUN;
  unsigned open = inquiry_open_cases(inquiry)->len;
  for (unsigned i = 0; i < runs && (i < 2 || steps < DEEP_STEPS); i++) {
    steps += test_deeply(inquiry, hints, i,
                         i < 2    ? step_limit
                         : i == 2 ? DEEP_STEPS * 2 / 3
                                  : MIN(step_limit, DEEP_STEPS / 3));
    if (inquiry_open_cases(inquiry)->len < open)
      return;
  }
}
