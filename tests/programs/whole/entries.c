// A recursion whose callers are known has a bug only on what they can pass.
// expect: halve unknown
// expect: divide bug division
// expect: open_to_all bug overflow
// expect: ping bug assert
#include <assert.h>

static int halve(int n, int by) { return n > 1 ? halve(n / by, by) : n; }
int passes_two(int n) { return halve(n, 2); }

static int divide(int n, int by) { return n > 1 ? divide(n / by, by - 1) : n; }
int runs_out(int n) { return divide(n, 3); }

int open_to_all(int n) { return n ? open_to_all(n - 1) : 0; }
int passes_one(void) { return open_to_all(1); }

static void pong(unsigned n);
static void ping(unsigned n) {
  assert(n != 3);
  if (n)
    pong(n - 1);
}
static void pong(unsigned n) {
  if (n)
    ping(n - 1);
}
static void serve(void) { ping(7); }
void game(void) { serve(); }
