#include "cli/supervisor.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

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
  // Skips the destructors of libclang and Z3, which only cost time.
  _exit((int)status);
}

// False if no child could be started. `outcome` gets its wait status.
static bool run_apart(Invocation *invocation, Task *task, void *data, char *path, int *outcome) {
  fflush(NULL);
  pid_t parent = getpid(), child = fork();
  if (child == 0) {
    invocation->front.on_file = remember_file;
    invocation->front.data = path;
    run_child(invocation, task, data, parent);
  }
  while (child > 0 && waitpid(child, outcome, 0) < 0 && errno == EINTR)
    continue;
  return child > 0;
}

static Status load_in_turn(Invocation *invocation, void *unused G_GNUC_UNUSED) {
  front_load(invocation->arena, &invocation->front, invocation->diagnostics);
  return STATUS_PROVED;
}

// Clang may have been reading several files, so `path` need not be the one at fault.
static void find_crashing_file(Invocation *invocation, char *path) {
  char **paths = invocation->front.paths;
  if (invocation->settings.jobs == 1 || (paths[0] && !paths[1]) ||
      g_strv_contains((const char *const *)paths, "-"))
    return;
  g_autofree char *last_named = g_strdup(path);
  int outcome = 0;
  if (!run_apart(invocation, load_in_turn, NULL, path, &outcome) || WIFEXITED(outcome))
    remember_file(last_named, path);
}

static Status report_crash(Invocation *invocation, char *path, int number) {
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
  find_crashing_file(invocation, path);
  Range start = {source_new(invocation->arena, path, "", 0), 0, 0};
  diagnostics_add(crashed.diagnostics, SEVERITY_ERROR, "crash", start,
                  "the C front end crashed on this file (%s)", g_strsignal(number));
  return command_reject(&crashed);
}

Status supervise(Invocation *invocation, Task *task, void *data) {
  char *path = mmap(NULL, PATH_MAX, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  int outcome = 0;
  if (path == MAP_FAILED || !run_apart(invocation, task, data, path, &outcome)) {
    command_fail(invocation, "internal", "cannot start a process: %s", g_strerror(errno));
    return STATUS_INTERNAL;
  }
  Status status = WIFEXITED(outcome) ? (Status)MIN(WEXITSTATUS(outcome), STATUS_INTERNAL)
                                     : report_crash(invocation, path, WTERMSIG(outcome));
  munmap(path, PATH_MAX);
  return status;
}
