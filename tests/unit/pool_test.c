// A job that crashes, spins or nests costs only itself.
#include "base/pool.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>
#include <signal.h>

enum { JOB_COUNT = 6, CRASHING_JOB = 1, SPINNING_JOB = 3 };

typedef struct {
  JobStatus statuses[JOB_COUNT];
  json_int_t answers[JOB_COUNT];
} Results;

static json_t *square(size_t index, void *data) {
  (void)data;
  return json_integer((json_int_t)index * (json_int_t)index);
}

static json_t *square_or_fail(size_t index, void *data) {
  if (index == CRASHING_JOB)
    raise(SIGKILL);
  for (volatile size_t job = index; job == SPINNING_JOB;)
    continue;
  return square(index, data);
}

static void record(size_t index, JobStatus status, json_t *answer, void *data) {
  Results *results = data;
  results->statuses[index] = status;
  results->answers[index] = answer ? json_integer_value(answer) : -1;
}

static json_t *sum_of_squares(size_t count, void *data) {
  (void)data;
  Results results = {0};
  pool_run(&(Jobs){count, square, record, &results, .seconds = 0});
  json_int_t sum = 0;
  for (size_t i = 0; i < count; i++)
    sum += results.answers[i];
  return json_integer(sum);
}

static void failures_cost_one_job(void **state) {
  (void)state;
  Results results = {0};
  unsigned kills = pool_kill_count();
  pool_run(&(Jobs){JOB_COUNT, square_or_fail, record, &results, .seconds = 0.2});
  const json_int_t expected[JOB_COUNT] = {0, -1, 4, -1, 16, 25};
  assert_memory_equal(results.answers, expected, sizeof expected);
  assert_int_equal(results.statuses[CRASHING_JOB], JOB_CRASHED);
  assert_int_equal(results.statuses[SPINNING_JOB], JOB_TIMED_OUT);
  assert_int_equal(pool_kill_count(), kills + 1);
}

static void pools_nest(void **state) {
  (void)state;
  Results results = {0};
  pool_run(&(Jobs){JOB_COUNT, sum_of_squares, record, &results, .seconds = 0});
  const json_int_t expected[JOB_COUNT] = {0, 0, 1, 5, 14, 30};
  assert_memory_equal(results.answers, expected, sizeof expected);
}

static json_t *spin(size_t index, void *data) {
  return square_or_fail(index + SPINNING_JOB, data);
}

static json_t *outlive_spinners(size_t index, void *data) {
  for (unsigned i = 0; i < JOB_COUNT; i++)
    pool_isolate(spin, NULL, 0.05);
  return square(index, data);
}

static void the_time_of_nested_workers_counts(void **state) {
  (void)state;
  assert_null(pool_isolate(outlive_spinners, NULL, 0.12));
  json_auto_t *answer = pool_isolate(outlive_spinners, NULL, 60);
  assert_non_null(answer);
}

static json_t *count_jobs_here(size_t index, void *crashes) {
  static json_int_t count;
  if (*(bool *)crashes && index == CRASHING_JOB)
    raise(SIGKILL);
  return json_integer(count++);
}

typedef struct {
  bool crashes;
  Results results;
} Stretches;

static void record_in_stretch(size_t index, JobStatus status, json_t *answer, void *data) {
  record(index, status, answer, &((Stretches *)data)->results);
}

static void each_stretch_has_a_fresh_worker(void **state) {
  (void)state;
  Stretches run = {.crashes = false};
  pool_run(&(Jobs){JOB_COUNT, count_jobs_here, record_in_stretch, &run, .stretch = 4});
  const json_int_t whole[JOB_COUNT] = {0, 1, 2, 3, 0, 1};
  assert_memory_equal(run.results.answers, whole, sizeof whole);

  const bool begins[JOB_COUNT] = {true, true, false, false, false, false};
  pool_run(&(Jobs){JOB_COUNT, count_jobs_here, record_in_stretch, &run, .stretch = 4, begins});
  const json_int_t uneven[JOB_COUNT] = {0, 0, 1, 2, 3, 0};
  assert_memory_equal(run.results.answers, uneven, sizeof uneven);

  run.crashes = true;
  pool_run(&(Jobs){JOB_COUNT, count_jobs_here, record_in_stretch, &run, .stretch = 4});
  const JobStatus broken[JOB_COUNT] = {JOB_DONE,    JOB_CRASHED, JOB_CUT_OFF,
                                       JOB_CUT_OFF, JOB_DONE,    JOB_DONE};
  assert_memory_equal(run.results.statuses, broken, sizeof broken);
}

int main(void) {
  pool_set_slots(2);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(failures_cost_one_job),
      cmocka_unit_test(pools_nest),
      cmocka_unit_test(each_stretch_has_a_fresh_worker),
      cmocka_unit_test(the_time_of_nested_workers_counts),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
