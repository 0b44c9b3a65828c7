// Frames that restrict each write. A function's is owed at the write. A loop's is owed when the
// loop comes round, since what is written on the way out of a loop is no part of it.
#include "prove/walk.h"

struct Fence {
  const Frame *frame;
  const Stmt *loop, *site;
  const Activation *activation;
  Scope scope;
  const Permit *permit;
  Term owed; // by a loop, for the writes of this turn
  Fence *outer;
};

Fence *fences_enter(Walk *walk, const GPtrArray *frames, const Stmt *loop, Scope scope) {
  Fence *outer = walk->fence;
  FOR_EACH(const Frame, frame, walk->options->ignores_annotations ? NULL : frames) {
    if (!frame->is_strict)
      continue;
    Fence fence = {frame,
                   loop,
                   walk->site,
                   walk->activation,
                   scope,
                   permit_new(walk->encoder, frame, scope, loop || walk->activation->caller),
                   term_bool(walk->terms, true),
                   walk->fence};
    walk->fence = arena_copy(walk->arena, &fence, sizeof fence);
  }
  return outer;
}

static void oblige(Walk *walk, Path path, const Fence *fence, Term formula) {
  const Activation *running = walk->activation;
  const Stmt *site = walk->site;
  walk->activation = fence->activation;
  walk->site = fence->site;
  Goal goal = {fence->loop ? GOAL_LOOP_ASSIGNS : GOAL_ASSIGNS, fence->frame->clause, fence->loop,
               NULL};
  walk_oblige(walk, path, goal, formula, false);
  walk->activation = running;
  walk->site = site;
}

void fences_check_frame(Walk *walk, Path path, const Frame *frame, Scope scope, bool is_callee) {
  for (Fence *fence = walk->options->trial ? NULL : walk->fence; fence; fence = fence->outer) {
    bool are_own = fence->loop && fence->activation == walk->activation && !is_callee;
    Term fits = permit_covers(walk->encoder, fence->permit, scope, frame->locations, are_own);
    if (fence->loop)
      fence->owed = term_and(fence->owed, term_implies(path.guard, fits));
    else if (fits->kind != TERM_TRUE)
      oblige(walk, path, fence, fits);
  }
}

void fences_check_statement(Walk *walk, Path path, const Stmt *stmt) {
  const Expr *location =
      walk->fence ? stmt_written_location(walk->arena, &walk->program->target, stmt) : NULL;
  if (!location)
    return;
  g_autoptr(GPtrArray) locations = g_ptr_array_new();
  list_add(locations, location);
  fences_check_frame(walk, path, &(Frame){.locations = locations}, scope_of(path.state), false);
}

void fences_check_turn(Walk *walk, Path back, const Stmt *loop, bool is_last) {
  for (Fence *fence = walk->fence; fence; fence = fence->outer) {
    bool is_own = fence->loop == loop && fence->activation == walk->activation;
    if (is_own || (is_last && fence->loop))
      oblige(walk, back, fence, fence->owed);
    if (is_own)
      fence->owed = term_bool(walk->terms, true);
  }
}

void fences_assume(Walk *walk, Path path) {
  for (const Fence *fence = walk->fence; fence; fence = fence->outer) {
    Change change = {.frame = fence->frame, .scope = fence->scope};
    if (!fence->loop && fence->activation == walk->top)
      walk_assume(walk, path,
                  frame_holds(walk->encoder, fence->scope.state, path.state, &change, false));
  }
}
