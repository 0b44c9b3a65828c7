// The pipeline of `proviso verify`: prove, infer, diagnose and suggest, for a whole program.
#pragma once

#include "base/settings.h"
#include "core/program.h"
#include "pipeline/progress.h"

// A program, as one way to build the files makes it.
typedef struct {
  const Program *program;
  Settings settings;
  const char *label;
} Build;

// For each Build, the document of docs/json.md without the front end's diagnostics. They share the
// time that the run has left. `progress` may be NULL.
json_t *verify_builds(const GPtrArray *builds, const Progress *progress);
json_t *verify_program(const Program *program, const Settings *settings);
