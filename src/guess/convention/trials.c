// Tests of an entry as its callers would run it: with no guessed clause, and on a struct that
// public calls have built.
#include "convention/library.h"

enum { MANY_LOOPS = 2 };

bool conventions_call_for_tests(const Program *program, const Function *function) {
  const Entry *entry = library_entry(program, function);
  return entry && entry->is_wanted && function_count_loops(function) >= MANY_LOOPS;
}

GPtrArray *conventions_in_tests(Arena *arena, const Library *library, const Function *function) {
  GPtrArray *functions = arena_list(arena);
  list_add(functions, function);
  FOR_EACH(const Subject, own, library_entry(library->program, function)->subjects)
    FOR_EACH(const Subject, other, own->family->subjects)
      if (other->is_written)
        list_add(functions, other->entry->function);
  return functions;
}

// With that, what fails in a callee is the affair of the run's own function.
static void forget_guesses(const Library *library, const Entry *entry) {
  FOR_EACH(const Family, family, library->families) {
    const GPtrArray *lists[] = {family->invariants, family->lasting};
    for (unsigned i = 0; i < G_N_ELEMENTS(lists); i++)
      FOR_EACH(Guess, guess, lists[i])
        guess->holds = false;
  }
  FOR_EACH(const Helper, helper, library->helpers)
    helper->function->contract = (Contract *)helper->written;
  FOR_EACH(Function, function, library->program->functions) {
    function->is_recursive = function->is_too_large = false;
    if (function->is_callback)
      function->contract->requires = function->contract->ensures = arena_list(library->arena);
  }
  entry_set_contract(entry,
                     entry_contract(library, entry, clauses_for_good(library, entry->function)));
}

typedef struct {
  Arena *arena;
  const Library *library;
  const Entry *entry;
  TestPlan plan;
  const History *history; // may be NULL
} Trial;

// No proof asks whether an initialiser has set all of its struct, and one of several may not.
static bool reads_unset_struct(const Trial *trial, const Goal *goal) {
  const Usage *usage = trial->entry->usage;
  const Stakes *stakes = g_hash_table_lookup(usage->stakes, goal->statement);
  bool is_received = !stakes;
  FOR_EACH_CELL(cell, usage, stakes ? stakes->targets : (Cells){0})
  is_received |= cell->is_input;
  return trial->history && goal->kind == GOAL_INITIALIZED && is_received;
}

static bool is_own_fault(const Goal *goal, void *data) {
  const Trial *trial = data;
  return (!trial->history || (goal->site ? goal->site : goal->statement) == trial->history->last) &&
         !reads_unset_struct(trial, goal) &&
         !review_doubt(trial->arena, trial->library, trial->entry, goal);
}

static GPtrArray *fuzz(const Prover *prover, Trial trial, double part) {
  const History *history = trial.history;
  Fuzzing fuzzing = {history ? history->function : trial.entry->function,
                     is_own_fault,
                     &trial,
                     {part * trial.plan.seconds, trial.plan.texts}};
  GPtrArray *failures = diagnose_by_fuzzing(trial.arena, prover, &fuzzing);
  FOR_EACH(Failure, failure, history ? failures : NULL) {
    history_tell(trial.arena, history, failure->finding);
    // The history's own call has no place in the source.
    failure->goal.site = goal_range(&failure->goal).file == history->last->range.file &&
                                 goal_range(&failure->goal).start == history->last->range.start
                             ? failure->goal.site
                             : NULL;
  }
  return failures;
}

GPtrArray *conventions_fuzz(Arena *arena, const Prover *prover, const Function *function,
                            TestPlan plan) {
  const Library *library = library_of(prover->program);
  Trial trial = {arena, library, library_entry(prover->program, function), plan, NULL};
  forget_guesses(library, trial.entry);
  const Subject *subject = entry_subject_taken(trial.entry);
  if (!subject)
    return fuzz(prover, trial, 1);
  GPtrArray *steps = subject_steps(arena, subject), *failures = NULL;
  unsigned makers = CLAMP(family_count_makers(subject->family), 1, MOST_MAKERS);
  // The shorter history is the easier to read.
  for (unsigned i = 0; i < 2 * makers && list_length(failures) == 0; i++) {
    trial.history = i < makers || steps->len > 0 ? history_new(arena, library, subject, i % makers,
                                                               i < makers ? NULL : steps)
                                                 : NULL;
    failures = trial.history ? fuzz(prover, trial, (i < makers ? 0.3 : 0.7) / makers) : NULL;
  }
  return failures;
}
