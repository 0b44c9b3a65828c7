// An open buffer, what is known of it, and how that is put in the protocol's terms.
#pragma once

#include "core/program.h"
#include "report/sources.h"

#include <jansson.h>

typedef struct {
  char *uri, *path;
  char *real_path; // by which it is known, whatever links lead to it
  Language language;
  GBytes *text;
  json_int_t version;
  size_t edited; // where the last change began
  bool is_due;   // to be verified
  json_t *files; // the analysis's "files" message; NULL if the last run sent none

  // The latest results. All are NULL before the first, and `arena` owns them.
  Arena *arena;
  Sources *sources; // the buffers as they were verified
  json_t *report;   // of docs/json.md, perhaps with entries still "pending"
  json_t *inferred; // entries that inference proved
  bool is_stale;    // the text has changed since
} Document;

// Each returns a new reference. `range` and `position` are the protocol's.
json_t *document_diagnostics(const Document *document);
json_t *document_lenses(const Document *document);
json_t *document_hover(const Document *document, const json_t *position);
json_t *document_actions(const Document *document, const json_t *range);
