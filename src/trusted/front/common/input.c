#include "front/common/input.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *real_path(const char *path) {
  char *resolved = realpath(path, NULL);
  g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path);
  if (resolved || strlen(folder) >= strlen(path))
    return resolved ? resolved : g_canonicalize_filename(path, NULL);
  g_autofree char *real_folder = real_path(folder);
  return g_canonicalize_filename(name, real_folder);
}

const char *input_real_path(Arena *arena, const char *path) {
  return arena_own(arena, real_path(path), g_free);
}

const char *input_path_from(Arena *arena, const char *directory, const char *path) {
  g_autofree char *whole = g_build_filename(g_path_is_absolute(path) ? "/" : directory, path, NULL);
  if (g_file_test(whole, G_FILE_TEST_IS_DIR))
    return input_real_path(arena, whole);
  g_autofree char *folder = g_path_get_dirname(whole), *name = g_path_get_basename(whole);
  return arena_own(arena, g_build_filename(input_real_path(arena, folder), name, NULL), g_free);
}

GBytes *input_overlay(GHashTable *overlays, const char *path) {
  if (!overlays)
    return NULL;
  g_autofree char *real = real_path(path);
  return g_hash_table_lookup(overlays, real);
}

// Stops just past the limit, so that an endless stream is refused at once. Returns an errno.
static int read_bounded(const char *path, GString *text) {
  FILE *stream = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
  if (!stream)
    return errno;
  char buffer[1 << 14];
  while (text->len <= INPUT_SIZE_LIMIT && !feof(stream) && !ferror(stream))
    g_string_append_len(text, buffer, (gssize)fread(buffer, 1, sizeof buffer, stream));
  int error = ferror(stream) ? errno : 0;
  if (stream != stdin)
    fclose(stream);
  return error;
}

SourceFile *input_read(Arena *arena, const char *path, GHashTable *overlays,
                       Diagnostics *diagnostics) {
  g_autoptr(GString) text = g_string_new(NULL);
  GBytes *overlay = input_overlay(overlays, path);
  int error = overlay ? 0 : read_bounded(path, text);
  if (overlay && g_bytes_get_size(overlay))
    g_string_append_len(text, g_bytes_get_data(overlay, NULL), (gssize)g_bytes_get_size(overlay));
  const char *name = strcmp(path, "-") == 0 ? "<stdin>" : path;
  if (error) {
    diagnostics_add(diagnostics, SEVERITY_ERROR, "input", (Range){0}, "cannot read %s: %s", name,
                    g_strerror(error));
    return NULL;
  }
  if (text->len > INPUT_SIZE_LIMIT) {
    diagnostics_add(diagnostics, SEVERITY_ERROR, "limit",
                    (Range){source_new(arena, name, "", 0), 0, 0},
                    "the file is larger than the limit of %d MiB", INPUT_SIZE_LIMIT >> 20);
    return NULL;
  }
  SourceFile *file = source_new(arena, name, text->str, text->len);
  uint32_t zero = strlen(file->text);
  if (zero == file->length)
    return file;
  diagnostics_add(diagnostics, SEVERITY_ERROR, "input", (Range){file, zero, zero},
                  "the file holds a NUL byte: it is binary or UTF-16, and must be UTF-8 text");
  return NULL;
}
