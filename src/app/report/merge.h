// Joins the reports of a run's shards into the report that one run would give.
//
// A shard's report has the member "shard": its `index` and the `count`; `run`, a digest of the
// sources and options; `common_diagnostics`, how many of its diagnostics every shard starts with;
// and `functions` and `lemmas`, the rank of each of its entries in the whole program.
#pragma once

#include "base/diagnostics.h"

#include <jansson.h>

#define MOST_SHARDS 100000

// `files` holds SourceFiles of any bytes. The arena owns the result, which is NULL after an error.
json_t *merge_reports(Arena *arena, const GPtrArray *files, Diagnostics *diagnostics);
// Puts the assumptions and diagnostics in an order that does not depend on who found them first.
void merge_sort_remarks(json_t *report);
// Gives the report the member "cut_off" if one of its entries has it.
void merge_note_cut(Arena *arena, json_t *report);
