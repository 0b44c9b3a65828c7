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

static Status report_crash(Invocation *invocation, const char *path, int number) {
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
  Range start = {source_new(invocation->arena, path, "", 0), 0, 0};
  diagnostics_add(crashed.diagnostics, SEVERITY_ERROR, "crash", start,
                  "the C front end crashed on this file (%s)", g_strsignal(number));
  return command_reject(&crashed);
}

Status supervise(Invocation *invocation, Task *task, void *data) {
  char *path = mmap(NULL, PATH_MAX, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  fflush(NULL);
  pid_t parent = getpid(), child = path == MAP_FAILED ? -1 : fork();
  if (child < 0) {
    command_fail(invocation, "internal", "cannot start a process: %s", g_strerror(errno));
    return STATUS_INTERNAL;
  }
  if (child == 0) {
    invocation->front.on_file = remember_file;
    invocation->front.data = path;
    run_child(invocation, task, data, parent);
  }
  int outcome = 0;
  while (waitpid(child, &outcome, 0) < 0 && errno == EINTR)
    continue;
  Status status = WIFEXITED(outcome) ? (Status)MIN(WEXITSTATUS(outcome), STATUS_INTERNAL)
                                     : report_crash(invocation, path, WTERMSIG(outcome));
  munmap(path, PATH_MAX);
  return status;
}
