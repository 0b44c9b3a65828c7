// The report as SARIF 2.1.0, for code scanning services and editors.
#pragma once

#include <jansson.h>

// The caller frees the text.
char *sarif_log(const json_t *report);
