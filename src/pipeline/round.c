#include "pipeline/round.h"

#include "base/arena.h"
#include "base/limit.h"
#include "solver/solver.h"

typedef struct {
  const Round *round;
  GTimer *timer;
  GPtrArray *running;     // names
  double *began;          // for each job that has, the timer's reading
  double in_all, longest; // the processor time of the jobs that have ended
} Turns;

static double seconds_left(const Turns *turns) {
  return MIN(turns->round->seconds - g_timer_elapsed(turns->timer, NULL), limit_seconds_left());
}

static double begin(size_t index, void *data) {
  const Turns *turns = data;
  const Round *round = turns->round;
  list_add(turns->running, round->name_of(index, round->jobs.data));
  turns->began[index] = g_timer_elapsed(turns->timer, NULL);
  double slice = seconds_left(turns) * pool_slot_count() / (double)(round->jobs.count - index);
  return CLAMP(slice, round->least_slice, round->most_slice);
}

static json_t *work(size_t index, void *data) {
  const Jobs *jobs = &((const Turns *)data)->round->jobs;
  double start = pool_seconds_used();
  json_t *answer = jobs->work(index, jobs->data);
  return json_pack("[o?f]", answer, pool_seconds_used() - start);
}

static void hear(size_t index, json_t *news, void *data) {
  const Round *round = ((const Turns *)data)->round;
  round->hear(index, news, round->jobs.data);
}

static void finish(size_t index, JobStatus status, json_t *timed, void *data) {
  Turns *turns = data;
  const Round *round = turns->round;
  json_t *answer = json_is_null(json_array_get(timed, 0)) ? NULL : json_array_get(timed, 0);
  double seconds =
      status == JOB_TIMED_OUT ? round->jobs.seconds : json_real_value(json_array_get(timed, 1));
  turns->in_all += seconds;
  turns->longest = MAX(turns->longest, seconds);
  if (g_ptr_array_remove(turns->running, (void *)round->name_of(index, round->jobs.data)) &&
      round->spend)
    round->spend(index, g_timer_elapsed(turns->timer, NULL) - turns->began[index],
                 round->jobs.data);
  round->jobs.finish(index, status, answer, round->jobs.data);
}

static bool goes_on(void *data) {
  const Turns *turns = data;
  const Progress *progress = turns->round->progress;
  if (progress && progress->on_tick)
    progress->on_tick(turns->running, progress->data);
  return seconds_left(turns) > 0;
}

void round_run(const Round *round) {
  if (round->jobs.count == 0)
    return;
  g_autoptr(GTimer) timer = g_timer_new();
  g_autoptr(GPtrArray) running = g_ptr_array_new();
  g_autofree double *began = g_new0(double, round->jobs.count);
  solver_warm_up();
  Turns turns = {round, timer, running, began, 0, 0};
  pool_oversee(&(Jobs){round->jobs.count, work, finish, &turns, round->jobs.seconds,
                       round->jobs.stretch, round->jobs.begins_stretch},
               &(Overseer){begin, hear, goes_on});
  if (round->allowance)
    allowance_charge(round->allowance, turns.in_all, turns.longest);
}
