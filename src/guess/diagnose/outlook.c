#include "diagnose/outlook.h"

#include "analysis/callers.h"
#include "analysis/inlining.h"
#include "diagnose/known_needs.h"

enum { SHORT_PROOF = 32, LONG_PROOF = 100, MANY_STATEMENTS = 400 };

bool diagnose_is_unspecified(const Prover *prover, const Function *function) {
  // What the standard promises of argv is no contract of the user's.
  bool is_written = function_has_written_contract(function) &&
                    (!function->is_main || function->contract->range.file);
  return !is_written && !prover->settings->infer && !prover->settings->automatic;
}

bool diagnose_expects_bug(const Prover *prover, const Function *function) {
  bool takes_pointer = false;
  FOR_EACH(const Variable, parameter, function->parameters)
    takes_pointer |= parameter->type->kind == TYPE_POINTER;
  return takes_pointer && !function->is_main && diagnose_is_unspecified(prover, function);
}

bool diagnose_is_cheaper(const Proof *proof) {
  return proof->goals->len >= LONG_PROOF ||
         statements_in_callees(proof->function, MANY_STATEMENTS) == MANY_STATEMENTS;
}

bool diagnose_is_long_and_bare(const Prover *prover, const Proof *proof) {
  return !proof->function->contract && diagnose_expects_bug(prover, proof->function) &&
         (prover->is_doubted || diagnose_is_cheaper(proof));
}

bool diagnose_tests_first(const Prover *prover, const Proof *proof) {
  return (prover->is_settled && proof->goals->len >= SHORT_PROOF) || diagnose_is_cheaper(proof);
}

static bool has_usual_needs(const Prover *prover, const Function *function) {
  FOR_EACH(const Need, need, known_needs(prover, function, false))
    if (need->is_usual)
      return true;
  return false;
}

// Its bugs are those that a caller comes to, and the search from those is cheap.
static bool is_short_recursion(const Prover *prover, const Proof *proof) {
  Arena *arena = arena_new();
  bool has_entries = recursion_entries(arena, prover->program, proof->function);
  arena_free(arena);
  return has_entries && proof->goals->len < SHORT_PROOF && !diagnose_is_cheaper(proof);
}

Outlook diagnose_outlook(const Prover *prover, const Proof *proof) {
  BareFailure failure = diagnose_on_bare_inputs(prover, proof->function);
  if (failure == BARE_FAILS)
    return is_short_recursion(prover, proof) ? OUTLOOK_OPEN : OUTLOOK_HOPELESS;
  return proof->goals->len >= SHORT_PROOF && diagnose_is_long_and_bare(prover, proof) &&
                 (failure == BARE_IS_SUSPECT || has_usual_needs(prover, proof->function))
             ? OUTLOOK_POOR
             : OUTLOOK_OPEN;
}
