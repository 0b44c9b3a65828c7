#include "base/output.h"

#include "base/replace.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static const struct {
  const char *name;
  const char *before, *after; // what keeps the seal within the file's syntax
  const char *unsealed;       // matches the start of one from release 0.1.0, which had no seals
} kinds[] = {
    [OUTPUT_PAGE] = {"HTML report", "<!-- ", " -->\n",
                     "<!DOCTYPE html>\n(.*\n){6}<title>proviso</title>"},
    [OUTPUT_SARIF] = {"SARIF log", ",\n  \"properties\": {\"seal\": \"", "\"}\n}\n",
                      "{\n  \"\\$schema\": (.*\n){6} +\"name\": \"proviso\","},
    // People edit drivers, so one with no seal is theirs.
    [OUTPUT_DRIVER] = {"test driver", "// ", "\n", NULL},
    [OUTPUT_DRIVER_SUPPORT] = {"support file", "// ", "\n",
                               "// Support for the test drivers that proviso writes"},
    [OUTPUT_SMTLIB] = {"SMT-LIB problem", "; ", "\n",
                       "; .*:\\d+:\\d+: (\\S+ goal of|lemma|the loop's) "},
    [OUTPUT_TPTP] = {"TPTP problem", "% ", "\n",
                     "% .*:\\d+:\\d+: (\\S+ goal of|lemma|the loop's) "},
};

static const char *seal_label(Arena *arena, OutputKind kind) {
  return arena_printf(arena, "proviso %s, sha256 ", kinds[kind].name);
}

// Carriage returns are left out, since a checkout may add them.
static const char *digest(Arena *arena, const char *text, size_t length) {
  g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
  for (const char *end = text + length, *stop; text < end; text = stop + 1) {
    stop = memchr(text, '\r', end - text);
    stop = stop ? stop : end;
    g_checksum_update(sum, (const guchar *)text, stop - text);
  }
  return arena_strdup(arena, g_checksum_get_string(sum));
}

static const char *sealed(Arena *arena, OutputKind kind, const char *text) {
  // A log's seal is its last member.
  size_t length = strlen(text) - (kind == OUTPUT_SARIF ? strlen("\n}") : 0);
  const char *head = arena_printf(arena, "%.*s%s%s", (int)length, text, kinds[kind].before,
                                  seal_label(arena, kind));
  return arena_printf(arena, "%s%s%s", head, digest(arena, head, strlen(head)), kinds[kind].after);
}

// `rest` is where the seal's digest starts.
static bool is_intact(Arena *arena, OutputKind kind, const GString *text, const char *rest) {
  const char *expected =
      arena_printf(arena, "%s%s", digest(arena, text->str, rest - text->str), kinds[kind].after);
  return g_str_equal(digest(arena, rest, text->str + text->len - rest),
                     digest(arena, expected, strlen(expected)));
}

// Standard output or error, if `path` leads there; else NULL.
static FILE *standard_stream(const char *path) {
  FILE *streams[] = {stdout, stderr};
  struct stat named, open;
  for (size_t i = 0; i < G_N_ELEMENTS(streams); i++)
    if (stat(path, &named) == 0 && fstat(fileno(streams[i]), &open) == 0 &&
        named.st_dev == open.st_dev && named.st_ino == open.st_ino)
      return streams[i];
  return NULL;
}

static bool is_stream(const char *path) {
  struct stat status;
  return standard_stream(path) ||
         (stat(path, &status) == 0 && (S_ISFIFO(status.st_mode) || S_ISCHR(status.st_mode)));
}

static const char *write_stream(const char *path, const char *text) {
  FILE *standard = standard_stream(path), *stream = standard ? standard : fopen(path, "ab");
  bool is_written = stream && fputs(text, stream) != EOF;
  if (stream && (standard ? fflush(stream) : fclose(stream)) != 0)
    is_written = false;
  return is_written ? NULL : g_strerror(errno);
}

// `unsealed` gets the text of an output that is too old to show whether it was edited.
static const char *examine(Arena *arena, const char *path, OutputKind kind, const char **unsealed) {
  struct stat status;
  if (stat(path, &status) != 0)
    return errno == ENOENT ? NULL : g_strerror(errno);
  if (!S_ISREG(status.st_mode))
    return "it is not a regular file";
  GString text = {0};
  g_autoptr(GError) error = NULL;
  if (!g_file_get_contents(path, &text.str, &text.len, &error))
    return arena_strdup(arena, error->message);
  arena_own(arena, text.str, g_free);
  if (text.len == 0)
    return NULL;
  const char *label = seal_label(arena, kind), *seal = g_strrstr(text.str, label);
  if (seal)
    return is_intact(arena, kind, &text, seal + strlen(label))
               ? NULL
               : "it was edited after proviso wrote it";
  if (!kinds[kind].unsealed || strlen(text.str) != text.len ||
      !g_regex_match_simple(kinds[kind].unsealed, text.str, G_REGEX_RAW | G_REGEX_ANCHORED, 0))
    return arena_printf(arena, "it exists, and proviso did not seal it as its %s",
                        kinds[kind].name);
  *unsealed = text.str;
  return NULL;
}

const char *output_obstacle(Arena *arena, const char *path, OutputKind kind) {
  const char *unsealed = NULL;
  return is_stream(path) ? NULL : examine(arena, path, kind, &unsealed);
}

// The copy is named after its text, so workers that meet here agree.
static const char *keep_copy(Arena *arena, const char *path, const char *text) {
  const char *copy = arena_printf(arena, "%s.%.8s.old", path, digest(arena, text, strlen(text)));
  g_autofree char *earlier = NULL;
  if (g_file_get_contents(copy, &earlier, NULL, NULL))
    return g_str_equal(earlier, text) ? NULL : arena_printf(arena, "%s is in the way", copy);
  const char *problem = file_replace(arena, copy, text, strlen(text));
  if (!problem)
    fprintf(stderr, "proviso: note: an earlier release wrote %s, which is kept as %s\n", path,
            copy);
  return problem;
}

const char *output_write(Arena *arena, const char *path, OutputKind kind, const char *text) {
  const char *whole = sealed(arena, kind, text), *unsealed = NULL;
  if (is_stream(path))
    return write_stream(path, whole);
  const char *problem = examine(arena, path, kind, &unsealed);
  if (unsealed && !g_str_equal(unsealed, text))
    problem = keep_copy(arena, path, unsealed);
  return problem ? problem : file_replace(arena, path, whole, strlen(whole));
}
