// cvc5, where it is installed: a last try, and a second opinion.
#include "smtlib/query.h"
#include "tactic/search.h"

#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

enum { STEPS_PER_SECOND = 100000 };

const char *second_solver_path(void) {
  static gsize is_known;
  static char *path;
  if (g_once_init_enter(&is_known)) {
    path = g_find_program_in_path("cvc5");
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

// Its output, or NULL.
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
  char *output = NULL;
  if (write(descriptor, script, length) == (ssize_t)length)
    g_spawn_sync(NULL, (char **)arguments, NULL,
                 G_SPAWN_LEAVE_DESCRIPTORS_OPEN | G_SPAWN_STDERR_TO_DEV_NULL, limit_child,
                 GUINT_TO_POINTER((unsigned)(2 * seconds) + 1), &output, NULL, NULL, NULL);
  close(descriptor);
  return output;
}

Answer second_solver_check(const Sequent *sequent, unsigned premise_count, double seconds) {
  Query *query = query_new(sequent->terms);
  FOR_EACH(TermNode, hypothesis, sequent->hypotheses)
    query_assume(query, "fact", hypothesis);
  for (unsigned i = 0; i < premise_count; i++)
    query_assume(query, "premise", sequent->premises->pdata[i]);
  query->conjecture = sequent->goal;
  bool is_exact = false;
  const char *script = query_print(
      query, (QueryStyle){.format = FORMAT_SMTLIB, .syntax = &smtlib_syntax}, &is_exact);
  g_autofree char *output = script ? run(script, seconds) : NULL;
  if (g_strcmp0(output, "unsat\n") == 0)
    return ANSWER_UNSAT;
  return is_exact && g_strcmp0(output, "sat\n") == 0 ? ANSWER_SAT : ANSWER_UNKNOWN;
}
