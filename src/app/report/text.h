// The report as a compiler would print it. Coloured on a terminal, unless NO_COLOR is set.
#pragma once

#include "report/sources.h"

#include <jansson.h>
#include <stdio.h>

typedef struct {
  double seconds;  // of the run
  json_t *by_unit; // report_unit_key to seconds
} Times;

// Diagnostics, failures, assumptions and the summary. `times` may be NULL.
void text_print_report(FILE *stream, const json_t *report, Sources *sources, const Times *times);
void text_print_diagnostics(FILE *stream, const json_t *report, Sources *sources);
// Whether `stream` is a terminal that takes escape sequences.
bool text_is_terminal(FILE *stream);
