// A frame limits each write, whoever makes it and whatever it stores.
// expect: head proved
// expect: restores bug assigns
// expect: no_clause bug assigns
// expect: by_helper proved
// expect: by_helper_too_far bug assigns
// expect: by_copy proved
// expect: by_copy_too_far bug assigns
// expect: by_contract proved
// expect: by_wider_contract not-proved
// expect: if_asked proved
// expect: even_if_not_asked bug assigns
// expect: one_flag proved
// expect: other_flag bug assigns
// expect: release proved
// expect: release_unlisted not-proved
// expect: loop_keeps_to_frame proved
// expect: loop_leaves_frame not-proved
#include <stdlib.h>
#include <string.h>

#define HAS_FOUR(p) __CPROVER_requires(__CPROVER_is_fresh(p, 4 * sizeof *p))
#define WRITES(p, n) __CPROVER_assigns(__CPROVER_object_upto(p, (n) * sizeof *p))

void head(int *a) HAS_FOUR(a) WRITES(a, 2) { a[0] = a[1] = 0; }
void restores(int *a) HAS_FOUR(a) WRITES(a, 1) { int t = a[1]; a[1] = 0; a[1] = t; }
void no_clause(int *a) HAS_FOUR(a) { a[0] = a[0]; }

static void clear(int *cell) { *cell = 0; }
void by_helper(int *a) HAS_FOUR(a) WRITES(a, 2) { clear(a + 1); }
void by_helper_too_far(int *a) HAS_FOUR(a) WRITES(a, 2) { clear(a + 2); }

void by_copy(int *a) HAS_FOUR(a) WRITES(a, 2) { memcpy(a, a + 2, 8); }
void by_copy_too_far(int *a) HAS_FOUR(a) WRITES(a, 1) { memcpy(a, a + 2, 5); }

void by_contract(int *a) HAS_FOUR(a) WRITES(a, 3) { head(a); }
void by_wider_contract(int *a) HAS_FOUR(a) WRITES(a, 1) { head(a); }

void if_asked(int *a, int asked) HAS_FOUR(a) __CPROVER_assigns(asked : *a) {
  if (asked)
    *a = 1;
}
void even_if_not_asked(int *a, int asked) HAS_FOUR(a) __CPROVER_assigns(asked : *a) {
  asked = 1;
  if (asked)
    *a = 1;
}

struct flags { unsigned on : 1, off : 1; };
void one_flag(struct flags *f) HAS_FOUR(f) __CPROVER_assigns(f->on) { f->on = 1; }
void other_flag(struct flags *f) HAS_FOUR(f) __CPROVER_assigns(f->on) { f->off = f->off; }

void release(int *a) HAS_FOUR(a) __CPROVER_frees(a) { free(a); }
void release_unlisted(int *a) HAS_FOUR(a) { free(a); }

void loop_keeps_to_frame(int *a) HAS_FOUR(a) WRITES(a, 4) {
  for (int i = 0; i < 3; i++)
    __CPROVER_assigns(i, __CPROVER_object_upto(a, 12)) __CPROVER_loop_invariant(0 <= i && i <= 3)
    a[i] = 0;
}
void loop_leaves_frame(int *a) HAS_FOUR(a) WRITES(a, 4) {
  for (int i = 0; i < 4; i++)
    __CPROVER_assigns(i, __CPROVER_object_upto(a, 12)) __CPROVER_loop_invariant(0 <= i && i <= 4)
    a[i] = a[i];
}
