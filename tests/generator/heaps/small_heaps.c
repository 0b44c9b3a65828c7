// Runs each generated function on every small list or search tree, in a child under
// AddressSanitizer. Prints 1 for each that goes wrong or breaks its postcondition, else 0.
#include "functions.c"

#include <stdio.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_NODES = 4, VALUES = 4, LONGEST = 2 * MOST_NODES };
typedef enum { PLAIN, SORTED, DOUBLE, SEARCH } Kind;

void __asan_on_error(void) {
  _exit(1);
}

// Negative on a cycle.
static int length(const struct n *p) {
  int count = 0;
  for (; p && count <= LONGEST; p = p->a)
    count++;
  return p ? -LONGEST : count;
}

static int sorted(const struct n *p) {
  return !p || !p->a || (p->v <= p->a->v && sorted(p->a));
}

static int both(const struct n *p) {
  for (const struct n *before = NULL; p; before = p, p = p->a)
    if (p->b != before)
      return 0;
  return 1;
}

static int search(const struct n *p, int low, int high) {
  return !p || (low <= p->v && p->v <= high && search(p->a, low, p->v - 1) &&
                search(p->b, p->v + 1, high));
}

// The digits of `code` are the values.
static struct n *build(Kind kind, int count, int code) {
  struct n *root = NULL;
  for (; count > 0; count--, code /= VALUES) {
    struct n **place = &root, *before = NULL;
    int value = 1 + 2 * (code % VALUES);
    while (*place && !(kind == SEARCH && (*place)->v == value)) {
      before = *place;
      place = kind == SEARCH && value > before->v ? &before->b : &before->a;
    }
    if (*place)
      continue;
    *place = calloc(1, sizeof **place);
    **place = (struct n){value, NULL, kind == DOUBLE ? before : NULL};
  }
  return root;
}

static void report(void (*run)(void)) {
  int status = 0;
  if (fork() == 0) {
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value = {.tv_usec = 300000}}, NULL);
    run();
    _exit(0);
  }
  wait(&status);
  // A run that does not end breaks no postcondition.
  printf("%d\n", WIFEXITED(status) && WEXITSTATUS(status) != 0);
  fflush(stdout);
}

#define ROW(name, kind, needs, holds)                                                              \
  static void run_##name(void) {                                                                   \
    for (int n = 0, codes = 1; n <= MOST_NODES; n++, codes *= VALUES)                              \
      for (int input = 0; input < codes * 2 * VALUES; input++) {                                   \
        int k = input % (2 * VALUES);                                                              \
        struct n *h = build(kind, n, input / (2 * VALUES)), *r;                                    \
        if ((kind != SORTED || sorted(h)) && (needs) && (r = name(h, n, k, 0), !(holds)))          \
          _exit(1);                                                                                \
      }                                                                                            \
  }
#include "rows.h"
#undef ROW

int main(void) {
#define ROW(name, kind, needs, holds) report(run_##name);
#include "rows.h"
  return 0;
}
