// JSON as Jansson prints it with JSON_INDENT(2), at a fifth of the cost: a report may take
// megabytes.
#pragma once

#include <jansson.h>
#include <stdio.h>

// Ends the last line too.
void indented_print(FILE *stream, const json_t *document);
