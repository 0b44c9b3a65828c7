#include "verify/recall.h"

#include "cache/cache.h"
#include "cache/digest.h"
#include "report/report.h"
#include "tactic/search.h"

struct Recall {
  Arena *arena;
  const Prover *prover;
  Parts *parts;
  GHashTable *positions; // Function to its place in the program
};

struct Slot {
  const Recall *recall;
  GPtrArray *parts;    // Part
  GPtrArray *passages; // Passage: of all the parts
  const char *key;
  const char *layout; // a digest of the lines at which the passages stand
};

Recall *recall_new(Arena *arena, const Prover *prover) {
  // Test drivers are written on the way to an outcome.
  if (!prover->settings->cache_directory || prover->settings->tests_directory)
    return NULL;
  Recall recall = {arena, prover, parts_new(arena, prover->program), arena_pointer_map(arena)};
  for (unsigned i = 0; i < prover->program->functions->len; i++)
    g_hash_table_insert(recall.positions, prover->program->functions->pdata[i],
                        GUINT_TO_POINTER(i));
  return arena_copy(arena, &recall, sizeof recall);
}

void recall_note_change(Recall *recall, const Function *function) {
  Part *part = parts_find(recall->parts, PART_FUNCTION, function);
  part->digest = NULL;
  part->named = arena_list(recall->arena);
  part->passages = arena_list(recall->arena);
}

static void add_part(Slot *slot, GHashTable *seen, PartKind kind, const void *item) {
  if (!item || !g_hash_table_add(seen, (void *)item))
    return;
  Part *part = parts_find(slot->recall->parts, kind, item);
  part_digest(slot->recall->parts, part);
  list_add(slot->parts, part);
  g_ptr_array_extend(slot->passages, part->passages, NULL, NULL);
  FOR_EACH(const Part, named, part->named)
    add_part(slot, seen, named->kind, named->item);
}

static void add_surroundings(Slot *slot, GHashTable *seen) {
  const Program *program = slot->recall->prover->program;
  FOR_EACH(const Lemma, lemma, program->lemmas)
    add_part(slot, seen, PART_LEMMA, lemma);
  // Inference tries the user's predicates, and an unknown callee may write any global.
  FOR_EACH(const LogicFunction, definition, program->logic_functions)
    add_part(slot, seen, PART_DEFINITION, definition);
  FOR_EACH(const Variable, global, program->globals) {
    if (!global->is_string_literal)
      add_part(slot, seen, PART_GLOBAL, global);
  }
  FOR_EACH(const Assumption, assumption, program->assumptions) {
    if (g_hash_table_contains(seen, assumption->function))
      add_part(slot, seen, PART_ASSUMPTION, assumption);
  }
}

static void add_circumstances(CacheKey *key, Recall *recall) {
  const Prover *prover = recall->prover;
  Settings settings = *prover->settings;
  settings.functions = settings.compiler_flags = NULL;
  settings.cache_directory = NULL;
  settings.jobs = settings.shard = settings.shard_count = 0;
  CLEAR_PADDING(&settings);
  cache_key_add_bytes(key, &settings, sizeof settings);

  Program program = *prover->program;
  program.files = program.globals = program.functions = program.logic_functions = NULL;
  program.lemmas = program.assumptions = NULL;
  program.arena = NULL;
  program.exit_status = NULL;
  program.memo = NULL;
  CLEAR_PADDING(&program);
  cache_key_add_bytes(key, &program, sizeof program);

  cache_key_add_number(key, prover->wants_all_invariants);
  cache_key_add_number(key, second_solver_path() != NULL);
  // A lemma may use only earlier ones, and outcomes name lemmas by position.
  FOR_EACH(const Lemma, lemma, prover->program->lemmas) {
    cache_key_add_text(key, parts_find(recall->parts, PART_LEMMA, lemma)->identity);
    cache_key_add_number(key, g_hash_table_contains(prover->refuted_lemmas, lemma));
  }
}

Slot *recall_slot(Recall *recall, const Function *function, const Lemma *lemma) {
  Arena *arena = recall->arena;
  Slot *slot = ARENA_NEW(arena, Slot);
  *slot = (Slot){recall, arena_list(arena), .passages = arena_list(arena)};
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  add_part(slot, seen, PART_FUNCTION, function);
  add_part(slot, seen, PART_LEMMA, lemma);
  add_surroundings(slot, seen);

  CacheKey *key = cache_key_new(function ? "function" : lemma ? "lemma" : "axioms");
  add_circumstances(key, recall);
  FOR_EACH(const Part, part, slot->parts)
    cache_key_add_text(key, part->digest);
  slot->key = cache_key_finish(key, arena);

  CacheKey *layout = cache_key_new("layout");
  FOR_EACH(const Passage, passage, slot->passages)
    cache_key_add_number(layout, passage->first_line);
  slot->layout = cache_key_finish(layout, arena);
  return slot;
}

static void add_to(json_t *object, const char *key, json_int_t amount) {
  json_t *number = json_object_get(object, key);
  if (number)
    json_integer_set(number, json_integer_value(number) + amount);
}

static void shift_place(json_t *place, const Passage *passage, json_int_t sign) {
  add_to(place, "line", sign * passage->first_line);
  add_to(place, "end_line", sign * passage->first_line);
  add_to(place, "offset", sign * passage_start(passage));
  add_to(place, "end_offset", sign * passage_start(passage));
}

// What holds of a whole file is placed at its very start.
static bool is_start_of_file(const json_t *place) {
  return json_integer_value(json_object_get(place, "end_line")) == 1 &&
         json_integer_value(json_object_get(place, "end_column")) == 1;
}

// Returns false if it lies in no passage.
static bool make_relative(const Slot *slot, json_t *place) {
  if (is_start_of_file(place))
    return true;
  json_int_t line = json_integer_value(json_object_get(place, "line"));
  const char *file = json_get_text(place, "file");
  for (unsigned i = 0; line > 0 && i < slot->passages->len; i++) {
    const Passage *passage = slot->passages->pdata[i];
    if (passage->first_line <= line && line <= passage->last_line &&
        g_str_equal(passage->file->path, file)) {
      shift_place(place, passage, -1);
      json_object_set_new(place, "@", json_integer(i));
      return true;
    }
  }
  return line == 0;
}

static bool make_absolute(const Slot *slot, json_t *place) {
  json_t *index = json_object_get(place, "@");
  if (!json_is_integer(index))
    return true;
  shift_place(place, slot->passages->pdata[json_integer_value(index)], 1);
  json_object_del(place, "@");
  return true;
}

static bool convert_places(const Slot *slot, json_t *value,
                           bool (*convert)(const Slot *slot, json_t *place)) {
  bool all = !json_is_object(value) || convert(slot, value);
  for (size_t i = 0; i < json_array_size(value); i++)
    all &= convert_places(slot, json_array_get(value, i), convert);
  for (void *each = json_object_iter(value); each; each = json_object_iter_next(value, each))
    all &= convert_places(slot, json_object_iter_value(each), convert);
  return all;
}

void slot_store(const Slot *slot, const json_t *outcome) {
  const Prover *prover = slot->recall->prover;
  json_t *stored = json_deep_copy(outcome);
  FOR_EACH_JSON(position, stored, "callees") {
    const Function *callee = prover->program->functions->pdata[json_integer_value(position)];
    unsigned index = 0;
    g_ptr_array_find(slot->parts, parts_find(slot->recall->parts, PART_FUNCTION, callee), &index);
    json_integer_set(position, index);
  }
  json_object_set_new(stored, "layout", json_string(slot->layout));
  if (convert_places(slot, stored, make_relative))
    cache_store(prover->settings->cache_directory, slot->key, stored);
  json_decref(stored);
}

json_t *slot_load(const Slot *slot) {
  json_t *outcome = cache_load(slot->recall->prover->settings->cache_directory, slot->key);
  // The sentences that explain a failure name lines.
  if (!outcome || (!report_is(outcome_entry(outcome), "proved") &&
                   !g_str_equal(json_get_text(outcome, "layout"), slot->layout))) {
    json_decref(outcome);
    return NULL;
  }
  FOR_EACH_JSON(index, outcome, "callees") {
    const Part *callee = slot->parts->pdata[json_integer_value(index)];
    json_integer_set(index,
                     GPOINTER_TO_UINT(g_hash_table_lookup(slot->recall->positions, callee->item)));
  }
  convert_places(slot, outcome, make_absolute);
  return outcome;
}
