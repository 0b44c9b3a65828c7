// Loops: through their contracts, or unrolled.
#include "analysis/implicit.h"
#include "prove/hints.h"
#include "prove/walk.h"

typedef struct {
  Walk *walk;
  const Stmt *stmt;
  GPtrArray *invariants; // Clause
  GPtrArray *frames;     // Frame
  const Measure *variant;
  const State *entry;
  SetBits set_bits;
  const Clause *keeps_set_bits; // the hint that its copies unset nothing; may be NULL
} LoopRun;

static LoopRun loop_run(Walk *walk, Path path, const Stmt *stmt) {
  LoopRun run = {.walk = walk, .stmt = stmt, .entry = path.state, .set_bits = SET_BITS_GROW};
  const ConditionOptions *options = walk->options;
  if (options->ignores_annotations)
    return run;
  run.invariants = interface_invariants(walk->arena, options->additions, stmt);
  run.frames = interface_loop_frames(walk->arena, options->additions, stmt);
  run.variant = interface_variant(options->additions, stmt);
  // A search has only the hints that the function's own proof has checked.
  if (!options->hints || (options->is_exhaustive && walk_runs_for_real(walk, stmt)) ||
      (walk_is_search(walk) && walk->activation->is_foreign))
    return run;
  LoopQuestion question = {walk->program,
                           stmt,
                           run.invariants,
                           walk->activation->contract,
                           frames_of_loop(walk->frames, stmt),
                           encoder_has_set_ranges(walk->encoder)};
  hints_add(options->hints, &question, walk->encoder, path.state, run.invariants, run.frames);
  if (walk->program->checks_initialization &&
      effects_of_statement(walk->arena, walk->program, stmt).copies) {
    run.keeps_set_bits = hints_keep_set_bits(options->hints, stmt);
    run.set_bits = run.keeps_set_bits ? SET_BITS_GROW : SET_BITS_ANY;
  }
  return run;
}

static Path at_top(const LoopRun *run, Path path) {
  path.state = walk_mark(run->walk, path.state, run->stmt->loop->current);
  return path;
}

static Change change_of(const LoopRun *run, const Frame *frame) {
  return (Change){frame, scope_of(run->entry), .reads_after = frame->clause && !frame->is_strict,
                  .set_bits = run->set_bits, .retypes = run->stmt->retypes};
}

// A guess at which cells are set, which goes into the state and not among the facts.
static bool is_set_range(const LoopRun *run, const Clause *invariant) {
  return hints_hold(run->walk->options->hints, invariant) &&
         encoder_has_set_ranges(run->walk->encoder) &&
         expr_contains(invariant->predicate, EXPR_IS_SET);
}

static void check_invariants(const LoopRun *run, Path path, GoalKind kind) {
  Walk *walk = run->walk;
  FOR_EACH(const Clause, clause, run->invariants) {
    Goal goal = {kind, clause, run->stmt, NULL};
    walk_focus(walk, path, clause->range);
    if (is_set_range(run, clause))
      walk_oblige(walk, path, goal, encode_predicate(walk->encoder, path.state, clause->predicate),
                  false);
    else
      walk_clause(walk, path, goal, scope_of(path.state));
  }
}

static Path assume_invariants(const LoopRun *run, Path path) {
  GPtrArray *others = arena_list(run->walk->arena);
  FOR_EACH(const Clause, clause, run->invariants) {
    walk_focus(run->walk, path, clause->range);
    if (is_set_range(run, clause))
      path = set_bits_assume(run->walk, path, scope_of(path.state), clause->predicate, false);
    else
      list_add(others, clause);
  }
  walk_note_inferred(run->walk, run->stmt->range, others);
  walk_assume_clauses(run->walk, path, others, scope_of(path.state));
  return path;
}

static bool limits_lifetimes(const LoopRun *run) {
  const LoopContract *contract = &run->stmt->loop->contract;
  return !run->walk->options->ignores_annotations &&
         (contract->allocations || contract->deallocations);
}

static void check_lifetimes(const LoopRun *run, Path back) {
  Walk *walk = run->walk;
  const LoopContract *contract = &run->stmt->loop->contract;
  const Clause *clause = lifetimes_clause(walk->program, contract, contract->annotation);
  walk_oblige(walk, back, (Goal){GOAL_LOOP_ASSIGNS, clause, run->stmt, NULL},
              allocation_holds(walk->encoder, scope_of(run->entry), scope_of(back.state),
                               contract->allocations, contract->deallocations),
              false);
}

// `back` has come round from `top`.
static void check_iteration(const LoopRun *run, const State *top, Path back) {
  Walk *walk = run->walk;
  check_invariants(run, back, GOAL_INVARIANT_STEP);
  fences_check_turn(walk, back, run->stmt, !walk_runs_for_real(walk, run->stmt));
  FOR_EACH(const Frame, frame, run->frames) {
    Goal goal = {GOAL_LOOP_ASSIGNS, frame->clause, run->stmt, NULL};
    if (frame->is_strict || !walk_wants_frame(walk, goal))
      continue;
    Change change = change_of(run, frame);
    walk_focus(walk, back, frame->clause->range);
    walk_oblige(walk, back, goal, frame_holds(walk->encoder, run->entry, back.state, &change, true),
                false);
  }
  if (limits_lifetimes(run))
    check_lifetimes(run, back);
  if (run->keeps_set_bits)
    walk_oblige(walk, back, (Goal){GOAL_INVARIANT_STEP, run->keeps_set_bits, run->stmt, NULL},
                set_bits_are_kept(walk->encoder, run->entry, back.state, false), false);
  if (run->variant) {
    walk_focus(walk, back, run->variant->clause->range);
    walk_oblige(
        walk, back, (Goal){GOAL_VARIANT, run->variant->clause, run->stmt, NULL},
        measure_falls(walk, run->variant, scope_of(top), run->variant, scope_of(back.state)),
        false);
  }
}

static Path unroll(const LoopRun *run, Path path) {
  Walk *walk = run->walk;
  for (unsigned passes = 0; path.state; passes++) {
    if (passes > walk->options->unroll)
      return path_cut(walk, path, run->stmt);
    const State *top = path.state;
    path = walk_statement(walk, path, run->stmt->body);
    if (path.state) {
      path = at_top(run, path);
      check_iteration(run, top, path);
    }
  }
  return path;
}

static bool collect_unset(const Stmt *stmt, void *variables) {
  if (stmt->kind == STMT_UNSET)
    list_add(variables, stmt->target->variable);
  return true;
}

static const Frame *havoc_frame(const LoopRun *run) {
  FOR_EACH(const Frame, frame, run->frames) {
    if (!frame->condition && !hints_hold(run->walk->options->hints, frame->clause))
      return frame;
  }
  return frames_of_loop(run->walk->frames, run->stmt);
}

// The top of any iteration.
static Path forget_iterations(const LoopRun *run, Path path) {
  Walk *walk = run->walk;
  Encoder *encoder = walk->encoder;
  walk_focus(walk, path, run->stmt->range);
  const Frame *frame = havoc_frame(run);
  // No clause can name a temporary, nor say that a local is unset again.
  const Frame *computed = frames_of_loop(walk->frames, run->stmt);
  FOR_EACH(const Expr, location, frame == computed ? NULL : computed->locations) {
    if (location->kind == EXPR_VARIABLE && location->variable->kind == VARIABLE_TEMPORARY &&
        !location->variable->in_memory)
      path.state = state_havoc_variable(encoder, path.state, location->variable, false);
  }
  Effects effects = effects_of_statement(walk->arena, walk->program, run->stmt);
  const LoopContract *lifetimes =
      limits_lifetimes(run) ? &run->stmt->loop->contract : &(LoopContract){0};
  if ((effects.allocates || effects.frees) && !scratch_is_unseen_in(walk, run->stmt))
    path.state =
        state_havoc_blocks(encoder, path.state, effects.allocates, effects.frees,
                           lifetimes->deallocations, scope_of(run->entry), walk_is_search(walk));
  Change change = change_of(run, frame);
  path.state = state_havoc(encoder, path.state, &change);
  state_keep_provenance(encoder, run->entry, path.state, run->stmt);
  GPtrArray *unset = arena_list(walk->arena);
  stmt_walk(run->stmt, collect_unset, unset);
  FOR_EACH(const Variable, variable, unset) {
    if (state_holds(encoder, path.state, variable))
      path.state = variable->in_memory ? state_unset(encoder, path.state, variable)
                                       : state_havoc_variable(encoder, path.state, variable, true);
  }
  path = at_top(run, path);
  if (lifetimes->allocations)
    walk_assume(walk, path,
                allocation_holds(encoder, scope_of(run->entry), scope_of(path.state),
                                 lifetimes->allocations, NULL));
  FOR_EACH(const Frame, other, run->frames) {
    change = change_of(run, other);
    if (other != frame)
      walk_assume(walk, path, frame_holds(encoder, run->entry, path.state, &change, true));
  }
  if (frame == computed)
    fences_assume(walk, path);
  return path;
}

static Path through_contract(const LoopRun *run, Path path) {
  Walk *walk = run->walk;
  const State *before = path.state;
  path = assume_invariants(run, forget_iterations(run, path));
  const State *top = path.state;
  walk_event(walk, path, (Event){EVENT_LOOP_TOP, run->stmt, .before = before, .after = top});
  unsigned mark = leaks_enter_loop(walk, path, run->stmt);
  unsigned first_block = list_length(walk->stack);
  Path back = walk_statement(walk, path, run->stmt->body);
  if (back.state) {
    // Blocks of earlier turns live on, but nothing could end them at the return. So the invariants
    // must hold both with them and without.
    if (list_length(walk->stack) > first_block)
      check_iteration(run, top, at_top(run, back));
    back.state = stack_end_blocks(walk, back.state, first_block);
    back = at_top(run, back);
    walk_event(walk, back, (Event){EVENT_LOOP_BACK, run->stmt, .before = top, .after = back.state});
    check_iteration(run, top, back);
    leaks_check_iteration(walk, back, run->stmt, mark);
    if (!run->variant)
      termination_check_loop(walk, top, back, run->stmt);
  }
  return path_lost(walk);
}

static bool has_no_annotation(const Walk *walk, const Stmt *loop) {
  const Additions *additions = walk->options->additions;
  return interface_invariants(walk->arena, additions, loop)->len == 0 &&
         interface_loop_frames(walk->arena, additions, loop)->len == 0 &&
         !interface_variant(additions, loop);
}

// Runs a loop with a constant number of turns to its end. Returns the path that still goes round.
static Path take_constant_turns(Walk *walk, Path path, const Stmt *loop) {
  // No invariant could say how many variable arguments a call has left.
  const Function *running = walk->activation->function;
  bool takes_list = walk->activation->caller && (running->presumed || running->is_library);
  if (!walk->options->hints || walk_runs_for_real(walk, loop) ||
      !(takes_list || has_no_annotation(walk, loop)))
    return path;
  unsigned passes = turns_to_unroll(walk, path.state, loop), copies = walk->copies;
  walk->copies = MAX(copies, 1) * MAX(passes, 1);
  for (unsigned i = 0; i < passes && path.state; i++) {
    path = walk_statement(walk, path, loop->body);
    if (path.state)
      path.state = walk_mark(walk, path.state, loop->loop->current);
  }
  walk->copies = copies;
  return path;
}

// Follows the turns that the user asks for one by one. The contract then covers all later turns, as
// ever from the loop's entry, but only for the executions that have come this far.
static Path take_asked_turns(const LoopRun *run, Path path) {
  Walk *walk = run->walk;
  unsigned passes = walk->options->hints ? turns_asked_for(walk, run->stmt) : 0;
  unsigned copies = walk->copies;
  walk->copies = MAX(copies, 1) * MAX(passes, 1);
  for (unsigned i = 0; i < passes && path.state; i++) {
    const State *top = path.state;
    path = walk_statement(walk, path, run->stmt->body);
    if (path.state) {
      path = at_top(run, path);
      check_iteration(run, top, path);
    }
  }
  walk->copies = copies;
  return path.state ? through_contract(run, (Path){path.guard, run->entry}) : path;
}

Path walk_loop(Walk *walk, Path path, const Stmt *loop) {
  unsigned first_exit = walk->exits->len;
  path.state = walk_mark(walk, path.state, loop->loop->entry);
  path.state = walk_mark(walk, path.state, loop->loop->current);
  path = take_constant_turns(walk, path, loop);
  if (path.state) {
    LoopRun run = loop_run(walk, path, loop);
    check_invariants(&run, path, GOAL_INVARIANT_INIT);
    Fence *outer = fences_enter(walk, run.frames, loop, scope_of(path.state));
    path = walk_runs_for_real(walk, loop) ? unroll(&run, path) : take_asked_turns(&run, path);
    walk->fence = outer;
  }
  // LoopCurrent means nothing outside the loop, so it needs no merging.
  for (unsigned i = first_exit; i < walk->exits->len; i++) {
    Exit *exit = &g_array_index(walk->exits, Exit, i);
    exit->path.state = state_with_label(walk->encoder, exit->path.state, loop->loop->current, NULL);
  }
  return walk_gather_exits(walk, first_exit, loop, path);
}
