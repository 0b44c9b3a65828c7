// Verifies one document in a child process, which can crash or be killed at no cost to the server.
//
// The child sends messages that each have one of these members, in this order:
//   "files"     the real paths of the files that it reads; with "report", which holds the front
//               end's diagnostics and an entry of verdict "pending" for each function
//   "entry"     a function or lemma as it is decided; with "done" and "total"
//   "report"    the final report; with "is_final"
//   "inferred"  the entry of a function that inference completes, where the plain run failed
#pragma once

#include "lsp/channel.h"
#include "project/project.h"

#include <sys/types.h>

// What the command line asked for.
typedef struct {
  FrontOptions front;
  Selection selection;
  Settings settings;
  const char *baseline_path; // may be NULL
} Request;

typedef struct {
  pid_t child; // 0 if none is running
  Channel channel;
} Analysis;

// The function at byte `edited` of the input goes first. False if no process could be started.
bool analysis_start(Analysis *analysis, const Request *request, size_t edited);
// Ends the child and its workers, if there is one.
void analysis_stop(Analysis *analysis);
