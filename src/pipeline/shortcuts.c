#include "pipeline/shortcuts.h"

#include "base/json.h"
#include "convention/conventions.h"
#include "infer/exhaustion.h"

static void look_for_bugs(Shortcuts *shortcuts,
                          void (*diagnose)(const Prover *, const Proof *, const GPtrArray *)) {
  Arena *arena = shortcuts->arena;
  GPtrArray *open = arena_list(arena);
  FOR_EACH(const ProofGoal, goal, shortcuts->attempted->goals) {
    Failure failure = {.goal = goal->goal, .blamed = arena_list(arena)};
    if (proof_goal_status(goal) != CLAIM_PROVED)
      list_add(open, arena_copy(arena, &failure, sizeof failure));
  }
  const Function *function = shortcuts->attempted->function;
  if (function->is_summarised || conventions_apply_to(shortcuts->prover->program, function))
    conventions_look_for_bugs(shortcuts->prover, shortcuts->attempted, open,
                              diagnose == diagnose_early);
  else
    diagnose(shortcuts->prover, shortcuts->attempted, open);
  shortcuts->bugs = arena_list(arena);
  FOR_EACH(const Failure, failure, open) {
    if (arena_json(arena, failure->finding))
      list_add(shortcuts->bugs, failure);
  }
}

// A search would run the bodies that were too large to inline.
static bool calls_summary(Arena *arena, const Function *function) {
  const GPtrArray *reached = function_reachable(arena, function);
  FOR_EACH(const Function, callee, reached)
    if (callee->is_summarised && callee != function && !callee->is_recursive)
      return true;
  return false;
}

static void try_each(Shortcuts *shortcuts) {
  const Function *function = shortcuts->attempted->function;
  shortcuts->entries = exhaustion_prove_entries(shortcuts->arena, shortcuts->prover, function);
  if (!shortcuts->entries && !calls_summary(shortcuts->arena, function))
    shortcuts->search = exhaustion_prove(shortcuts->arena, shortcuts->prover, function);
  if (!shortcuts->entries && !shortcuts->search)
    look_for_bugs(shortcuts, diagnose_early);
}

bool shortcuts_glance(Shortcuts *shortcuts) {
  look_for_bugs(shortcuts, diagnose_first);
  return shortcuts->is_taken = shortcuts->bugs->len > 0;
}

ShortcutResult shortcuts_take(void *data) {
  Shortcuts *shortcuts = data;
  if (!shortcuts->is_taken)
    try_each(shortcuts);
  shortcuts->is_taken = true;
  if (list_length(shortcuts->bugs) > 0)
    return SHORTCUT_BUG;
  return shortcuts->search || shortcuts->entries ? SHORTCUT_PROOF : SHORTCUT_NONE;
}
