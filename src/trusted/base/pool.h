// Runs jobs in forked, killable workers. A worker sees the caller's memory as it was at the call,
// and only the JSON that a job returns comes back. Workers die with their parent.
//
// Pools nest: a job may call pool_run itself, and all levels share the -j slots.
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stddef.h>

typedef enum {
  JOB_DONE,
  JOB_CRASHED,
  JOB_TIMED_OUT,
  JOB_CUT_OFF, // by its Overseer, perhaps before it began
} JobStatus;

typedef struct {
  size_t count;
  // In a worker, which may take several jobs in turn. Returns a new reference, or NULL.
  json_t *(*work)(size_t index, void *data);
  // In the caller, in any order. `answer` is borrowed, and NULL unless the job is done.
  void (*finish)(size_t index, JobStatus status, json_t *answer, void *data);
  void *data;
  // A job is killed after this much processor time, so that load does not change verdicts, or when
  // it sleeps this long without using any. The time of its own workers counts, and if they use it
  // up, it is killed before it learns of that. 0 is no limit, for jobs that only wait on other
  // pools.
  double seconds;
  // If not 0, each stretch of so many jobs has a worker to itself, so that what a job finds there
  // does not depend on timing. If that worker is lost, the rest of its stretch is cut off.
  size_t stretch;
  const bool *begins_stretch; // may be NULL: for each job, whether a stretch ends early before it
} Jobs;

// Follows the outermost pool by the clock. Each function runs in the caller, on the jobs' `data`.
typedef struct {
  // As a job begins: the wall time after which it is cut off, or INFINITY.
  double (*begin)(size_t index, void *data);
  // Given what a job has sent by pool_tell, which is borrowed.
  void (*hear)(size_t index, json_t *news, void *data);
  // Asked many times a second. False cuts off all that is not done.
  bool (*goes_on)(void *data);
} Overseer;

// Call once, before the first pool. Without it there is one slot.
void pool_set_slots(unsigned slots);
unsigned pool_slot_count(void);
void pool_run(const Jobs *jobs);
void pool_oversee(const Jobs *jobs, const Overseer *overseer);
// In a job: sends `news` to its pool's Overseer, if there is one.
void pool_tell(const json_t *news);
// Has `call` run once, before this process next starts a pool. It replaces an earlier one; NULL
// withdraws that.
void pool_before_next(void (*call)(void *data), void *data);
// How many workers below this process a signal has ended, other than for their time.
unsigned pool_kill_count(void);
// The processor time of this process, and of the jobs of its pools that are over.
double pool_seconds_used(void);
// The processor time that this job has left; INFINITY if it has no limit.
double pool_seconds_left(void);
// One job alone: its answer, or NULL if it crashed or was killed.
json_t *pool_isolate(json_t *(*work)(size_t index, void *data), void *data, double seconds);
