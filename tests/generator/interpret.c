// Runs generated functions in proviso's interpreter: interpret FILE SHARE_DIRECTORY.
// Each input line is a function's name and three integers. Each answer is "end RESULT", "stop LINE"
// for a run-time error, or "other REASON".
#include "front/front.h"
#include "run/interpreter.h"

#include <stdio.h>

static void answer(const Program *program, char **words) {
  Arena *arena = arena_new();
  const Function *function = program_find_function(program, *words++);
  Inputs *inputs = inputs_new(arena, function);
  FOR_EACH(const Variable, parameter, function->parameters) {
    InputVariable *input = ARENA_NEW(arena, InputVariable);
    input->variable = parameter;
    input->value = datum_small(arena, parameter->type, g_ascii_strtoll(*words++, NULL, 10));
    list_add(inputs->variables, input);
  }
  const Run *run = run_function(arena, program, inputs, NULL);
  if (run->status == RUN_RETURNED)
    gmp_printf("end %Zd\n", run->result->integer);
  else if (run->status == RUN_BROKEN)
    printf("stop %u\n", range_start(goal_range(&run->breach.goal)).line);
  else
    printf("other %s\n", run->reason ? run->reason : "");
  arena_free(arena);
}

int main(int count, char **arguments) {
  if (count != 3)
    return 2;
  Arena *arena = arena_new();
  FrontOptions options = {.paths = (char *[]){arguments[1], NULL},
                          .compiler_flags = (char *[]){"-DRUNNERS", NULL},
                          .share_directory = arguments[2]};
  const Program *program = front_load(arena, &options, diagnostics_new(arena));
  char line[256];
  while (program && fgets(line, sizeof line, stdin)) {
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    answer(program, words);
  }
  arena_free(arena);
  return program ? 0 : 2;
}
