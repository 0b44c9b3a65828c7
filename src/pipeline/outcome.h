// The result of verifying one function or lemma, as a worker hands it back: an object with its
// "entry" in the report, its "diagnostics", and its "grounds". A ground is an assumption as the
// report has it, or has the position in the program of a "lemma" or a "callee", or is "callers".
#pragma once

#include "base/json.h"
#include "prove/judgement.h"

json_t *outcome_new(const char *name, Range range);
json_t *outcome_entry(const json_t *outcome);
// The verdict is the judgement's, or that of the worst of the entry's goals.
void outcome_set_judgement(json_t *outcome, const Program *program, const Judgement *judgement);
void outcome_set_unknown(json_t *outcome, const char *message);
void outcome_set_unsupported(json_t *outcome, Unsupported unsupported);
json_t *ground_json(const Program *program, const Ground *ground);

json_t *assumption_json(Range range, const char *text);
// The goal's members other than its verdict.
json_t *goal_json(Arena *arena, const Goal *goal);

typedef struct Recall Recall;

// `recall` may be NULL. If the settings take only what is easy, all else is `unknown`.
json_t *verify_function(const Prover *prover, Recall *recall, const Function *function);
json_t *verify_lemma(const Prover *prover, const Lemma *lemma);
// The worst second opinion on its claims.
Opinion goal_opinion(const ProofGoal *goal);
// The verdict on a goal whose claims are proved, given the worst second opinion on them.
json_t *proved_finding(Opinion opinion);
