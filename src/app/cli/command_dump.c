// `proviso dump`: what the engines see, for whoever looks into a wrong verdict.
#include "cli/commands.h"
#include "core/print.h"
#include "hints/hints.h"
#include "prove/initialization.h"

#include <stdio.h>

static gboolean shows_set_cells, shows_goals;

// These are proved only when a call asks for them, so ask as calls would.
static void establish_initializations(const Prover *prover, const Function *function) {
  if (!prover->program->checks_initialization || function_is_opaque(function) ||
      function_is_inlined(function))
    return;
  bool may_receive_unset = false;
  FOR_EACH(const Variable, parameter, function->parameters)
    may_receive_unset |= parameter->may_be_unset;
  if (interface_makes_unset(function))
    initialization_of(function, GIVEN_SET, (void *)prover);
  if (may_receive_unset)
    initialization_of(function, GIVEN_DOUBTED, (void *)prover);
}

static void print_goals(const Prover *prover, const Function *function) {
  Arena *arena = arena_new();
  const Proof *outline = proof_outline(arena, prover, function);
  Unsupported unsupported = outline->conditions->unsupported;
  printf("  goals: %u\n", outline->goals->len);
  if (unsupported.what)
    printf("  unsupported: %s, at line %u\n", unsupported.what,
           range_start(unsupported.range).line);
  arena_free(arena);
}

static Status run(Invocation *invocation) {
  const Program *program = command_load(invocation);
  if (!program)
    return STATUS_BAD_INPUT;
  command_print_warnings(invocation);
  Arena *arena = invocation->arena;
  char **names = selection_names(invocation->selection, program);
  Prover prover = {program, &invocation->settings, .guessers = &usual_guessers};
  if (!names)
    fputs(program_print_declarations(arena, program), stdout);
  FOR_EACH(const Function, function, program->functions) {
    if (names && !g_strv_contains((const char *const *)names, function->name))
      continue;
    if (shows_set_cells)
      establish_initializations(&prover, function);
    printf("\n%sinterface of %s\n%s", function_print(arena, function), function->name,
           interface_print(arena, program, function, "  "));
    if (shows_goals && function_is_reported(function))
      print_goals(&prover, function);
  }
  return STATUS_PROVED;
}

const Command dump_command = {
    .name = "dump",
    .arguments = "FILE...",
    .summary = "Print the core program, and each function's interface.",
    .examples = "  proviso dump --function parse parser.c\n",
    .shared = OPTIONS_INPUT | OPTIONS_SOLVER,
    .options =
        (const GOptionEntry[]){
            {"set-cells", 0, 0, G_OPTION_ARG_NONE, &shows_set_cells,
             "Also prove which cells each function needs set and leaves set", NULL},
            {"goals", 0, 0, G_OPTION_ARG_NONE, &shows_goals,
             "Also count each function's goals, and say what is unsupported", NULL},
            G_OPTION_ENTRY_NULL},
    .run = run,
};
