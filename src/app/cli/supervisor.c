#include "cli/supervisor.h"

#include "base/limit.h"
#include "base/threads.h"
#include "cli/ticker.h"
#include "report/report.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

// How long an interrupted child may take over its reports.
enum { GRACE_SECONDS = 10 };
enum { ORPHAN_NANOSECONDS = 200000000 };

typedef struct {
  char path[PATH_MAX]; // the file that is being read, or ""
  bool is_loading;
} Shared;

static void remember_file(const char *path, void *shared) {
  g_strlcpy(shared, path ? path : "", PATH_MAX);
}

// A failed assertion in a worker prints through g_print, and must not spoil the report.
static void print_to_error(const char *text) {
  fputs(text, stderr);
}

static _Noreturn void run_child(Invocation *invocation, Task *task, void *data, pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent)
    _exit(STATUS_INTERNAL);
  g_set_print_handler(print_to_error);
  Status status = task(invocation, data);
  if (fflush(stdout) != 0 || ferror(stdout)) {
    fprintf(stderr, "proviso: error: cannot write the output: %s\n", g_strerror(errno));
    status = STATUS_BAD_INPUT;
  }
  asides_finish();
  limit_release();
  // Skips the destructors of libclang and Z3, which only cost time.
  _exit((int)status);
}

// Also reaps the workers that have outlived their parents.
static bool has_ended(pid_t child, int *outcome) {
  bool is_over = false;
  int status = 0;
  for (pid_t reaped; (reaped = waitpid(-1, &status, WNOHANG)) > 0;) {
    *outcome = reaped == child ? status : *outcome;
    is_over |= reaped == child;
  }
  return is_over;
}

// They are dying already. Left to the system, they would not count as this run's.
static void reap_orphans(void) {
  sigset_t ended;
  sigemptyset(&ended);
  sigaddset(&ended, SIGCHLD);
  for (pid_t reaped; (reaped = waitpid(-1, NULL, WNOHANG)) >= 0;)
    if (reaped == 0 && sigtimedwait(&ended, NULL, &(struct timespec){0, ORPHAN_NANOSECONDS}) < 0)
      return;
}

// Gives its wait status, which is that of the signal that was passed on, if any.
static int wait_for(pid_t child, const sigset_t *awaited, const Shared *shared) {
  g_autoptr(GTimer) timer = g_timer_new();
  int outcome = 0, passed = 0;
  while (!has_ended(child, &outcome)) {
    int number =
        sigtimedwait(awaited, NULL, &(struct timespec){passed ? GRACE_SECONDS : TICKER_SECONDS, 0});
    bool is_quiet = number < 0 && errno == EAGAIN;
    if (number == SIGINT || number == SIGTERM)
      kill(child, passed = number);
    else if (is_quiet && passed)
      kill(child, SIGKILL);
    else if (is_quiet && shared->is_loading && !text_is_terminal(stderr))
      fprintf(stderr, "proviso: %.0f s: reading the files\n", g_timer_elapsed(timer, NULL));
  }
  reap_orphans();
  return passed ? W_EXITCODE(0, passed) : outcome;
}

// False if no child could be started. `outcome` gets its wait status.
static bool run_apart(Invocation *invocation, Task *task, void *data, Shared *shared,
                      int *outcome) {
  sigset_t awaited, before;
  sigemptyset(&awaited);
  sigaddset(&awaited, SIGCHLD);
  limit_add_interrupts(&awaited);
  sigprocmask(SIG_BLOCK, &awaited, &before);
  fflush(NULL);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  pid_t parent = getpid(), child = fork();
  if (child > 0)
    *outcome = wait_for(child, &awaited, shared);
  // The terminal sends its signal to both, and this one's may still be waiting.
  if (child > 0 && limit_is_interrupted())
    *outcome = W_EXITCODE(0, sigwaitinfo(&awaited, NULL));
  sigprocmask(SIG_SETMASK, &before, NULL);
  if (child == 0) {
    invocation->front.on_file = remember_file;
    invocation->front.data = shared->path;
    invocation->is_loading = &shared->is_loading;
    run_child(invocation, task, data, parent);
  }
  return child > 0;
}

static Status load_in_turn(Invocation *invocation, void *unused G_GNUC_UNUSED) {
  front_load(invocation->arena, &invocation->front, invocation->diagnostics);
  return STATUS_PROVED;
}

// Clang may have been reading several files, so `path` need not be the one at fault.
static void find_crashing_file(Invocation *invocation, Shared *shared) {
  char *path = shared->path;
  char **paths = invocation->front.paths;
  if (invocation->settings.jobs == 1 || (paths[0] && !paths[1]) ||
      g_strv_contains((const char *const *)paths, "-"))
    return;
  g_autofree char *last_named = g_strdup(path);
  int outcome = 0;
  if (!run_apart(invocation, load_in_turn, NULL, shared, &outcome) || WIFEXITED(outcome))
    remember_file(last_named, path);
}

// An earlier run's reports must not be left to speak for this one.
static Status report_cut(const Invocation *invocation, int number) {
  Invocation cut = *invocation;
  cut.updates_baseline = false;
  json_t *report = arena_json(cut.arena, report_new("unknown"));
  json_object_set_new(report, "cut_off", json_string(number == SIGALRM ? "time-limit" : "signal"));
  cut.diagnostics = diagnostics_new(cut.arena);
  diagnostics_add(cut.diagnostics, SEVERITY_WARNING, "cut-off", (Range){0},
                  "the run ended while the files were being read, so nothing was verified");
  command_add_diagnostics(&cut, report);
  if (g_str_equal(cut.command->name, "infer") && !cut.json)
    command_print_warnings(&cut);
  else
    command_publish(&cut, report, NULL);
  fflush(stdout);
  return STATUS_NOT_PROVED;
}

static Status report_crash(Invocation *invocation, Shared *shared, int number) {
  const char *path = shared->path;
  if (shared->is_loading && number == SIGALRM)
    return report_cut(invocation, number);
  if (shared->is_loading && (number == SIGINT || number == SIGTERM))
    report_cut(invocation, number);
  // These are someone's wish, not a fault: end as the child did.
  if (number == SIGINT || number == SIGTERM || number == SIGHUP || number == SIGPIPE)
    raise(number);
  // The caller may run again, and must not inherit this error.
  Invocation crashed = *invocation;
  crashed.diagnostics = diagnostics_new(invocation->arena);
  if (!*path) {
    command_fail(&crashed, "internal", "internal failure (%s): please report it with the input",
                 g_strsignal(number));
    return STATUS_INTERNAL;
  }
  find_crashing_file(invocation, shared);
  Range start = {source_new(invocation->arena, path, "", 0), 0, 0};
  diagnostics_add(crashed.diagnostics, SEVERITY_ERROR, "crash", start,
                  "the C front end crashed on this file (%s)", g_strsignal(number));
  return command_reject(&crashed);
}

Status supervise(Invocation *invocation, Task *task, void *data) {
  Shared *shared =
      mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  int outcome = 0;
  if (shared == MAP_FAILED || !run_apart(invocation, task, data, shared, &outcome)) {
    command_fail(invocation, "internal", "cannot start a process: %s", g_strerror(errno));
    return STATUS_INTERNAL;
  }
  Status status = WIFEXITED(outcome) ? (Status)MIN(WEXITSTATUS(outcome), STATUS_INTERNAL)
                                     : report_crash(invocation, shared, WTERMSIG(outcome));
  munmap(shared, sizeof *shared);
  return status;
}
