// Under CBMC's contracts malloc suits any alignment, which is listed as assumed.
// expect: with_contract proved
// expect: past_the_end bug memory
// expect: through_helper proved
#include <stdlib.h>

struct line { _Alignas(64) int count; };

void with_contract(void) __CPROVER_assigns() {
  struct line *p = malloc(sizeof *p);
  if (p) p->count = 0;
  free(p);
}

void past_the_end(void) __CPROVER_assigns() {
  struct line *p = malloc(sizeof *p);
  if (p) p[1].count = 0;
  free(p);
}

static struct line *new_line(void) { return malloc(sizeof(struct line)); }

void through_helper(void) __CPROVER_assigns() {
  struct line *p = new_line();
  if (p) p->count = 0;
  free(p);
}
