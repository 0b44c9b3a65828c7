#include "pipeline/echoes.h"

#include "core/document.h"

typedef struct {
  const json_t *function;
  json_t *goal; // the one that a report shows for it
} Origin;

static json_int_t number(const json_t *object, const char *key) {
  return json_integer_value(json_object_get(object, key));
}

static char *goal_key(Arena *arena, const json_t *goal) {
  return arena_printf(arena, "%s:%d:%d:%s:%s", json_get_text(goal, "file"),
                      (int)number(goal, "line"), (int)number(goal, "column"),
                      json_get_text(goal, "kind"), json_get_text(goal, "text"));
}

static json_t *root_of(const json_t *function, json_t *goal) {
  return json_object_get(goal, "follows")
             ? json_array_get(json_object_get(function, "goals"), number(goal, "follows"))
             : goal;
}

static bool speaks_for_own_code(const json_t *function, const json_t *root) {
  FOR_EACH_JSON(goal, function, "goals")
    if (root_of(function, goal) == root && report_is(goal, "bug") && !json_object_get(goal, "site"))
      return true;
  return false;
}

// Where the callee merely lacks a precondition, a caller that breaks it by itself is at fault.
static bool is_echo(const json_t *function, const json_t *goal, const Origin *origin) {
  return origin && origin->function != function && !json_object_get(goal, "follows") &&
         (!json_object_get(origin->goal, "cause") || json_object_get(goal, "cause")) &&
         !speaks_for_own_code(function, goal);
}

static void mark(Arena *arena, const json_t *function, json_t *goal, const Origin *origin) {
  const json_t *site = json_object_get(goal, "site");
  json_object_set(goal, "same_as", json_object_get(origin->function, "name"));
  json_array_append_new(
      json_object_get(origin->goal, "details"),
      json_text(arena_printf(arena, "also reached from %s, at %s:%d",
                             json_get_text(function, "name"), json_get_text(site, "file"),
                             (int)number(site, "line"))));
}

void echoes_mark(json_t *report) {
  Arena *arena = arena_new();
  GHashTable *origins = arena_string_map(arena);
  GPtrArray *failed = arena_list(arena);
  FOR_EACH_JSON(function, report, "functions")
    if (!report_is(function, "proved"))
      list_add(failed, function);
  FOR_EACH(const json_t, function, failed)
    FOR_EACH_JSON(goal, function, "goals")
      if (report_is(goal, "bug") && !json_object_get(goal, "site"))
        g_hash_table_insert(
            origins, goal_key(arena, goal),
            arena_copy(arena, &(Origin){function, root_of(function, goal)}, sizeof(Origin)));
  FOR_EACH(const json_t, function, failed)
    FOR_EACH_JSON(goal, function, "goals") {
      const Origin *origin =
          report_is(goal, "bug") ? g_hash_table_lookup(origins, goal_key(arena, goal)) : NULL;
      if (is_echo(function, goal, origin))
        mark(arena, function, goal, origin);
    }
  arena_free(arena);
}
