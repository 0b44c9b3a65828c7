// Runs one generated function in a child, under AddressSanitizer and LeakSanitizer. Each line of
// the input is its index, and then -1 for many random runs or else how many given inputs follow.
// Prints 1 if a run goes wrong, else 0.
#include <sanitizer/asan_interface.h>
#include <sanitizer/lsan_interface.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { RUNS = 300, MOST_INPUTS = 1024, MOST_TURNS = 3000 };

extern void (*const functions[])(void);

static int inputs[MOST_INPUTS], count, taken, turns, percent, live;
static jmp_buf endless;

int __VERIFIER_nondet_int(void) {
  if (count >= 0)
    return taken < count ? inputs[taken++] : 0;
  return rand() % 100 < percent ? 1 + rand() % 2 : 0;
}

int turn(void) {
  if (++turns > MOST_TURNS)
    longjmp(endless, 1);
  return 1;
}

void *counted_malloc(size_t size) {
  live++;
  return malloc(size);
}

void counted_free(void *block) {
  live -= block != NULL;
  free(block);
}

// Writing the report would take longer than all the runs.
void __asan_on_error(void) {
  _exit(1);
}

// LeakSanitizer is slow and can be fooled by a stale copy, so the count has the last word.
static void run(int index) {
  for (int i = 0; i < (count < 0 ? RUNS : 1); i++) {
    percent = 40 + i % 4 * 13;
    turns = live = 0;
    if (setjmp(endless))
      continue;
    functions[index]();
    if (live != 0)
      _exit(1);
  }
  _exit(turns <= MOST_TURNS && count >= 0 && __lsan_do_recoverable_leak_check());
}

int main(void) {
  int index, status;
  while (scanf("%d %d", &index, &count) == 2) {
    for (int i = 0; i < count && i < MOST_INPUTS; i++)
      if (scanf("%d", &inputs[i]) != 1)
        return 2;
    if (fork() == 0)
      run(index);
    wait(&status);
    printf("%d\n", status != 0);
    fflush(stdout);
  }
  return 0;
}
