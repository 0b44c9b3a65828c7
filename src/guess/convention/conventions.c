// The order of the work, and the contracts that come of it.
#include "convention/library.h"

#include "analysis/analysis.h"
#include "analysis/entries.h"
#include "convention/structures.h"
#include "core/builder.h"
#include "core/print.h"
#include "infer/edits.h"
#include "infer/extents.h"

static const char memo_key;

const Library *library_of(const Program *program) {
  return g_hash_table_lookup(program_memo(program, &memo_key), program);
}

const Entry *library_entry(const Program *program, const Function *function) {
  return g_hash_table_lookup(program_memo(program, &memo_key), function);
}

bool conventions_apply_to(const Program *program, const Function *function) {
  return library_entry(program, function) != NULL;
}

bool function_lacks_precondition(const Function *function) {
  return function->body && !function->is_library && !function->is_main && !function->convention &&
         !function->inner && !function->is_run_around_main && !function->is_ghost &&
         !function->unsupported_contract.what &&
         !(function->contract && list_length(function->contract->requires) > 0);
}

static bool is_public(const Function *function) {
  return function_lacks_precondition(function) && !function->has_no_other_callers &&
         !(function->is_static && function->is_called);
}

Entry *entry_new(const Library *library, Function *function, Usage *usage) {
  Arena *arena = library->arena;
  Entry entry = {.function = function,
                 .usage = usage,
                 .subjects = arena_list(arena),
                 .buffers = arena_list(arena),
                 .requires = arena_list(arena),
                 .ends = arena_list(arena),
                 .outer = arena_list(arena),
                 .asserted = arena_list(arena),
                 .entry_assertions = arena_pointer_map(arena)};
  return arena_copy(arena, &entry, sizeof entry);
}

static bool note_function(const Expr *expr, void *functions) {
  if (expr->kind == EXPR_FUNCTION)
    g_hash_table_add(functions, (void *)expr->function);
  return true;
}

static bool note_returned(const Stmt *stmt, void *functions) {
  expr_walk(stmt->kind == STMT_RETURN ? stmt->value : NULL, note_function, functions);
  return true;
}

static void find_strangers(const Library *library) {
  const Program *program = library->program;
  GHashTable *handed_out = arena_pointer_map(library->arena);
  FOR_EACH(const Function, function, program->functions)
    stmt_walk(function->body, note_returned, handed_out);
  FOR_EACH(const Variable, global, program->globals)
    expr_walk(global->is_static ? NULL : global->initializer, note_function, handed_out);
  FOR_EACH(const Function, function, program->functions)
    if (function->body && !function->is_library && !function->is_main && !is_public(function) &&
        (!function->is_static || function->is_run_around_main ||
         g_hash_table_contains(handed_out, function)))
      list_add(library->strangers, usage_of(library->arena, program, function));
}

static void open_entries(Library *library) {
  Program *program = library->program;
  GPtrArray *usages = arena_list(library->arena);
  find_strangers(library);
  for (unsigned i = 0, count = program->functions->len; i < count; i++) {
    Function *function = program->functions->pdata[i];
    // What only the library calls, though through a pointer, is judged at those calls.
    function->has_no_other_callers |=
        function_lacks_precondition(function) && function->is_static && function->is_called;
    if (!is_public(function))
      continue;
    const Contract *written = function->contract;
    function->convention = contract_copy(library->arena, written);
    Function *twin = entry_open(program, function);
    Entry *entry = entry_new(library, twin, usage_of(library->arena, program, twin));
    entry->written = written;
    list_add(library->entries, entry);
    list_add(usages, entry->usage);
    g_hash_table_insert(program_memo(program, &memo_key), entry->function, entry);
  }
  FOR_EACH(Usage, usage, usages)
    usage_inherit(usage, usages);
}

static void want(Entry *entry) {
  if (entry->is_wanted)
    return;
  entry->is_wanted = true;
  FOR_EACH(const Subject, own, entry->subjects) {
    own->family->is_wanted = true;
    FOR_EACH(const Subject, other, own->family->subjects)
      if (other->is_written || subject_answers_for_start(other))
        want(other->entry);
  }
}

Library *conventions_survey(Program *program, const Prover *prover) {
  Arena *arena = program->arena;
  Library *library = ARENA_NEW(arena, Library);
  *library = (Library){arena,
                       program,
                       prover,
                       arena_list(arena),
                       arena_list(arena),
                       arena_list(arena),
                       arena_list(arena),
                       arena_list(arena),
                       arena_list(arena),
                       arena_list(arena),
                       arena_list(arena),
                       SIFTING_INLINED,
                       false};
  g_hash_table_insert(program_memo(program, &memo_key), program, library);
  open_entries(library);
  families_find(library);
  char **selected = prover->settings->functions;
  FOR_EACH(Entry, entry, library->entries)
    if (!selected || g_strv_contains((const char *const *)selected, entry->function->name))
      want(entry);
  FOR_EACH(Entry, entry, library->entries)
    if (entry->is_wanted)
      arguments_describe(library, entry);
  FOR_EACH(Family, family, library->families)
    if (family->is_wanted) {
      invariants_guess(library, family);
      callbacks_guess(library, family);
    }
  return library;
}

void conventions_settle(Library *library, const Function *function) {
  Entry *entry = (Entry *)library_entry(library->program, function);
  entry->has_bug = true;
  entry->is_settled = !entry_owes_invariants(library, entry);
}

// --- Contracts ---

bool subject_keeps_invariants(const Subject *subject) {
  return subject->role == ROLE_MAKER || subject->may_live_on ||
         (subject->role == ROLE_USER && subject->is_written);
}

bool subject_answers_for_start(const Subject *subject) {
  const Family *family = subject->family;
  return subject == family->subjects->pdata[0] && (!family->type || family->exported->len > 0);
}

static bool subject_is_keeper(const Subject *subject) {
  return subject_keeps_invariants(subject) || subject_answers_for_start(subject);
}

void family_add_start(const Library *library, const Family *family, Guess *guess,
                      Contract *contract, Clauses clauses) {
  Arena *arena = library->arena;
  g_autoptr(GPtrArray) instances = g_ptr_array_new();
  if (!family->type)
    list_add(instances, guess->predicate);
  FOR_EACH(const Expr, object, family->exported)
    list_add(instances, phrase_replace(arena, guess->predicate, family->self, object));
  FOR_EACH(const Expr, instance, instances)
    list_add(contract->ensures,
             clauses.make(guess, GOAL_ENSURES, expr_read_at(arena, instance, label_init()),
                          clauses.data));
}

static const Expr *if_alive(const Library *library, const Subject *subject, const Expr *predicate) {
  if (!subject->may_live_on)
    return predicate;
  const Expr *is_alive =
      phrase_valid(library->arena, phrase_address(library->program, subject->object), NULL, false);
  return expr_test(library->arena, EXPR_IMPLIES, is_alive, predicate);
}

static void add_invariants(const Library *library, const Subject *subject, Contract *contract,
                           Clauses clauses) {
  FOR_EACH(Guess, guess, subject->family->invariants) {
    const Expr *said = guess->holds ? subject_instance(library, subject, guess->predicate) : NULL;
    if (said && subject->role != ROLE_MAKER && !subject_may_be_called_back(subject))
      list_add(contract->requires, clauses.make(guess, GOAL_REQUIRES, said, clauses.data));
    if (said && subject_keeps_invariants(subject) &&
        (!clauses.is_on_trial || subject_may_break(subject, guess->predicate)))
      list_add(contract->ensures,
               clauses.make(guess, GOAL_ENSURES, if_alive(library, subject, said), clauses.data));
    if (guess->holds && !clauses.is_on_trial && subject_answers_for_start(subject))
      family_add_start(library, subject->family, guess, contract, clauses);
  }
  FOR_EACH(Guess, guess, subject_may_be_called_back(subject) ? subject->family->lasting : NULL) {
    const Expr *said = guess->holds ? subject_instance(library, subject, guess->predicate) : NULL;
    if (said)
      list_add(contract->requires, clauses.make(guess, GOAL_REQUIRES, said, clauses.data));
  }
}

Contract *entry_contract(const Library *library, const Entry *entry, Clauses clauses) {
  Contract *contract = contract_copy(library->arena, entry->written);
  FOR_EACH(const Expr, predicate, entry->requires)
    list_add(contract->requires, clauses.make(NULL, GOAL_REQUIRES, predicate, clauses.data));
  FOR_EACH(const Subject, subject, entry->subjects)
    add_invariants(library, subject, contract, clauses);
  FOR_EACH(const Expr, predicate, entry->outer)
    list_add(contract->requires, clauses.make(NULL, GOAL_REQUIRES, predicate, clauses.data));
  return contract;
}

typedef struct {
  const Library *library;
  const Function *function;
} Owner;

static const Clause *final_clause(G_GNUC_UNUSED Guess *guess, GoalKind kind, const Expr *predicate,
                                  void *data) {
  const Owner *owner = data;
  Clause *clause = clause_new(owner->library->arena, kind, predicate, owner->function->range);
  clause->text = expr_print(owner->library->arena, predicate);
  clause->whole = (Range){0};
  clause->is_conventional = owner->function->inner != NULL;
  // Nothing is wrong with a run that breaks a clause which nobody wrote.
  clause->is_cautious = kind == GOAL_ENSURES || !clause->is_conventional;
  extent_publish(owner->library->program, predicate);
  return clause;
}

Clauses clauses_for_good(const Library *library, const Function *function) {
  return (Clauses){final_clause,
                   arena_copy(library->arena, &(Owner){library, function}, sizeof(Owner)), false};
}

static GPtrArray *keepers_of(const Library *library, const Entry *entry) {
  GPtrArray *keepers = arena_list(library->arena);
  FOR_EACH(const Subject, own, entry->subjects)
    FOR_EACH(const Subject, other, own->role == ROLE_MAKER ? NULL : own->family->subjects)
      if (other->entry != entry && !g_ptr_array_find(keepers, other->entry->function, NULL) &&
          subject_is_keeper(other))
        list_add(keepers, other->entry->function);
  return keepers;
}

void entry_set_contract(const Entry *entry, Contract *contract) {
  entry->function->contract = ((Function *)entry->function->inner)->convention = contract;
}

void conventions_adopt(Library *library) {
  FOR_EACH(const Entry, entry, library->entries) {
    if (!entry->is_wanted)
      continue;
    entry_set_contract(entry,
                       entry_contract(library, entry, clauses_for_good(library, entry->function)));
    entry->function->keepers = keepers_of(library, entry);
  }
  structures_add_clients(library);
  FOR_EACH(const Helper, helper, library->helpers) {
    helper->function->contract =
        helper_contract(library, helper, clauses_for_good(library, helper->function));
    helper->function->is_summarised = true;
  }
  callbacks_keep_invariants(library, NULL);
  program_review(library->program);
}

bool conventions_drop_summary(Function *helper) {
  if (helper->is_recursive || helper->is_too_large || helper->contract->range.file)
    return false;
  helper->contract = NULL;
  helper->is_summarised = false;
  return true;
}

// --- As text ---

static void add_texts(Arena *arena, GPtrArray *texts, const char *keyword,
                      const GPtrArray *clauses) {
  FOR_EACH(const Clause, clause, clauses)
    if (!clause->whole.file)
      list_add(texts, arena_printf(arena, "%s %s;", keyword, clause->text));
}

json_t *conventions_insertion(Arena *arena, const Program *program, const Function *function) {
  const Entry *entry = library_entry(program, function);
  if (!entry && (!function->is_summarised || function->is_inner))
    return NULL;
  Function written = *function;
  written.contract = function->contract->range.file ? function->contract : NULL;
  bool is_marked = entry && !written.contract && !function->inner->is_recursive &&
                   (function->inner->is_called || function_reaches_callback(arena, function));
  GPtrArray *texts = arena_list(arena);
  add_texts(arena, texts, is_marked ? "requires " CONVENTION_NAME ":" : "requires",
            function->contract->requires);
  add_texts(arena, texts, is_marked ? "ensures " CONVENTION_NAME ":" : "ensures",
            function->contract->ensures);
  return texts->len ? edit_whole_contract(arena, &written, texts) : NULL;
}
