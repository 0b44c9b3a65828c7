#include "prove/sight.h"

#include "analysis/callers.h"
#include "analysis/confinement.h"
#include "analysis/disguises.h"
#include "tactic/search.h"

typedef struct {
  GHashTable *seen;    // Part
  GPtrArray *passages; // Passage
  CacheKey *key;
} View;

struct Sights {
  Arena *arena;
  const Prover *prover;
  Parts *parts;
  // What every verification sees is digested once.
  View surroundings;
  const char *surroundings_key; // NULL until then
};

Sights *sights_new(Arena *arena, const Prover *prover) {
  Sights sights = {arena, prover, .parts = parts_of(prover->program)};
  return arena_copy(arena, &sights, sizeof sights);
}

void sights_note_change(Sights *sights, const Function *function) {
  Part *part = parts_find(sights->parts, PART_FUNCTION, function);
  part_forget(sights->parts, part);
  if (sights->surroundings_key && g_hash_table_contains(sights->surroundings.seen, part))
    sights->surroundings_key = NULL;
}

static void add_part(const Sights *sights, const View *view, Part *part) {
  if (g_hash_table_contains(sights->surroundings.seen, part) || !g_hash_table_add(view->seen, part))
    return;
  part_digest(sights->parts, part);
  cache_key_add_text(view->key, part->digest);
  g_ptr_array_extend(view->passages, part->passages, NULL, NULL);
  FOR_EACH(Part, named, part->named)
    add_part(sights, view, named);
}

static void add_item(const Sights *sights, const View *view, PartKind kind, const void *item) {
  add_part(sights, view, parts_find(sights->parts, kind, item));
}

static void view_surroundings(Sights *sights) {
  const Program *program = sights->prover->program;
  View *view = &sights->surroundings;
  *view = (View){arena_pointer_map(sights->arena), arena_list(sights->arena),
                 cache_key_new("surroundings")};
  FOR_EACH(const Lemma, lemma, program->lemmas)
    add_item(sights, view, PART_LEMMA, lemma);
  // A lemma may use only earlier ones, and outcomes name lemmas by position.
  FOR_EACH(const Lemma, lemma, program->lemmas)
    cache_key_add_text(view->key, parts_find(sights->parts, PART_LEMMA, lemma)->identity);
  // Inference tries the user's predicates, and an unknown callee may write any global.
  FOR_EACH(const LogicFunction, definition, program->logic_functions)
    add_item(sights, view, PART_DEFINITION, definition);
  FOR_EACH(const Variable, global, program->globals) {
    if (!global->is_string_literal)
      add_item(sights, view, PART_GLOBAL, global);
  }
  sights->surroundings_key = cache_key_finish(g_steal_pointer(&view->key), sights->arena);
}

static void add_circumstances(CacheKey *key, const Prover *prover) {
  Settings settings = *prover->settings;
  settings.functions = NULL;
  settings.cache_directory = NULL;
  settings.jobs = settings.shard = settings.shard_count = 0;
  CLEAR_PADDING(&settings);
  cache_key_add_bytes(key, &settings, sizeof settings);

  Program program = *prover->program;
  program.files = program.globals = program.functions = program.logic_functions = NULL;
  program.components = program.lemmas = program.assumptions = NULL;
  program.arena = NULL;
  program.exit_status = NULL;
  program.memo = NULL;
  program.visits = NULL;
  CLEAR_PADDING(&program);
  cache_key_add_bytes(key, &program, sizeof program);

  cache_key_add_number(key, confinement_of(prover->program));
  cache_key_add_number(key, prover->wants_all_invariants);
  cache_key_add_number(key, second_solver_path() != NULL);
  for (unsigned i = 0; i < prover->program->lemmas->len; i++)
    if (g_hash_table_contains(prover->refuted_lemmas, prover->program->lemmas->pdata[i]))
      cache_key_add_number(key, i);
}

typedef struct {
  const Program *program;
  CacheKey *key;
} Freeing;

// Whether freeing may lose a pointer depends on the conversions of the whole program.
static bool add_freed_type(const Stmt *stmt, void *data) {
  const Freeing *freeing = data;
  if (stmt->kind == STMT_FREE)
    cache_key_add_number(freeing->key,
                         type_may_hide_pointers(freeing->program, stmt->value->type->element));
  return true;
}

// Function: `function`, and those that the bodies which count call.
static GPtrArray *add_functions(const Sights *sights, const View *view, const Function *function,
                                GHashTable *entered) {
  GPtrArray *functions = arena_list(sights->arena);
  g_autoptr(GHashTable) met = g_hash_table_new(NULL, NULL);
  if (function && g_hash_table_add(met, (void *)function))
    list_add(functions, function);
  // Their runs may prove or refute it.
  const Program *program = sights->prover->program;
  const GPtrArray *entries = function ? recursion_entries(sights->arena, program, function) : NULL;
  FOR_EACH(Function, entry, entries) {
    if (g_hash_table_add(met, entry))
      list_add(functions, entry);
  }
  if (entries)
    cache_key_add_number(view->key, (2.0 * entries->len) + !program_find_unmodelled(program));
  FOR_EACH(const Function, each, functions) {
    add_item(sights, view, PART_FUNCTION, each);
    FOR_EACH(Function, keeper, each == function ? each->keepers : NULL) {
      if (g_hash_table_add(met, keeper))
        list_add(functions, keeper);
    }
    if (entered && each != function && !g_hash_table_contains(entered, each->name))
      continue;
    add_item(sights, view, PART_BODY, each);
    stmt_walk(program->checks_leaks ? each->body : NULL, add_freed_type,
              &(Freeing){program, view->key});
    FOR_EACH(Function, callee, each->callees) {
      if (g_hash_table_add(met, callee))
        list_add(functions, callee);
    }
  }
  FOR_EACH(const Assumption, assumption, sights->prover->program->assumptions) {
    if (g_hash_table_contains(met, assumption->function))
      add_item(sights, view, PART_ASSUMPTION, assumption);
  }
  return functions;
}

Sight sight_of(Sights *sights, const Function *function, const Lemma *lemma, GHashTable *entered,
               CacheKey *key) {
  if (!sights->surroundings_key)
    view_surroundings(sights);
  cache_key_add_text(key, sights->surroundings_key);
  add_circumstances(key, sights->prover);
  // The surroundings may hold it already.
  if (function || lemma)
    cache_key_add_text(key, function ? parts_find(sights->parts, PART_FUNCTION, function)->identity
                                     : parts_find(sights->parts, PART_LEMMA, lemma)->identity);
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  View view = {seen, arena_list(sights->arena), key};
  GPtrArray *functions = add_functions(sights, &view, function, entered);
  g_ptr_array_extend(view.passages, sights->surroundings.passages, NULL, NULL);
  return (Sight){functions, view.passages};
}
