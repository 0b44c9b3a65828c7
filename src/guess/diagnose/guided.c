// Tests that are guided by coverage, for state machines whose inputs must pass many checks in a
// row. Each nondet call has one value for a whole run, so a machine that goes round also repeats.
#include "diagnose/coverage.h"
#include "diagnose/inquiry.h"
#include "run/random_inputs.h"

enum {
  STEPS_IN_ALL = 10000000,
  STEPS_OF_A_RUN = 100000,
  RUNS_FOR_AN_INPUT = 10,
  FEWEST_RUNS = 150,
  LATEST = 4
};

// A STMT_IF that some run has met, and the nondet call that came last before it then.
typedef struct {
  const Stmt *branch, *input;
} Fork;

// A test that saw something new.
typedef struct {
  GPtrArray *sources; // those that it read, in order
  GHashTable *genes;
} Specimen;

typedef struct {
  Inquiry *inquiry;
  const Hints *hints;
  GRand *random;
  GPtrArray *specimens;
  Coverage coverage;
  GPtrArray *forks;     // Fork
  const Inputs *inputs; // of this run
} Breeder;

static void add_fork(const Breeder *breeder, const Stmt *branch) {
  Fork fork = {branch, NULL};
  FOR_EACH(const Choice, choice, breeder->inputs->choices)
    fork.input = statement_is_nondet(choice->statement) ? choice->statement : fork.input;
  list_add(breeder->forks, arena_copy(breeder->inquiry->arena, &fork, sizeof fork));
}

static bool note_branch(const Stmt *statement, bool is_taken, void *data) {
  Breeder *breeder = data;
  if (!coverage_has(&breeder->coverage, statement, true) &&
      !coverage_has(&breeder->coverage, statement, false))
    add_fork(breeder, statement);
  return coverage_note(statement, is_taken, &breeder->coverage);
}

static unsigned below(const Breeder *breeder, unsigned limit) {
  return (unsigned)g_rand_int_range(breeder->random, 0, (int)limit);
}

// Takes a number from some test that has only gone one way so far. Mostly it goes to the input that
// was read just before that test, and else to `source`.
static void aim(const Breeder *breeder, GHashTable *genes, const void *source) {
  g_autoptr(GPtrArray) open = g_ptr_array_new();
  FOR_EACH(const Fork, fork, breeder->forks) {
    if (!coverage_has(&breeder->coverage, fork->branch, true) ||
        !coverage_has(&breeder->coverage, fork->branch, false))
      list_add(open, fork);
  }
  if (open->len == 0)
    return;
  const Fork *fork = open->pdata[open->len - 1 - below(breeder, below(breeder, 4) ? open->len : 1)];
  long number = branch_number(fork->branch);
  g_hash_table_insert(genes, (void *)(fork->input && below(breeder, 3) ? fork->input : source),
                      GSIZE_TO_POINTER(below(breeder, 4) ? number : -number));
}

// The genes of an earlier test, less a few. What it read last most likely ended it.
static GHashTable *mutate(const Breeder *breeder) {
  GHashTable *genes = g_hash_table_new(NULL, NULL);
  unsigned count = breeder->specimens->len;
  if (count == 0 || below(breeder, 16) == 0)
    return genes;
  const Specimen *parent =
      breeder->specimens
          ->pdata[count - 1 - below(breeder, below(breeder, 2) ? count : MIN(count, LATEST))];
  const GPtrArray *sources = parent->sources;
  FOR_EACH(void, source, sources)
    g_hash_table_insert(genes, source, g_hash_table_lookup(parent->genes, source));
  for (unsigned i = 0, changes = below(breeder, 2) ? 1 : 2 + below(breeder, 3);
       sources->len > 0 && i < changes; i++) {
    unsigned among = below(breeder, 2) ? sources->len : 1;
    void *source = sources->pdata[sources->len - 1 - below(breeder, among)];
    if (below(breeder, 2))
      g_hash_table_remove(genes, source);
    else
      aim(breeder, genes, source);
  }
  return genes;
}

static void keep(const Breeder *breeder, const Run *run, GHashTable *genes) {
  Arena *arena = breeder->inquiry->arena;
  Specimen specimen = {arena_list(arena), arena_own(arena, g_hash_table_ref(genes),
                                                    (GDestroyNotify)g_hash_table_unref)};
  g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
  FOR_EACH(const Choice, choice, run->choices) {
    if (statement_is_nondet(choice->statement) &&
        g_hash_table_add(listed, (void *)choice->statement))
      list_add(specimen.sources, choice->statement);
    FOR_EACH(const InputVariable, input, choice->variables)
      if (g_hash_table_add(listed, (void *)input->variable))
        list_add(specimen.sources, input->variable);
  }
  list_add(breeder->specimens, arena_copy(arena, &specimen, sizeof specimen));
}

// The nondet values of the turns that repeat become the inputs' cycle.
static void close_cycle(Arena *arena, Inputs *inputs, const Run *run) {
  GPtrArray *cycle = arena_list(arena);
  inputs->choices = arena_list(arena);
  for (unsigned i = 0; i < run->choices->len; i++) {
    const Choice *choice = run->choices->pdata[i];
    if (i < run->choices_before_cycle)
      list_add(inputs->choices, choice);
    else if (statement_is_nondet(choice->statement))
      list_add(cycle, choice->value);
  }
  inputs->cycle = cycle->len > 0 ? cycle : NULL;
}

static unsigned long test_next(Breeder *breeder, uint32_t seed) {
  Inquiry *inquiry = breeder->inquiry;
  Arena *arena = arena_new();
  g_autoptr(GHashTable) genes = mutate(breeder);
  Witness witness = {.program = inquiry->prover->program,
                     .is_total = inquiry->prover->settings->total,
                     .inputs = inputs_new(arena, inquiry->function),
                     .step_limit = STEPS_OF_A_RUN};
  RunOptions options = {
      .supplier = random_steady_supplier(arena, breeder->hints, witness.inputs, seed, genes),
      .data = breeder,
      .on_branch = note_branch};
  breeder->inputs = witness.inputs;
  coverage_begin_run(&breeder->coverage);
  const Run *run = witness_run(arena, &witness, &options);
  unsigned long steps = run->steps_taken;
  if (breeder->coverage.is_new)
    keep(breeder, run, genes);
  if (run->status == RUN_REPEATS && run->statement->loop)
    close_cycle(arena, witness.inputs, run);
  witness.step_limit *= 4;
  inquiry_judge_test(inquiry, arena, &witness, run);
  arena_free(arena);
  return steps;
}

void stage_test_guided(Inquiry *inquiry) {
  Arena *arena = inquiry->arena;
  g_autoptr(GRand) random = g_rand_new_with_seed(0);
  Breeder breeder = {inquiry,
                     hints_new(arena, inquiry->function, NULL),
                     random,
                     arena_list(arena),
                     coverage_new(arena),
                     .forks = arena_list(arena)};
  unsigned inputs = function_count_nondet(arena, inquiry->function);
  unsigned open = inquiry_open_cases(inquiry)->len,
           patience = FEWEST_RUNS + (RUNS_FOR_AN_INPUT * inputs);
  unsigned long steps = 0;
  for (unsigned i = 0, idle = 0; idle < patience && steps < STEPS_IN_ALL / 20 * MIN(inputs, 20) &&
                                 inquiry_open_cases(inquiry)->len == open;
       i++) {
    steps += test_next(&breeder, i);
    idle = breeder.coverage.is_new ? 0 : idle + 1;
  }
  g_debug("guided tests: %u kept, %lu steps", breeder.specimens->len, steps);
}
