// The processor time for a goal that the quick proof leaves open, in shares of its budget.
#pragma once

#include "base/settings.h"

#define SHARE_IN_ALL 1.85         // of 2, with room for starting and stopping workers
#define SHARE_OF_QUICK_PROOF 0.45 // the most that it counts for
// What the quick search leaves to the steps after it.
#define SHARE_OF_LADDER 1.15
#define SHARE_OF_THOROUGH_SEARCH 0.15
#define SHARE_ON_HEAPS                                                                             \
  0.12 // of each search, for all the goals of a function about linked structures

// With --auto: all of the run, what the steps before the public functions leave to those, the
// most for one function, and what it gets even when all is used up.
#define SHARES_OF_AUTOMATIC_RUN 17
#define SHARES_KEPT_FOR_FUNCTIONS 6
#define MOST_SHARES_OF_A_FUNCTION 9
#define LEAST_SHARE_OF_A_FUNCTION 0.35

// Workers take time to start, however small the timeout.
static inline double goal_budget(const Settings *settings) {
  return MAX(settings->timeout, 1);
}
