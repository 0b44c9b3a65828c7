#include "diagnose/witness.h"

#include "core/print.h"
#include "diagnose/input_types.h"

Run *witness_run(Arena *arena, const Witness *witness, const RunOptions *options) {
  RunOptions own = options ? *options : (RunOptions){0};
  own.passes_annotations = witness->passes_annotations;
  own.stays_inside = witness->stays_inside;
  own.suspect = witness->is_from_model ? arena_copy(arena, &witness->goal, sizeof(Goal)) : NULL;
  own.trapping = witness->trap ? arena_copy(arena, &witness->goal, sizeof(Goal)) : NULL;
  own.trap = witness->trap;
  own.step_limit = own.step_limit ? own.step_limit : witness->step_limit;
  return witness->lemma ? run_lemma(arena, witness->program, witness->lemma, witness->inputs, &own)
                        : run_function(arena, witness->program, witness->inputs, &own);
}

const Stmt *site_anywhere(void) {
  static const Stmt anywhere;
  return &anywhere;
}

bool goal_is_met_as(const Goal *goal, const Goal *met, bool is_foreign) {
  if (goal->site != site_anywhere())
    return !is_foreign && goal_equal(goal, met);
  return is_foreign &&
         goal_equal(&(Goal){goal->kind, goal->clause, goal->statement, met->site}, met);
}

static bool is_inside_call(const Goal *goal, const Stmt *site) {
  return site && !goal->site && goal->statement == site;
}

static bool breaks(const Goal *goal, const Breach *breach) {
  const Goal *broken = &breach->goal;
  if (goal->kind != broken->kind)
    return false;
  // That a callee reads only what is set is checked at the call, and seen to fail inside it.
  if (goal->kind == GOAL_INITIALIZED && !goal->clause)
    return breach->is_foreign && broken->site &&
           (is_inside_call(goal, broken->site) || goal->site == broken->site);
  if (breach->is_foreign)
    return goal_is_met_as(goal, broken, true);
  if (goal->kind == GOAL_DECREASES && goal->clause)
    return goal->statement == broken->statement && goal->site == broken->site;
  return goal_equal(goal, broken);
}

bool goal_asks_for_end(const Goal *goal) {
  const Function *callee = goal->statement ? goal->statement->callee : NULL;
  if (goal->kind == GOAL_DECREASES && callee)
    return !callee->contract || !callee->contract->decreases;
  return goal->kind == GOAL_TERMINATES;
}

static bool must_end(const Witness *witness, const Run *run) {
  const Contract *contract = witness->inputs->function->contract;
  return witness->is_total || witness->goal.kind != GOAL_TERMINATES || !contract ||
         !contract->terminates ||
         snapshot_test(run->entry, contract->terminates->predicate) == TRUTH_TRUE;
}

static bool never_ends(const Witness *witness, const Run *run) {
  const Goal *goal = &witness->goal;
  if (run->status != RUN_REPEATS || !goal_asks_for_end(goal))
    return false;
  return !goal->statement || is_inside_call(goal, run->site) ||
         (goal->statement == run->statement &&
          (goal->site == run->site || goal->site == site_anywhere()));
}

static bool is_typical(const Witness *witness, const Run *run) {
  const Function *function = witness->inputs->function;
  const GPtrArray *clauses = function && function->contract ? function->contract->typically : NULL;
  FOR_EACH(const Clause, clause, clauses) {
    if (snapshot_test(run->entry, clause->predicate) == TRUTH_FALSE)
      return false;
  }
  return true;
}

static const Breach *find_breach(Arena *arena, const Witness *witness, const Run *run) {
  FOR_EACH(const Breach, breach, run->failed_checks) {
    if (breaks(&witness->goal, breach))
      return breach;
  }
  if (run->status == RUN_BROKEN && breaks(&witness->goal, &run->breach))
    return &run->breach;
  if (!never_ends(witness, run))
    return NULL;
  Breach breach = {.goal = witness->goal, .at = run->end};
  if (witness->trap && run->statement == witness->goal.statement) {
    breach.because = arena_printf(arena, "the loop at line %u never leaves the states where %s",
                                  range_start(run->statement->range).line,
                                  expr_print_in(arena, witness->trap, witness->program->language));
    return arena_copy(arena, &breach, sizeof breach);
  }
  breach.because = run->statement->kind == STMT_LOOP
                       ? arena_printf(arena, "the loop at line %u comes back to the same state",
                                      range_start(run->statement->range).line)
                       : arena_printf(arena, "%s is called again in the same state",
                                      run->statement->callee->name);
  return arena_copy(arena, &breach, sizeof breach);
}

const Breach *witness_breach(Arena *arena, const Witness *witness, const Run *run) {
  const Breach *breach = run->is_uncertain ? NULL : find_breach(arena, witness, run);
  bool counts = breach && is_typical(witness, run) && (witness->lemma || must_end(witness, run)) &&
                !inputs_confuse_types(witness->program, witness->inputs);
  return counts ? breach : NULL;
}

bool statement_is_opaque(const Stmt *statement) {
  const Function *callee = statement->callee;
  return callee ? !callee->body || callee->unsupported.what : !statement->body;
}

bool statement_is_callback(const Stmt *statement) {
  return statement->callee && statement->callee->is_callback;
}

Inputs *inputs_for_real(Arena *arena, const Inputs *inputs) {
  Inputs *real = arena_copy(arena, inputs, sizeof *inputs);
  real->choices = arena_list(arena);
  FOR_EACH(const Choice, choice, inputs->choices) {
    if (!choice_is_contract(choice) || statement_is_opaque(choice->statement))
      list_add(real->choices, choice);
  }
  return real;
}

bool inputs_use_contracts(const Inputs *inputs) {
  FOR_EACH(const Choice, choice, inputs->choices) {
    if (choice_is_contract(choice))
      return true;
  }
  return false;
}

bool run_uses_contracts(const Run *run) {
  FOR_EACH(const Choice, choice, run->choices) {
    if (choice_is_contract(choice) && !statement_is_callback(choice->statement))
      return true;
  }
  return false;
}
