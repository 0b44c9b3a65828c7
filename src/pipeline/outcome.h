// The result of verifying one function or lemma, as a worker hands it back: an object with its
// "entry" in the report, its "assumptions" and "diagnostics", and the positions in the program of
// the "lemmas" and "callees" that its proof uses.
#pragma once

#include "base/json.h"
#include "prove/proof.h"

json_t *outcome_new(const char *name, Range range);
json_t *outcome_entry(const json_t *outcome);
void outcome_set_verdict(json_t *outcome, const char *verdict);
void outcome_set_unknown(json_t *outcome, const char *message);
void outcome_set_unsupported(json_t *outcome, Unsupported unsupported);
void outcome_warn(json_t *outcome, const char *code, Range range, const char *message);
void outcome_use_premises(json_t *outcome, const Program *program, const Claim *claim);

json_t *assumption_json(Range range, const char *text);
// The goal's members other than its verdict.
json_t *goal_json(Arena *arena, const Goal *goal);

typedef struct Recall Recall;

// `recall` may be NULL.
json_t *verify_function(const Prover *prover, Recall *recall, const Function *function);
json_t *verify_lemma(const Prover *prover, const Lemma *lemma);
// The verdict on a goal whose claims are proved, given the worst second opinion on them.
json_t *proved_finding(Opinion opinion);
