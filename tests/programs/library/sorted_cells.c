// qsort moves unset members along with the rest.
// expect: member_set_in_one not-proved
// expect: member_set_in_all proved
#include <stdlib.h>

struct pair {
  int key, value;
};

static int any_order(const void *a, const void *b) { return 0; }

int member_set_in_one(void) {
  struct pair pairs[2];
  pairs[0].key = pairs[0].value = pairs[1].key = 1;
  qsort(pairs, 2, sizeof *pairs, any_order);
  return pairs[0].value;
}

int member_set_in_all(void) {
  struct pair pairs[2];
  pairs[0].key = pairs[1].key = 1;
  qsort(pairs, 2, sizeof *pairs, any_order);
  return pairs[0].key;
}
