// One file for each entry, in one of 256 folders: a digest of key and value, then the value.
#include "base/store.h"

#include "base/hash.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <utime.h>

enum { SEAL_LENGTH = HASH_LENGTH, ENTRIES_PER_FOLDER = 192 };
// Listing a folder costs many writes, so of the small entries only one in so many prunes it.
enum { SMALL_ENTRY = 32 << 10, WRITES_A_PRUNING = 8 };
// An entry that was used more lately than this is not marked again.
enum { FRESH_SECONDS = 600 };

static const struct {
  const char *name;
  size_t bytes_per_folder, largest_entry;
} shelves[] = {
    [STORE_GOALS] = {"goals", 2 << 20, 2 << 20},
    [STORE_TREES] = {"trees", 2 << 20, 64 << 20},
};

static char *folder_of(const char *directory, StoreShelf shelf, const char *key) {
  return g_strdup_printf("%s/%s/%.2s", directory, shelves[shelf].name, key);
}

static Hash seal(const char *key, const void *value, size_t size) {
  Hasher hasher = hasher_new();
  hasher_add_text(&hasher, key);
  hasher_add(&hasher, value, size);
  return hasher_finish(&hasher);
}

GBytes *store_load(const char *directory, StoreShelf shelf, const char *key) {
  g_autofree char *folder = folder_of(directory, shelf, key);
  g_autofree char *path = g_build_filename(folder, key, NULL);
  g_autofree char *text = NULL;
  gsize length = 0;
  GStatBuf status;
  if (g_stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
      (size_t)status.st_size > shelves[shelf].largest_entry ||
      !g_file_get_contents(path, &text, &length, NULL) || length <= SEAL_LENGTH)
    return NULL;
  if (memcmp(text, seal(key, text + SEAL_LENGTH, length - SEAL_LENGTH).text, SEAL_LENGTH) != 0)
    return NULL;
  if (time(NULL) - status.st_mtime > FRESH_SECONDS)
    g_utime(path, NULL);
  g_autoptr(GBytes) whole = g_bytes_new_take(g_steal_pointer(&text), length);
  return g_bytes_new_from_bytes(whole, SEAL_LENGTH, length - SEAL_LENGTH);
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
  return strspn(name, "0123456789abcdef") == HASH_LENGTH;
}

// Makes room for an entry of `size` bytes.
static void prune(const char *folder, size_t size, size_t room) {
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
    if (i + WRITES_A_PRUNING >= ENTRIES_PER_FOLDER || size > room)
      g_unlink(entry->path);
  }
}

// The file appears whole or not at all. It is not flushed, since the digest shows any loss.
static bool write_entry(const char *folder, const char *name, const char *text, size_t size,
                        GError **error) {
  if (g_mkdir_with_parents(folder, 0777) != 0) {
    g_set_error_literal(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, g_strerror(errno));
    return false;
  }
  g_autofree char *path = g_build_filename(folder, name, NULL);
  return g_file_set_contents_full(
      path, text, (gssize)size, G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING,
      0666, error);
}

// The usual case takes three system calls. A reader that comes too early finds the seal broken.
static bool write_new_entry(const char *folder, const char *name, const GString *text) {
  g_autofree char *path = g_build_filename(folder, name, NULL);
  int file = g_open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  bool is_whole = file >= 0 && write(file, text->str, text->len) == (ssize_t)text->len;
  if (file >= 0 && close(file) == 0 && is_whole)
    return true;
  g_unlink(path); // GLib would flush what replaces an older entry
  return false;
}

void store_save(const char *directory, StoreShelf shelf, const char *key, const void *value,
                size_t size) {
  if (SEAL_LENGTH + size > shelves[shelf].largest_entry)
    return;
  g_autofree char *folder = folder_of(directory, shelf, key);
  g_autoptr(GString) text =
      g_string_append_len(g_string_new(seal(key, value, size).text), value, (gssize)size);
  if (size > SMALL_ENTRY || g_ascii_xdigit_value(key[strlen(key) - 1]) % WRITES_A_PRUNING == 0)
    prune(folder, text->len, shelves[shelf].bytes_per_folder);
  if (!write_new_entry(folder, key, text))
    write_entry(folder, key, text->str, text->len, NULL);
}

void store_remove(const char *directory, StoreShelf shelf, const char *key) {
  g_autofree char *folder = folder_of(directory, shelf, key);
  g_autofree char *path = g_build_filename(folder, key, NULL);
  g_unlink(path);
}

bool store_is_older_than(const char *directory, const char *path) {
  g_autofree char *folder = g_build_filename(directory, shelves[STORE_GOALS].name, NULL);
  GStatBuf own, other;
  if (g_stat(folder, &own) != 0 || g_stat(path, &other) != 0)
    return true;
  return own.st_mtim.tv_sec != other.st_ctim.tv_sec ? own.st_mtim.tv_sec < other.st_ctim.tv_sec
                                                    : own.st_mtim.tv_nsec <= other.st_ctim.tv_nsec;
}

const char *store_obstacle(Arena *arena, const char *directory) {
  g_autofree char *name = g_uuid_string_random();
  g_autofree char *folder = g_build_filename(directory, shelves[STORE_GOALS].name, NULL);
  g_autofree char *path = g_build_filename(folder, name, NULL);
  g_autoptr(GError) error = NULL;
  if (!write_entry(folder, name, "probe", strlen("probe"), &error))
    return arena_printf(arena, "results cannot be kept in %s: %s", directory, error->message);
  g_unlink(path);
  return NULL;
}
