// One round of work on many functions, in which each gets a fair slice of the round's time.
#pragma once

#include "base/pool.h"
#include "pipeline/allowance.h"
#include "pipeline/progress.h"

typedef struct {
  Jobs jobs;
  const char *(*name_of)(size_t index, void *data);
  void (*hear)(size_t index, json_t *news, void *data);    // as in Overseer; NULL if no job tells
  void (*spend)(size_t index, double seconds, void *data); // told each job's wall time; may be NULL
  double seconds;                                          // of wall time; may be INFINITY
  double least_slice, most_slice;
  const Progress *progress; // may be NULL
  Allowance *allowance;     // is charged for the jobs; may be NULL
} Round;

// What a job leaves of its slice goes to the later ones. The run's limit ends the round too.
void round_run(const Round *round);
