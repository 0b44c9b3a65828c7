#include "base/pool.h"

#include "base/pages.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { WATCH_MILLISECONDS = 1000, OVERSEE_MILLISECONDS = 25, INTERNAL_FAILURE = 3 };

// As in make's jobserver: a pool's first worker runs in its caller's slot, and each further one
// takes a byte from this pipe.
static int spare_slots[2] = {-1, -1};
static unsigned slot_count = 1;
static unsigned kills;
static int to_overseer = -1;
static struct {
  void (*call)(void *data);
  void *data;
} before_next;

// A worker takes a millisecond or two to die, which nobody waits for. So its time is counted by
// what its jobs report, and the system's count of it is taken out.
typedef struct {
  GArray *dying; // pid_t
  double reported_seconds, reaped_seconds;
} Ledger;
static Ledger ledger;

typedef struct {
  size_t job;
  double seconds; // of processor time; may be INFINITY
} Order;

// Comes before `length` bytes of JSON.
typedef struct {
  size_t length;
  bool is_news;
  // What an answer took.
  unsigned kills;
  double seconds;
} Header;

typedef struct {
  pid_t pid;
  int channel;
  Order order;
  size_t stretch_end;
  double reported_seconds;
  int64_t processor_time, active_at; // in microseconds, when it was last seen to work
  double cut_off_at;                 // on the same clock
} Worker;

typedef struct {
  const Jobs *jobs;
  const Overseer *overseer; // may be NULL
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
  for (unsigned i = 0; i < G_N_ELEMENTS(spare_slots) && spare_slots[i] >= 0; i++)
    close(spare_slots[i]);
  if (pipe2(spare_slots, O_NONBLOCK | O_CLOEXEC) != 0)
    fail("pipe");
  for (unsigned i = 1; i < MIN(slots, PIPE_BUF); i++)
    give_slot();
}

unsigned pool_slot_count(void) {
  return slot_count;
}

unsigned pool_kill_count(void) {
  return kills;
}

static double seconds_of(const struct rusage *usage) {
  struct timeval time;
  timeradd(&usage->ru_utime, &usage->ru_stime, &time);
  return (double)time.tv_sec + (double)time.tv_usec / G_USEC_PER_SEC;
}

double pool_seconds_used(void) {
  struct rusage own, children;
  getrusage(RUSAGE_SELF, &own);
  getrusage(RUSAGE_CHILDREN, &children);
  return seconds_of(&own) + seconds_of(&children) - ledger.reaped_seconds + ledger.reported_seconds;
}

double pool_seconds_left(void) {
  struct itimerval timer;
  getitimer(ITIMER_PROF, &timer);
  return timerisset(&timer.it_value) ? seconds_of(&(struct rusage){.ru_utime = timer.it_value})
                                     : INFINITY;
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
  int64_t microseconds = isfinite(seconds) ? (int64_t)ceil(MIN(seconds, 1e8) * G_USEC_PER_SEC) : 0;
  struct itimerval timer = {
      .it_value = {microseconds / G_USEC_PER_SEC, microseconds % G_USEC_PER_SEC}};
  setitimer(ITIMER_PROF, &timer, NULL);
}

// Takes a worker's time from this job's own.
static void charge(double seconds) {
  double left = pool_seconds_left();
  if (isfinite(left) && left <= seconds)
    raise(SIGPROF);
  if (isfinite(left))
    limit_processor_time(left - seconds);
}

static bool send_json(int channel, Header *header, const json_t *json) {
  g_autofree char *text = json ? json_dumps(json, JSON_COMPACT | JSON_ENCODE_ANY) : NULL;
  header->length = text ? strlen(text) : 0;
  return transfer(channel, header, sizeof *header, true) &&
         transfer(channel, text, header->length, true);
}

void pool_tell(const json_t *news) {
  if (to_overseer >= 0)
    send_json(to_overseer, &(Header){.is_news = true}, news);
}

G_NORETURN static void serve(const Pool *pool, int channel) {
  to_overseer = pool->overseer ? channel : -1;
  for (Order order; transfer(channel, &order, sizeof order, false);) {
    double start = pool_seconds_used();
    kills = 0;
    limit_processor_time(order.seconds);
    json_auto_t *answer = pool->jobs->work(order.job, pool->jobs->data);
    limit_processor_time(INFINITY);
    (void)fflush(NULL);
    if (!send_json(channel, &(Header){.kills = kills, .seconds = pool_seconds_used() - start},
                   answer))
      break;
  }
  _exit(0);
}

static Worker *worker_at(const Pool *pool, unsigned index) {
  return &g_array_index(pool->workers, Worker, index);
}

static void hand_job(Pool *pool, Worker *worker, size_t job) {
  const Jobs *jobs = pool->jobs;
  worker->order =
      (Order){job, MIN(jobs->seconds > 0 ? jobs->seconds : INFINITY, pool_seconds_left())};
  worker->active_at = g_get_monotonic_time();
  double slice = pool->overseer ? pool->overseer->begin(worker->order.job, jobs->data) : INFINITY;
  worker->cut_off_at = (double)worker->active_at + slice * G_USEC_PER_SEC;
  // If the worker is gone, its closed channel says so at the next poll.
  transfer(worker->channel, &worker->order, sizeof worker->order, true);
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
    ledger = (Ledger){ledger.dying ? g_array_set_size(ledger.dying, 0) : NULL, 0, 0};
    close(ends[0]);
    for (unsigned i = 0; i < pool->workers->len; i++)
      close(worker_at(pool, i)->channel);
    serve(pool, ends[1]);
  }
  close(ends[1]);
  const Jobs *jobs = pool->jobs;
  size_t job = pool->next++;
  while (pool->next < MIN(job + jobs->stretch, jobs->count) &&
         !(jobs->begins_stretch && jobs->begins_stretch[pool->next]))
    pool->next++;
  Worker worker = {.pid = pid, .channel = ends[0], .stretch_end = pool->next};
  hand_job(pool, &worker, job);
  g_array_append_val(pool->workers, worker);
}

// False if it is still there.
static bool reap(pid_t pid, int options, int *status) {
  struct rusage usage = {0};
  pid_t reaped = 0;
  while ((reaped = wait4(pid, status, options, &usage)) < 0 && errno == EINTR) {
  }
  ledger.reaped_seconds += seconds_of(&usage);
  return reaped != 0;
}

static void remove_worker(Pool *pool, unsigned index) {
  Worker *worker = worker_at(pool, index);
  kill(worker->pid, SIGKILL);
  close(worker->channel);
  if (pool->slots_taken > 0) {
    pool->slots_taken--;
    give_slot();
  }
  g_array_remove_index(pool->workers, index);
}

// For one that has answered its last job.
static void dismiss_worker(Pool *pool, unsigned index) {
  if (!ledger.dying)
    ledger.dying = g_array_new(false, false, sizeof(pid_t));
  for (unsigned i = ledger.dying->len; i-- > 0;)
    if (reap(g_array_index(ledger.dying, pid_t, i), WNOHANG, NULL))
      g_array_remove_index_fast(ledger.dying, i);
  g_array_append_val(ledger.dying, worker_at(pool, index)->pid);
  remove_worker(pool, index);
}

// For one that is in a job. Returns its wait status.
static int stop_worker(Pool *pool, unsigned index) {
  Worker worker = *worker_at(pool, index);
  remove_worker(pool, index);
  int status = 0;
  double before = ledger.reaped_seconds;
  reap(worker.pid, 0, &status);
  ledger.reported_seconds += MAX(ledger.reaped_seconds - before - worker.reported_seconds, 0);
  for (size_t job = worker.order.job + 1; job < worker.stretch_end; job++)
    pool->jobs->finish(job, JOB_CUT_OFF, NULL, pool->jobs->data);
  return status;
}

static bool receive_json(int channel, Header *header, json_t **json) {
  if (!transfer(channel, header, sizeof *header, false))
    return false;
  size_t length = header->length;
  g_autofree char *text = g_malloc(length);
  if (!transfer(channel, text, length, false))
    return false;
  *json = length ? json_loadb(text, length, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL) : NULL;
  return true;
}

static void bury(Pool *pool, unsigned index) {
  Order order = worker_at(pool, index)->order;
  int end = stop_worker(pool, index);
  bool is_timed_out = WIFSIGNALED(end) && WTERMSIG(end) == SIGPROF;
  if (is_timed_out)
    charge(order.seconds);
  kills += WIFSIGNALED(end) && !is_timed_out;
  pool->jobs->finish(order.job, is_timed_out ? JOB_TIMED_OUT : JOB_CRASHED, NULL, pool->jobs->data);
}

static void collect(Pool *pool, unsigned index) {
  const Jobs *jobs = pool->jobs;
  Worker *worker = worker_at(pool, index);
  size_t job = worker->order.job;
  json_auto_t *json = NULL;
  Header header;
  if (!receive_json(worker->channel, &header, &json)) {
    bury(pool, index);
  } else if (header.is_news) {
    pool->overseer->hear(job, json, jobs->data);
  } else {
    kills += header.kills;
    worker->reported_seconds += header.seconds;
    ledger.reported_seconds += header.seconds;
    charge(header.seconds);
    if (job + 1 < worker->stretch_end)
      hand_job(pool, worker, job + 1);
    else if (!jobs->stretch && pool->next < jobs->count)
      hand_job(pool, worker, pool->next++);
    else
      dismiss_worker(pool, index);
    jobs->finish(job, JOB_DONE, json, jobs->data);
  }
}

static void end_job(Pool *pool, unsigned index, JobStatus status) {
  size_t job = worker_at(pool, index)->order.job;
  stop_worker(pool, index);
  pool->jobs->finish(job, status, NULL, pool->jobs->data);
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
  // Waking now and then also shows the pool above that this process is not asleep.
  int ready = poll(watched, count + 1, pool->overseer ? OVERSEE_MILLISECONDS : WATCH_MILLISECONDS);
  for (unsigned i = count; i-- > 0;) {
    if (ready > 0 && watched[i].revents) {
      collect(pool, i);
    } else if ((double)g_get_monotonic_time() > worker_at(pool, i)->cut_off_at) {
      end_job(pool, i, JOB_CUT_OFF);
    } else if (ready == 0 && jobs->seconds > 0 && is_asleep(worker_at(pool, i), jobs->seconds)) {
      kills++;
      end_job(pool, i, JOB_TIMED_OUT);
    }
  }
}

// The run is likely to end with its last workers, so some of the ending is done beside them.
static void use_idle_slot(const Pool *pool) {
  static bool is_done;
  if (is_done || pool->next < pool->jobs->count || pool->workers->len >= slot_count)
    return;
  is_done = true;
  pages_release_code();
}

void pool_before_next(void (*call)(void *data), void *data) {
  before_next.call = call;
  before_next.data = data;
}

void pool_oversee(const Jobs *jobs, const Overseer *overseer) {
  void (*call)(void *data) = before_next.call;
  before_next.call = NULL;
  if (call)
    call(before_next.data);
  g_autoptr(GArray) workers = g_array_new(false, false, sizeof(Worker));
  Pool pool = {.jobs = jobs, .overseer = overseer, .workers = workers};
  while ((pool.next < jobs->count || workers->len > 0) &&
         (!overseer || overseer->goes_on(jobs->data))) {
    while (pool.next < jobs->count) {
      if (workers->len > 0 && !take_slot())
        break;
      pool.slots_taken += workers->len > 0;
      start_worker(&pool);
    }
    if (overseer)
      use_idle_slot(&pool);
    wait_for_workers(&pool);
  }
  while (workers->len > 0)
    end_job(&pool, workers->len - 1, JOB_CUT_OFF);
  while (pool.next < jobs->count)
    jobs->finish(pool.next++, JOB_CUT_OFF, NULL, jobs->data);
  // A worker that was cut off took the slots of its own pools with it.
  if (overseer)
    pool_set_slots(slot_count);
}

void pool_run(const Jobs *jobs) {
  pool_oversee(jobs, NULL);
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
  pool_run(&(Jobs){1, work_isolated, keep_answer, &isolated, .seconds = seconds});
  return isolated.answer;
}
