#include "report/variants.h"

#include "report/report.h"

static void label_failures(Arena *arena, json_t *unit, const char *label) {
  if (!report_is(unit, "proved"))
    json_object_set_new(unit, "build", json_text(label));
  FOR_EACH_JSON(goal, unit, "goals") {
    if (report_is(goal, "proved"))
      continue;
    if (!json_object_get(goal, "details"))
      json_object_set_new(goal, "details", json_array());
    json_array_append_new(json_object_get(goal, "details"),
                          json_text(arena_printf(arena, "in the build with %s", label)));
  }
}

json_t *variants_add(json_t *whole, json_t *report, const char *label) {
  Arena *arena = arena_new();
  const GPtrArray *units = label[0] ? report_units(arena, report) : NULL;
  FOR_EACH(json_t, unit, units)
    label_failures(arena, unit, label);
  arena_free(arena);
  if (label[0])
    json_object_set_new(report, "builds", json_pack("[o]", json_text(label)));
  if (!whole)
    return report;
  const char *key = NULL;
  json_t *member = NULL;
  json_object_foreach(report, key, member)
    json_array_extend(json_object_get(whole, key), member);
  json_object_set_new(
      whole, "verdict",
      json_string(report_worse(json_get_text(whole, "verdict"), json_get_text(report, "verdict"))));
  return whole;
}

static bool is_worse(const json_t *one, const json_t *other) {
  const char *verdict = json_get_text(other, "verdict");
  return !g_str_equal(report_worse(json_get_text(one, "verdict"), verdict), verdict);
}

static bool is_same_goal(const json_t *one, const json_t *other) {
  for (const char **key = (const char *[]){"kind", "file", "line", "column", "text", "site", NULL};
       *key; key++) {
    const json_t *first = json_object_get(one, *key), *second = json_object_get(other, *key);
    if ((first || second) && !json_equal(first, second))
      return false;
  }
  return true;
}

static void take_failure(json_t *goals, json_t *failure) {
  size_t index = 0;
  while (index < json_array_size(goals) && !is_same_goal(json_array_get(goals, index), failure))
    index++;
  json_object_del(failure, "follows"); // an index among the other build's goals
  if (index == json_array_size(goals))
    json_array_append(goals, failure);
  else if (is_worse(failure, json_array_get(goals, index)))
    json_array_set(goals, index, failure);
}

static void take_missing(json_t *unit, const json_t *other, const char *key) {
  FOR_EACH_JSON(item, other, key) {
    bool is_there = false;
    FOR_EACH_JSON(own, unit, key)
      is_there |= json_equal(own, item);
    if (!json_object_get(unit, key))
      json_object_set_new(unit, key, json_array());
    if (!is_there)
      json_array_append(json_object_get(unit, key), item);
  }
}

static json_t *fold(json_t *first, json_t *second) {
  json_t *kept = is_worse(second, first) ? second : first, *other = kept == first ? second : first;
  FOR_EACH_JSON(goal, other, "goals")
    if (!report_is(goal, "proved"))
      take_failure(json_object_get(kept, "goals"), goal);
  for (const char **key = (const char *[]){"uses", "relies_on", "inferred", NULL}; *key; key++)
    take_missing(kept, other, *key);
  if (json_object_get(other, "cut_off"))
    for (const char **key = (const char *[]){"cut_off", "message", NULL}; *key; key++)
      json_object_set(kept, *key, json_object_get(other, *key));
  return kept;
}

void variants_fold(json_t *report) {
  if (!json_object_get(report, "builds"))
    return;
  Arena *arena = arena_new();
  for (const char **list = (const char *[]){"functions", "lemmas", NULL}; *list; list++) {
    GHashTable *places = arena_string_map(arena);
    json_t *folded = json_array();
    FOR_EACH_JSON(unit, report, *list) {
      char *key = report_unit_key(arena, unit);
      size_t place = GPOINTER_TO_SIZE(g_hash_table_lookup(places, key));
      json_t *earlier = place ? json_array_get(folded, place - 1) : NULL;
      if (earlier) {
        json_array_set(folded, place - 1, fold(earlier, unit));
      } else {
        json_array_append(folded, unit);
        g_hash_table_insert(places, key, GSIZE_TO_POINTER(json_array_size(folded)));
      }
    }
    json_object_set_new(report, *list, folded);
  }
  arena_free(arena);
}
