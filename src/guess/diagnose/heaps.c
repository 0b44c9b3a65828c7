// Tests on small linked structures, the smallest first. An input is a list of decisions, one for
// each value in the order that the run first reads it. So a precondition that fails early rules out
// all the inputs that differ only later.
#include "diagnose/inquiry.h"
#include "run/supplier.h"

enum { MOST_DECISIONS = 48, MOST_NODES = 6, STEPS_A_RUN = 60000, STEPS_TO_START = 300 };

static const long SMALL_NUMBERS[] = {0, 1, 2, -1, 3, -2};

typedef struct {
  unsigned cost, serial;
  bool is_random; // its decisions may exceed the options, and no allocation fails
  unsigned count; // the decisions beyond these are 0
  uint8_t decisions[MOST_DECISIONS];
} Trial;

typedef struct {
  Supplier supplier;
  Arena *arena;
  Inputs *inputs;
  const Trial *trial;
  bool is_about_failure; // of an allocation, say
  unsigned count;
  uint8_t options[MOST_DECISIONS]; // of each decision that was taken
} Builder;

static unsigned decide(Builder *builder, unsigned options) {
  if (builder->count == MOST_DECISIONS || (builder->trial->is_random && builder->is_about_failure))
    return 0;
  builder->options[builder->count] = (uint8_t)options;
  unsigned decision = builder->trial->decisions[builder->count++];
  return MIN(decision, options - 1);
}

// Null, a new node, or one of those so far.
static const InputBlock *decide_block(Builder *builder, const Type *pointee) {
  g_autoptr(GPtrArray) known = g_ptr_array_new();
  FOR_EACH(const InputBlock, block, builder->inputs->blocks) {
    if (block->element && type_equal(block->element, pointee))
      list_add(known, block);
  }
  bool may_grow = known->len < MOST_NODES;
  unsigned decision =
      pointee->kind == TYPE_FUNCTION ? 0 : decide(builder, 1 + may_grow + known->len);
  if (decision == 0)
    return NULL;
  if (decision > may_grow)
    return known->pdata[known->len - (decision - may_grow)];
  InputBlock *block = input_block_new(builder->arena);
  block->element = pointee->kind == TYPE_VOID ? NULL : pointee;
  block->size = pointee->size;
  block->is_allocated = true;
  list_add(builder->inputs->blocks, block);
  return block;
}

static const Datum *decide_value(Builder *builder, const Type *type) {
  Datum *datum = datum_new(builder->arena, type);
  if (type->kind == TYPE_POINTER) {
    datum->block = decide_block(builder, type->element);
  } else if (type->kind == TYPE_INT) {
    unsigned options = type->bits == 1 ? 2 : G_N_ELEMENTS(SMALL_NUMBERS);
    long number = SMALL_NUMBERS[decide(builder, options)];
    mpz_set_si((mpz_ptr)datum->integer, number < 0 && !type->is_signed ? 3 - number : number);
    type_wrap(type, (mpz_ptr)datum->integer);
  } else if (type->kind == TYPE_STRUCT && !type->is_union) {
    FOR_EACH(const Field, field, type->fields)
      list_add(datum->members, decide_value(builder, field->type));
  }
  return datum;
}

static const void *choose(Supplier *self, const Stmt *statement, G_GNUC_UNUSED const Stmt *site) {
  ((Builder *)self)->is_about_failure =
      statement->kind == STMT_INPUT && !statement_is_nondet(statement);
  return statement->body || (statement->callee && statement->callee->body) ? NULL : self;
}

static const Datum *supply_value(Supplier *self, G_GNUC_UNUSED const void *occasion,
                                 const Type *type) {
  return decide_value((Builder *)self, type);
}

static const Datum *supply_variable(Supplier *self, const void *occasion, const Variable *variable,
                                    G_GNUC_UNUSED unsigned state) {
  return occasion && variable->kind == VARIABLE_GLOBAL
             ? NULL
             : decide_value((Builder *)self, variable->type);
}

static const Datum *supply_cell(Supplier *self, const void *occasion, const InputBlock *block,
                                const InputCell *where, const Type *type) {
  bool is_outside = where->offset < 0 || where->offset + type->size > block->size;
  return occasion || is_outside ? NULL : decide_value((Builder *)self, type);
}

static const Datum *supply_entry(Supplier *self, const Datum *map, G_GNUC_UNUSED const Datum *key) {
  return decide_value((Builder *)self, map->type->element);
}

static int compare_trials(const void *left, const void *right, G_GNUC_UNUSED void *data) {
  const Trial *a = left, *b = right;
  return a->cost != b->cost ? (int)a->cost - (int)b->cost : (int)a->serial - (int)b->serial;
}

// The inputs that differ in one later decision. Mending the last one of an excluded input is free,
// since it is the likely culprit.
static void add_successors(GSequence *queue, const Builder *builder, bool is_excluded,
                           unsigned *serial) {
  const Trial *trial = builder->trial;
  for (unsigned i = trial->count; i < builder->count; i++) {
    for (unsigned option = 1; option < builder->options[i]; option++) {
      Trial *next = g_memdup2(trial, sizeof *trial);
      next->decisions[i] = (uint8_t)option;
      next->count = i + 1;
      next->serial = ++*serial;
      next->cost += is_excluded && i + 1 == builder->count ? 0 : 2 + (option + 1) / 2;
      g_sequence_insert_sorted(queue, next, compare_trials, NULL);
    }
  }
}

// Returns the steps that it took. The inputs that follow it are added to `queue`, which may be
// NULL.
static long run_trial(Inquiry *inquiry, const Trial *trial, GSequence *queue, unsigned *serial) {
  Arena *arena = arena_new();
  Builder builder = {.supplier = {choose, supply_value, supply_variable, supply_cell, supply_entry,
                                  .is_steady = true},
                     .arena = arena,
                     .inputs = inputs_new(arena, inquiry->function),
                     .trial = trial};
  Witness witness = {.program = inquiry->prover->program,
                     .is_total = inquiry->prover->settings->total,
                     .inputs = builder.inputs,
                     .stays_inside = true,
                     .step_limit = STEPS_A_RUN};
  const Run *run = witness_run(arena, &witness, &(RunOptions){.supplier = &builder.supplier});
  long steps = STEPS_TO_START + (long)run->steps_taken;
  if (queue)
    add_successors(queue, &builder, run->status == RUN_EXCLUDED || run->is_uncertain, serial);
  inquiry_judge_test(inquiry, arena, &witness, run);
  arena_free(arena);
  return steps;
}

// Code that builds its own structure may need more turns of its loops than the smallest inputs
// take.
static void test_at_random(Inquiry *inquiry, long steps) {
  g_autoptr(GRand) random = g_rand_new_with_seed(0);
  unsigned open = inquiry_open_cases(inquiry)->len;
  while (steps > 0 && inquiry_open_cases(inquiry)->len == open) {
    Trial trial = {.is_random = true};
    int percent = g_rand_int_range(random, 45, 80);
    for (unsigned i = 0; i < MOST_DECISIONS; i++)
      if (g_rand_int_range(random, 0, 100) < percent)
        trial.decisions[i] = (uint8_t)g_rand_int_range(random, 1, G_N_ELEMENTS(SMALL_NUMBERS));
    steps -= run_trial(inquiry, &trial, NULL, NULL);
  }
}

void stage_test_heaps(Inquiry *inquiry) {
  GSequence *queue = g_sequence_new(g_free);
  g_sequence_append(queue, g_new0(Trial, 1));
  unsigned serial = 0, all = inquiry_open_cases(inquiry)->len;
  const long budget = inquiry->effort == EFFORT_FULL ? 6000000 : 1500000;
  long steps = budget;
  while (steps > 0 && !g_sequence_is_empty(queue) && inquiry_open_cases(inquiry)->len > 0) {
    Trial trial = *(const Trial *)g_sequence_get(g_sequence_get_begin_iter(queue));
    g_sequence_remove(g_sequence_get_begin_iter(queue));
    unsigned open = inquiry_open_cases(inquiry)->len;
    steps -= run_trial(inquiry, &trial, queue, &serial);
    // With a bug to mend, the other goals get less attention.
    steps /= inquiry_open_cases(inquiry)->len < open ? 3 : 1;
  }
  if (!g_sequence_is_empty(queue) && inquiry_open_cases(inquiry)->len == all &&
      function_count_nondet(inquiry->arena, inquiry->function) > 0)
    test_at_random(inquiry, budget);
  g_sequence_free(queue);
}
