// The findings that a project has accepted for now, in a file of sorted lines.
#pragma once

#include "base/diagnostics.h"
#include "report/sources.h"

#include <jansson.h>

typedef struct Baseline Baseline;

// NULL after an error. With `may_be_new`, the file need not exist.
Baseline *baseline_read(Arena *arena, const char *path, bool may_be_new, Diagnostics *diagnostics);
// Records the report's findings, in place of the entries for what the run covered. The report must
// have its fingerprints. Returns NULL, or what failed.
const char *baseline_update(Baseline *baseline, const json_t *report, Sources *sources);
// Marks the findings that it has as "accepted", and sets the report's member "baseline".
void baseline_apply(const Baseline *baseline, json_t *report, Sources *sources);
// Whether a baseline was applied, and accepts all that is not proved.
bool baseline_passes(const json_t *report);
