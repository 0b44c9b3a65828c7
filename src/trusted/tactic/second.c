// cvc5, where it is installed: a last try, and a second opinion.
#include "base/pool.h"
#include "smtlib/query.h"
#include "tactic/search.h"

#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STEPS_PER_SECOND = 100000 };

const char *second_solver_path(void) {
  static gsize is_known;
  static char *path;
  if (g_once_init_enter(&is_known)) {
    g_auto(GStrv) folders = g_strsplit(g_getenv("PATH") ? g_getenv("PATH") : "", ":", -1);
    // A relative folder would lie in the project that is being verified.
    for (char **folder = folders; *folder && !path; folder++) {
      g_autofree char *candidate = g_build_filename(*folder, "cvc5", NULL);
      path = g_path_is_absolute(*folder) ? g_find_program_in_path(candidate) : NULL;
    }
    g_once_init_leave(&is_known, 1);
  }
  return path;
}

static void limit_child(void *data) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  rlim_t seconds = GPOINTER_TO_UINT(data);
  setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds});
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

// Its output, or NULL if it failed.
static char *run(const char *script, double seconds) {
  g_autofree char *file = NULL;
  int descriptor = g_file_open_tmp("proviso-XXXXXX.smt2", &file, NULL);
  if (descriptor < 0)
    return NULL;
  // The child reads the file through its descriptor, so that a kill leaves nothing behind.
  unlink(file);
  size_t length = strlen(script);
  g_autofree char *input = g_strdup_printf("/proc/self/fd/%d", descriptor);
  g_autofree char *steps = g_strdup_printf("--rlimit-per=%.0f", MAX(1, seconds * STEPS_PER_SECOND));
  const char *arguments[] = {
      second_solver_path(), "--lang=smt2", "--enum-inst", steps, input, NULL};
  g_autofree char *output = NULL;
  int status = -1;
  if (write(descriptor, script, length) == (ssize_t)length)
    g_spawn_sync(NULL, (char **)arguments, NULL,
                 G_SPAWN_LEAVE_DESCRIPTORS_OPEN | G_SPAWN_STDERR_TO_DEV_NULL, limit_child,
                 GUINT_TO_POINTER((unsigned)CLAMP(pool_seconds_left(), 1, 2 * seconds + 1)),
                 &output, NULL, &status, NULL);
  close(descriptor);
  // That is how it ends when its time is up.
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)
    return g_strdup("unknown\n");
  return status == 0 ? g_steal_pointer(&output) : NULL;
}

Opinion second_solver_check(const Sequent *sequent, unsigned premise_count, double seconds) {
  Query *query = query_new(sequent->terms);
  FOR_EACH(TermNode, hypothesis, sequent->hypotheses)
    query_assume(query, "fact", hypothesis);
  for (unsigned i = 0; i < premise_count; i++)
    query_assume(query, "premise", sequent->premises->pdata[i]);
  query->conjecture = sequent->goal;
  bool is_exact = false;
  const char *script = query_print(
      query, (QueryStyle){.format = FORMAT_SMTLIB, .syntax = &smtlib_syntax}, &is_exact);
  if (!script)
    return OPINION_UNDECIDED;
  g_autofree char *output = run(script, seconds);
  if (g_strcmp0(output, "unsat\n") == 0)
    return OPINION_AGREES;
  if (g_strcmp0(output, "sat\n") == 0)
    return is_exact ? OPINION_DISAGREES : OPINION_UNDECIDED;
  return g_strcmp0(output, "unknown\n") == 0 ? OPINION_UNDECIDED : OPINION_FAILED;
}
