// What runs at the exit may not exit again, nor test a pointer to what is dead by then.
// expect: exit_again unsupported
// expect: exit_by_section unsupported
// expect: show_local unsupported
// expect: close_again unsupported
// expect: show_global proved
// expect: close_if_open proved
// expect: close_once proved
#include <stdio.h>
#include <stdlib.h>

static int *local, *global, cell;
static FILE *closed, *cleared, *kept;

__attribute__((destructor)) static void exit_again(void) { exit(1); }
__attribute__((destructor)) static void show_global(void) { printf("%p", (void *)global); }
static void exit_by_section(void) { exit(1); }
__attribute__((section(".fini_array"), used)) static void (*last)(void) = exit_by_section;
static void show_local(void) { printf("%p", (void *)local); }
static void close_again(void) { if (closed) fclose(closed); }
static void close_if_open(void) { if (cleared) fclose(cleared); }
static void close_once(void) { if (kept) fclose(kept); }

int main(void) {
  int x;
  local = &x;
  global = &cell;
  atexit(show_local), atexit(close_again), atexit(close_if_open), atexit(close_once);
  kept = tmpfile();
  if ((closed = tmpfile()) && fclose(closed) == 0)
    closed = NULL;
  if ((cleared = tmpfile())) {
    fclose(cleared);
    cleared = NULL;
  }
}
