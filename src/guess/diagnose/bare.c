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

// What a pointer is given: null, no elements, one that is zero as the globals are, or any object.
typedef enum { FILLING_NULL, FILLING_EMPTY, FILLING_ZEROS, FILLING_RANDOM } Filling;

typedef struct {
  long number; // for each integer
  Filling usual;
  const Variable *chosen; // may be NULL
  Filling for_chosen;
} Recipe;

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

static const Datum *number_or_zero(Arena *arena, const Type *type, long number) {
  if (!type_is_integral(type))
    return datum_new(arena, type);
  Datum *datum =
      datum_small(arena, type, type->kind == TYPE_INT && type->bits > 1 ? number : number != 0);
  if (type->kind == TYPE_INT)
    type_wrap(type, (mpz_ptr)datum->integer);
  return datum;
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

static const Datum *argument_for(Arena *arena, Inputs *inputs, Supplier *supplier,
                                 const Variable *parameter, Recipe recipe) {
  Filling filling = parameter == recipe.chosen ? recipe.for_chosen : recipe.usual;
  if (filling == FILLING_RANDOM && !type_is_integral(parameter->type))
    return supplier->variable(supplier, NULL, parameter, 0);
  if (filling != FILLING_NULL && is_object_pointer(parameter))
    return pointer_to_zeros(arena, inputs, parameter->type, filling == FILLING_ZEROS);
  return number_or_zero(arena, parameter->type, recipe.number);
}

static bool try_recipe(Series *series, Recipe recipe) {
  Arena *arena = series->arena;
  Inputs *inputs = inputs_new(arena, series->function);
  Supplier *supplier =
      recipe.usual == FILLING_RANDOM
          ? random_supplier(arena, series->hints, inputs, (uint32_t)recipe.number, SCALE)
          : NULL;
  FOR_EACH(const Variable, parameter, series->function->parameters) {
    InputVariable input = {parameter, argument_for(arena, inputs, supplier, parameter, recipe), 0};
    list_add(inputs->variables, arena_copy(arena, &input, sizeof input));
  }
  Witness witness = {.program = series->prover->program,
                     .is_total = series->prover->settings->total,
                     .inputs = inputs,
                     .step_limit = CLAMP(STEPS_IN_ALL - series->spent, LEAST_STEPS, STEPS_A_RUN)};
  const Run *run = witness_run(arena, &witness, &(RunOptions){.supplier = supplier});
  series->spent += (long)run->steps_taken;
  return series->referee(arena, &witness, run, series->data);
}

// The other pointers are good and the numbers small, so as to get past the function's own tests.
static bool try_each(Series *series, Filling filling, long number) {
  unsigned pointers = 0;
  FOR_EACH(const Variable, parameter, series->function->parameters) {
    bool suits = filling == FILLING_NULL ? parameter->type->kind == TYPE_POINTER
                                         : is_object_pointer(parameter);
    if (suits && pointers++ < MOST_POINTERS &&
        !try_recipe(series, (Recipe){number, FILLING_RANDOM, parameter, filling}))
      return false;
  }
  return true;
}

static void try_all(Series series) {
  series.hints = hints_new(series.arena, series.function, NULL);
  bool goes_on = try_recipe(&series, (Recipe){.number = 0, .usual = FILLING_NULL});
  for (Filling filling = FILLING_NULL; goes_on && filling <= FILLING_EMPTY; filling++)
    goes_on = try_each(&series, filling, 1) && try_each(&series, filling, SCALE);
  goes_on = goes_on && try_recipe(&series, (Recipe){.number = 1, .usual = FILLING_ZEROS});
  // Code may do nothing unless a number is one that it names, such as a size of key.
  long number = hints_greatest_constant(series.hints, GREATEST_CONSTANT);
  for (unsigned i = 0; goes_on && number > 0 && i < MOST_CONSTANTS; i++) {
    goes_on = try_recipe(&series, (Recipe){.number = number, .usual = FILLING_NULL});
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
