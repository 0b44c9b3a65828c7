#include "diagnose/fuzzing.h"

#include "base/json.h"
#include "diagnose/coverage.h"
#include "diagnose/inquiry.h"
#include "run/genome.h"

enum {
  STEPS_OF_A_RUN = 150000,
  STEPS_TO_START = 300, // what a run costs beside its steps
  FIRST_RUNS = 20,
  RUNS_FOR_A_SPECIMEN = 40,
  LATEST = 4,
  MOST_BUGS = 3,
  MOST_DOUBTS = 4
};

typedef struct {
  Genome *genome;
  unsigned long steps;
} Specimen;

typedef struct {
  Arena *arena;
  const Prover *prover;
  const Fuzzing *fuzzing;
  const Hints *hints;
  const Vocabulary *vocabulary;
  GRand *random;
  Coverage coverage;
  GPtrArray *specimens; // Specimen: the tests that saw something new
  GPtrArray *failures;
  unsigned doubts; // failures that could not be confirmed
} Fuzzer;

static unsigned below(const Fuzzer *fuzzer, unsigned limit) {
  return (unsigned)g_rand_int_range(fuzzer->random, 0, (int)limit);
}

// The latest are the least explored, and short runs leave time for more.
static const Specimen *choose_parent(const Fuzzer *fuzzer) {
  const GPtrArray *all = fuzzer->specimens;
  if (below(fuzzer, 3) == 0)
    return all->pdata[all->len - 1 - below(fuzzer, MIN(all->len, LATEST))];
  const Specimen *one = all->pdata[below(fuzzer, all->len)],
                 *other = all->pdata[below(fuzzer, all->len)];
  return one->steps <= other->steps ? one : other;
}

static bool is_known(const Fuzzer *fuzzer, const Goal *goal) {
  FOR_EACH(const Failure, failure, fuzzer->failures)
    if (range_start(goal_range(&failure->goal)).line == range_start(goal_range(goal)).line)
      return true;
  return false;
}

// False if it is the affair of a callee with a contract.
static bool find_goal(const Breach *breach, Goal *goal) {
  bool is_of_call = breach->is_foreign && breach->goal.kind == GOAL_INITIALIZED &&
                    breach->goal.statement && breach->goal.statement->range.file &&
                    breach->goal.statement->range.file->is_library;
  *goal = is_of_call ? (Goal){GOAL_INITIALIZED, .statement = breach->goal.site} : breach->goal;
  return is_of_call || !breach->is_foreign;
}

static void judge(Fuzzer *fuzzer, Arena *arena, Witness *witness, const Run *run) {
  Failure failure = {0};
  const Goal *goal = &failure.goal;
  if (run->status != RUN_BROKEN || !find_goal(&run->breach, &failure.goal) || run->is_uncertain ||
      run_uses_contracts(run) || fuzzer->doubts >= MOST_DOUBTS || is_known(fuzzer, goal) ||
      !fuzzer->fuzzing->counts(goal, fuzzer->fuzzing->data))
    return;
  failure.blamed = arena_list(fuzzer->arena);
  Inquiry inquiry = {.arena = arena,
                     .prover = fuzzer->prover,
                     .function = fuzzer->fuzzing->function,
                     .count = 1,
                     .cases = &(Case){.failure = &failure, .is_open = true}};
  inquiry_judge_test(&inquiry, arena, witness, run);
  fuzzer->doubts += !failure.finding;
  if (arena_json(fuzzer->arena, failure.finding))
    list_add(fuzzer->failures, arena_copy(fuzzer->arena, &failure, sizeof failure));
}

static unsigned long test_next(Fuzzer *fuzzer, bool is_fresh) {
  Arena *arena = arena_new();
  is_fresh |= fuzzer->specimens->len == 0 || below(fuzzer, 16) == 0;
  Genome *genome = is_fresh ? genome_new(arena, fuzzer->hints, fuzzer->vocabulary, fuzzer->random)
                            : genome_copy(arena, choose_parent(fuzzer)->genome);
  genome_mutate(genome);
  Witness witness = {.program = fuzzer->prover->program,
                     .inputs = inputs_new(arena, fuzzer->fuzzing->function),
                     .step_limit = STEPS_OF_A_RUN};
  coverage_begin_run(&fuzzer->coverage);
  const Run *run =
      witness_run(arena, &witness,
                  &(RunOptions){.supplier = genome_supplier(arena, genome, witness.inputs),
                                .data = &fuzzer->coverage,
                                .on_branch = coverage_note});
  unsigned long steps = run->steps_taken;
  if (fuzzer->coverage.is_new || is_fresh)
    g_debug("test of %lu steps: %s", steps,
            run->status == RUN_BROKEN ? goal_text(arena, &run->breach.goal)
            : run->reason             ? run->reason
                                      : "it ends");
  if (fuzzer->coverage.is_new && steps < STEPS_OF_A_RUN)
    list_add(fuzzer->specimens,
             arena_copy(fuzzer->arena, &(Specimen){genome_copy(fuzzer->arena, genome), steps},
                        sizeof(Specimen)));
  judge(fuzzer, arena, &witness, run);
  arena_free(arena);
  return steps + STEPS_TO_START;
}

GPtrArray *diagnose_by_fuzzing(Arena *arena, const Prover *prover, const Fuzzing *fuzzing) {
  g_autoptr(GRand) random = g_rand_new_with_seed(0);
  Fuzzer fuzzer = {arena,
                   prover,
                   fuzzing,
                   hints_new(arena, fuzzing->function, NULL),
                   vocabulary_new(arena, fuzzing->function),
                   random,
                   coverage_new(arena),
                   arena_list(arena),
                   arena_list(arena),
                   0};
  unsigned long steps = 0;
  unsigned runs = 0;
  // Once there is a bug to mend, the rest of the time runs out faster.
  for (unsigned idle = 0; steps < fuzzing->steps && fuzzer.failures->len < MOST_BUGS &&
                          idle < FIRST_RUNS + (RUNS_FOR_A_SPECIMEN * fuzzer.specimens->len);
       runs++) {
    steps += test_next(&fuzzer, runs < FIRST_RUNS) * (fuzzer.failures->len > 0 ? 8 : 1);
    idle = fuzzer.coverage.is_new ? 0 : idle + 1;
  }
  g_debug("fuzzing %s: %u runs, %u kept, %u bugs, %lu steps", fuzzing->function->name, runs,
          fuzzer.specimens->len, fuzzer.failures->len, steps);
  return fuzzer.failures;
}
