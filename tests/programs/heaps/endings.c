// A loop ends if it keeps meeting or freeing objects that were there before it began.
// flags: --infer --total --timeout 0.1
// expect: walks proved
// expect: passes_the_start not-proved
// expect: outruns_itself not-proved
// expect: refills not-proved
// expect: restarts not-proved
#include <stdlib.h>

struct bead { struct bead *next; };

static struct bead *bead_before(struct bead *next) {
  struct bead *bead = malloc(sizeof *bead);
  if (!bead)
    abort();
  bead->next = next;
  return bead;
}

static struct bead *string_of(unsigned count) {
  struct bead *first = NULL;
  //@ loop variant count;
  for (; count > 0; count--)
    first = bead_before(first);
  return first;
}

void walks(unsigned count) {
  struct bead *first = string_of(count);
  while (first) {
    for (struct bead *p = first; p; p = p->next) {}
    struct bead *gone = first;
    first = first->next;
    free(gone);
  }
}

void passes_the_start(unsigned count) {
  struct bead *last = bead_before(NULL), *first = last;
  //@ loop variant count;
  for (; count > 0; count--)
    first = bead_before(first);
  last->next = first;
  for (struct bead *p = first; p; p = p->next) {}
}

void outruns_itself(unsigned count) {
  for (struct bead *p = string_of(count); p; p = p->next)
    p->next = bead_before(p->next);
}

void refills(unsigned count) {
  struct bead *first = string_of(count);
  while (first) {
    struct bead *gone = first;
    first = bead_before(first->next);
    free(gone);
  }
}

void restarts(unsigned count) {
  struct bead *first = string_of(count);
  for (struct bead *p = first; p;)
    p = p->next && p->next->next && p->next->next->next && !p->next->next->next->next ? first : p->next;
}
