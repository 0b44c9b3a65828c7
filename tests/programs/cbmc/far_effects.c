// A slice of bytes may spoil a _Bool, and a fresh range is apart from the globals of callees.
// expect: spoils_flag bug memory
// expect: writes_byte proved
// expect: apart_from_helper proved
// expect: not_fresh bug ensures
#include <stdbool.h>

void set_two(void *to) __CPROVER_requires(__CPROVER_is_fresh(to, 1))
    __CPROVER_assigns(__CPROVER_object_upto(to, 1)) {
  *(char *)to = 2;
}

int spoils_flag(void) {
  bool flag = false;
  set_two(&flag);
  return flag;
}

int writes_byte(void) {
  char byte = 0;
  set_two(&byte);
  return byte;
}

int table[4];

static int first(void) { return table[0]; }

int apart_from_helper(int *p) __CPROVER_requires(__CPROVER_is_fresh(p, 4) && table[0] == 0)
    __CPROVER_assigns(*p) __CPROVER_ensures(__CPROVER_return_value == 0) {
  *p = 1;
  return first();
}

int not_fresh(int *p) __CPROVER_requires(__CPROVER_w_ok(p, 4) && table[0] == 0)
    __CPROVER_assigns(*p) __CPROVER_ensures(__CPROVER_return_value == 0) {
  *p = 1;
  return first();
}
