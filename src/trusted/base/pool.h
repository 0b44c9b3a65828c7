// Runs jobs in forked, killable workers. A worker sees the caller's memory as it was at the call,
// and only the JSON that a job returns comes back. Workers die with their parent.
//
// Pools nest: a job may call pool_run itself, and all levels share the -j slots.
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stddef.h>

typedef enum { JOB_DONE, JOB_CRASHED, JOB_TIMED_OUT } JobStatus;

typedef struct {
  size_t count;
  // In a worker, which may take several jobs in turn. Returns a new reference, or NULL.
  json_t *(*work)(size_t index, void *data);
  // In the caller, in any order. `answer` is borrowed, and NULL unless the job is done.
  void (*finish)(size_t index, JobStatus status, json_t *answer, void *data);
  void *data;
  // A job is killed after this much processor time, so that load does not change verdicts, or when
  // it sleeps this long without using any. 0 is no limit, for jobs that only wait on other pools.
  double seconds;
} Jobs;

// Call once, before the first pool. Without it there is one slot.
void pool_set_slots(unsigned slots);
unsigned pool_slot_count(void);
void pool_run(const Jobs *jobs);
// How many workers at any level a signal has ended, other than for their processor time.
unsigned pool_kill_count(void);
// One job alone: its answer, or NULL if it crashed or was killed.
json_t *pool_isolate(json_t *(*work)(size_t index, void *data), void *data, double seconds);
