// The open documents, and the one analysis that runs at a time. It tells the client of results.
#pragma once

#include "lsp/analysis.h"
#include "lsp/document.h"

typedef struct {
  const Channel *client;
  Request request;
  bool client_shows_progress, client_refreshes_lenses;

  GPtrArray *documents; // Document, the last edited first
  Analysis analysis;
  Document *analysed; // NULL if no analysis runs
  bool has_verdict;   // the analysis has sent its final report, and only infers now
  gint64 quiet_until; // before this, partial results are kept back
  gint64 next_update; // when to publish them; 0 if there are none
  gint64 deaf_until;  // before this, the user may still be typing, so no result is read
  int progress_token; // 0 if no progress is shown
  int last_request;
} Workspace;

// NULL if it is not open.
Document *workspace_find(const Workspace *workspace, const char *uri);
Document *workspace_open(Workspace *workspace, const char *uri, const char *path,
                         Language language);
// Verifies the document and those that include it, cancelling work on the old text. Nothing is
// shown for `pause` microseconds.
void workspace_change(Workspace *workspace, Document *document, const json_t *text,
                      json_int_t version, gint64 pause);
// For a change on disk, which may concern any document.
void workspace_verify_all(Workspace *workspace);
void workspace_close(Workspace *workspace, Document *document);

// Starts what is due. Returns the milliseconds until it should be called again, or -1.
int workspace_schedule(Workspace *workspace);
// The milliseconds for which it still takes no results.
int workspace_deafness(const Workspace *workspace);
// Call after that, when `analysis.channel.input` is readable.
void workspace_receive(Workspace *workspace);
void workspace_clear(Workspace *workspace);
