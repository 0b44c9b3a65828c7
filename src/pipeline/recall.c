#include "pipeline/recall.h"

#include "analysis/frames.h"
#include "core/document.h"
#include "prove/sight.h"

#include <string.h>

enum { MOST_ANSWERS_KEPT = 8 };

struct Recall {
  Arena *arena;
  const Prover *prover;
  Sights *sights;
};

struct Slot {
  const Recall *recall;
  Sight sight;
  const char *key;
};

Recall *recall_new(Arena *arena, const Prover *prover) {
  // Test drivers are written on the way to an outcome, and a second opinion is always fresh.
  if (!prover->settings->cache_directory || prover->settings->tests_directory ||
      prover->settings->second_opinion)
    return NULL;
  return arena_copy(arena, &(Recall){arena, prover, sights_new(arena, prover)}, sizeof(Recall));
}

void recall_note_change(Recall *recall, const Function *function) {
  sights_note_change(recall->sights, function);
}

static Slot *slot_new(Recall *recall, CacheKey *key, const Function *function, const Lemma *lemma,
                      GHashTable *entered) {
  Sight sight = sight_of(recall->sights, function, lemma, entered, key);
  Slot slot = {recall, sight, cache_key_finish(key, recall->arena)};
  return arena_copy(recall->arena, &slot, sizeof slot);
}

Slot *recall_slot(Recall *recall, const char *question, const Function *function,
                  const Lemma *lemma) {
  return slot_new(recall, cache_key_new(question), function, lemma, NULL);
}

static bool is_told_by_contract(const Function *function) {
  Effects effects = function->interface->effects;
  return function->contract && frames_unconditional(function->contract->assigns) &&
         !function->presumed && !effects.allocates && !effects.frees && !effects.exits;
}

static void add_untold_callees(GHashTable *names, const Function *function) {
  FOR_EACH(const Function, callee, function->callees)
    if (!is_told_by_contract(callee) && g_hash_table_add(names, (void *)callee->name))
      add_untold_callees(names, callee);
}

Slot *recall_slot_of_guess(Recall *recall, const char *question, const Function *function) {
  g_autoptr(GHashTable) untold = g_hash_table_new(g_str_hash, g_str_equal);
  add_untold_callees(untold, function);
  return slot_new(recall, cache_key_new(question), function, NULL, untold);
}

static void add_to(json_t *object, const char *key, json_int_t amount) {
  json_t *number = json_object_get(object, key);
  if (number)
    json_integer_set(number, json_integer_value(number) + amount);
}

// What holds of a whole file is placed at its very start.
static bool is_start_of_file(const json_t *place) {
  return json_integer_value(json_object_get(place, "end_line")) == 1 &&
         json_integer_value(json_object_get(place, "end_column")) == 1;
}

// Where a passage stood when an outcome that has places in it was stored.
typedef struct {
  const Passage *passage;
  json_int_t first_line, last_line, start;
} Anchor;

typedef struct {
  Anchor *anchors;
  unsigned count;
  bool *is_used; // for each; NULL if the places are to be moved instead
} Anchors;

static Anchor anchor_of(const Passage *passage) {
  return (Anchor){passage, passage->first_line, passage->last_line, -1};
}

static void move_place(json_t *place, const Anchor *anchor) {
  json_int_t lines = anchor->passage->first_line - anchor->first_line;
  json_int_t bytes = passage_start(anchor->passage) - anchor->start;
  add_to(place, "line", lines);
  add_to(place, "end_line", lines);
  add_to(place, "offset", bytes);
  add_to(place, "end_offset", bytes);
}

// Returns false if it lies in no passage.
static bool visit_place(const Anchors *anchors, json_t *place) {
  json_int_t line = json_integer_value(json_object_get(place, "line"));
  if (line == 0 || (line == 1 && is_start_of_file(place)))
    return true;
  const char *file = json_get_text(place, "file");
  for (unsigned i = 0; i < anchors->count; i++) {
    const Anchor *anchor = &anchors->anchors[i];
    if (line < anchor->first_line || anchor->last_line < line ||
        !g_str_equal(anchor->passage->file->path, file))
      continue;
    if (anchors->is_used)
      anchors->is_used[i] = true;
    else
      move_place(place, anchor);
    return true;
  }
  return false;
}

static bool visit_places(const Anchors *anchors, json_t *value) {
  bool all = true;
  if (json_is_array(value)) {
    for (size_t i = 0; i < json_array_size(value); i++)
      all &= visit_places(anchors, json_array_get(value, i));
  } else if (json_is_object(value)) {
    all = visit_place(anchors, value);
    for (void *each = json_object_iter(value); each; each = json_object_iter_next(value, each))
      all &= visit_places(anchors, json_object_iter_value(each));
  }
  return all;
}

// [index, first line, last line, start] of each passage that holds a place of the outcome. NULL if
// a place lies in none.
static json_t *anchors_of(const Slot *slot, json_t *outcome) {
  const GPtrArray *passages = slot->sight.passages;
  g_autofree Anchor *all = g_new(Anchor, passages->len + 1);
  g_autofree bool *is_used = g_new0(bool, passages->len + 1);
  for (unsigned i = 0; i < passages->len; i++)
    all[i] = anchor_of(passages->pdata[i]);
  if (!visit_places(&(Anchors){all, passages->len, is_used}, outcome))
    return NULL;
  json_t *used = json_array();
  for (unsigned i = 0; i < passages->len; i++)
    if (is_used[i])
      json_array_append_new(used, json_pack("[iIII]", i, all[i].first_line, all[i].last_line,
                                            (json_int_t)passage_start(all[i].passage)));
  return used;
}

// Moves the places of a stored outcome to where their passages are now.
static void follow_anchors(const Slot *slot, json_t *outcome) {
  g_autofree Anchor *all = g_new(Anchor, json_array_size(json_object_get(outcome, "anchors")) + 1);
  Anchors anchors = {all, 0, NULL};
  bool any_moved = false;
  FOR_EACH_JSON(stored, outcome, "anchors") {
    Anchor anchor = {slot->sight.passages->pdata[json_integer_value(json_array_get(stored, 0))],
                     json_integer_value(json_array_get(stored, 1)),
                     json_integer_value(json_array_get(stored, 2)),
                     json_integer_value(json_array_get(stored, 3))};
    any_moved |= anchor.first_line != anchor.passage->first_line ||
                 anchor.start != passage_start(anchor.passage);
    all[anchors.count++] = anchor;
  }
  json_object_del(outcome, "anchors");
  if (any_moved)
    visit_places(&anchors, outcome);
}

static void collect_numbers(const json_t *value, GHashTable *numbers) {
  const char *digits = "0123456789";
  for (char *at = (char *)json_string_value(value); at && (at = strpbrk(at, digits));)
    g_hash_table_add(numbers, GSIZE_TO_POINTER(g_ascii_strtoull(at, &at, 10)));
  for (size_t i = 0; i < json_array_size(value); i++)
    collect_numbers(json_array_get(value, i), numbers);
  for (void *each = json_object_iter((json_t *)value); each;
       each = json_object_iter_next((json_t *)value, each))
    collect_numbers(json_object_iter_value(each), numbers);
}

// The sentences that explain a failure name lines. So each passage that has a line whose number
// occurs in a text must stay where it is. Gives [index, first line] for each.
static json_t *pinned_passages(const Slot *slot, const json_t *outcome) {
  json_t *pinned = json_array();
  if (report_is(outcome_entry(outcome), "proved"))
    return pinned;
  g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
  FOR_EACH_JSON(goal, outcome_entry(outcome), "goals")
    collect_numbers(report_is(goal, "proved") ? NULL : goal, numbers);
  collect_numbers(json_object_get(outcome_entry(outcome), "unsupported"), numbers);
  FOR_EACH_JSON(answer, outcome, "cases") {
    collect_numbers(json_object_get(answer, "finding"), numbers);
    collect_numbers(json_object_get(answer, "undefined"), numbers);
  }
  for (unsigned i = 0; i < slot->sight.passages->len; i++) {
    const Passage *passage = slot->sight.passages->pdata[i];
    unsigned line = passage->first_line;
    while (line <= passage->last_line && !g_hash_table_contains(numbers, GSIZE_TO_POINTER(line)))
      line++;
    if (line <= passage->last_line)
      json_array_append_new(pinned, json_pack("[ii]", i, passage->first_line));
  }
  return pinned;
}

static bool has_moved(const Slot *slot, const json_t *outcome) {
  FOR_EACH_JSON(pin, outcome, "pinned") {
    const Passage *passage =
        slot->sight.passages->pdata[json_integer_value(json_array_get(pin, 0))];
    if (passage->first_line != json_integer_value(json_array_get(pin, 1)))
      return true;
  }
  return false;
}

static const char *directory_of(const Recall *recall) {
  return recall->prover->settings->cache_directory;
}

void slot_store(const Slot *slot, const json_t *outcome) {
  const GPtrArray *functions = slot->recall->prover->program->functions;
  json_auto_t *stored = json_copy((json_t *)outcome);
  const json_t *grounds = json_object_get(outcome, "grounds");
  if (grounds)
    json_object_set_new(stored, "grounds", json_deep_copy(grounds));
  FOR_EACH_JSON(ground, stored, "grounds") {
    json_t *position = json_object_get(ground, "callee");
    unsigned index = 0;
    if (position && !g_ptr_array_find(slot->sight.functions,
                                      functions->pdata[json_integer_value(position)], &index))
      return;
    json_integer_set(position, index);
  }
  json_object_set_new(stored, "pinned", pinned_passages(slot, outcome));
  if (json_object_set_new(stored, "anchors", anchors_of(slot, stored)) == 0)
    cache_store(directory_of(slot->recall), slot->key, stored);
}

json_t *slot_load(const Slot *slot) {
  json_auto_t *outcome = cache_load(directory_of(slot->recall), slot->key);
  if (!outcome || has_moved(slot, outcome))
    return NULL;
  FOR_EACH_JSON(ground, outcome, "grounds") {
    json_t *index = json_object_get(ground, "callee");
    if (!index)
      continue;
    const Function *callee = slot->sight.functions->pdata[json_integer_value(index)];
    json_integer_set(index, callee->position);
  }
  follow_anchors(slot, outcome);
  return g_steal_pointer(&outcome);
}

static const char *key_of_name(Recall *recall, const Function *function) {
  CacheKey *key = cache_key_new("hard");
  cache_key_add_text(key, function->name);
  cache_key_add_text(key, function->range.file ? function->range.file->path : "");
  return cache_key_finish(key, recall->arena);
}

const char *recall_hard_verdict(Recall *recall, const Function *function) {
  json_auto_t *verdict = cache_load(directory_of(recall), key_of_name(recall, function));
  return arena_strdup(recall->arena, json_string_value(verdict));
}

void recall_set_hard_verdict(Recall *recall, const Function *function, const char *verdict) {
  json_auto_t *value = verdict ? json_string(verdict) : json_null();
  cache_store(directory_of(recall), key_of_name(recall, function), value);
}

static const char *key_of_proof(Recall *recall, const Proof *proof) {
  CacheKey *key = cache_key_new("proof");
  g_autoptr(GHashTable) none = g_hash_table_new(g_str_hash, g_str_equal);
  sight_of(recall->sights, proof->function, NULL, none, key);
  FOR_EACH(TermNode, fact, proof->problem.facts)
    cache_key_add_term(key, fact);
  cache_key_add_number(key, proof->goals->len);
  FOR_EACH(const ProofGoal, goal, proof->goals) {
    cache_key_add_number(key, goal->claims->len);
    FOR_EACH(const Claim, claim, goal->claims) {
      cache_key_add_number(key, claim->fact_count);
      cache_key_add_number(key, claim->status);
      cache_key_add_term(key, claim->guard);
      cache_key_add_term(key, claim->formula);
    }
  }
  FOR_EACH(const Premise, premise, proof->problem.premises)
    cache_key_add_term(key, premise->formula);
  return cache_key_finish(key, recall->arena);
}

typedef struct {
  Recall *recall;
  const Function *function;
  const char *proof_key;
} Shelf;

// Where the names of the entered callees are kept: a list for each of the last few answers, so that
// an edit which is undone costs nothing.
static const char *record_key(const Shelf *shelf, const char *question) {
  CacheKey *key = cache_key_new("entered");
  cache_key_add_text(key, shelf->proof_key);
  cache_key_add_text(key, question);
  return cache_key_finish(key, shelf->recall->arena);
}

static GHashTable *names_in(const json_t *names) {
  GHashTable *entered = g_hash_table_new(g_str_hash, g_str_equal);
  for (size_t i = 0; i < json_array_size(names); i++)
    g_hash_table_add(entered, (void *)json_string_value(json_array_get(names, i)));
  return entered;
}

static Slot *answer_slot(const Shelf *shelf, const char *record, GHashTable *entered) {
  CacheKey *key = cache_key_new("explanation");
  cache_key_add_text(key, record);
  return slot_new(shelf->recall, key, shelf->function, NULL, entered);
}

static json_t *load_answer(const char *question, void *data) {
  const Shelf *shelf = data;
  const char *key = record_key(shelf, question);
  json_auto_t *record = cache_load(directory_of(shelf->recall), key);
  FOR_EACH_JSON(names, record, "entered") {
    g_autoptr(GHashTable) entered = names_in(names);
    json_t *answer = slot_load(answer_slot(shelf, key, entered));
    if (!answer)
      continue;
    // What is built on the answer depends on those bodies too.
    FOR_EACH(const Function, other, shelf->recall->prover->program->functions) {
      if (g_hash_table_contains(entered, other->name))
        visits_note(shelf->recall->prover->program, other);
    }
    return answer;
  }
  return NULL;
}

static void store_answer(const char *question, Visits visits, const json_t *answer, void *data) {
  const Shelf *shelf = data;
  json_t *names = json_array();
  FOR_EACH(const Function, other, shelf->recall->prover->program->functions) {
    if (visits_hold(visits, other))
      json_array_append_new(names, json_text(other->name));
  }
  const char *key = record_key(shelf, question);
  g_autoptr(GHashTable) entered = names_in(names);
  slot_store(answer_slot(shelf, key, entered), answer);
  json_auto_t *earlier = cache_load(directory_of(shelf->recall), key);
  json_auto_t *record = json_pack("{s[o]}", "entered", names);
  json_t *lists = json_object_get(record, "entered");
  FOR_EACH_JSON(other, earlier, "entered") {
    if (json_array_size(lists) < MOST_ANSWERS_KEPT && !json_equal(other, names))
      json_array_append(lists, other);
  }
  cache_store(directory_of(shelf->recall), key, record);
}

const Archive *recall_archive(Recall *recall, const Proof *proof) {
  Shelf shelf = {recall, proof->function, key_of_proof(recall, proof)};
  Archive archive = {load_answer, store_answer, arena_copy(recall->arena, &shelf, sizeof shelf)};
  return arena_copy(recall->arena, &archive, sizeof archive);
}
