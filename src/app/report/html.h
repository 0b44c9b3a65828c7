// Self-contained pages. The data travels as JSON, and the scripts in embedded/ put it into the
// page as text only.
#pragma once

#include "report/sources.h"

#include <jansson.h>

// The caller frees each page.
char *html_report_page(const json_t *report, Sources *sources);
// `tree` is the document of `proviso explore --json`.
char *html_tree_page(const json_t *tree, Sources *sources);
