// How a command follows a run. Each function may be NULL.
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

typedef struct {
  // Called as each function or lemma is decided, with its entry in the report.
  void (*on_result)(json_t *entry, unsigned done, unsigned total, void *data);
  // Called as each round begins.
  void (*on_count)(unsigned done, unsigned total, void *data);
  // Given each entry that is not proved, and those of functions that are not finished yet, which
  // have "cut_off". `build` is the label of its program.
  void (*on_failure)(const json_t *entry, const char *build, void *data);
  // Told the wall time of each piece of work on an entry.
  void (*on_time)(const json_t *entry, double seconds, void *data);
  // Called many times a second, with the names of those that are being worked on.
  void (*on_tick)(const GPtrArray *running, void *data);
  void *data;
  const char *first; // the function to take before the others; may be NULL
} Progress;
