// The results of calls that can only do the same again.
#include "analysis/interface.h"
#include "run/machine.h"

// A short run shows every call in its trace.
enum { LONG_RUN = 1000 };

// NULL if the call may depend on more than that, or somebody watches what it does.
static GBytes *question_of(const Machine *machine, const Function *callee,
                           const Concrete *arguments) {
  const Effects *effects = &callee->interface->effects;
  const RunOptions *options = &machine->options;
  if (machine->clock < LONG_RUN || !callee->is_recursive || options->on_entry ||
      options->on_loop_top || options->on_branch ||
      (options->supplier && options->supplier->is_steady) || effects->allocates || effects->frees ||
      !footprint_is_empty(&effects->reads) || !footprint_is_empty(&effects->writes))
    return NULL;
  unsigned count = list_length(callee->parameters);
  g_autofree Wide *numbers = g_new(Wide, count + 1);
  for (unsigned i = 0; i < count; i++) {
    if (arguments[i].kind != CONCRETE_INTEGER)
      return NULL;
    numbers[i] = arguments[i].number;
  }
  numbers[count] = callee->position;
  return g_bytes_new(numbers, (count + 1) * sizeof *numbers);
}

bool answer_recall(Machine *machine, const Function *callee, const Concrete *arguments,
                   Concrete *result) {
  g_autoptr(GBytes) question = machine->answers ? question_of(machine, callee, arguments) : NULL;
  const Concrete *answer = question ? g_hash_table_lookup(machine->answers, question) : NULL;
  if (answer)
    *result = *answer;
  return answer != NULL;
}

void answer_keep(Machine *machine, const Function *callee, const Concrete *arguments,
                 Concrete result) {
  GBytes *question = result.kind == CONCRETE_INTEGER || !callee->result
                         ? question_of(machine, callee, arguments)
                         : NULL;
  if (!question)
    return;
  if (!machine->answers)
    machine->answers = arena_own(
        machine->arena,
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL),
        (GDestroyNotify)g_hash_table_unref);
  g_hash_table_insert(machine->answers, question,
                      arena_copy(machine->arena, &result, sizeof result));
}
