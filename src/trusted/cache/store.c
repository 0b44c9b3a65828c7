// One file for each entry, in one of 256 folders: a digest of key and value, then the value.
#include "cache/cache.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>
#include <utime.h>

enum {
  DIGEST_LENGTH = 64,
  ENTRIES_PER_FOLDER = 192,
  BYTES_PER_FOLDER = 2 << 20,
  LARGEST_ENTRY = BYTES_PER_FOLDER,
};

static char *folder_of(const char *directory, const char *key) {
  return g_strdup_printf("%s/goals/%.2s", directory, key);
}

static char *seal(const char *key, const char *value) {
  g_autofree char *both = g_strconcat(key, value, NULL);
  return g_compute_checksum_for_string(G_CHECKSUM_SHA256, both, -1);
}

json_t *cache_load(const char *directory, const char *key) {
  g_autofree char *folder = folder_of(directory, key);
  g_autofree char *path = g_build_filename(folder, key, NULL);
  g_autofree char *text = NULL;
  gsize length = 0;
  GStatBuf status;
  if (g_stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > LARGEST_ENTRY ||
      !g_file_get_contents(path, &text, &length, NULL) || length <= DIGEST_LENGTH)
    return NULL;
  g_autofree char *expected = seal(key, text + DIGEST_LENGTH);
  if (strncmp(text, expected, DIGEST_LENGTH) != 0)
    return NULL;
  g_utime(path, NULL);
  return json_loads(text + DIGEST_LENGTH, JSON_DECODE_ANY, NULL);
}

typedef struct {
  char *path;
  time_t used;
  off_t size;
} Entry;

static int newest_first(const void *a, const void *b) {
  time_t first = ((const Entry *)a)->used, second = ((const Entry *)b)->used;
  return (first < second) - (first > second);
}

// Other files are left alone, whatever directory the user named.
static bool is_entry_name(const char *name) {
  return strspn(name, "0123456789abcdef") == DIGEST_LENGTH;
}

// Makes room for an entry of `size` bytes.
static void prune(const char *folder, size_t size) {
  g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
  g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));
  for (const char *name; listing && (name = g_dir_read_name(listing));) {
    char *path = g_build_filename(folder, name, NULL);
    list_add(paths, path);
    GStatBuf status;
    if (is_entry_name(name) && g_stat(path, &status) == 0)
      g_array_append_val(entries, ((Entry){path, status.st_mtime, status.st_size}));
  }
  g_array_sort(entries, newest_first);
  for (unsigned i = 0; i < entries->len; i++) {
    const Entry *entry = &g_array_index(entries, Entry, i);
    size += (size_t)entry->size;
    if (i + 1 >= ENTRIES_PER_FOLDER || size > BYTES_PER_FOLDER)
      g_unlink(entry->path);
  }
}

// The file appears whole or not at all. It is not flushed, since the digest shows any loss.
static bool write_entry(const char *folder, const char *name, const char *text, GError **error) {
  if (g_mkdir_with_parents(folder, 0777) != 0) {
    g_set_error_literal(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, g_strerror(errno));
    return false;
  }
  g_autofree char *path = g_build_filename(folder, name, NULL);
  return g_file_set_contents_full(
      path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0666,
      error);
}

void cache_store(const char *directory, const char *key, const json_t *value) {
  g_autofree char *folder = folder_of(directory, key);
  g_autofree char *body = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY);
  g_autofree char *digest = seal(key, body);
  g_autofree char *text = g_strconcat(digest, body, NULL);
  size_t size = strlen(text);
  if (size > LARGEST_ENTRY)
    return;
  prune(folder, size);
  write_entry(folder, key, text, NULL);
}

const char *cache_obstacle(Arena *arena, const char *directory) {
  g_autofree char *name = g_uuid_string_random();
  g_autofree char *folder = g_build_filename(directory, "goals", NULL);
  g_autofree char *path = g_build_filename(folder, name, NULL);
  g_autoptr(GError) error = NULL;
  if (!write_entry(folder, name, "probe", &error))
    return arena_printf(arena, "results cannot be kept in %s: %s", directory, error->message);
  g_unlink(path);
  return NULL;
}
