// Copying a struct passes on which of its members are unset.
// expect: into_received bug initialized
// expect: in_a_loop bug initialized
// expect: swapped_in_a_loop proved
// expect: whole_result proved
// expect: half_result bug initialized
// expect: short_string bug initialized
// expect: terminated_string proved
#include <string.h>
struct pair { int a, b; };

//@ requires \valid(out);
int into_received(struct pair *out) {
  struct pair p;
  p.a = 1;
  *out = p;
  return out->b;
}

int in_a_loop(int n) {
  struct pair kept = {1, 2};
  //@ loop invariant i >= 0;
  for (int i = 0; i < n; i++) {
    struct pair fresh;
    fresh.a = i;
    kept = fresh;
  }
  return kept.b;
}

int swapped_in_a_loop(int n) {
  struct pair x = {1, 2}, y = {3, 4};
  //@ loop invariant i >= 0;
  for (int i = 0; i < n; i++) {
    struct pair held = x;
    x = y;
    y = held;
  }
  return x.b;
}

//@ assigns \nothing; ensures \result.a == a;
struct pair make(int a, int both) {
  struct pair p;
  p.a = a;
  if (both)
    p.b = a;
  return p;
}

int whole_result(void) { return make(1, 1).b; }

int half_result(void) {
  struct pair p = make(1, 0);
  return p.b;
}

size_t short_string(void) {
  char text[4];
  text[0] = 'a';
  text[2] = 0;
  return strlen(text);
}

size_t terminated_string(void) {
  char text[4];
  text[0] = 'a';
  text[1] = 0;
  return strlen(text);
}
