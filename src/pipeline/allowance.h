// The processor time of a run with --auto, which must end on any library. It is counted as two
// processors would take it, whatever -j and the load are.
#pragma once

#include "base/settings.h"
#include "core/program.h"

typedef struct {
  double left; // seconds; INFINITY without --auto, and where --time-limit takes its place
  double kept; // of that, from the steps that take only a part
  double least_share, most_share;
} Allowance;

// The program's own, which all steps of the run draw on.
Allowance *allowance_of(const Program *program, const Settings *settings);
// For each of `count` jobs, if together they may take that part of what is left. May be INFINITY.
double allowance_fair_share(const Allowance *allowance, double part, size_t count);
// The same as a job's limit: enough to be of use, and 0 for none.
double allowance_share(const Allowance *allowance, double part, size_t count);
// For jobs that ran side by side.
void allowance_charge(Allowance *allowance, double in_all, double longest);
