// Functions that have a body in place of a contract keep to the array and the type they are given.
// expect: within proved
// expect: sorts_past bug memory
// expect: clears_past bug memory
// expect: copies_past bug memory
// expect: compares_as_other_type bug memory
// expect: copies_up_to_past not-proved
// expect: fills_past bug memory
// expect: compares_with_no_result not-proved
// expect: partial_order proved
// expect: any_order proved
// expect: typed_order proved
#include <stdlib.h>
#include <string.h>
#include <strings.h>

struct pair {
  int first[4], second[4];
};

static int any_order(const void *a, const void *b) { return 0; }
static int typed_order(const int *a, const int *b) { return 0; }

void within(void) {
  struct pair s, t;
  bzero(&s, sizeof s);
  bcopy(s.first, t.second, sizeof s.first);
  void *(*fill)(void *, int, size_t) = memset;
  fill(s.first, 0, sizeof s.first);
  qsort(s.first, 4, sizeof(int), any_order);
}

void sorts_past(void) {
  struct pair s = {0};
  qsort(s.first, 8, sizeof(int), any_order);
}

void clears_past(void) {
  struct pair s;
  bzero(s.first, sizeof s);
}

void copies_past(void) {
  struct pair s = {0}, t;
  bcopy(s.first, &t, sizeof s);
}

void compares_as_other_type(void) {
  int a[2] = {1, 2};
  qsort(a, 2, sizeof(int), (int (*)(const void *, const void *))typed_order);
}

void copies_up_to_past(void) {
  struct {
    char name[4], rest[4];
  } s;
  memccpy(s.name, "abcdefg", 0, 8);
}

void fills_past(void) {
  struct pair s;
  void *(*fill)(void *, int, size_t) = memset;
  fill(s.first, 0, sizeof s);
}

static int partial_order(const void *a, const void *b) {
  if (a == b)
    return 0;
}

void compares_with_no_result(void) {
  int a[2] = {1, 2};
  qsort(a, 2, sizeof(int), partial_order);
}
