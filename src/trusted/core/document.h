// The document of docs/json.md, and the verdicts in it.
#pragma once

#include "base/json.h"

// From worst to best.
typedef enum {
  VERDICT_BUG,
  VERDICT_WEAK,
  VERDICT_UNSUPPORTED,
  VERDICT_UNKNOWN,
  VERDICT_PROVED,
} Verdict;

// The name of each, and then NULL.
extern const char *const report_verdicts[VERDICT_PROVED + 2];

// A word that is no verdict counts as `unknown`.
Verdict verdict_named(const char *name);
Verdict verdict_of(const json_t *entry);

// A document with no entries.
json_t *report_new(const char *verdict);
bool report_is(const json_t *entry, const char *verdict);
const char *report_worse(const char *first, const char *second);
