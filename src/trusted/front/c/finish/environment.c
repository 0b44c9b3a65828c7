#include "front/c/finish/environment.h"

#include "analysis/accesses.h"
#include "analysis/interface.h"
#include "front/c/finish/flags.h"
#include "front/c/link/promises.h"

typedef enum { THREADS, SIGNALS, ROUNDING, LOCALE, CHANGE_COUNT } Change;

static const struct {
  const char *what, *const *names;
} changes[] = {
    [THREADS] = {"a second thread",
                 (const char *const[]){"pthread_create", "thrd_create", "clone", NULL}},
    [SIGNALS] = {"a signal handler",
                 (const char *const[]){"signal", "sigaction", "sigset", "bsd_signal", "sysv_signal",
                                       "__sysv_signal", NULL}},
    [ROUNDING] = {"a change of the floating-point environment",
                  (const char *const[]){"fesetround", "fesetenv", "fesetmode", "feupdateenv",
                                        "feenableexcept", NULL}},
    [LOCALE] = {"a change of the locale", (const char *const[]){"setlocale", "uselocale", NULL}},
};

typedef struct {
  Loader *loader;
  bool is_shown[CHANGE_COUNT];
  GPtrArray *rivals; // Function: those that may run in the middle of another
  Function *function;
  Range range; // of the statement under study
} Study;

// CHANGE_COUNT if it makes none.
static Change change_by(const Function *function) {
  Change change = 0;
  while (change < CHANGE_COUNT &&
         (function->is_static || (function->body && !function->is_library) ||
          !g_strv_contains(changes[change].names, function->name)))
    change++;
  return change;
}

static void refuse(const Study *study, const char *what) {
  if (!study->function->unsupported.what)
    study->function->unsupported = (Unsupported){what, study->range};
}

static void check_mention(const Study *study, const Function *function) {
  static const char heeds_locale[] =
      "^(isw?(al|blank|cntrl|graph|lower|print|punct|space|upper)|tow?(lower|upper)|strto[dfl]|"
      "strtou|ato[fil]|strn?casecmp|strcoll|strxfrm|strftime|mb|wc(r?tomb|sto))|printf|scanf";
  if (change_by(function) != CHANGE_COUNT)
    refuse(study, changes[change_by(function)].what);
  else if (study->is_shown[LOCALE] && function->is_library &&
           g_regex_match_simple(heeds_locale, function->name, 0, 0))
    refuse(study, arena_printf(study->loader->arena, "%s in a program that changes the locale",
                               function->name));
}

static bool check_address(const Expr *expr, void *study) {
  if (expr->kind == EXPR_FUNCTION)
    check_mention(study, expr->function);
  return true;
}

static void check_access(G_GNUC_UNUSED AccessKind kind, const Expr *place, void *data) {
  const Study *study = data;
  const Program *program = study->loader->program;
  const Variable *global = place ? place_variable(place) : NULL;
  if (!global || global->kind != VARIABLE_GLOBAL || global->read_only || global->is_volatile ||
      global->is_ghost || g_str_equal(global->name, "errno"))
    return;
  bool has_threads = study->is_shown[THREADS];
  FOR_EACH(const Function, rival, study->rivals) {
    const Effects *effects = &rival->interface->effects;
    // A handler runs to its end, but a thread may be overtaken, even by itself.
    if ((has_threads || rival != study->function) &&
        (footprint_touches(program, &effects->writes, global) ||
         (has_threads && footprint_touches(program, &effects->reads, global))))
      refuse(study, arena_printf(study->loader->arena, "the global %s, which %s may use meanwhile",
                                 global->name, rival->name));
  }
}

static bool check_statement(const Stmt *stmt, void *data) {
  Study *study = data;
  study->range = stmt->range;
  if (stmt->kind == STMT_CALL)
    check_mention(study, stmt->callee);
  expr_walk(stmt->value, check_address, study);
  FOR_EACH(const Expr, argument, stmt->arguments)
    expr_walk(argument, check_address, study);
  if (study->rivals->len)
    accesses_of_statement(stmt, &(AccessVisitor){check_access, study});
  return !study->function->unsupported.what;
}

void refuse_changed_environment(Loader *loader) {
  Study study = {.loader = loader, .rivals = arena_list(loader->arena)};
  bool is_any = false;
  FOR_EACH(const Function, function, loader->wanted) {
    Change change = change_by(function);
    if (change == CHANGE_COUNT || study.is_shown[change])
      continue;
    is_any = study.is_shown[change] = true;
    if (change == THREADS)
      program_assume(loader->program, NULL, (Range){0},
                     "no other thread uses what a function reaches through pointers");
  }
  FOR_EACH(const Function, function, loader->defined) {
    if (promises_of(loader, function)->flags & PROMISES_TO_INTERRUPT ||
        ((study.is_shown[THREADS] || study.is_shown[SIGNALS]) &&
         g_ptr_array_find(loader->address_taken, function, NULL)))
      list_add(study.rivals, function);
  }
  FOR_EACH(Function, function, (is_any || study.rivals->len ? loader->defined : NULL)) {
    study.function = function;
    if (!function->is_library)
      stmt_walk(function->body, check_statement, &study);
  }
  if (study.is_shown[ROUNDING])
    refuse_float_computation(loader, "floating point in a program that changes its rounding");
}
