#include "report/baseline.h"

#include "base/replace.h"
#include "report/fingerprint.h"

#include <stdlib.h>
#include <string.h>

#define HEADING "# proviso baseline, version "
#define VERSION "1"
#define LEGEND "# file, function, kind, code, verdict, fingerprint"

enum { FILE_NAME, FUNCTION, KIND, CODE, VERDICT, FINGERPRINT, FIELD_COUNT };

typedef struct {
  const char *fields[FIELD_COUNT];
  const char *line;
  const char *comments; // the lines that somebody wrote above it
  Range range;
} Entry;

struct Baseline {
  Arena *arena;
  const char *path, *folder;
  GPtrArray *entries;
  const char *comments; // after the last entry
};

// What a report is about, with files named as in the baseline.
typedef struct {
  const Baseline *baseline;
  GHashTable *names;     // a file's name in the report to its name here
  GHashTable *files;     // those whose every function is in the report
  GHashTable *functions; // "FILE\tNAME"
  GHashTable *cut_off;   // those of them that are not finished
} Coverage;

static const char *real_path(Arena *arena, const char *path) {
  char *real = realpath(path, NULL);
  return arena_own(arena, real ? real : g_canonicalize_filename(path, NULL), g_free);
}

static Entry *entry_new(Arena *arena, const char *line, Range range) {
  char **fields = arena_own(arena, g_strsplit(line, "\t", -1), (GDestroyNotify)g_strfreev);
  Entry entry = {.line = line, .comments = "", .range = range};
  if (g_strv_length(fields) != FIELD_COUNT)
    return NULL;
  for (unsigned i = 0; i < FIELD_COUNT; i++)
    entry.fields[i] = fields[i];
  return arena_copy(arena, &entry, sizeof entry);
}

static bool read_entries(Baseline *baseline, const SourceFile *file, Diagnostics *diagnostics) {
  for (unsigned number = 1; number <= file->line_starts->len; number++) {
    char *line =
        g_strchomp(arena_strdup(baseline->arena, source_line(baseline->arena, file, number)));
    uint32_t start = g_array_index(file->line_starts, uint32_t, number - 1);
    Range range = {file, start, start};
    const char *problem = NULL;
    if (number == 1 && !g_str_equal(line, HEADING VERSION)) {
      problem = g_str_has_prefix(line, HEADING) ? "this release reads baselines of version " VERSION
                                                : "this is not a baseline of proviso's";
    } else if (line[0] == '#') {
      if (number > 1 && !g_str_equal(line, LEGEND))
        baseline->comments = arena_printf(baseline->arena, "%s%s\n", baseline->comments, line);
    } else if (line[0]) {
      Entry *entry = entry_new(baseline->arena, line, range);
      if (entry)
        entry->comments = baseline->comments;
      baseline->comments = "";
      list_add(baseline->entries, entry);
      problem = entry ? NULL : "an entry of a baseline has six fields, with tabs between them";
    }
    if (problem) {
      diagnostics_add(diagnostics, SEVERITY_ERROR, "baseline", range, "%s", problem);
      return false;
    }
  }
  return true;
}

Baseline *baseline_read(Arena *arena, const char *path, bool may_be_new, Diagnostics *diagnostics) {
  g_autofree char *folder = g_path_get_dirname(path), *text = NULL;
  Baseline *baseline = ARENA_NEW(arena, Baseline);
  *baseline = (Baseline){arena, path, real_path(arena, folder), arena_list(arena), ""};
  gsize length = 0;
  bool exists = g_file_test(path, G_FILE_TEST_EXISTS);
  if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && g_file_get_contents(path, &text, &length, NULL))
    return !length || read_entries(baseline, source_new(arena, path, text, length), diagnostics)
               ? baseline
               : NULL;
  if (!exists && may_be_new)
    return baseline;
  diagnostics_add(diagnostics, SEVERITY_ERROR, "baseline", (Range){0},
                  exists ? "cannot read the baseline %s"
                         : "there is no baseline %s; --update-baseline records one",
                  path);
  return NULL;
}

static char *field_of(Arena *arena, const char *text) {
  char *field = arena_strdup(arena, text[0] ? text : "-");
  for (char *at = field; *at; at++)
    *at = g_ascii_iscntrl(*at) ? ' ' : *at;
  return field;
}

// From the baseline's folder, so that it holds in any checkout and from any current folder.
static const char *file_of(const Coverage *coverage, const json_t *place) {
  Arena *arena = coverage->baseline->arena;
  const char *named = json_get_text(place, "file");
  const char *name = g_hash_table_lookup(coverage->names, named);
  if (name)
    return name;
  const char *path = real_path(arena, named), *climb = "";
  char *folder = arena_printf(arena, "%s/", coverage->baseline->folder + 1);
  while (!g_str_has_prefix(path + 1, folder) && strlen(folder) > 1) {
    folder[strlen(folder) - 1] = '\0';
    *(strrchr(folder, '/') ? strrchr(folder, '/') + 1 : folder) = '\0';
    climb = arena_printf(arena, "../%s", climb);
  }
  const char *rest = path + 1 + (g_str_equal(folder, "/") ? 0 : strlen(folder));
  // A line that starts with # is a comment.
  name = field_of(arena,
                  arena_printf(arena, "%s%s", !climb[0] && rest[0] == '#' ? "./" : climb, rest));
  g_hash_table_insert(coverage->names, (void *)named, (void *)name);
  return name;
}

static Coverage coverage_of(const Baseline *baseline, const json_t *report) {
  Arena *arena = baseline->arena;
  Coverage coverage = {baseline, arena_string_map(arena), arena_string_map(arena),
                       arena_string_map(arena), arena_string_map(arena)};
  bool is_whole = !json_object_get(report, "selection") && !json_object_get(report, "shard");
  const GPtrArray *units = report_units(arena, report);
  FOR_EACH(const json_t, unit, units) {
    const char *file = file_of(&coverage, unit);
    char *key = arena_printf(arena, "%s\t%s", file, json_get_text(unit, "name"));
    g_hash_table_add(coverage.functions, key);
    if (json_object_get(unit, "cut_off"))
      g_hash_table_add(coverage.cut_off, key);
    // Which functions a header has depends on who includes it.
    if (is_whole && !g_str_has_suffix(file, ".h"))
      g_hash_table_add(coverage.files, (void *)file);
  }
  return coverage;
}

static bool is_among(GHashTable *functions, const Entry *entry) {
  g_autofree char *key =
      g_strdup_printf("%s\t%s", entry->fields[FILE_NAME], entry->fields[FUNCTION]);
  return g_hash_table_contains(functions, key);
}

static bool has_left_its_file(const Coverage *coverage, const Entry *entry, Sources *sources) {
  if (is_among(coverage->functions, entry))
    return false;
  if (g_hash_table_contains(coverage->files, entry->fields[FILE_NAME]))
    return true;
  const SourceFile *file =
      sources_find(sources, arena_printf(coverage->baseline->arena, "%s/%s",
                                         coverage->baseline->folder, entry->fields[FILE_NAME]));
  return !file || (!g_str_equal(entry->fields[FUNCTION], "-") &&
                   !strstr(file->text, entry->fields[FUNCTION]));
}

static bool is_covered(const Coverage *coverage, const Entry *entry, Sources *sources) {
  if (is_among(coverage->cut_off, entry))
    return false;
  return is_among(coverage->functions, entry) || has_left_its_file(coverage, entry, sources);
}

static const char *file_of_finding(const Coverage *coverage, const Finding *finding) {
  return file_of(coverage, finding->unit ? finding->unit : finding->item);
}

static int compare_entries(const void *first, const void *second) {
  return strcmp((*(Entry *const *)first)->line, (*(Entry *const *)second)->line);
}

const char *baseline_update(Baseline *baseline, const json_t *report, Sources *sources) {
  Arena *arena = baseline->arena;
  Coverage coverage = coverage_of(baseline, report);
  GPtrArray *entries = arena_list(arena);
  GHashTable *comments = arena_string_map(arena);
  const GPtrArray *findings = fingerprint_subjects(arena, report);
  GHashTable *found = arena_string_map(arena);
  FOR_EACH(const Finding, finding, findings)
    g_hash_table_add(found, arena_printf(arena, "%s\t%s", file_of_finding(&coverage, finding),
                                         json_get_text(finding->item, "fingerprint")));
  FOR_EACH(const Entry, entry, baseline->entries)
    if (!is_covered(&coverage, entry, sources) &&
        !g_hash_table_contains(found, arena_printf(arena, "%s\t%s", entry->fields[FILE_NAME],
                                                   entry->fields[FINGERPRINT])))
      list_add(entries, entry);
    else if (entry->comments[0])
      g_hash_table_insert(comments, (void *)entry->fields[FINGERPRINT], (void *)entry->comments);
  FOR_EACH(const Finding, finding, findings) {
    // Nobody who interrupts a run means to accept all that it did not get to.
    if (g_str_equal(json_get_text(finding->item, "cut_off"), "signal"))
      continue;
    const char *line = arena_printf(
        arena, "%s\t%s\t%s\t%s\t%s\t%s", file_of_finding(&coverage, finding),
        field_of(arena, json_get_text(finding->unit, "name")), field_of(arena, finding->rule),
        field_of(arena, fingerprint_code(arena, finding, sources)), field_of(arena, finding->level),
        field_of(arena, json_get_text(finding->item, "fingerprint")));
    Entry *entry = entry_new(arena, line, (Range){0});
    if (g_hash_table_contains(comments, entry->fields[FINGERPRINT]))
      entry->comments = g_hash_table_lookup(comments, entry->fields[FINGERPRINT]);
    list_add(entries, entry);
  }
  g_ptr_array_sort(entries, compare_entries);
  g_autoptr(GString) text = g_string_new(HEADING VERSION "\n" LEGEND "\n");
  baseline->entries = arena_list(arena);
  for (unsigned i = 0; i < entries->len; i++)
    if (i == 0 || compare_entries(&entries->pdata[i - 1], &entries->pdata[i]) != 0) {
      const Entry *entry = entries->pdata[i];
      list_add(baseline->entries, entry);
      g_string_append_printf(text, "%s%s\n", entry->comments, entry->line);
    }
  g_string_append(text, baseline->comments);
  return file_replace(arena, baseline->path, text->str, text->len);
}

// What was accepted as undecided is new once it is known to be a bug.
static bool is_bad_enough(const Entry *entry, const Finding *finding) {
  return !g_str_equal(finding->level, "bug") || g_str_equal(entry->fields[VERDICT], "bug");
}

bool baseline_may_accept(const Baseline *baseline, const Finding *finding) {
  const char *fingerprint = json_get_text(finding->item, "fingerprint");
  FOR_EACH(const Entry, entry, baseline->entries)
    if (g_str_equal(entry->fields[FINGERPRINT], fingerprint) && is_bad_enough(entry, finding))
      return true;
  return false;
}

static const Entry *entry_for(const Coverage *coverage, const GPtrArray *candidates,
                              const Finding *finding, Sources *sources) {
  const Entry *moved = NULL;
  FOR_EACH(const Entry, entry, candidates) {
    if (!is_bad_enough(entry, finding))
      continue;
    if (g_str_equal(entry->fields[FILE_NAME], file_of_finding(coverage, finding)))
      return entry;
    if (has_left_its_file(coverage, entry, sources))
      moved = entry;
  }
  return moved;
}

static json_t *gone_entries(const Coverage *coverage, GHashTable *used, Sources *sources) {
  json_t *gone = json_array();
  FOR_EACH(const Entry, entry, coverage->baseline->entries)
    if (!g_hash_table_contains(used, entry) && is_covered(coverage, entry, sources))
      json_array_append_new(
          gone, json_set_range(json_pack("{ss ss ss ss}", "function", entry->fields[FUNCTION],
                                         "kind", entry->fields[KIND], "code", entry->fields[CODE],
                                         "fingerprint", entry->fields[FINGERPRINT]),
                               entry->range));
  return gone;
}

void baseline_apply(const Baseline *baseline, json_t *report, Sources *sources) {
  Arena *arena = baseline->arena;
  Coverage coverage = coverage_of(baseline, report);
  GHashTable *by_fingerprint = arena_string_map(arena), *used = arena_pointer_map(arena);
  FOR_EACH(const Entry, entry, baseline->entries) {
    const char *fingerprint = entry->fields[FINGERPRINT];
    if (!g_hash_table_contains(by_fingerprint, fingerprint))
      g_hash_table_insert(by_fingerprint, (void *)fingerprint, arena_list(arena));
    list_add(g_hash_table_lookup(by_fingerprint, fingerprint), entry);
  }
  const GPtrArray *findings = fingerprint_subjects(arena, report);
  unsigned accepted = 0;
  FOR_EACH(const Finding, finding, findings) {
    const Entry *entry = entry_for(
        &coverage, g_hash_table_lookup(by_fingerprint, json_get_text(finding->item, "fingerprint")),
        finding, sources);
    json_object_set_new((json_t *)finding->item, "accepted", json_boolean(entry));
    accepted += entry != NULL;
    g_hash_table_add(used, (void *)entry);
  }
  json_object_set_new(report, "baseline",
                      json_pack("{so si si so}", "file", json_text(baseline->path), "accepted",
                                accepted, "new", findings->len - accepted, "gone",
                                gone_entries(&coverage, used, sources)));
}

bool baseline_passes(const json_t *report) {
  const json_t *baseline = json_object_get(report, "baseline");
  if (!baseline || report_number(baseline, "new"))
    return false;
  // A verdict that no finding accounts for cannot have been accepted.
  Arena *arena = arena_new();
  const char *worst = "proved";
  const GPtrArray *findings = fingerprint_subjects(arena, report);
  FOR_EACH(const Finding, finding, findings)
    worst = report_worse(worst, finding->level);
  arena_free(arena);
  return g_str_equal(report_worse(worst, json_get_text(report, "verdict")), worst);
}
