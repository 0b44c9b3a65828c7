#include "base/pool.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { WATCH_MILLISECONDS = 1000, INTERNAL_FAILURE = 3 };

// As in make's jobserver: a pool's first worker runs in its caller's slot, and each further one
// takes a byte from this pipe.
static int spare_slots[2] = {-1, -1};
static unsigned slot_count = 1;
static atomic_uint *kills; // shared by all levels

typedef struct {
  pid_t pid;
  int channel;
  size_t job;
  int64_t processor_time, active_at; // in microseconds, when it was last seen to work
} Worker;

typedef struct {
  const Jobs *jobs;
  GArray *workers;
  size_t next;
  unsigned slots_taken;
} Pool;

G_NORETURN static void fail(const char *call) {
  perror(call);
  _exit(INTERNAL_FAILURE);
}

static void give_slot(void) {
  if (write(spare_slots[1], "", 1) != 1)
    fail("write");
}

static bool take_slot(void) {
  char slot = 0;
  return spare_slots[0] >= 0 && read(spare_slots[0], &slot, 1) == 1;
}

void pool_set_slots(unsigned slots) {
  slot_count = slots;
  if (pipe2(spare_slots, O_NONBLOCK | O_CLOEXEC) != 0)
    fail("pipe");
  for (unsigned i = 1; i < MIN(slots, PIPE_BUF); i++)
    give_slot();
  kills = mmap(NULL, sizeof *kills, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (kills == MAP_FAILED)
    fail("mmap");
}

unsigned pool_slot_count(void) {
  return slot_count;
}

unsigned pool_kill_count(void) {
  return kills ? *kills : 0;
}

static void count_kill(void) {
  if (kills)
    ++*kills;
}

static bool transfer(int channel, void *data, size_t size, bool sending) {
  for (char *at = data; size > 0;) {
    ssize_t moved = sending ? send(channel, at, size, MSG_NOSIGNAL) : recv(channel, at, size, 0);
    if (moved < 0 && errno == EINTR)
      continue;
    if (moved <= 0)
      return false;
    at += moved;
    size -= (size_t)moved;
  }
  return true;
}

static void limit_processor_time(double seconds) {
  int64_t microseconds = (int64_t)(MIN(seconds, 1e8) * G_USEC_PER_SEC);
  struct itimerval timer = {
      .it_value = {microseconds / G_USEC_PER_SEC, microseconds % G_USEC_PER_SEC}};
  setitimer(ITIMER_PROF, &timer, NULL);
}

G_NORETURN static void serve(const Jobs *jobs, int channel) {
  size_t index = 0;
  while (transfer(channel, &index, sizeof index, false)) {
    limit_processor_time(jobs->seconds);
    json_t *answer = jobs->work(index, jobs->data);
    limit_processor_time(0);
    char *text = answer ? json_dumps(answer, JSON_COMPACT | JSON_ENCODE_ANY) : NULL;
    size_t length = text ? strlen(text) : 0;
    (void)fflush(NULL);
    if (!transfer(channel, &length, sizeof length, true) || !transfer(channel, text, length, true))
      break;
    free(text);
    json_decref(answer);
  }
  _exit(0);
}

static Worker *worker_at(const Pool *pool, unsigned index) {
  return &g_array_index(pool->workers, Worker, index);
}

static void hand_job(Pool *pool, Worker *worker) {
  worker->job = pool->next++;
  worker->active_at = g_get_monotonic_time();
  // If the worker is gone, its closed channel says so at the next poll.
  transfer(worker->channel, &worker->job, sizeof worker->job, true);
}

static void start_worker(Pool *pool) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    fail("socketpair");
  (void)fflush(NULL);
  pid_t parent = getpid(), pid = fork();
  if (pid < 0)
    fail("fork");
  if (pid == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
      _exit(0);
    close(ends[0]);
    for (unsigned i = 0; i < pool->workers->len; i++)
      close(worker_at(pool, i)->channel);
    serve(pool->jobs, ends[1]);
  }
  close(ends[1]);
  Worker worker = {.pid = pid, .channel = ends[0]};
  hand_job(pool, &worker);
  g_array_append_val(pool->workers, worker);
}

// Returns its wait status.
static int stop_worker(Pool *pool, unsigned index) {
  Worker *worker = worker_at(pool, index);
  int status = 0;
  kill(worker->pid, SIGKILL);
  close(worker->channel);
  if (pool->slots_taken > 0) {
    pool->slots_taken--;
    give_slot();
  }
  while (waitpid(worker->pid, &status, 0) < 0 && errno == EINTR) {
  }
  g_array_remove_index(pool->workers, index);
  return status;
}

static bool receive_answer(int channel, json_t **answer) {
  size_t length = 0;
  if (!transfer(channel, &length, sizeof length, false))
    return false;
  g_autofree char *text = g_malloc(length);
  if (!transfer(channel, text, length, false))
    return false;
  *answer = length ? json_loadb(text, length, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL) : NULL;
  return true;
}

static void collect(Pool *pool, unsigned index) {
  const Jobs *jobs = pool->jobs;
  Worker *worker = worker_at(pool, index);
  size_t job = worker->job;
  json_t *answer = NULL;
  JobStatus status = JOB_DONE;
  if (!receive_answer(worker->channel, &answer)) {
    int end = stop_worker(pool, index);
    status = WIFSIGNALED(end) && WTERMSIG(end) == SIGPROF ? JOB_TIMED_OUT : JOB_CRASHED;
    if (status == JOB_CRASHED && WIFSIGNALED(end))
      count_kill();
  } else if (pool->next < jobs->count) {
    hand_job(pool, worker);
  } else {
    stop_worker(pool, index);
  }
  jobs->finish(job, status, answer, jobs->data);
  json_decref(answer);
}

static bool is_asleep(Worker *worker, double seconds) {
  clockid_t clock = 0;
  struct timespec used = {0};
  if (clock_getcpuclockid(worker->pid, &clock) == 0)
    clock_gettime(clock, &used);
  int64_t microseconds = used.tv_sec * G_USEC_PER_SEC + used.tv_nsec / 1000;
  if (microseconds != worker->processor_time)
    worker->active_at = g_get_monotonic_time();
  worker->processor_time = microseconds;
  // It may be waiting for a program of its own, which load slows down.
  double patience = 5 + 4 * seconds;
  return (double)(g_get_monotonic_time() - worker->active_at) > patience * G_USEC_PER_SEC;
}

static void wait_for_workers(Pool *pool) {
  const Jobs *jobs = pool->jobs;
  unsigned count = pool->workers->len;
  g_autofree struct pollfd *watched = g_new0(struct pollfd, count + 1);
  for (unsigned i = 0; i < count; i++)
    watched[i] = (struct pollfd){.fd = worker_at(pool, i)->channel, .events = POLLIN};
  watched[count] =
      (struct pollfd){.fd = pool->next < jobs->count ? spare_slots[0] : -1, .events = POLLIN};
  int ready = poll(watched, count + 1, jobs->seconds > 0 ? WATCH_MILLISECONDS : -1);
  for (unsigned i = count; i-- > 0;) {
    if (ready > 0 && watched[i].revents) {
      collect(pool, i);
    } else if (ready == 0 && is_asleep(worker_at(pool, i), jobs->seconds)) {
      size_t job = worker_at(pool, i)->job;
      stop_worker(pool, i);
      count_kill();
      jobs->finish(job, JOB_TIMED_OUT, NULL, jobs->data);
    }
  }
}

void pool_run(const Jobs *jobs) {
  g_autoptr(GArray) workers = g_array_new(false, false, sizeof(Worker));
  Pool pool = {.jobs = jobs, .workers = workers};
  while (pool.next < jobs->count || workers->len > 0) {
    while (pool.next < jobs->count) {
      if (workers->len > 0 && !take_slot())
        break;
      pool.slots_taken += workers->len > 0;
      start_worker(&pool);
    }
    wait_for_workers(&pool);
  }
}

typedef struct {
  json_t *(*work)(size_t index, void *data);
  void *data;
  json_t *answer;
} Isolated;

static json_t *work_isolated(size_t index, void *data) {
  const Isolated *isolated = data;
  return isolated->work(index, isolated->data);
}

static void keep_answer(size_t index, JobStatus status, json_t *answer, void *data) {
  (void)index;
  ((Isolated *)data)->answer = status == JOB_DONE ? json_incref(answer) : NULL;
}

json_t *pool_isolate(json_t *(*work)(size_t index, void *data), void *data, double seconds) {
  Isolated isolated = {work, data, NULL};
  pool_run(&(Jobs){1, work_isolated, keep_answer, &isolated, seconds});
  return isolated.answer;
}
