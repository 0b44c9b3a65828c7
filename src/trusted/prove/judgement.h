// The verdict on a function or lemma, with all that it rests on. Nothing else gives `proved`. What
// is not proved is `unknown` here, and diagnosis may then find it worse.
#pragma once

#include "core/document.h"
#include "prove/proof.h"

typedef struct {
  Arena *arena;
  Verdict verdict;
  GPtrArray *grounds;      // Ground
  const char *message;     // why it is `unknown` although its goals are proved; else NULL
  Unsupported unsupported; // why it is `unsupported`
  GPtrArray *warnings;     // Diagnostic
} Judgement;

Judgement judge_function(Arena *arena, const Prover *prover, const Proof *proof);
// Of a recursion whose callers are known. `searches` holds a Proof by search for each of its
// entries, in their order: together they show every run of it.
Judgement judge_by_entries(Arena *arena, const Prover *prover, const Function *function,
                           const GPtrArray *searches);
// `claim` is the lemma as `encoder` gave it.
Judgement judge_lemma(Arena *arena, const Prover *prover, const Problem *problem, Encoder *encoder,
                      const Claim *claim);
// Whether the program's axioms, all together, are free of contradiction as far as a search shows.
Judgement judge_axioms(Arena *arena, const Prover *prover);
// Ground: what all verdicts of a run rest on.
GPtrArray *grounds_of_program(Arena *arena, const Prover *prover);
// Whether a run gives the lemma a verdict, or else takes it as given.
bool lemma_is_judged(const Settings *settings, const Lemma *lemma);
