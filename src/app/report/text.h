// The report as a compiler would print it. Coloured on a terminal, unless NO_COLOR is set.
#pragma once

#include "report/report.h"
#include "report/sources.h"

#include <jansson.h>
#include <stdio.h>

typedef struct {
  double seconds;  // of the run
  json_t *by_unit; // report_unit_key to seconds
  json_t *printed; // as text_print_early left it
} Times;

// Diagnostics, failures, assumptions and the summary. `times` may be NULL.
void text_print_report(FILE *stream, const json_t *report, Sources *sources, const Times *times);
// Of a part of a report, the findings that are wanted and that the object `printed` does not have
// yet. The diagnostics come with the first of them.
void text_print_early(FILE *stream, const json_t *part, Sources *sources, json_t *printed,
                      bool (*is_wanted)(const Finding *finding, const void *data),
                      const void *data);
void text_print_diagnostics(FILE *stream, const json_t *report, Sources *sources);
// Whether `stream` is a terminal that takes escape sequences.
bool text_is_terminal(FILE *stream);
