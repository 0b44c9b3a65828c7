// A pointer to a dead object may be copied, but not compared, converted or returned.
// expect: own_local bug memory
// expect: own_parameter bug memory
// expect: own_array_of_length bug memory
// expect: through_member bug memory
// expect: through_helper bug memory
// expect: past_helper proved
// expect: after_scope bug memory
// expect: after_scope_in_memory bug memory
// expect: within_scope proved
// expect: tested_after_free bug memory
// expect: number_after_free bug memory
// expect: returned_after_free bug memory
// expect: copied_after_free proved
// expect: moved_by_realloc bug memory
// expect: received proved
// expect: passed_to_test bug memory
// expect: passed_and_ignored proved
// expect: result_after_free proved
#include <stdint.h>
#include <stdlib.h>

struct holder { int *p; };

int *own_local(void) { int x = 0; return &x; }
int *own_parameter(int x, int *other) { int *p = x ? &x : other; return p; }
int *own_array_of_length(unsigned char n) { int a[n + 1]; return a; }
int *through_member(void) { int x; struct holder h = {&x}; return h.p; }

static int *first(int *a, int *b) { return a ? a : b; }
int *through_helper(void) { int x; return first(&x, NULL); }
int *past_helper(int *p) { int x = 1; return *first(&x, NULL) ? p : NULL; }

int after_scope(void) { int *p; { int x; p = &x; } return p != NULL; }
int after_scope_in_memory(void) { struct holder h; { int x; h.p = &x; } return !h.p; }
int within_scope(void) { int *p; { int x; p = &x; if (!p) return 1; } p = NULL; return !p; }

//@ requires \freeable(p);
int tested_after_free(char *p) { free(p); return p ? 1 : 0; }
//@ requires \freeable(p);
uintptr_t number_after_free(char *p) { free(p); return (uintptr_t)p; }
//@ requires \freeable(p);
char *returned_after_free(char *p) { free(p); return p; }
//@ requires \freeable(p);
void copied_after_free(char *p) { void *copies[1]; free(p); copies[0] = p; }

int moved_by_realloc(void) {
  char *p = malloc(4), *q = p ? realloc(p, 8) : NULL;
  return q && q != p;
}

int received(int *a, int *b) { free(malloc(1)); return a == b; }

//@ assigns \nothing;
int is_null(const void *p) { return p == NULL; }
//@ assigns \nothing;
void ignore(const void *p) { (void)p; }
int passed_to_test(void) { void *p = malloc(1); free(p); return is_null(p); }
void passed_and_ignored(void) { void *p = malloc(1); free(p); ignore(p); }

//@ assigns \nothing;
char *lookup(int key);
int result_after_free(void) { free(malloc(1)); return lookup(1) != NULL; }
