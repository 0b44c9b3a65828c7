// Memory with no declared type has that of the last store, and a _Bool holds 0 or 1.
// expect: punned bug memory
// expect: punned_in_part bug memory
// expect: punned_on_one_path bug memory
// expect: punned_after_loop bug memory
// expect: punned_after_call bug memory
// expect: punned_storage bug memory
// expect: reused proved
// expect: reused_by_path proved
// expect: reused_by_call proved
// expect: reused_by_copy proved
// expect: reused_by_attribute proved
// expect: side_by_side proved
// expect: two_received proved
// expect: main bug memory
// expect: flag_in_characters bug memory
// expect: flag_stored proved
// expect: unsequenced_views bug
// expect: unsequenced_cast bug
// expect: sequenced_apart proved
#include <stdlib.h>
#include <string.h>

static void *fresh(void) { void *p = calloc(1, 16); if (!p) abort(); return p; }
typedef int __attribute__((may_alias)) any_int;

int punned(void) { void *p = fresh(); *(float *)p = 1; return *(int *)p; }
int punned_in_part(void) { void *p = fresh(); ((short *)p)[1] = 1; return *(int *)p; }
int punned_on_one_path(int c) { void *p = fresh(); if (c) *(short *)p = 1; return *(int *)p; }
int punned_after_loop(void) {
  short *p = fresh();
  /*@ loop invariant 0 <= i <= 2;
      loop assigns i, p[0 .. 1]; */
  for (int i = 0; i < 2; i++) p[i] = 1;
  return *(int *)p;
}
/*@ requires \valid(p);
    assigns *p; */
void set(short *p) { *p = 1; }
int punned_after_call(void) { void *p = fresh(); set(p); return *(int *)p; }
int punned_storage(void) { _Alignas(4) char b[4] = {0}; *(short *)b = 1; return *(int *)b; }

int reused(void) { void *p = fresh(); *(float *)p = 1; *(int *)p = 2; return *(int *)p; }
int reused_by_path(int c) {
  void *p = fresh();
  if (c) *(short *)p = 1; else *(int *)p = 2;
  return c ? *(short *)p : *(int *)p;
}
int reused_by_call(void) { void *p = fresh(); *(int *)p = 2; set(p); return *(short *)p; }
int reused_by_copy(int x) { void *p = fresh(); *(float *)p = 1; memcpy(p, &x, 4); return *(int *)p; }
float reused_by_attribute(void) { void *p = fresh(); *(any_int *)p = 0; return *(float *)p; }
//@ requires 0 <= i < 6;
int side_by_side(int i) { int *p = fresh(); *p = 1; ((short *)(p + 1))[i] = 2; return *p; }
//@ requires \valid(a) && \valid(b);
int two_received(short *a, int *b) { *(char *)b = *(char *)a; *a = 1; return *b; }

union { char text[2]; _Bool flags[2]; } both = {"a"};
int main(void) { return both.flags[0]; }
typedef _Bool __attribute__((may_alias)) any_flag;
char bytes[2];
int flag_in_characters(void) { return *(any_flag *)bytes; }
int flag_stored(int c) { *(any_flag *)bytes = c; return *(any_flag *)bytes; }

union word { short whole; unsigned char parts[4]; };
//@ requires \valid(w);
int unsequenced_views(union word *w) { return w->whole + w->parts[1]++; }
int unsequenced_cast(short x) { return x + ((unsigned char *)&x)[1]++; }
//@ requires \valid(w);
int sequenced_apart(union word *w) { return w->whole + w->parts[2]++; }
