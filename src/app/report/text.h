// The report as a compiler would print it. Coloured on a terminal, unless NO_COLOR is set.
#pragma once

#include "report/sources.h"

#include <jansson.h>
#include <stdio.h>

// Diagnostics, failures, assumptions and the summary. `seconds` is left out if negative.
void text_print_report(FILE *stream, const json_t *report, Sources *sources, double seconds);
void text_print_diagnostics(FILE *stream, const json_t *report, Sources *sources);
// Whether `stream` is a terminal that takes escape sequences.
bool text_is_terminal(FILE *stream);
