// A measure for a recursive pure function that has none. It is only what its definition is guarded
// by, so a wrong guess loses proofs and nothing else.
#include "core/traits.h"
#include "front/pvl/pvl.h"

typedef struct {
  const PvlFile *file;
  const PvlRoutine *routine;
  const Variable *parameter;
  const Expr *step;  // an argument of a recursive call that is made from the parameter
  const Expr *bound; // what the parameter is compared with
} Clues;

static bool is_parameter(const Expr *expr, const Variable *parameter) {
  return expr->kind == EXPR_VARIABLE && expr->variable == parameter;
}

static bool is_of_parameters(const Expr *expr) {
  for (unsigned i = 0; i < expr->count; i++)
    if (!is_of_parameters(expr->operands[i]))
      return false;
  return expr->kind != EXPR_APPLY &&
         (expr->kind != EXPR_VARIABLE || expr->variable->kind == VARIABLE_PARAMETER);
}

static bool note_clue(const Expr *expr, void *data) {
  Clues *clues = data;
  const Variable *parameter = clues->parameter;
  if (expr_is(expr, TRAIT_COMPARISON) && !clues->bound)
    for (unsigned side = 0; side < 2; side++)
      if (is_parameter(expr->operands[side], parameter) &&
          is_of_parameters(expr->operands[1 - side]))
        clues->bound = expr->operands[1 - side];
  if (expr->kind != EXPR_APPLY ||
      !pvl_call_each_other(clues->routine, pvl_callee(clues->file, expr)))
    return true;
  unsigned position = 0;
  g_ptr_array_find(clues->routine->function->parameters, parameter, &position);
  const Expr *argument = position < expr->count ? expr->operands[position] : NULL;
  if (!clues->step && argument && argument->count && expr_mentions(argument, parameter))
    clues->step = argument;
  return true;
}

Measure *pvl_guess_measure(Arena *arena, const PvlFile *file, const PvlRoutine *routine) {
  GPtrArray *components = arena_list(arena);
  FOR_EACH(const Variable, parameter, routine->function->parameters) {
    Clues clues = {.file = file, .routine = routine, .parameter = parameter};
    expr_walk(routine->expression, note_clue, &clues);
    if (!clues.step || !clues.bound || parameter->type->kind != TYPE_INTEGER)
      continue;
    const Expr *value = expr_variable(arena, parameter);
    bool rises = clues.step->kind == EXPR_ADD;
    list_add(components, expr_binary(arena, EXPR_SUBTRACT, type_integer(),
                                     rises ? clues.bound : value, rises ? value : clues.bound));
  }
  return components->len ? arena_copy(arena, &(Measure){.components = components}, sizeof(Measure))
                         : NULL;
}
