// Puts the guesses about structs and helpers through the sieve, with guesses about loops to help.
#include "convention/library.h"

#include "analysis/analysis.h"
#include "base/json.h"
#include "base/pool.h"
#include "core/builder.h"
#include "core/print.h"
#include "infer/extents.h"
#include "infer/guesses.h"
#include "solver/solver.h"

bool entry_owes_invariants(const Library *library, const Entry *entry) {
  bool calls_back = function_reaches_callback(library->arena, entry->function);
  FOR_EACH(const Subject, subject, entry->subjects)
    FOR_EACH(const Guess, guess, subject->family->invariants)
      if (calls_back ||
          (subject_keeps_invariants(subject) && subject_may_break(subject, guess->predicate)) ||
          subject_answers_for_start(subject))
        return true;
  return false;
}

static void add_debtors(const Library *library, Sifting sifting, bool makers) {
  FOR_EACH(Entry, entry, library->entries) {
    bool is_maker = false;
    FOR_EACH(const Subject, subject, entry->subjects)
      is_maker |= subject->role == ROLE_MAKER;
    bool is_due = sifting == SIFTING_INLINED
                      ? entry_owes_invariants(library, entry) && !entry->calls_helper
                      : entry_owes_invariants(library, entry) || entry->calls_helper;
    if (entry->is_wanted && !entry->is_settled && is_due && is_maker == makers) {
      list_add(library->debtors, entry->function);
      entry->is_sifted = true;
    }
  }
}

static bool calls_helper(const Library *library, const Function *function) {
  GPtrArray *reached = function_reachable(library->arena, function);
  FOR_EACH(const Helper, helper, library->helpers)
    if (helper->function == function ? !function_is_inlined(function)
                                     : g_ptr_array_find(reached, helper->function, NULL))
      return true;
  return false;
}

static void guess_about_loops(Library *library) {
  Arena *arena = library->arena;
  const GPtrArray *helpers = library->sifting == SIFTING_SUMMARIES ? library->helpers : NULL;
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  // The loops of a function are seen as they are once its helpers have summaries.
  FOR_EACH(const Helper, helper, helpers)
    helper->function->contract = contract_copy(arena, helper->written);
  FOR_EACH(const Function, function, library->debtors)
    FOR_EACH(const Shape, shape, shapes_of_function(arena, library->program, function)) {
      if (!g_hash_table_add(seen, (void *)shape->loop))
        continue;
      SiftedLoop loop = {shape->loop, loop_guesses(library, shape), arena_list(arena)};
      FOR_EACH(const Candidate, candidate, loop.candidates)
        list_add(loop.guesses, guess_new(arena, candidate->predicate));
      g_ptr_array_extend(library->guesses, loop.guesses, NULL, NULL);
      list_add(library->loops, arena_copy(arena, &loop, sizeof loop));
    }
  FOR_EACH(const Helper, helper, helpers)
    helper->function->contract = (Contract *)helper->written;
}

const GPtrArray *conventions_guess(Library *library, Sifting sifting) {
  library->sifting = sifting;
  g_ptr_array_set_size(library->debtors, 0);
  g_ptr_array_set_size(library->guesses, 0);
  g_ptr_array_set_size(library->loops, 0);
  if (sifting == SIFTING_SUMMARIES && library->helpers->len == 0)
    return library->debtors;
  add_debtors(library, sifting, true);
  add_debtors(library, sifting, false);
  FOR_EACH(const Family, family, library->families) {
    g_ptr_array_extend(library->guesses, family->invariants, NULL, NULL);
    FOR_EACH(Guess, twin, family->lasting)
      list_add(library->guesses, twin);
  }
  FOR_EACH(Helper, helper, sifting == SIFTING_SUMMARIES ? library->helpers : NULL) {
    helper_guess(library, helper);
    g_ptr_array_extend(library->guesses, helper->requires, NULL, NULL);
    g_ptr_array_extend(library->guesses, helper->ensures, NULL, NULL);
    if (helper->ensures->len > 0 || calls_helper(library, helper->function) ||
        function_reaches_callback(library->arena, helper->function))
      list_add(library->debtors, helper->function);
  }
  guess_about_loops(library);
  return library->debtors;
}

const char *conventions_question(const Library *library) {
  GString *text = g_string_new(NULL);
  FOR_EACH(const Guess, guess, library->guesses)
    g_string_append_printf(text, "%d %s\n", guess->holds,
                           expr_print(library->arena, guess->predicate));
  FOR_EACH(const Entry, entry, library->entries) {
    const GPtrArray *lists[] = {entry->requires, entry->outer};
    for (unsigned i = 0; i < G_N_ELEMENTS(lists); i++)
      FOR_EACH(const Expr, predicate, lists[i])
        g_string_append_printf(text, "%s: %s\n", entry->function->name,
                               expr_print(library->arena, predicate));
    FOR_EACH(const Subject, subject, entry->subjects)
      g_string_append_printf(text, "%s %d %d\n", entry->function->name, subject->role,
                             subject->is_written);
  }
  FOR_EACH(const Variable, global, library->program->globals)
    if (global->initializer && !global->is_string_literal)
      g_string_append_printf(text, "%s = %s\n", global->name,
                             expr_print(library->arena, global->initializer));
  return arena_own(library->arena, g_string_free(text, FALSE), g_free);
}

void conventions_take(Library *library, const json_t *answer) {
  for (unsigned i = 0; i < library->guesses->len; i++)
    ((Guess *)library->guesses->pdata[i])->holds =
        json_is_true(json_array_get(json_object_get(answer, "holds"), i));
  FOR_EACH(const SiftedLoop, each, library->loops) {
    GPtrArray *holding = arena_list(library->arena);
    for (unsigned i = 0; i < each->guesses->len; i++)
      if (((const Guess *)each->guesses->pdata[i])->holds)
        list_add(holding, ((const Candidate *)each->candidates->pdata[i])->guess);
    guesses_suggest(library->program, each->loop, holding);
  }
}

// --- In the worker ---

typedef struct {
  Library *library;
  Sieve *sieve;
} Trial;

static const Clause *trial_clause(Guess *guess, GoalKind kind, const Expr *predicate, void *data) {
  const Trial *trial = data;
  extent_publish(trial->library->program, predicate);
  return guess ? sieve_clause(trial->sieve, guess, kind, predicate)
               : clause_new(trial->library->arena, kind, predicate, (Range){0});
}

static void annotate_loops(const Trial *trial) {
  Arena *arena = trial->library->arena;
  Additions additions = {.invariants = arena_pointer_map(arena)};
  FOR_EACH(const SiftedLoop, each, trial->library->loops) {
    GPtrArray *clauses = arena_list(arena);
    FOR_EACH(Guess, guess, each->guesses)
      list_add(clauses, trial_clause(guess, GOAL_INVARIANT_INIT, guess->predicate, (void *)trial));
    g_hash_table_insert(additions.invariants, (void *)each->loop, clauses);
  }
  interface_adopt(trial->library->program, &additions);
}

static void set_contracts(const Trial *trial) {
  Library *library = trial->library;
  Clauses clauses = {trial_clause, (void *)trial, true};
  FOR_EACH(const Entry, entry, library->entries) {
    if (!entry->is_wanted)
      continue;
    Contract *contract = entry_contract(library, entry, clauses);
    FOR_EACH(const Expr, predicate, entry->ends)
      list_add(contract->requires, trial_clause(NULL, GOAL_REQUIRES, predicate, (void *)trial));
    entry_set_contract(entry, contract);
  }
  FOR_EACH(const Helper, helper, library->sifting == SIFTING_SUMMARIES ? library->helpers : NULL)
    helper->function->contract = helper_contract(library, helper, clauses);
  callbacks_keep_invariants(library, &clauses);
}

static void thin(const Trial *trial, const Function *function, const GPtrArray *all,
                 const Subject *subject) {
  Arena *arena = trial->library->arena;
  FOR_EACH(Guess, guess, all)
    guess->holds &= !guess->is_scaffold;
  GPtrArray *guesses = guesses_holding(arena, all), *predicates = arena_list(arena);
  FOR_EACH(const Guess, guess, guesses)
    list_add(predicates, subject ? phrase_replace(arena, guess->predicate, subject->family->self,
                                                  subject->object)
                                 : guess->predicate);
  if (guesses->len > 0)
    sieve_thin(trial->sieve, function, guesses, predicates);
}

static void thin_all(const Trial *trial) {
  FOR_EACH(const Family, family, trial->library->families) {
    const Subject *user = NULL;
    FOR_EACH(const Subject, subject, family->subjects)
      user = subject->role != ROLE_MAKER && subject->entry->is_wanted ? subject : user;
    FOR_EACH(Guess, twin, family->lasting)
      twin->holds &= user && twin->ground->holds;
    if (user) {
      thin(trial, user->entry->function, family->lasting, user);
      thin(trial, user->entry->function, family->invariants, user);
    }
    FOR_EACH(Guess, guess, user ? NULL : family->invariants)
      guess->holds = false;
  }
  FOR_EACH(const Helper, helper, trial->library->helpers) {
    thin(trial, helper->function, helper->requires, NULL);
    thin(trial, helper->function, helper->ensures, NULL);
  }
}

// A function that does nothing, and owes the invariants at the start. The one that proves them in
// the end has them as its precondition, and may never return.
static Function *starter_of(const Trial *trial, const Family *family) {
  Arena *arena = trial->library->arena;
  const Function *model = ((const Subject *)family->subjects->pdata[0])->entry->function;
  Function *starter = arena_copy(arena, model, sizeof *model);
  starter->body = stmt_new(arena, STMT_BLOCK, model->range);
  starter->result = NULL;
  starter->is_noreturn = false;
  starter->presumed = NULL;
  starter->unsupported = (Unsupported){0};
  starter->contract = contract_new(arena, model->range);
  FOR_EACH(Guess, guess, guesses_holding(arena, family->invariants))
    family_add_start(trial->library, family, guess, starter->contract,
                     (Clauses){trial_clause, (void *)trial, true});
  return starter;
}

static json_t *answer_of(const Library *library) {
  json_t *holds = json_array();
  FOR_EACH(const Guess, guess, library->guesses)
    json_array_append_new(holds, json_boolean(guess->holds));
  return json_pack("{so}", "holds", holds);
}

json_t *conventions_sift(Library *library) {
  solver_share_context();
  Trial trial = {library, sieve_new(library->arena, library->prover)};
  bool has_helpers = library->sifting == SIFTING_SUMMARIES;
  annotate_loops(&trial);
  set_contracts(&trial);
  program_review(library->program);
  FOR_EACH(const Entry, entry, library->entries)
    if (entry->has_bug)
      sieve_excuse(trial.sieve, entry->function);
  FOR_EACH(const Family, family, library->families)
    if (family->subjects->len > 0 && subject_answers_for_start(family->subjects->pdata[0]))
      g_ptr_array_insert(library->debtors, 0, starter_of(&trial, family));
  sieve_run(trial.sieve, library->debtors);
  if (has_helpers || library->helpers->len == 0)
    thin_all(&trial);
  return answer_of(library);
}

// --- One function's loops ---

static json_t *sift_loops(G_GNUC_UNUSED size_t index, void *data) {
  Library *library = data;
  solver_share_context();
  Trial trial = {library, sieve_new(library->arena, library->prover)};
  annotate_loops(&trial);
  sieve_run(trial.sieve, library->debtors);
  return answer_of(library);
}

void conventions_sift_loops(const Program *program, const Function *function) {
  const Entry *entry = library_entry(program, function);
  if (!entry || entry->is_sifted)
    return;
  Library own = *library_of(program);
  own.sifting = SIFTING_INLINED;
  own.guesses = arena_list(own.arena);
  own.loops = arena_list(own.arena);
  list_add(own.debtors = arena_list(own.arena), function);
  guess_about_loops(&own);
  if (own.loops->len < 2)
    return;
  solver_warm_up();
  json_auto_t *answer = pool_isolate(sift_loops, &own, MAX(own.prover->settings->timeout, 1));
  conventions_take(&own, answer);
}
