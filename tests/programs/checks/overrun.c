// Where a pointer may leave its array, it changes what lies behind it.
// flags: --no-check subobject,aliasing
// expect: by_index bug ensures
// expect: by_pointer bug ensures
// expect: by_library bug ensures
// expect: next_row proved
// expect: past_the_object bug memory
// expect: from_scalar bug ensures
// expect: in_loop not-proved
#include <string.h>

struct user { char name[4]; int rank; };
struct pair { int first; float second; };
int matrix[2][2];

//@ ensures \result == 0;
int by_index(void) { struct user u = {{0}, 0}; int i = 4; u.name[i] = 1; return u.rank; }
//@ ensures \result == 0;
int by_pointer(void) { struct user u = {{0}, 0}; char *p = u.name; p[4] = 1; return u.rank; }
//@ ensures \result == 0;
int by_library(void) { struct user u = {{0}, 0}; strcpy(u.name, "abcde"); return u.rank; }
//@ ensures \result == 5;
int next_row(void) { int i = 2; matrix[0][i] = 5; return matrix[1][0]; }
void past_the_object(void) { int i = 4; matrix[0][i] = 5; }
//@ ensures \result == 0;
int from_scalar(void) { struct pair p = {0, 0}; (&p.first)[1] = 1; return p.second != 0; }

//@ ensures \result == 0;
int in_loop(void) {
  struct user u = {{0}, 0};
  //@ loop invariant 0 <= i <= 5;
  for (int i = 0; i < 5; i++)
    u.name[i] = 1;
  return u.rank;
}
