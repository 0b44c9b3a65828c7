// What identifies a finding when its code moves or is reformatted.
#pragma once

#include "report/report.h"
#include "report/sources.h"

// The Findings that keep a report from being `proved`, those that follow from others included.
GPtrArray *fingerprint_subjects(Arena *arena, const json_t *report);
// Gives each of those a "fingerprint", unless it has one.
void fingerprint_report(Arena *arena, json_t *report, Sources *sources);
// What the finding is about, on one short line and without layout or comments.
const char *fingerprint_code(Arena *arena, const Finding *finding, Sources *sources);
