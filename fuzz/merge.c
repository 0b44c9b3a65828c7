// The input is the reports of shards, with a backquote between them. What merges is also rendered.
#include "report/merge.h"
#include "report/fingerprint.h"
#include "report/html.h"
#include "report/sarif.h"
#include "report/text.h"
#include "target.h"

#include <string.h>

// Gives each path in the report a text, so that nothing is read from the disk.
static void add_sources(Arena *arena, Sources *sources, json_t *value) {
  static const char text[] = "int f(int x) {\n\treturn x; // \xC3\xA9\n}";
  const char *key = NULL;
  size_t index = 0;
  json_t *part = NULL;
  if (json_is_string(value))
    sources_add(sources, source_new(arena, json_string_value(value), text, strlen(text)));
  json_object_foreach(value, key, part)
    add_sources(arena, sources, part);
  json_array_foreach(value, index, part)
    add_sources(arena, sources, part);
}

static void render(Arena *arena, json_t *report) {
  Sources *sources = sources_new(arena);
  add_sources(arena, sources, report);
  fingerprint_report(arena, report, sources);
  char *text = NULL;
  size_t length = 0;
  FILE *stream = open_memstream(&text, &length);
  text_print_report(stream, report, sources, NULL);
  fclose(stream);
  free(text);
  g_free(sarif_log(report));
  g_free(html_report_page(report, sources));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Arena *arena = arena_new();
  Diagnostics *diagnostics = diagnostics_new(arena);
  GPtrArray *files = arena_list(arena);
  const char *text = (const char *)data, *end = text + size;
  do {
    const char *stop = memchr(text, '`', (size_t)(end - text));
    stop = stop ? stop : end;
    list_add(files, source_new(arena, "shard.json", text, (size_t)(stop - text)));
    text = stop + (stop < end);
  } while (text < end);
  json_t *report = merge_reports(arena, files, diagnostics);
  g_assert((report == NULL) == (diagnostics->error_count > 0));
  check_diagnostics(diagnostics);
  if (report)
    render(arena, report);
  arena_free(arena);
  return 0;
}
