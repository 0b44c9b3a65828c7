// Says why goals were not proved: a bug with its input, or the contracts that are too weak.
// Everything it reports has been replayed by the interpreter. It runs its searches in the pool.
#pragma once

#include "core/visits.h"
#include "diagnose/outlook.h"

#include <jansson.h>

typedef struct Failure {
  Goal goal;
  // NULL until something is known. Then the members that docs/json.md gives a failed goal:
  // "verdict" (bug, weak or unknown), "message", "details", "inputs", "blame", "trace" and so on.
  // A new reference, which the caller releases.
  json_t *finding;
  GPtrArray *blamed; // Stmt: the loops and calls of a `weak`; the caller provides the empty list
  const struct Failure *follows; // another one of the list with the same cause, or NULL
  bool has_stalled_solver;       // a search that looked for it ran out of budget
} Failure;

// Keeps the answers of stages for later runs. An answer holds for the same proof and `question`, as
// long as the bodies among its visits are the same.
typedef struct {
  json_t *(*load)(const char *question, void *data); // a new reference, or NULL
  void (*store)(const char *question, Visits visits, const json_t *answer, void *data);
  void *data;
} Archive;

// With EFFORT_QUICK it makes a small search, before the prover has spent its budget, and leaves
// alone the goals it cannot explain. A finding is final either way. With EFFORT_FULL every Failure
// gets one. Those that have one already keep it, and may be the cause of others. `archive` may be
// NULL. It takes at most `seconds` of processor time.
void diagnose_function(const Prover *prover, const Proof *proof, const GPtrArray *failures,
                       Effort effort, const Archive *archive, double seconds);
// The processor time that a search may need to build the conditions and hand them to the solver.
double diagnose_overhead(const Proof *proof);
// Only looks for bugs, in the ways that are worth trying before the dearer inference.
void diagnose_early(const Prover *prover, const Proof *proof, const GPtrArray *failures);
// Whether it is a machine with so many inputs that any inference is dear.
bool diagnose_has_many_inputs(const Function *function);
// The part of that which costs little beside any inference, where a function has many inputs.
void diagnose_first(const Prover *prover, const Proof *proof, const GPtrArray *failures);
// Only runs a few tests, which need no solver.
void diagnose_by_tests(const Prover *prover, const Proof *proof, const GPtrArray *failures);
// Whether a glance gives some goal a finding. The proof may be an outline.
bool diagnose_at_once(const Prover *prover, const Proof *proof, const GPtrArray *failures);
// Looks only for bugs, within `seconds`: by a glance, by tests, or in all the cheap ways. The proof
// may be an outline.
void diagnose_bugs(const Prover *prover, const Proof *proof, const GPtrArray *failures,
                   Effort effort, double seconds);
// Tests on small linked structures. If that shows a bug, each Failure gets a finding, as the rest
// is best looked at once the bug is mended.
bool diagnose_on_heaps(const Prover *prover, const Proof *proof, const GPtrArray *failures);
// The finding for a lemma with a counterexample, else NULL, within `seconds` as above.
json_t *diagnose_lemma(const Prover *prover, const Lemma *lemma, Effort effort, double seconds);
