#include "prove/hints.h"

#include "analysis/frames.h"

struct LoopHints {
  Arena *arena;
  const Guessers *guessers;
  GHashTable *by_loop; // loop Stmt to Hints
  GHashTable *clauses, *dropped;
};

// The guesses as clauses, in the same order.
typedef struct {
  LoopGuesses guesses;
  GPtrArray *invariants; // Clause
  GPtrArray *frames;     // Frame
  const Clause *keeps_set_bits;
} Hints;

LoopHints *loop_hints_new(Arena *arena, const Guessers *guessers) {
  LoopHints hints = {arena, guessers, arena_pointer_map(arena), arena_pointer_map(arena),
                     arena_pointer_map(arena)};
  return arena_copy(arena, &hints, sizeof hints);
}

bool hints_hold(const LoopHints *hints, const Clause *clause) {
  return hints && g_hash_table_contains(hints->clauses, clause);
}

void hints_drop(LoopHints *hints, const Clause *clause) {
  g_hash_table_add(hints->dropped, (void *)clause);
}

static Clause *hint_clause(LoopHints *hints, const Stmt *loop, GoalKind kind,
                           const Expr *predicate) {
  Clause *clause = clause_new(hints->arena, kind, predicate, loop->range);
  g_hash_table_add(hints->clauses, clause);
  return clause;
}

static const Hints *hints_for(LoopHints *hints, const LoopQuestion *question) {
  const Stmt *loop = question->loop;
  Hints *own = g_hash_table_lookup(hints->by_loop, loop);
  if (own)
    return own;
  Arena *arena = hints->arena;
  own = ARENA_NEW(arena, Hints);
  *own = (Hints){hints->guessers->loop(arena, question), arena_list(arena), arena_list(arena),
                 hint_clause(hints, loop, GOAL_INVARIANT_STEP, NULL)};
  g_hash_table_insert(hints->by_loop, (void *)loop, own);
  FOR_EACH(const SetGuess, guess, own->guesses.invariants)
    list_add(own->invariants, hint_clause(hints, loop, GOAL_INVARIANT_INIT, guess->predicate));
  FOR_EACH(GPtrArray, locations, own->guesses.frames) {
    Frame frame = {hint_clause(hints, loop, GOAL_LOOP_ASSIGNS, NULL), .locations = locations};
    list_add(own->frames, arena_copy(arena, &frame, sizeof frame));
  }
  return own;
}

static bool may_matter(const SetGuess *guess, Encoder *encoder, const State *entry) {
  bool has_unset_sample = !guess->samples;
  FOR_EACH(const Expr, sample, guess->samples)
    has_unset_sample |= state_may_be_unset(encoder, entry, sample);
  return has_unset_sample && (!guess->cell || state_may_be_unset(encoder, entry, guess->cell));
}

void hints_add(LoopHints *hints, const LoopQuestion *question, Encoder *encoder, const State *entry,
               GPtrArray *invariants, GPtrArray *frames) {
  const Hints *own = hints_for(hints, question);
  for (unsigned i = 0; i < own->invariants->len; i++) {
    const SetGuess *guess = own->guesses.invariants->pdata[i];
    if (!g_hash_table_contains(hints->dropped, own->invariants->pdata[i]) &&
        may_matter(guess, encoder, entry))
      list_add(invariants, own->invariants->pdata[i]);
  }
  const GPtrArray *guessed = frames_unconditional(frames) ? NULL : own->frames;
  FOR_EACH(const Frame, frame, guessed) {
    if (!g_hash_table_contains(hints->dropped, frame->clause))
      list_add(frames, frame);
  }
}

const Clause *hints_keep_set_bits(const LoopHints *hints, const Stmt *loop) {
  const Hints *own = g_hash_table_lookup(hints->by_loop, loop);
  return g_hash_table_contains(hints->dropped, own->keeps_set_bits) ? NULL : own->keeps_set_bits;
}
