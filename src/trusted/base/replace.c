// GLib's and GIO's ways to do this either part a file from its hard links or empty it first.
#include "base/replace.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

// Unlike realpath, it follows a link to a file that is yet to be made.
static const char *link_target(Arena *arena, const char *path) {
  for (unsigned i = 0; i < MOST_LINKS; i++) {
    g_autofree char *target = g_file_read_link(path, NULL), *folder = g_path_get_dirname(path);
    if (!target)
      break;
    path = g_path_is_absolute(target) ? arena_strdup(arena, target)
                                      : arena_printf(arena, "%s/%s", folder, target);
  }
  return path;
}

// Each of these returns an errno.
static int write_part(int file, const char *text, size_t start, size_t end) {
  for (ssize_t count = 0; start < end; start += count)
    if ((count = pwrite(file, text + start, end - start, (off_t)start)) < 0)
      return errno;
  return 0;
}

// The file grows first, so a full disk shows before any old byte is touched.
static int write_in_place(const char *path, const char *text, size_t length) {
  g_autofree char *old = NULL;
  gsize old_length = 0;
  int file = g_file_get_contents(path, &old, &old_length, NULL) ? open(path, O_WRONLY) : -1;
  if (file < 0)
    return errno;
  int error = write_part(file, text, old_length, length);
  if (!error)
    error = write_part(file, text, 0, MIN(old_length, length));
  if (!error && (ftruncate(file, (off_t)length) != 0 || fsync(file) != 0))
    error = errno;
  if (error && ftruncate(file, (off_t)old_length) == 0)
    write_part(file, old, 0, old_length);
  close(file);
  return error;
}

// Whether `file`, once renamed, will differ from the old one only in its text.
static bool can_stand_for(int file, const char *path, const struct stat *old) {
  return old->st_nlink == 1 && getxattr(path, "system.posix_acl_access", NULL, 0) <= 0 &&
         fchown(file, old->st_uid, old->st_gid) == 0 && fchmod(file, old->st_mode & ALLPERMS) == 0;
}

static int replace(const char *path, const char *text, size_t length) {
  struct stat old;
  bool exists = stat(path, &old) == 0;
  if (exists ? access(path, W_OK) != 0 : errno != ENOENT)
    return errno;
  g_autofree char *folder = g_path_get_dirname(path);
  g_autofree char *draft = g_build_filename(folder, ".proviso-XXXXXX", NULL);
  int file = g_mkstemp_full(draft, O_WRONLY, exists ? 0600 : 0666);
  if (file < 0)
    return exists ? write_in_place(path, text, length) : errno;
  // Where the draft cannot be renamed, it is the whole text that a power cut would leave.
  bool renames = !exists || can_stand_for(file, path, &old);
  int error = write_part(file, text, 0, length);
  if (!error && exists && fsync(file) != 0)
    error = errno;
  if (close(file) != 0 && !error)
    error = errno;
  if (!error && renames && rename(draft, path) == 0)
    return 0;
  if (!error)
    error = exists ? write_in_place(path, text, length) : errno;
  unlink(draft);
  return error;
}

const char *file_replace(Arena *arena, const char *path, const char *text, size_t length) {
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  int error = replace(link_target(arena, path), text, length);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return error ? g_strerror(error) : NULL;
}
