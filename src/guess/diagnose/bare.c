// Inputs that only a precondition rules out: null pointers, and pointers to no elements. A function
// that has none mostly fails on one of them, which takes no solver to see.
#include "diagnose/inquiry.h"
#include "run/random_inputs.h"

enum { MOST_CONSTANTS = 12, GREATEST_CONSTANT = 4096 };
// Clearing a large struct takes a step for each byte.
enum {
  STEPS_A_RUN = 1000000,
  STEPS_IN_ALL = 2000000,
  LEAST_STEPS = 10000,
  MOST_POINTERS = 8,
  SCALE = 4
};

typedef enum { BARENESS_NULL, BARENESS_EMPTY, BARENESS_COUNT } Bareness;

// Returns whether to go on.
typedef bool Referee(Arena *arena, Witness *witness, const Run *run, void *data);

typedef struct {
  Arena *arena;
  const Prover *prover;
  const Function *function;
  const Hints *hints;
  Referee *referee;
  void *data;
  long spent; // steps
} Series;

static Witness blank(const Series *series) {
  return (Witness){.program = series->prover->program,
                   .is_total = series->prover->settings->total,
                   .inputs = inputs_new(series->arena, series->function),
                   .step_limit = CLAMP(STEPS_IN_ALL - series->spent, LEAST_STEPS, STEPS_A_RUN)};
}

// `supplier` may be NULL.
static bool try_inputs(Series *series, Witness *witness, Supplier *supplier) {
  const Run *run = witness_run(series->arena, witness, &(RunOptions){.supplier = supplier});
  series->spent += (long)run->steps_taken;
  return series->referee(series->arena, witness, run, series->data);
}

static void give(Arena *arena, Inputs *inputs, const Variable *parameter, const Datum *value) {
  list_add(inputs->variables,
           arena_copy(arena, &(InputVariable){parameter, value, 0}, sizeof(InputVariable)));
}

static const Datum *number_or_zero(Arena *arena, const Type *type, long number) {
  if (!type_is_integral(type))
    return datum_new(arena, type);
  Datum *datum =
      datum_small(arena, type, type->kind == TYPE_INT && type->bits > 1 ? number : number != 0);
  if (type->kind == TYPE_INT)
    type_wrap(type, (mpz_ptr)datum->integer);
  return datum;
}

// All pointers are null.
static bool try_nulls(Series *series, long number) {
  Arena *arena = series->arena;
  Witness witness = blank(series);
  FOR_EACH(const Variable, parameter, series->function->parameters)
    give(arena, witness.inputs, parameter, number_or_zero(arena, parameter->type, number));
  return try_inputs(series, &witness, NULL);
}

// Variable arguments are no input.
static bool is_object_pointer(const Variable *parameter) {
  return parameter->type->kind == TYPE_POINTER && parameter->kind != VARIABLE_TEMPORARY &&
         parameter->type->element->kind != TYPE_FUNCTION;
}

static const Datum *pointer_to_zeros(Arena *arena, Inputs *inputs, const Type *type,
                                     unsigned count) {
  Datum *pointer = datum_new(arena, type);
  InputBlock *block = input_block_new(arena);
  block->element = type->element->kind == TYPE_VOID ? NULL : type->element;
  block->size = count * type->element->size;
  list_add(inputs->blocks, pointer->block = block);
  return pointer;
}

// Each pointer has an object, in which, as in the globals, all is zero.
static bool try_blanks(Series *series) {
  Arena *arena = series->arena;
  Witness witness = blank(series);
  FOR_EACH(const Variable, parameter, series->function->parameters) {
    const Type *type = parameter->type;
    const Datum *value = number_or_zero(arena, type, 1);
    if (is_object_pointer(parameter))
      value = pointer_to_zeros(arena, witness.inputs, type, 1);
    give(arena, witness.inputs, parameter, value);
  }
  return try_inputs(series, &witness, NULL);
}

// The other pointers are good and the numbers small, so as to get past the function's own tests.
static bool try_one(Series *series, const Variable *chosen, Bareness how, long number) {
  Arena *arena = series->arena;
  Witness witness = blank(series);
  Supplier *supplier =
      random_supplier(arena, series->hints, witness.inputs, (uint32_t)number, SCALE);
  FOR_EACH(const Variable, parameter, series->function->parameters)
    give(arena, witness.inputs, parameter,
         parameter == chosen
             ? (how == BARENESS_NULL ? datum_new(arena, parameter->type)
                                     : pointer_to_zeros(arena, witness.inputs, parameter->type, 0))
         : type_is_integral(parameter->type) ? number_or_zero(arena, parameter->type, number)
                                             : supplier->variable(supplier, NULL, parameter, 0));
  return try_inputs(series, &witness, supplier);
}

static bool try_each(Series *series, Bareness how, long number) {
  unsigned pointers = 0;
  FOR_EACH(const Variable, parameter, series->function->parameters) {
    bool suits =
        how == BARENESS_NULL ? parameter->type->kind == TYPE_POINTER : is_object_pointer(parameter);
    if (suits && pointers++ < MOST_POINTERS && !try_one(series, parameter, how, number))
      return false;
  }
  return true;
}

static void try_all(Series series) {
  series.hints = hints_new(series.arena, series.function, NULL);
  bool goes_on = try_nulls(&series, 0);
  for (Bareness how = 0; goes_on && how < BARENESS_COUNT; how++)
    goes_on = try_each(&series, how, 1) && try_each(&series, how, SCALE);
  goes_on = goes_on && try_blanks(&series);
  // Code may do nothing unless a number is one that it names, such as a size of key.
  long number = hints_greatest_constant(series.hints, GREATEST_CONSTANT);
  for (unsigned i = 0; goes_on && number > 0 && i < MOST_CONSTANTS; i++) {
    goes_on = try_nulls(&series, number);
    number = hints_greatest_constant(series.hints, number - 1);
  }
}

bool inquiry_has_pointer_bug(const Inquiry *inquiry) {
  for (unsigned i = 0; i < inquiry->count; i++)
    if (json_object_get(inquiry->cases[i].failure->finding, "pointer"))
      return true;
  return false;
}

static bool report_breach(Arena *arena, Witness *witness, const Run *run, void *inquiry) {
  inquiry_judge_test(inquiry, arena, witness, run);
  return run->status != RUN_BROKEN || !inquiry_has_pointer_bug(inquiry);
}

void stage_test_bare(Inquiry *inquiry) {
  try_all((Series){inquiry->arena, inquiry->prover, inquiry->function, .referee = report_breach,
                   .data = inquiry});
}

static bool note_breach(Arena *arena, Witness *witness, const Run *run, void *data) {
  BareFailure *failure = data;
  GoalKind kind = run->breach.goal.kind;
  if (run->status != RUN_BROKEN)
    return true;
  witness->goal = run->breach.goal;
  bool is_sure = !run->breach.is_foreign && !run_uses_contracts(run) &&
                 (kind == GOAL_MEMORY || kind == GOAL_REQUIRES) &&
                 witness_breach(arena, witness, run);
  *failure = is_sure ? BARE_FAILS : BARE_IS_SUSPECT;
  return *failure != BARE_FAILS;
}

BareFailure diagnose_on_bare_inputs(const Prover *prover, const Function *function) {
  BareFailure failure = BARE_PASSES;
  Arena *arena = arena_new();
  if (diagnose_expects_bug(prover, function))
    try_all((Series){arena, prover, function, .referee = note_breach, .data = &failure});
  arena_free(arena);
  return failure;
}
