#include "diagnose/fuzzing.h"

#include "base/json.h"
#include "diagnose/coverage.h"
#include "diagnose/inquiry.h"
#include "run/genome.h"

enum {
  STEPS_A_SECOND = 33000000,
  STEPS_OF_A_RUN = 150000,
  STEPS_TO_START = 300, // what a run costs beside its steps
  FIRST_RUNS = 20,
  RUNS_FOR_A_SPECIMEN = 40,
  LATEST = 4,
  HASTE = 8, // how much faster the time runs out once there is a bug to mend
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
  if (below(fuzzer, 2) == 0)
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

static void judge(Fuzzer *fuzzer, Arena *arena, const Genome *genome, Witness *witness,
                  const Run *run) {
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
  if (!arena_json(fuzzer->arena, failure.finding))
    return;
  json_object_set_new(failure.finding, "texts", genome_texts(genome));
  list_add(fuzzer->failures, arena_copy(fuzzer->arena, &failure, sizeof failure));
}

static long wanted_number(const Fuzzer *fuzzer) {
  g_autoptr(GPtrArray) branches = coverage_one_sided(&fuzzer->coverage);
  g_autoptr(GArray) numbers = g_array_new(false, false, sizeof(long));
  FOR_EACH(const Stmt, branch, branches) {
    long number = branch_number(branch);
    if (number && !(branch->range.file && branch->range.file->is_library))
      g_array_append_val(numbers, number);
  }
  return numbers->len ? g_array_index(numbers, long, below(fuzzer, numbers->len)) : 0;
}

static const Run *run_genome(Arena *arena, const Fuzzer *fuzzer, Genome *genome, Coverage *coverage,
                             Witness *witness) {
  *witness = (Witness){.program = fuzzer->prover->program,
                       .inputs = inputs_new(arena, fuzzer->fuzzing->function),
                       .step_limit = STEPS_OF_A_RUN};
  coverage_begin_run(coverage);
  return witness_run(arena, witness,
                     &(RunOptions){.supplier = genome_supplier(arena, genome, witness->inputs),
                                   .data = coverage,
                                   .on_branch = coverage_note});
}

// Without the end of its text that makes no difference, so that changes fall where the code looks.
// Returns the steps that this took.
static unsigned long keep(Fuzzer *fuzzer, Arena *arena, Genome *genome, unsigned long steps) {
  Coverage coverage = coverage_new(arena);
  unsigned long spent = 0;
  for (unsigned amount = (genome_length(genome) + 1) / 2; amount > 0 && spent < STEPS_OF_A_RUN;) {
    Genome *shorter = genome_copy(arena, genome);
    genome_shorten(shorter, amount);
    Witness witness;
    spent += STEPS_TO_START + run_genome(arena, fuzzer, shorter, &coverage, &witness)->steps_taken;
    bool is_same = coverage.path == fuzzer->coverage.path;
    genome = is_same ? shorter : genome;
    amount = is_same ? MIN(amount, (genome_length(genome) + 1) / 2) : amount / 2;
  }
  Specimen specimen = {genome_copy(fuzzer->arena, genome), steps};
  list_add(fuzzer->specimens, arena_copy(fuzzer->arena, &specimen, sizeof specimen));
  return spent;
}

static unsigned long test_next(Fuzzer *fuzzer, bool is_fresh) {
  Arena *arena = arena_new();
  is_fresh |= fuzzer->specimens->len == 0 ||
              below(fuzzer, json_array_size(fuzzer->fuzzing->plan.texts) ? 3 : 16) == 0;
  const json_t *texts = fuzzer->fuzzing->plan.texts;
  const json_t *text = json_array_get(texts, below(fuzzer, 1 + json_array_size(texts)));
  Genome *genome = is_fresh
                       ? genome_new(arena, fuzzer->hints, fuzzer->vocabulary, fuzzer->random, text)
                       : genome_copy(arena, choose_parent(fuzzer)->genome);
  genome_mutate(genome, wanted_number(fuzzer));
  Witness witness;
  const Run *run = run_genome(arena, fuzzer, genome, &fuzzer->coverage, &witness);
  unsigned long steps = run->steps_taken;
  if (fuzzer->coverage.is_new && !g_log_writer_default_would_drop(G_LOG_LEVEL_DEBUG, G_LOG_DOMAIN))
    g_debug("test of %lu steps: %s", steps, inputs_print(arena, witness.inputs));
  judge(fuzzer, arena, genome, &witness, run);
  if (fuzzer->coverage.is_new && steps < STEPS_OF_A_RUN)
    steps += keep(fuzzer, arena, genome, steps);
  arena_free(arena);
  return steps + STEPS_TO_START;
}

static unsigned long most_steps(const Fuzzer *fuzzer) {
  return (unsigned long)(fuzzer->fuzzing->plan.seconds * STEPS_A_SECOND);
}

// After so many runs and steps that saw nothing new.
static bool is_stale(const Fuzzer *fuzzer, unsigned runs, unsigned long steps) {
  if (runs < FIRST_RUNS + (RUNS_FOR_A_SPECIMEN * fuzzer->specimens->len))
    return false;
  return steps > most_steps(fuzzer) / 8 || wanted_number(fuzzer) == 0;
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
  unsigned long steps = 0, fresh_steps = 0;
  unsigned runs = 0, fresh_runs = 0;
  for (; steps < most_steps(&fuzzer) && fuzzer.failures->len < MOST_BUGS &&
         !is_stale(&fuzzer, runs - fresh_runs, steps - fresh_steps);
       runs++) {
    steps += test_next(&fuzzer, runs < FIRST_RUNS) * (fuzzer.failures->len > 0 ? HASTE : 1);
    fresh_runs = fuzzer.coverage.is_new ? runs : fresh_runs;
    fresh_steps = fuzzer.coverage.is_new ? steps : fresh_steps;
  }
  g_debug("fuzzing %s: %u runs, %u kept, %u bugs, %lu steps", fuzzing->function->name, runs,
          fuzzer.specimens->len, fuzzer.failures->len, steps);
  return fuzzer.failures;
}
