#include "diagnose/aliases.h"

#include "core/derivation.h"

// What the precondition says is valid from `pointer` on, or else the pointer itself.
static const Expr *valid_part(Arena *arena, const Function *function, const Variable *pointer) {
  FOR_EACH(const Clause, clause, function->contract ? function->contract->requires : NULL) {
    const Expr *valid = clause->predicate;
    if (valid->kind != EXPR_VALID && valid->kind != EXPR_VALID_READ)
      continue;
    const Expr *root = pointer_derivation(valid->operands[0]).root;
    if (root->kind == EXPR_VARIABLE && root->variable == pointer)
      return valid->operands[0];
  }
  return expr_variable(arena, pointer);
}

static bool holds_apart(Arena *arena, const Witness *witness, unsigned position) {
  Witness apart = *witness;
  Inputs *inputs = apart.inputs = arena_copy(arena, witness->inputs, sizeof *inputs);
  inputs->variables = arena_list(arena);
  g_ptr_array_extend(inputs->variables, witness->inputs->variables, NULL, NULL);
  InputVariable *input = arena_copy(arena, inputs->variables->pdata[position], sizeof *input);
  Datum *pointer = arena_copy(arena, input->value, sizeof *pointer);
  pointer->block = arena_copy(arena, pointer->block, sizeof *pointer->block);
  input->value = pointer;
  inputs->variables->pdata[position] = input;
  const Run *run = witness_run(arena, &apart, NULL);
  return run->status == RUN_RETURNED && run->failed_checks->len == 0 && !run->is_uncertain;
}

static bool is_receiver(const InputVariable *input) {
  return input->variable->kind == VARIABLE_PARAMETER && input->value->block &&
         !input->value->block->variable && input->value->type->element->kind != TYPE_VOID;
}

const Expr *witness_harmful_overlap(Arena *arena, const Witness *witness) {
  const Function *function = witness->inputs->function;
  const GPtrArray *inputs = witness->inputs->variables;
  for (unsigned i = 0; i < inputs->len; i++) {
    const InputVariable *second = inputs->pdata[i];
    for (unsigned k = 0; k < i && is_receiver(second); k++) {
      const InputVariable *first = inputs->pdata[k];
      if (!is_receiver(first) || first->value->block != second->value->block ||
          !holds_apart(arena, witness, i))
        continue;
      const Expr *apart =
          expr_test(arena, EXPR_SEPARATED, valid_part(arena, function, first->variable),
                    valid_part(arena, function, second->variable));
      if (snapshot_test(witness_run(arena, witness, NULL)->entry, apart) == TRUTH_FALSE)
        return apart;
    }
  }
  return NULL;
}
