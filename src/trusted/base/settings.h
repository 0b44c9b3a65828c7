// What the user asked of the engines. Filled by the command line, read everywhere.
#pragma once

#include "base/arena.h"

typedef struct {
  char **functions; // only these, NULL-terminated; NULL for all
  double timeout;   // solver budget per goal, in about that many seconds
  unsigned jobs;
  unsigned shard, shard_count; // `shard` counts from 1; a `shard_count` of 0 is the whole run
  bool total, infer, assume_lemmas, second_opinion, whole_program, automatic;
  bool writes_annotations;     // so a proof by search, which leaves none, will not do
  bool is_expendable;          // this process is guarded, so small questions need no worker
  bool takes_only_easy;        // only the cheapest tries are made, with no worker for a goal
  const char *cache_directory; // NULL for no cache
  const char *tests_directory; // NULL for no test drivers
} Settings;
