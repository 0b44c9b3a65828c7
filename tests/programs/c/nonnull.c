// What `nonnull` and `returns_nonnull` promise is checked.
// expect: all_given proved
// expect: all_second_null bug memory
// expect: listed_other_null proved
// expect: listed_null bug memory
// expect: marked_other_null proved
// expect: marked_null bug memory
// expect: tested_first proved
// expect: untested bug memory
// expect: through_pointer bug memory
// expect: in_either_order proved
// expect: gives_address proved
// expect: gives_null bug memory
// expect: merely_quoted proved
// expect: declared_in_block bug memory
// expect: variadic_given proved
// expect: variadic_null bug memory
// expect: passes_on proved
// expect: passes_on_other bug memory
// expect: gives_back proved
// expect: system_given proved
// expect: system_null bug memory
static int cell;

static int all(int *a, int n, int *b) __attribute__((nonnull));
static int all(int *a, int n, int *b) { return 0; }
__attribute__((nonnull(1, 3))) static int listed(int *a, int *b, int *c) { return cell = 0; }
static int marked(int *a, int *b __attribute__((nonnull))) { return 0; }
__attribute__((deprecated("use __attribute__((nonnull))"))) static int quoted(int *a) { return 0; }

int all_given(void) { return all(&cell, 0, &cell); }
int all_second_null(void) { return all(&cell, 1, 0); }
int listed_other_null(void) { return listed(&cell, 0, &cell); }
int listed_null(void) { return listed(&cell, &cell, 0); }
int marked_other_null(void) { return marked(0, &cell); }
int marked_null(void) { return marked(&cell, 0); }
int tested_first(int *p) { return p && all(p, 0, p); }
int untested(int *p) { return all(p, 0, p); }
int merely_quoted(void) { return quoted(0); }

int through_pointer(void) {
  int (*call)(int *, int *) = marked;
  return call(&cell, 0);
}

int in_either_order(void) { return listed(&cell, 0, &cell) & cell; }

__attribute__((returns_nonnull)) int *gives_address(void) { return &cell; }

int *gives_null(int n) __attribute__((returns_nonnull));
int *gives_null(int n) { return n == 7 ? 0 : &cell; }

int declared_in_block(void) {
  int takes(int *p) __attribute__((nonnull));
  return takes(0);
}

int variadic(int n, ...) __attribute__((nonnull));
int variadic_given(void) { return variadic(0, &cell, 0); }
int variadic_null(void) { return variadic(0, &cell, (int *)0); }

__attribute__((nonnull(1))) int passes_on(int *p, int *q) { return marked(q, p); }
__attribute__((nonnull(1))) int passes_on_other(int *p, int *q) { return marked(p, q); }
__attribute__((nonnull, returns_nonnull)) int *gives_back(int *p) { return p; }

#include "nonnull_system.h"
int system_given(void) { return erase("none"); }
int system_null(void) { return erase(0); }
