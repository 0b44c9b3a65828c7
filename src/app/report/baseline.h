// The findings that a project has accepted for now, in a file of sorted lines.
#pragma once

#include "base/diagnostics.h"
#include "report/report.h"
#include "report/sources.h"

#include <jansson.h>

typedef struct Baseline Baseline;

// NULL after an error. With `may_be_new`, the file need not exist.
Baseline *baseline_read(Arena *arena, const char *path, bool may_be_new, Diagnostics *diagnostics);
// Records the report's findings, in place of the entries for what the run covered, which is not the
// functions that were cut off. The report must have its fingerprints. Returns NULL, or what failed.
const char *baseline_update(Baseline *baseline, const json_t *report, Sources *sources);
// Marks the findings that it has as "accepted", and sets the report's member "baseline".
void baseline_apply(const Baseline *baseline, json_t *report, Sources *sources);
// For a finding with a fingerprint, before the report is whole: false if it is sure to be new.
bool baseline_may_accept(const Baseline *baseline, const Finding *finding);
// Whether a baseline was applied, and accepts all that is not proved.
bool baseline_passes(const json_t *report);
