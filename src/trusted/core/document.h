// The document of docs/json.md, and the verdicts in it.
#pragma once

#include "base/json.h"

// From worst to best, ending with NULL.
extern const char *const report_verdicts[6];

// A document with no entries.
json_t *report_new(const char *verdict);
bool report_is(const json_t *entry, const char *verdict);
// The worse of two verdicts. A word that is no verdict counts as `unknown`.
const char *report_worse(const char *first, const char *second);
