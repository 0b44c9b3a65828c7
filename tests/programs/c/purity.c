// What attributes promise of effects must plainly hold, and ghost code must guard nothing.
// expect: square proved
// expect: digit proved
// expect: where proved
// expect: peek proved
// expect: sums_locally proved
// expect: larger proved
// expect: swaps_outside unsupported
// expect: swaps_global unsupported
// expect: builds_on_outside proved
// expect: keeps_across proved
// expect: counts unsupported
// expect: counts_in_helper unsupported
// expect: reads_global unsupported
// expect: reads_pointee unsupported
// expect: reads_device unsupported
// expect: gives_up unsupported
// expect: believes_both unsupported
// expect: new_node proved
// expect: remembers unsupported
// expect: ghost_reads proved
// expect: ghost_exits unsupported
// expect: ghost_waits unsupported
// expect: ghost_counts proved
#include <stdlib.h>
#define CONST __attribute__((const))
#define PURE __attribute__((pure))
int calls, *last;
volatile int port;

CONST unsigned square(unsigned n) { return n * n; }
CONST char digit(unsigned n) { static const char all[] = "0123"; const char *p = all; return p[n % 4]; }
CONST int *where(void) { return &calls; }
//@ requires \valid_read(p);
PURE int peek(const int *p) { return *p ^ calls; }
PURE int sums_locally(char a, char b) { int both[2]; both[0] = a; both[1] = b; return both[0] + both[1]; }
static void swap(int *a, int *b) { int old = *a; *a = *b; *b = old; }
CONST int larger(int a, int b) { if (a < b) swap(&a, &b); return a; }
//@ requires \valid(p);
PURE int swaps_outside(int *p) { int n = 0; swap(&n, p); return n; }
PURE int swaps_global(void) { int n = 0; swap(&n, &calls); return n; }
CONST int outside(int n);
CONST int builds_on_outside(int n) { return outside(n); }
//@ ensures calls == \old(calls);
void keeps_across(void) { outside(1); }

PURE int counts(void) { return calls = 1; }
static void note(void) { calls = 1; }
int counts_in_helper(void) PURE;
int counts_in_helper(void) { note(); return 0; }
CONST int reads_global(void) { return calls; }
//@ requires \valid_read(p);
[[gnu::const]] int reads_pointee(const int *p) { return *p; }
CONST int reads_device(void) { return port; }
PURE int gives_up(int n) { if (n == 0) abort(); return n; }
//@ assigns calls; ensures calls == 1;
PURE int contradicts(void);
int believes_both(void) { contradicts(); return 1 / calls; }

struct node { struct node *next; int key; };
__attribute__((malloc)) struct node *new_node(int key) {
  struct node *node = malloc(sizeof *node);
  if (node)
    *node = (struct node){NULL, key};
  return node;
}
__attribute__((malloc)) int *remembers(void) { return last = malloc(sizeof(int)); }

static int same(int n) { return n; }
static int positive(int n) { if (n <= 0) exit(1); return n; }
static int wait(int n) { while (n == 0) {} return n; }
static int count_down(int n) { /*@ loop variant n; */ while (n > 0) n--; return n; }
void ghost_reads(int n) { /*@ ghost int seen = same(n); */ }
int ghost_exits(int n) { /*@ ghost int seen = positive(n); */ return 1 / n; }
int ghost_waits(int n) { /*@ ghost int seen = wait(n); */ return 1 / n; }
void ghost_counts(int n) { /*@ ghost int seen = count_down(n); */ }
