// The pipeline of `proviso verify`: prove, infer, diagnose and suggest, for a whole program.
#pragma once

#include "base/settings.h"
#include "core/program.h"

#include <jansson.h>

typedef struct {
  // Called as each function or lemma is decided, with its entry in the report. May be NULL.
  void (*on_result)(json_t *entry, unsigned done, unsigned total, void *data);
  // Told the wall time of each that was not in the cache. May be NULL.
  void (*on_time)(const json_t *entry, double seconds, void *data);
  void *data;
  const char *first; // the function to take before the others; may be NULL
} Progress;

// The document of docs/json.md, without the front end's diagnostics. `progress` may be NULL.
json_t *verify_program(const Program *program, const Settings *settings, const Progress *progress);
