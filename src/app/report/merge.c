#include "report/merge.h"

#include "report/fingerprint.h"
#include "report/variants.h"

#include <string.h>

#define MOST_MISSING_NAMED 8

typedef struct {
  const char *path;
  json_t *report, *description;
} Shard;

typedef struct {
  unsigned rank;
  json_t *entry;
} Ranked;

static int compare_remarks(const void *first, const void *second) {
  const json_t *a = *(json_t *const *)first, *b = *(json_t *const *)second;
  int order = strcmp(json_get_text(a, "file"), json_get_text(b, "file"));
  for (const char **key = (const char *[]){"line", "column", NULL}; !order && *key; key++)
    order = (int)report_number(a, *key) - (int)report_number(b, *key);
  for (const char **key = (const char *[]){"text", "message", NULL}; !order && *key; key++)
    order = strcmp(json_get_text(a, *key), json_get_text(b, *key));
  return order;
}

void merge_sort_remarks(json_t *report) {
  for (const char **key = (const char *[]){"assumptions", "diagnostics", NULL}; *key; key++) {
    g_autoptr(GPtrArray) remarks = g_ptr_array_new();
    FOR_EACH_JSON(remark, report, *key)
      list_add(remarks, remark);
    g_ptr_array_sort(remarks, compare_remarks);
    json_t *sorted = json_array();
    for (unsigned i = 0; i < remarks->len; i++)
      if (i == 0 || !json_equal(remarks->pdata[i - 1], remarks->pdata[i]))
        json_array_append(sorted, remarks->pdata[i]);
    json_object_set_new(report, *key, sorted);
  }
}

static bool has_ranked_entries(const Shard *shard, const char *key) {
  const json_t *entries = json_object_get(shard->report, key);
  FOR_EACH_JSON(entry, shard->report, key)
    if (!g_strv_contains(report_verdicts, json_get_text(entry, "verdict")))
      return false;
  return json_is_array(entries) &&
         json_array_size(entries) == json_array_size(json_object_get(shard->description, key));
}

// What is wrong with the shard by itself, or NULL.
static const char *read_shard(Arena *arena, const SourceFile *file, Shard *shard) {
  json_error_t error;
  size_t start = g_array_index(file->line_starts, uint32_t, 0);
  json_t *report = json_loadb(file->text + start, file->length - start, 0, &error);
  *shard = (Shard){file->path, arena_json(arena, report), json_object_get(report, "shard")};
  if (!report)
    return arena_printf(arena, "is not JSON: %s, at line %d, column %d", error.text, error.line,
                        error.column);
  if (report_number(report, "version") != 1)
    return "is not a report of `proviso verify --json`";
  if (report_is(report, "error"))
    return arena_printf(
        arena, "is the report of a run that failed: %s",
        json_get_text(json_array_get(json_object_get(report, "diagnostics"), 0), "message"));
  if (!shard->description && json_object_get(report, "cut_off"))
    return "is the report of a run that ended before it had read its files";
  if (!shard->description)
    return "is not a shard: it was made without --shard";
  unsigned index = report_number(shard->description, "index"),
           count = report_number(shard->description, "count");
  if (index < 1 || index > count || count > MOST_SHARDS ||
      !has_ranked_entries(shard, "functions") || !has_ranked_entries(shard, "lemmas"))
    return "is damaged";
  return NULL;
}

static const char *mismatch(Arena *arena, const Shard *shard, const Shard *first) {
  unsigned count = report_number(shard->description, "count"),
           expected = report_number(first->description, "count");
  if (count != expected)
    return arena_printf(arena, "is one of %u shards, but %s is one of %u", count, first->path,
                        expected);
  if (strcmp(json_get_text(shard->description, "run"), json_get_text(first->description, "run")) !=
      0)
    return arena_printf(arena, "comes from other sources, options or release than %s", first->path);
  return NULL;
}

// The shards by index, or NULL after an error.
static GPtrArray *collect(Arena *arena, const GPtrArray *files, Diagnostics *diagnostics) {
  GPtrArray *shards = arena_list(arena);
  const Shard *first = NULL;
  FOR_EACH(const SourceFile, file, files) {
    Shard *shard = ARENA_NEW(arena, Shard);
    const char *problem = read_shard(arena, file, shard);
    if (!problem && !first) {
      first = shard;
      g_ptr_array_set_size(shards, (int)report_number(shard->description, "count"));
    }
    if (!problem)
      problem = mismatch(arena, shard, first);
    unsigned index = report_number(shard->description, "index");
    if (!problem && shards->pdata[index - 1])
      problem = arena_printf(arena, "repeats shard %u, given as %s", index,
                             ((Shard *)shards->pdata[index - 1])->path);
    if (problem) {
      diagnostics_add(diagnostics, SEVERITY_ERROR, "shard", (Range){0}, "%s %s", file->path,
                      problem);
      return NULL;
    }
    shards->pdata[index - 1] = shard;
  }
  g_autoptr(GString) missing = g_string_new(NULL);
  for (unsigned i = 0, count = 0; i < shards->len && count <= MOST_MISSING_NAMED; i++)
    if (!shards->pdata[i])
      g_string_append_printf(missing, count++ < MOST_MISSING_NAMED ? " %u/%u" : " ...", i + 1,
                             shards->len);
  if (first && !missing->len)
    return shards;
  diagnostics_add(diagnostics, SEVERITY_ERROR, "shard", (Range){0}, "missing shards:%s",
                  first ? missing->str : " all");
  return NULL;
}

static int compare_ranks(const void *first, const void *second) {
  return (int)((const Ranked *)first)->rank - (int)((const Ranked *)second)->rank;
}

static void join_entries(json_t *report, const GPtrArray *shards, const char *key) {
  g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Ranked));
  FOR_EACH(const Shard, shard, shards) {
    const json_t *ranks = json_object_get(shard->description, key);
    size_t i = 0;
    FOR_EACH_JSON(entry, shard->report, key) {
      Ranked ranked = {(unsigned)(json_integer_value(json_array_get(ranks, i++)) & G_MAXINT),
                       entry};
      g_array_append_val(entries, ranked);
    }
  }
  g_array_sort(entries, compare_ranks);
  for (unsigned i = 0; i < entries->len; i++)
    json_array_append(json_object_get(report, key), g_array_index(entries, Ranked, i).entry);
}

static void join_remarks(json_t *report, const GPtrArray *shards) {
  json_t *common = json_array();
  FOR_EACH(const Shard, shard, shards) {
    json_array_extend(json_object_get(report, "assumptions"),
                      json_object_get(shard->report, "assumptions"));
    unsigned seen = 0;
    FOR_EACH_JSON(diagnostic, shard->report, "diagnostics")
      if (seen++ >= report_number(shard->description, "common_diagnostics"))
        json_array_append(json_object_get(report, "diagnostics"), diagnostic);
      else if (shard == shards->pdata[0])
        json_array_append(common, diagnostic);
  }
  merge_sort_remarks(report);
  json_array_extend(common, json_object_get(report, "diagnostics"));
  json_object_set_new(report, "diagnostics", common);
}

// A shard cannot know which of the things that its proofs use failed in another.
static void recompute_reliance(Arena *arena, const GPtrArray *units) {
  GHashTable *proved = arena_string_map(arena), *failed = arena_string_map(arena);
  FOR_EACH(const json_t, unit, units)
    g_hash_table_add(report_is(unit, "proved") ? proved : failed,
                     (char *)json_get_text(unit, "name"));
  FOR_EACH(json_t, unit, units) {
    if (!json_object_get(unit, "uses"))
      continue;
    GHashTable *before = arena_string_map(arena);
    FOR_EACH_JSON(name, unit, "relies_on")
      if (json_is_string(name))
        g_hash_table_add(before, (char *)json_string_value(name));
    json_t *names = json_array();
    FOR_EACH_JSON(name, unit, "uses") {
      const char *text = json_string_value(name);
      if (text && (g_hash_table_contains(failed, text) ||
                   (g_hash_table_contains(before, text) && !g_hash_table_contains(proved, text))))
        json_array_append(names, name);
    }
    json_object_set_new(unit, "relies_on", names);
  }
}

void merge_note_cut(Arena *arena, json_t *report) {
  const GPtrArray *units = report_units(arena, report);
  FOR_EACH(const json_t, unit, units)
    if (json_object_get(unit, "cut_off"))
      json_object_set(report, "cut_off", json_object_get(unit, "cut_off"));
}

json_t *merge_reports(Arena *arena, const GPtrArray *files, Diagnostics *diagnostics) {
  const GPtrArray *shards = collect(arena, files, diagnostics);
  if (!shards)
    return NULL;
  json_t *report = arena_json(arena, report_new("proved"));
  join_entries(report, shards, "functions");
  join_entries(report, shards, "lemmas");
  const Shard *first = shards->pdata[0];
  for (const char **key = (const char *[]){"builds", "selection", NULL}; *key; key++)
    if (json_object_get(first->report, *key))
      json_object_set(report, *key, json_object_get(first->report, *key));
  variants_fold(report);
  join_remarks(report, shards);
  const GPtrArray *units = report_units(arena, report);
  recompute_reliance(arena, units);
  merge_note_cut(arena, report);
  // Only the baseline that the merge is given counts.
  const GPtrArray *findings = fingerprint_subjects(arena, report);
  FOR_EACH(const Finding, finding, findings)
    json_object_del((json_t *)finding->item, "accepted");
  const char *verdict = "proved";
  FOR_EACH(const Shard, shard, shards)
    verdict = report_worse(verdict, json_get_text(shard->report, "verdict"));
  FOR_EACH(const json_t, unit, units)
    verdict = report_worse(verdict, json_get_text(unit, "verdict"));
  json_object_set_new(report, "verdict", json_string(verdict));
  return report;
}
