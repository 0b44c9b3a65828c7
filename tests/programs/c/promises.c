// What attributes promise of results and arguments is checked.
// expect: assumes_rightly proved
// expect: assumes_wrongly bug assert
// expect: assumes_in_brackets bug assert
// expect: assumes_in_pieces unsupported
// expect: obtain proved
// expect: obtain_cells proved
// expect: recycle bug memory
// expect: echo bug memory
// expect: too_small bug memory
// expect: aligned_cell proved
// expect: misaligned_cell bug memory
// expect: third proved
// expect: fourth bug memory
// expect: gives_three proved
// expect: gives_two bug memory
// expect: gives_null bug memory
// expect: gives_enough proved
// expect: gives_too_few bug memory
#include <stdlib.h>
#define ASSUME(condition) __attribute__((assume(condition)))
#define WITH(...) __attribute__((__VA_ARGS__))

//@ requires n > 5;
int assumes_rightly(int n) { ASSUME(n > 0); [[gnu::assume(n != ')' || n > 1)]]; return n; }
int assumes_wrongly(int n) { ASSUME(n > 0); return n; }
int assumes_in_brackets(int n) { [[gnu::assume(n > 0)]]; return n; }
int assumes_in_pieces(int n) { WITH(assume(n > 0)); return n; }

WITH(malloc, alloc_size(1), returns_nonnull) void *obtain(size_t size) {
  void *block = malloc(size);
  size = 0;
  if (!block)
    abort();
  return block;
}

WITH(malloc, alloc_size(1, 2)) void *obtain_cells(size_t n, size_t size) { return calloc(n, size); }

static _Alignas(16) char pool[32];
WITH(malloc) char *recycle(void) { return pool; }
//@ requires \valid(p);
WITH(malloc) int *echo(int *p) { return p; }
WITH(alloc_size(1)) void *too_small(unsigned size) { return malloc(size / 2); }
WITH(assume_aligned(16)) char *aligned_cell(void) { return pool + 16; }
WITH(assume_aligned(16)) char *misaligned_cell(void) { return pool + 4; }

//@ assigns \nothing;
int third(const int a[static 3]) { return a[2]; }
int fourth(const int a[static 3]) { return a[3]; }
int gives_three(void) { int a[3] = {0}; return third(a); }
int gives_two(void) { int a[3] = {0}; return third(a + 1); }
int gives_null(void) { return third(0); }

static void ignore(int n, char a[const static n + 1]) {}
void gives_enough(void) { char a[4]; ignore(3, a); }
void gives_too_few(void) { char a[4]; ignore(4, a); }
