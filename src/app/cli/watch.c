#include "cli/watch.h"

#include "cli/supervisor.h"
#include "report/text.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

// An editor saves in several steps, and a checkout changes many files.
#define SETTLE_MILLISECONDS 50

typedef struct {
  Status (*run)(Invocation *invocation);
  int events;        // inotify
  int read_paths;    // a file, to which the child appends the paths that it read, a line each
  GHashTable *names; // "DESCRIPTOR/NAME" of each file, in its watched directory
} Watcher;

// Directories are watched, since editors replace a file rather than write to it.
static void add_name(Watcher *watcher, const char *path) {
  g_autofree char *directory = g_path_get_dirname(path), *name = g_path_get_basename(path);
  int descriptor =
      inotify_add_watch(watcher->events, directory, IN_CLOSE_WRITE | IN_MOVED_TO | IN_DELETE);
  if (descriptor >= 0)
    g_hash_table_add(watcher->names, g_strdup_printf("%d/%s", descriptor, name));
}

static void add_path(Watcher *watcher, const char *path) {
  char target[PATH_MAX];
  add_name(watcher, path);
  if (realpath(path, target))
    add_name(watcher, target);
}

static Status run_and_tell(Invocation *invocation, void *data) {
  const Watcher *watcher = data;
  Status status = watcher->run(invocation);
  const GPtrArray *files = sources_list(invocation->sources);
  FOR_EACH(const SourceFile, file, files)
    if (!file->is_library)
      dprintf(watcher->read_paths, "%s\n", file->path);
  return status;
}

// True if a file that was not watched yet changed after `start`.
static bool add_read_paths(Watcher *watcher, gint64 start) {
  g_autoptr(GMappedFile) mapped = g_mapped_file_new_from_fd(watcher->read_paths, FALSE, NULL);
  if (!mapped || !g_mapped_file_get_length(mapped))
    return false;
  g_autofree char *text =
      g_strndup(g_mapped_file_get_contents(mapped), g_mapped_file_get_length(mapped) - 1);
  g_auto(GStrv) paths = g_strsplit(text, "\n", -1);
  bool changed = false;
  for (char **path = paths; *path; path++) {
    unsigned known = g_hash_table_size(watcher->names);
    add_path(watcher, *path);
    struct stat status;
    changed |= g_hash_table_size(watcher->names) > known && stat(*path, &status) == 0 &&
               status.st_ctim.tv_sec * G_USEC_PER_SEC + status.st_ctim.tv_nsec / 1000 >= start;
  }
  return changed;
}

// Waits for events, and says whether one concerns a watched file.
static bool read_events(const Watcher *watcher) {
  _Alignas(struct inotify_event) char buffer[16384];
  ssize_t length = read(watcher->events, buffer, sizeof buffer);
  bool changed = false;
  for (ssize_t at = 0; at < length;) {
    const struct inotify_event *event = (const void *)(buffer + at);
    g_autofree char *name = g_strdup_printf("%d/%s", event->wd, event->len ? event->name : "");
    changed |= (event->mask & IN_Q_OVERFLOW) || g_hash_table_contains(watcher->names, name);
    at += (ssize_t)(sizeof *event + event->len);
  }
  return changed;
}

static void wait_for_save(const Watcher *watcher) {
  while (!read_events(watcher))
    continue;
  g_usleep(SETTLE_MILLISECONDS * G_TIME_SPAN_MILLISECOND);
  while (poll(&(struct pollfd){watcher->events, POLLIN, 0}, 1, 0) > 0)
    read_events(watcher);
}

Status watch(Invocation *invocation, Status (*run)(Invocation *invocation)) {
  if (g_strv_contains((const char *const *)invocation->front.paths, "-"))
    return command_fail(invocation, "usage", "--watch cannot watch standard input");
  g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  Watcher watcher = {run, inotify_init1(IN_CLOEXEC), -1, names};
  for (char **path = invocation->front.paths; *path; path++)
    add_path(&watcher, *path);
  if (invocation->front.spec_path)
    add_path(&watcher, invocation->front.spec_path);
  if (invocation->front.database_directory)
    add_path(&watcher, arena_printf(invocation->arena, "%s/compile_commands.json",
                                    invocation->front.database_directory));
  while (g_hash_table_size(names) && (watcher.read_paths = memfd_create("paths", 0)) >= 0) {
    if (text_is_terminal(stdout) && !invocation->json)
      fputs("\033[H\033[2J", stdout);
    gint64 start = g_get_real_time();
    supervise(invocation, run_and_tell, &watcher);
    bool is_stale = add_read_paths(&watcher, start);
    close(watcher.read_paths);
    if (is_stale)
      continue;
    fputs("proviso: waiting for a save (Ctrl-C ends)\n", stderr);
    wait_for_save(&watcher);
  }
  return command_fail(invocation, "input", "cannot watch the input: %s", g_strerror(errno));
}
