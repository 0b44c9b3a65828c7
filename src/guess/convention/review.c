// Which failures of an entry are bugs that an ordinary caller can meet.
#include "convention/library.h"

#include "analysis/links.h"
#include "base/pool.h"
#include "core/document.h"
#include "core/print.h"
#include "diagnose/finding.h"
#include "diagnose/witness.h"

enum { MOST_STEPS = 6 };

// --- What no convention speaks of ---

static const char *name_of(Arena *arena, const Cell *cell) {
  while (cell && !(cell->place && !cell->pointer))
    cell = cell_parent(cell);
  return cell ? expr_print(arena, cell->place) : NULL;
}

static bool is_vague(const Library *library, const Entry *entry, const Cell *object) {
  const Expr *place = object->pointer->place;
  bool is_global =
      place && place->kind == EXPR_VARIABLE && place->variable->kind == VARIABLE_GLOBAL;
  return cells_have(entry->vague, object->number) || (is_global && library->has_vague_global) ||
         (object->pointer && object->pointer->field &&
          g_ptr_array_find(library->vague, object->pointer->field, NULL));
}

static const char *doubt_of_stakes(Arena *arena, const Library *library, const Entry *entry,
                                   const Stakes *stakes) {
  const Usage *usage = entry->usage;
  FOR_EACH_CELL(cell, usage, stakes->targets) {
    const Cell *object = cell_object(cell);
    if (object == usage->beyond)
      return "no convention says which memory the pointers in its linked or nested data lead to";
    if (object->pointer && is_vague(library, entry, object))
      return arena_printf(arena, "no convention says how much memory %s leads to",
                          name_of(arena, object));
  }
  FOR_EACH_CELL(cell, usage, cells_and(stakes->numbers, entry->vague))
  if (!cell->pointer)
    return cell->place ? arena_printf(arena, "no convention says which values %s may have",
                                      name_of(arena, cell))
                       : "no convention says which values its linked or nested data may have";
  return NULL;
}

static bool hands_out_inner_pointers(const Library *library) {
  FOR_EACH(const Entry, entry, library->entries)
    FOR_EACH_CELL(cell, entry->usage, entry->usage->result.targets)
  if (cell->is_fresh && entry->usage->result.is_moved)
    return true;
  return false;
}

// A pointer that must be one of the library's own, which keeps a header in front of it; or NULL.
static const Cell *find_handle(const Library *library, const Entry *entry) {
  FOR_EACH(const Cell, cell, entry->usage->cells)
    if (cell->has_header && cell->is_input && (cell->pointer || cell == entry->usage->beyond))
      return hands_out_inner_pointers(library) ? cell : NULL;
  return NULL;
}

const char *review_doubt(Arena *arena, const Library *library, const Entry *entry,
                         const Goal *goal) {
  if (goal->kind == GOAL_REQUIRES && goal->statement && statement_is_callback(goal->statement))
    return "it was guessed that this holds whenever a callback could call the library";
  if (goal->clause && goal->clause->is_conventional)
    return "it was guessed that every public function keeps this";
  const Cell *handle = find_handle(library, entry);
  if (handle)
    return arena_printf(arena, "no convention says what lies in front of %s",
                        handle->pointer ? name_of(arena, handle) : "its nested pointers");
  if (g_hash_table_contains(entry->entry_assertions, goal->statement))
    return "no simple precondition says what this asks of callers";
  if (goal->kind == GOAL_TERMINATES && function_follows_links(arena, entry->function))
    return "no convention says that its linked data have no cycle";
  const Stakes *stakes = g_hash_table_lookup(entry->usage->stakes, goal->statement);
  bool is_about_memory =
      goal->kind == GOAL_MEMORY || goal->kind == GOAL_REQUIRES || goal->kind == GOAL_ASSERT;
  FOR_EACH_CELL(cell, entry->usage,
                stakes && (is_about_memory || goal->kind == GOAL_OVERFLOW)
                    ? cells_and(stakes->linear, entry->indexes)
                    : (Cells){0})
  return arena_printf(
      arena, "%s is an index that is never tested, and no simple precondition says its range",
      expr_print(arena, cell->place));
  // An assertion that only marks a place as unreachable is about the tests that lead there.
  if (stakes && goal->kind == GOAL_ASSERT && cells_count(stakes->numbers) == 0)
    stakes =
        arena_copy(arena, &(Stakes){stakes->targets, .numbers = stakes->steering}, sizeof *stakes);
  return stakes && is_about_memory ? doubt_of_stakes(arena, library, entry, stakes) : NULL;
}

static json_t *finding_in_doubt(const char *message, const char *detail) {
  json_t *finding =
      json_pack("{ss so s[]}", "verdict", "unknown", "message", json_text(message), "details");
  finding_add_detail(finding, detail);
  return finding;
}

// --- States that the library can build ---

typedef struct {
  Arena *arena;
  const Prover *prover;
  const Library *library;
  const Subject *subject;
  const GPtrArray *suspects; // Failure
  Effort effort;
  double end;
} Hearing;

void history_tell(Arena *arena, const History *history, json_t *finding) {
  json_t *calls = json_array();
  const char *line = "after the calls";
  FOR_EACH(const char, call, history->calls) {
    json_array_append_new(calls, json_text(call));
    line = arena_printf(arena, "%s %s;", line, call);
  }
  json_object_set_new(finding, "calls", calls);
  json_array_insert_new(json_object_get(finding, "details"), 0,
                        json_text(arena_printf(arena, "in%s", line + strlen("after"))));
}

static Failure *suspect_for(const Hearing *hearing, const History *history, const Goal *goal) {
  FOR_EACH(Failure, suspect, goal->site == history->last ? hearing->suspects : NULL)
    if (suspect->goal.kind == goal->kind && suspect->goal.clause == goal->clause &&
        suspect->goal.statement == goal->statement)
      return suspect;
  return NULL;
}

// Returns whether it shows a bug.
static bool try_history(const Hearing *hearing, unsigned maker, const GPtrArray *steps) {
  Arena *arena = hearing->arena;
  double seconds = hearing->end - pool_seconds_used();
  const History *history =
      seconds > 0 ? history_new(arena, hearing->library, hearing->subject, maker, steps) : NULL;
  if (!history)
    return false;
  const Proof *outline = proof_outline(arena, hearing->prover, history->function);
  GPtrArray *failures = arena_list(arena);
  FOR_EACH(const ProofGoal, goal, outline->goals)
    if (suspect_for(hearing, history, &goal->goal))
      list_add(failures,
               arena_copy(arena, &(Failure){.goal = goal->goal, .blamed = arena_list(arena)},
                          sizeof(Failure)));
  diagnose_bugs(hearing->prover, outline, failures, hearing->effort, seconds / 2);
  bool shows_bug = false;
  FOR_EACH(const Failure, failure, failures) {
    if (!report_is(arena_json(arena, failure->finding), "bug"))
      continue;
    Failure *suspect = suspect_for(hearing, history, &failure->goal);
    json_decref(suspect->finding);
    suspect->finding = json_incref(failure->finding);
    suspect->follows =
        failure->follows ? suspect_for(hearing, history, &failure->follows->goal) : NULL;
    history_tell(arena, history, suspect->finding);
    shows_bug = true;
  }
  return shows_bug;
}

GPtrArray *subject_steps(Arena *arena, const Subject *subject) {
  GPtrArray *steps = arena_list(arena);
  FOR_EACH(Subject, step, subject->family->subjects)
    if (step->role == ROLE_USER && step->is_written)
      g_ptr_array_insert(steps, step == subject ? 0 : -1, step);
  g_ptr_array_set_size(steps, (int)MIN(steps->len, MOST_STEPS));
  return steps;
}

static void try_histories(const Hearing *hearing, bool is_thorough) {
  unsigned makers = CLAMP(family_count_makers(hearing->subject->family), 1, MOST_MAKERS);
  for (unsigned maker = 0; maker < makers; maker++)
    if (try_history(hearing, maker, NULL))
      return;
  const GPtrArray *steps = subject_steps(hearing->arena, hearing->subject);
  FOR_EACH(const Subject, step, is_thorough && steps->len > 1 ? steps : NULL) {
    GPtrArray *alone = arena_list(hearing->arena);
    list_add(alone, step);
    if (try_history(hearing, 0, alone))
      return;
  }
  GPtrArray *backwards = arena_list(hearing->arena);
  FOR_EACH(Subject, step, steps)
    g_ptr_array_insert(backwards, 0, step);
  if (steps->len > 0 && !try_history(hearing, 0, backwards) && is_thorough && steps->len > 1)
    try_history(hearing, 0, steps);
}

const Subject *entry_subject_taken(const Entry *entry) {
  const Subject *found = NULL;
  FOR_EACH(const Subject, subject, entry->subjects)
    if (subject->role != ROLE_MAKER && (!found || !found->family->type))
      found = subject;
  return found;
}

static void withdraw_unbuilt(Arena *arena, const GPtrArray *suspects) {
  FOR_EACH(Failure, suspect, suspects) {
    if (!report_is(suspect->finding, "bug") || json_object_get(suspect->finding, "calls"))
      continue;
    const json_t *input = json_array_get(json_object_get(suspect->finding, "details"), 0);
    json_t *finding =
        finding_in_doubt("this fails in a state that no invariant was found to rule out, and no "
                         "public calls to build",
                         arena_printf(arena, "%s %s", json_get_text(suspect->finding, "message"),
                                      json_string_value(input)));
    json_decref(suspect->finding);
    suspect->finding = finding;
    suspect->follows = NULL;
  }
}

// --- The ways in ---

// How the function itself is searched, from any state that the invariants allow.
typedef struct {
  bool only_for_bugs;
  Effort effort;
  const Archive *archive;
  double seconds;
} Method;

// Failure: those that are open and in no doubt.
static GPtrArray *search_directly(Arena *arena, const Prover *prover, const Proof *proof,
                                  const GPtrArray *failures, Method method) {
  const Entry *entry = library_entry(prover->program, proof->function);
  GPtrArray *clear = arena_list(arena), *open = arena_list(arena);
  FOR_EACH(Failure, failure, failures) {
    const char *doubt = review_doubt(arena, library_of(prover->program), entry, &failure->goal);
    if (!doubt && !failure->finding)
      list_add(open, failure);
    if (!doubt)
      list_add(clear, failure);
    else if (method.effort == EFFORT_FULL && !method.only_for_bugs && !failure->finding)
      failure->finding =
          finding_in_doubt(arena_printf(arena, "this is not proved: %s", doubt), NULL);
  }
  // Drivers are written only for the calls that build a state.
  Settings settings = *prover->settings;
  settings.tests_directory = entry_subject_taken(entry) ? NULL : settings.tests_directory;
  Prover direct = *prover;
  direct.settings = &settings;
  if (open->len > 0 && method.only_for_bugs)
    diagnose_bugs(&direct, proof, clear, method.effort, method.seconds);
  else if (open->len > 0)
    diagnose_function(&direct, proof, clear, method.effort, method.archive, method.seconds);
  return open;
}

static bool has_bug(const GPtrArray *failures) {
  FOR_EACH(const Failure, failure, failures)
    if (report_is(failure->finding, "bug"))
      return true;
  return false;
}

static void review(const Prover *prover, const Proof *proof, const GPtrArray *failures,
                   Method method) {
  Arena *arena = arena_new();
  const Subject *subject = entry_subject_taken(library_entry(prover->program, proof->function));
  bool is_settled = has_bug(failures);
  const GPtrArray *open = search_directly(arena, prover, proof, failures, method);
  // Few random states meet the invariants, and all those that calls build do.
  bool is_thorough = has_bug(open),
       is_worth_it = is_thorough || (method.only_for_bugs ? method.effort == EFFORT_QUICK
                                                          : method.effort == EFFORT_FULL);
  double seconds = (is_thorough ? 2 : 0.4) * MAX(prover->settings->timeout, 1);
  Hearing hearing = {arena,
                     prover,
                     library_of(prover->program),
                     subject,
                     open,
                     is_thorough || !method.only_for_bugs ? EFFORT_FULL : EFFORT_QUICK,
                     pool_seconds_used() + seconds};
  if (subject && open->len > 0 && !is_settled && is_worth_it)
    try_histories(&hearing, is_thorough);
  if (subject)
    withdraw_unbuilt(arena, open);
  arena_free(arena);
}

void conventions_diagnose(const Prover *prover, const Proof *proof, const GPtrArray *failures,
                          Effort effort, const Archive *archive, double seconds) {
  review(prover, proof, failures, (Method){false, effort, archive, seconds});
}

static bool count_loop(const Stmt *stmt, void *count) {
  *(unsigned *)count += stmt->kind == STMT_LOOP;
  return true;
}

unsigned function_count_loops(const Function *function) {
  Arena *arena = arena_new();
  unsigned count = 0;
  const GPtrArray *reached = function_reachable(arena, function);
  FOR_EACH(const Function, each, reached)
    stmt_walk(each->is_library ? NULL : each->body, count_loop, &count);
  arena_free(arena);
  return count;
}

static void look_in_helper(const Prover *prover, const Proof *proof, const GPtrArray *failures,
                           Method method) {
  Settings settings = *prover->settings;
  settings.tests_directory = NULL;
  diagnose_bugs(&(Prover){prover->program, &settings, prover->guessers,
                          .refuted_lemmas = prover->refuted_lemmas},
                proof, failures, method.effort, method.seconds);
  FOR_EACH(Failure, failure, failures) {
    if (!failure->finding)
      continue;
    json_decref(failure->finding);
    failure->finding = finding_in_doubt(
        "this can fail under the contract that was guessed for the function", NULL);
    failure->follows = NULL;
  }
}

void conventions_look_for_bugs(const Prover *prover, const Proof *proof, const GPtrArray *failures,
                               bool is_thorough) {
  unsigned loops = function_count_loops(proof->function);
  // The more loops, the dearer the inference that a bug saves.
  Method method = {true,
                   is_thorough ? EFFORT_FULL
                   : loops > 1 ? EFFORT_QUICK
                               : EFFORT_LEAST,
                   NULL, MAX(prover->settings->timeout, 1)};
  if (loops > 0 && proof->function->is_summarised)
    look_in_helper(prover, proof, failures, method);
  else if (loops > 0)
    review(prover, proof, failures, method);
}
