// Inputs that only a precondition rules out: null pointers, and pointers to no elements. A function
// that has none mostly fails on one of them, which takes no solver to see.
#include "diagnose/inquiry.h"
#include "run/random_inputs.h"

enum { MOST_STEPS = 10000, MOST_POINTERS = 8, SCALE = 4 };

typedef enum { BARE_NULL, BARE_EMPTY, BARE_COUNT } Bareness;

// Returns whether to go on.
typedef bool Referee(Arena *arena, Witness *witness, const Run *run, void *data);

typedef struct {
  Arena *arena;
  const Prover *prover;
  const Function *function;
  const Hints *hints;
  Referee *referee;
  void *data;
} Series;

static Witness blank(const Series *series) {
  return (Witness){.program = series->prover->program,
                   .is_total = series->prover->settings->total,
                   .inputs = inputs_new(series->arena, series->function),
                   .step_limit = MOST_STEPS};
}

static void give(Arena *arena, Inputs *inputs, const Variable *parameter, const Datum *value) {
  list_add(inputs->variables,
           arena_copy(arena, &(InputVariable){parameter, value, 0}, sizeof(InputVariable)));
}

static bool try_zeros(const Series *series) {
  Arena *arena = series->arena;
  Witness witness = blank(series);
  FOR_EACH(const Variable, parameter, series->function->parameters)
    give(arena, witness.inputs, parameter, datum_new(arena, parameter->type));
  return series->referee(arena, &witness, witness_run(arena, &witness, NULL), series->data);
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
static bool try_blanks(const Series *series) {
  Arena *arena = series->arena;
  Witness witness = blank(series);
  FOR_EACH(const Variable, parameter, series->function->parameters) {
    const Type *type = parameter->type;
    const Datum *value =
        type_is_integral(type) ? datum_small(arena, type, 1) : datum_new(arena, type);
    if (is_object_pointer(parameter))
      value = pointer_to_zeros(arena, witness.inputs, type, 1);
    give(arena, witness.inputs, parameter, value);
  }
  return series->referee(arena, &witness, witness_run(arena, &witness, NULL), series->data);
}

// The other pointers are good and the numbers are 1, so as to get past the function's own tests.
static bool try_one(const Series *series, const Variable *chosen, Bareness how, uint32_t seed) {
  Arena *arena = series->arena;
  Witness witness = blank(series);
  Supplier *supplier = random_supplier(arena, series->hints, witness.inputs, seed, SCALE);
  FOR_EACH(const Variable, parameter, series->function->parameters)
    give(arena, witness.inputs, parameter,
         parameter == chosen
             ? (how == BARE_NULL ? datum_new(arena, parameter->type)
                                 : pointer_to_zeros(arena, witness.inputs, parameter->type, 0))
         : type_is_integral(parameter->type) ? datum_small(arena, parameter->type, 1)
                                             : supplier->variable(supplier, NULL, parameter, 0));
  const Run *run = witness_run(arena, &witness, &(RunOptions){.supplier = supplier});
  return series->referee(arena, &witness, run, series->data);
}

// Returns whether the referee let it come to the end.
static bool try_all(Series series) {
  if (!try_zeros(&series))
    return false;
  series.hints = hints_new(series.arena, series.function, NULL);
  for (Bareness how = 0; how < BARE_COUNT; how++) {
    unsigned pointers = 0;
    FOR_EACH(const Variable, parameter, series.function->parameters) {
      if ((how == BARE_NULL ? parameter->type->kind == TYPE_POINTER
                            : is_object_pointer(parameter)) &&
          pointers++ < MOST_POINTERS && !try_one(&series, parameter, how, pointers))
        return false;
    }
  }
  return try_blanks(&series);
}

bool inquiry_has_pointer_bug(const Inquiry *inquiry) {
  for (unsigned i = 0; i < inquiry->count; i++)
    if (json_object_get(inquiry->cases[i].failure->finding, "pointer"))
      return true;
  return false;
}

static bool report_breach(Arena *arena, Witness *witness, const Run *run, void *inquiry) {
  inquiry_judge_test(inquiry, arena, witness, run);
  return !inquiry_has_pointer_bug(inquiry);
}

void stage_test_bare(Inquiry *inquiry) {
  try_all((Series){inquiry->arena, inquiry->prover, inquiry->function, .referee = report_breach,
                   .data = inquiry});
}

static bool is_unbroken(Arena *arena, Witness *witness, const Run *run, G_GNUC_UNUSED void *data) {
  if (run->status != RUN_BROKEN || run->breach.is_foreign || run_uses_contracts(run))
    return true;
  witness->goal = run->breach.goal;
  return (witness->goal.kind != GOAL_MEMORY && witness->goal.kind != GOAL_REQUIRES) ||
         !witness_breach(arena, witness, run);
}

bool diagnose_breaks_on_bare_inputs(const Prover *prover, const Function *function) {
  if (!diagnose_expects_bug(prover, function))
    return false;
  Arena *arena = arena_new();
  bool breaks = !try_all((Series){arena, prover, function, .referee = is_unbroken});
  arena_free(arena);
  return breaks;
}
