// Reading the document of docs/json.md, for the renderers.
#pragma once

#include "core/document.h"

// Something that is not proved, or a diagnostic, as every renderer shows it.
typedef struct {
  const char *level;   // a verdict, or a diagnostic's severity
  const char *rule;    // a goal's kind, a diagnostic's code, "unsupported" or "unknown"
  const char *message; // one line
  const json_t *item;  // has the place, and a goal's other members
  const json_t *unit;  // the function or lemma; NULL for a diagnostic
} Finding;

// Puts `diagnostics` before the document's own.
void report_add_diagnostics(json_t *report, const Diagnostics *diagnostics);
// The member `key` if it is an integer from 0 to INT_MAX, else 0.
unsigned report_number(const json_t *object, const char *key);
// The same for the entries of one function or lemma in different reports.
char *report_unit_key(Arena *arena, const json_t *unit);
// The functions, then the lemmas.
GPtrArray *report_units(Arena *arena, const json_t *report);

// Each adds Findings to `findings`. A unit's bugs come first, and goals that follow from
// another are left out, except by the last.
void findings_of_diagnostics(Arena *arena, const json_t *report, GPtrArray *findings);
void findings_of_unit(Arena *arena, const json_t *unit, GPtrArray *findings);
void findings_with_followers(Arena *arena, const json_t *unit, GPtrArray *findings);
// Whether the baseline has it.
bool finding_is_accepted(const Finding *finding);
// The diagnostics, then the findings of each unit.
GPtrArray *findings_of_report(Arena *arena, const json_t *report);
// The message, then the details, a line each.
const char *finding_text(Arena *arena, const Finding *finding);
// The strings of the array `object[key]`, joined.
const char *report_join(Arena *arena, const json_t *object, const char *key, const char *separator);
// What a blamed loop or call is said to be at fault for.
const char *report_blame_text(Arena *arena, const json_t *blame);
// "2 functions: 1 proved, 1 weak; 1 lemma: 1 proved"
const char *report_tally(Arena *arena, const json_t *report);
// "baseline FILE: 1 new, 20 accepted", from the member "baseline".
const char *report_baseline_tally(Arena *arena, const json_t *baseline);
// Adds the unit's goals to the counts.
void report_count_goals(const json_t *unit, unsigned *proved, unsigned *total);
