#include "diagnose/known_needs.h"

#include "infer/vetting.h"

typedef struct {
  Arena *arena;
  const Function *function;
  const Contract *contract;
  const GPtrArray *needs;
  bool are_vetted;
} Known;

static void forget(void *data) {
  arena_free(((Known *)data)->arena);
}

static Known *known_in(const Program *program) {
  static const char memo_key;
  GHashTable *memo = program_memo(program, &memo_key);
  if (!g_hash_table_contains(memo, NULL))
    g_hash_table_insert(memo, NULL,
                        arena_own(program->arena, ARENA_NEW(program->arena, Known), forget));
  return g_hash_table_lookup(memo, NULL);
}

const GPtrArray *known_needs(const Prover *prover, const Function *function, bool vets) {
  Known *known = known_in(prover->program);
  if (known->function != function) {
    forget(known);
    *known = (Known){.arena = arena_new()};
  }
  // A new contract may be made of the old needs, so those stay.
  if (!known->needs || known->contract != function->contract)
    *known = (Known){known->arena, function, function->contract,
                     needs_of(known->arena, prover->program, function), false};
  if (vets && !known->are_vetted)
    needs_vet(prover, function, known->needs);
  known->are_vetted |= vets;
  return known->needs;
}
