// One report on files that are built in several ways.
#pragma once

#include <jansson.h>

// Adds `report`, on the build that `label` names, to `whole`, which is NULL at first. Returns it.
json_t *variants_add(json_t *whole, json_t *report, const char *label);
// Leaves one entry for each function or lemma: its worst, with the failures of the others.
void variants_fold(json_t *report);
