#include "front/c/tree/probes.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

// A probe is one of these letters, a name, and a NUL.
enum {
  PROBE_CONTENTS = 'c',
  PROBE_PRESENCE = 'p',
  PROBE_ABSENCE = 'a',
  PROBE_LISTING = 'l',
  PROBE_REAL_PATH = 'r',
  PROBE_VARIABLE = 'v',
};

static _Thread_local GString *watched;

void probes_watch(GString *probes) {
  watched = probes;
}

static void note(char kind, const char *name) {
  if (watched)
    g_string_append_c(g_string_append(g_string_append_c(watched, kind), name), '\0');
}

static bool is_absence(int result) {
  return result < 0 && (errno == ENOENT || errno == ENOTDIR);
}

// Passes on the call's result, and its errno.
static int note_path(char kind, const char *path, int result) {
  int error = errno;
  note(is_absence(result) ? PROBE_ABSENCE : kind, path);
  errno = error;
  return result;
}

// --- These take the place of the C library's, and pass the work on to a twin of each. ---

int noted_open(const char *path, int flags, ...) __asm__("open");
int noted_stat(const char *path, struct stat *status) __asm__("stat");
int noted_access(const char *path, int mode) __asm__("access");
DIR *noted_opendir(const char *path) __asm__("opendir");
char *noted_realpath(const char *path, char *resolved) __asm__("realpath");
char *noted_getenv(const char *name) __asm__("getenv");

int noted_open(const char *path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  mode_t mode = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;
  va_end(rest);
  return note_path(PROBE_CONTENTS, path, openat(AT_FDCWD, path, flags, mode));
}

int noted_stat(const char *path, struct stat *status) {
  return note_path(PROBE_PRESENCE, path, fstatat(AT_FDCWD, path, status, 0));
}

int noted_access(const char *path, int mode) {
  return note_path(PROBE_PRESENCE, path, faccessat(AT_FDCWD, path, mode, 0));
}

DIR *noted_opendir(const char *path) {
  note(PROBE_LISTING, path);
  int descriptor = openat(AT_FDCWD, path, O_RDONLY | O_DIRECTORY | O_NONBLOCK | O_CLOEXEC);
  return descriptor < 0 ? NULL : fdopendir(descriptor);
}

char *noted_realpath(const char *path, char *resolved) {
  note(PROBE_REAL_PATH, path);
  char *found = canonicalize_file_name(path);
  if (!found || !resolved)
    return found;
  g_strlcpy(resolved, found, PATH_MAX);
  free(found);
  return resolved;
}

char *noted_getenv(const char *name) {
  note(PROBE_VARIABLE, name);
  return secure_getenv(name);
}

// --- What they find ---

typedef struct {
  GBytes *text;      // of a file that is read
  const char *state; // NULL if it may not be what the probe found
  void *inode;       // an address that stands for it, or NULL
} Finding;

struct Surroundings {
  Arena *arena;
  GHashTable *findings;  // by probe
  GHashTable *inodes;    // as texts
  struct timespec start; // not the coarse clock, which may lag behind the stamp of an older file
};

Surroundings *surroundings_new(Arena *arena) {
  Surroundings surroundings = {arena, arena_string_map(arena), arena_string_map(arena), {0}};
  clock_gettime(CLOCK_REALTIME, &surroundings.start);
  return arena_copy(arena, &surroundings, sizeof surroundings);
}

static bool is_later(struct timespec a, struct timespec b) {
  return a.tv_sec != b.tv_sec ? a.tv_sec > b.tv_sec : a.tv_nsec > b.tv_nsec;
}

static const char *digest_listing(Arena *arena, const char *path) {
  g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);
  Hasher hasher = hasher_new();
  for (const char *name; listing && (name = g_dir_read_name(listing));)
    hasher_add_text(&hasher, name);
  return listing ? arena_strdup(arena, hasher_finish(&hasher).text) : "";
}

static Finding look_at_path(Surroundings *surroundings, const char *path, char kind) {
  Arena *arena = surroundings->arena;
  struct stat status;
  int result = stat(path, &status);
  if (is_absence(result) != (kind == PROBE_ABSENCE))
    return (Finding){0};
  if (result != 0)
    return (Finding){.state = ""};
  bool is_read = kind == PROBE_CONTENTS;
  if (is_read && is_later(status.st_ctim, surroundings->start))
    return (Finding){0};
  char *inode = arena_printf(arena, "%jx %jx", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
  if (!g_hash_table_contains(surroundings->inodes, inode))
    g_hash_table_add(surroundings->inodes, inode);
  Finding finding = {.state = S_ISDIR(status.st_mode)   ? "d"
                              : S_ISREG(status.st_mode) ? "f"
                                                        : NULL,
                     .inode = g_hash_table_lookup(surroundings->inodes, inode)};
  char *text = NULL;
  gsize length = 0;
  if (is_read && S_ISREG(status.st_mode) && g_file_get_contents(path, &text, &length, NULL)) {
    finding.text = arena_own(arena, g_bytes_new_take(text, length), (GDestroyNotify)g_bytes_unref);
    finding.state = arena_strdup(arena, hash_of(text, length).text);
  }
  return finding;
}

static const char *with_mark(Arena *arena, const char *text) {
  return text ? arena_printf(arena, "=%s", text) : "";
}

static Finding look(Surroundings *surroundings, const char *probe) {
  Arena *arena = surroundings->arena;
  const char *name = probe + 1;
  switch (probe[0]) {
  case PROBE_CONTENTS:
  case PROBE_PRESENCE:
  case PROBE_ABSENCE: return look_at_path(surroundings, name, probe[0]);
  case PROBE_LISTING: return (Finding){.state = digest_listing(arena, name)};
  case PROBE_REAL_PATH:
    return (Finding){.state = with_mark(arena, arena_own(arena, realpath(name, NULL), free))};
  case PROBE_VARIABLE: return (Finding){.state = with_mark(arena, g_getenv(name))};
  default: return (Finding){0};
  }
}

static const Finding *finding_of(Surroundings *surroundings, const char *probe) {
  Finding *finding = g_hash_table_lookup(surroundings->findings, probe);
  if (!finding) {
    finding = ARENA_NEW(surroundings->arena, Finding);
    *finding = look(surroundings, probe);
    g_hash_table_insert(surroundings->findings, arena_strdup(surroundings->arena, probe), finding);
  }
  return finding;
}

bool surroundings_digest(Surroundings *surroundings, const GString *probes, Hasher *hasher,
                         GPtrArray *texts) {
  // Clang takes two paths to one inode for one file, so that too must stay as it is.
  g_autoptr(GHashTable) firsts = g_hash_table_new(NULL, NULL);
  g_autoptr(GString) states = g_string_new(NULL);
  bool has_presence = false, has_variable = false;
  for (const char *probe = probes->str; probe < probes->str + probes->len;
       probe += strlen(probe) + 1) {
    const Finding *finding = finding_of(surroundings, probe);
    if (!finding->state)
      return false;
    has_presence |= probe[0] == PROBE_PRESENCE;
    has_variable |= probe[0] == PROBE_VARIABLE;
    g_string_append_c(g_string_append(states, finding->state), '\0');
    if (finding->inode && !g_hash_table_contains(firsts, finding->inode))
      g_hash_table_insert(firsts, finding->inode, GSIZE_TO_POINTER(states->len));
    uint32_t first = GPOINTER_TO_UINT(g_hash_table_lookup(firsts, finding->inode));
    g_string_append_len(states, (const char *)&first, sizeof first);
    if (finding->text && texts)
      list_add(texts, finding->text);
  }
  hasher_add(hasher, states->str, states->len);
  // Each parse has these, so a libclang without them calls other functions than the ones above.
  return has_presence && has_variable;
}
