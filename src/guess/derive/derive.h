// The weakest precondition or strongest postcondition of a function, rule by rule.
//
// The derivation explains; it is not trusted. Whether the verification condition is valid is
// decided by the same prover as in `proviso verify`.
#pragma once

#include "base/settings.h"
#include "core/program.h"

#include <jansson.h>

typedef enum { DERIVE_BACKWARDS, DERIVE_FORWARDS } Direction;
// Returns the report of `proviso verify`.
typedef json_t *(*Verifier)(const Program *program, const Settings *settings);

// The document of docs/languages.md, or NULL if the worker crashed or ran out of time.
json_t *derive_function(const Program *program, const Function *function, const Settings *settings,
                        Direction direction, Verifier verify);
// These return text to g_free.
char *derivation_text(const json_t *derivation);
char *derivation_latex(const json_t *derivation);
