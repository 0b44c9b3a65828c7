#include "cli/shard.h"

#include "report/merge.h"
#include "report/report.h"

#include <string.h>

bool shard_parse(const char *text, Settings *settings) {
  g_auto(GStrv) parts = g_strsplit(text, "/", -1);
  guint64 index = 0, count = 0;
  if (g_strv_length(parts) != 2 ||
      !g_ascii_string_to_unsigned(parts[1], 10, 1, MOST_SHARDS, &count, NULL) ||
      !g_ascii_string_to_unsigned(parts[0], 10, 1, count, &index, NULL))
    return false;
  settings->shard = (unsigned)index;
  settings->shard_count = (unsigned)count;
  return true;
}

static void digest_text(GChecksum *sum, const char *text) {
  g_checksum_update(sum, (const guchar *)text, (gssize)strlen(text) + 1);
}

static void digest_words(GChecksum *sum, char **words) {
  for (; words && *words; words++)
    digest_text(sum, *words);
  digest_text(sum, "");
}

static void digest_program(GChecksum *sum, const Program *program) {
  FOR_EACH(const SourceFile, file, program->files) {
    if (!file->is_library)
      digest_text(sum, file->text);
    // Paths may differ between hosts, and the text of what they lead to counts instead.
    FOR_EACH(const char, flag, file->flags)
      if (!strchr(flag, '/'))
        digest_text(sum, flag);
  }
  FOR_EACH(const Function, function, program->functions)
    if (function_is_reported(function))
      digest_text(sum, function->name);
}

// Covers all that decides verdicts, and nothing that may differ between the hosts of one run.
static json_t *fingerprint(const Invocation *invocation, const Project *project) {
  const Settings *settings = &invocation->settings;
  const FrontOptions *front = &invocation->front;
  g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
  digest_text(sum, arena_printf(invocation->arena, PROVISO_VERSION " %d %g %d%d%d%d%d %d%d%d%d",
                                front->language, settings->timeout, settings->total,
                                settings->infer + settings->automatic, settings->assume_lemmas,
                                settings->second_opinion, settings->whole_program, front->no_safety,
                                front->check_unsigned_overflow, front->check_downcast,
                                front->check_leak));
  g_checksum_update(sum, (const guchar *)front->skips, sizeof front->skips);
  digest_words(sum, front->paths);
  digest_words(sum, front->compiler_flags);
  FOR_EACH(const char, flag, front->project_flags)
    digest_text(sum, flag);
  digest_words(sum, front->ignored_flags);
  digest_words(sum, invocation->selection.only);
  digest_words(sum, invocation->selection.excluded);
  FOR_EACH(const Program, program, project->programs)
    digest_program(sum, program);
  return json_string(g_checksum_get_string(sum));
}

static void rank(Arena *arena, GHashTable *ranks, const char *name, Range range) {
  json_t *entry = json_set_range(json_pack("{so}", "name", json_text(name)), range);
  char *key = report_unit_key(arena, entry);
  if (!g_hash_table_contains(ranks, key))
    g_hash_table_insert(ranks, key, GUINT_TO_POINTER(g_hash_table_size(ranks)));
  json_decref(entry);
}

static json_t *ranks_of(Arena *arena, GHashTable *ranks, const json_t *report, const char *key) {
  json_t *list = json_array();
  FOR_EACH_JSON(entry, report, key)
    json_array_append_new(list, json_integer(GPOINTER_TO_UINT(
                                    g_hash_table_lookup(ranks, report_unit_key(arena, entry)))));
  return list;
}

void shard_describe(const Invocation *invocation, const Project *project, json_t *report) {
  Arena *arena = invocation->arena;
  GHashTable *ranks = arena_string_map(arena);
  FOR_EACH(const Program, program, project->programs) {
    FOR_EACH(const Function, function, program->functions)
      rank(arena, ranks, function->name, function->range);
    FOR_EACH(const Lemma, lemma, program->lemmas)
      rank(arena, ranks, lemma->name, lemma->range);
  }
  json_object_set_new(report, "shard",
                      json_pack("{si si so si so so}", "index", invocation->settings.shard, "count",
                                invocation->settings.shard_count, "run",
                                fingerprint(invocation, project), "common_diagnostics",
                                invocation->diagnostics->items->len, "functions",
                                ranks_of(arena, ranks, report, "functions"), "lemmas",
                                ranks_of(arena, ranks, report, "lemmas")));
}
