// Runs each generated program on both inputs, and prints "PROGRAM INPUT OUTCOME" for each run.
// A child goes on until a run ends badly, and the next child starts after that run. No child runs
// a program twice, so each run finds its globals fresh.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

extern int (*const runners[])(int);
static struct {
  int program;
  const char *rule;
} * progress;
static int results, input;

enum { EXITED = 40, ADDRESS, UNSET_READ, RULE, FINISHED };

void broken(const char *rule) {
  if (!progress->rule)
    progress->rule = rule;
}

void use(double value) {
  (void)value; // MemorySanitizer checks arguments
}

void __asan_on_error(void) {
  _exit(ADDRESS);
}

const char *__asan_default_options(void) {
  return "detect_leaks=0:allocator_may_return_null=1:handle_segv=0:handle_sigfpe=0:symbolize=0:"
         "detect_stack_use_after_return=0:malloc_context_size=0";
}

const char *__msan_default_options(void) {
  return "exitcode=42:allocator_may_return_null=1:handle_segv=0:handle_sigfpe=0:symbolize=0";
}

static void on_exit_call(void) {
  _exit(EXITED);
}

static void run_onward(void) {
  atexit(on_exit_call);
  for (; runners[progress->program]; progress->program++) {
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_usec = 100000}, NULL);
    int result = runners[progress->program](input);
    if (progress->rule)
      _exit(RULE);
    dprintf(results, "%d %d %d\n", progress->program, input, result);
  }
  _exit(FINISHED);
}

static const char *outcome(int status) {
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGVTALRM)
    return "does not return";
  if (WIFSIGNALED(status))
    return WTERMSIG(status) == SIGILL || WTERMSIG(status) == SIGTRAP ? "UBSan stops it"
                                                                     : "a signal ends it";
  switch (WEXITSTATUS(status)) {
  case ADDRESS: return "AddressSanitizer stops it";
  case UNSET_READ: return "MemorySanitizer stops it";
  default: return progress->rule ? "it breaks a rule" : "does not return";
  }
}

int main(void) {
  results = dup(STDOUT_FILENO);
  progress = mmap(0, sizeof *progress, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (!freopen("/dev/null", "w", stdout) || !freopen("/dev/zero", "r", stdin))
    return 1;
  for (input = 0; input < 2; input++)
    for (progress->program = 0; runners[progress->program]; progress->program++) {
      progress->rule = NULL;
      if (fork() == 0)
        run_onward();
      int status = 0;
      wait(&status);
      if (!runners[progress->program])
        break;
      dprintf(results, "%d %d %s%s%s\n", progress->program, input, outcome(status),
              progress->rule ? ": " : "", progress->rule ? progress->rule : "");
    }
  return 0;
}
