#include "front/c/tree/libclang.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { INTERNAL_FAILURE = 3 };

Libclang libclang;

void libclang_prepare(void) {
  static bool is_prepared;
  if (is_prepared)
    return;
  is_prepared = true;
  // Clang runs on our stack, which is larger than its own, and a crash ends the process.
  g_setenv("LIBCLANG_NOTHREADS", "1", TRUE);
  g_setenv("LIBCLANG_DISABLE_CRASH_RECOVERY", "1", TRUE);
}

static void *checked(void *found) {
  if (found)
    return found;
  fprintf(stderr, "proviso: error: cannot load libclang: %s\n", dlerror());
  _exit(INTERNAL_FAILURE);
}

static void load(void) {
  void *library = checked(dlopen(PROVISO_LIBCLANG, RTLD_LAZY | RTLD_LOCAL));
#define LOOK_UP(name) libclang.of_##name = checked(dlsym(library, #name));
  LIBCLANG_FUNCTIONS(LOOK_UP)
#undef LOOK_UP
}

void libclang_load(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, load);
}

const char *libclang_identity(Arena *arena) {
  struct stat status = {0};
  stat(PROVISO_LIBCLANG, &status);
  return arena_printf(arena, "%s %jd %jd", PROVISO_LIBCLANG, (intmax_t)status.st_size,
                      (intmax_t)status.st_mtime);
}
