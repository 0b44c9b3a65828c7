// Contracts of recursive functions come from their callers and their bodies.
// flags: --infer --total --timeout 2
// expect: count proved
// expect: zeros proved
// expect: tick proved
// expect: run proved
// expect: fact proved
// expect: fill proved
// expect: is_even proved
// expect: parity proved
// expect: wrong_parity bug ensures
// expect: part proved
// expect: length proved
// expect: climb bug overflow
// expect: far not-proved
#include <string.h>

static int count(const int *a, int n, int v) { return n ? count(a, n - 1, v) + (a[n - 1] == v) : 0; }
//@ requires n >= 0 && \valid_read(a + (0 .. n - 1)); ensures 0 <= \result <= n;
int zeros(const int *a, int n) { return count(a, n, 0); }

int calls;
static void tick(int n) {
  if (n > 0) {
    calls++;
    tick(n - 1);
  }
}
//@ requires 0 <= n <= 100000; ensures calls == n;
void run(int n) {
  calls = 0;
  tick(n);
}

static int fact(int n) { return n <= 1 ? 1 : n * fact(n - 1); }
int table[13];
void fill(int n) {
  for (int i = 0; i < n && i < 13; i++)
    table[i] = fact(i);
}

static int is_odd(unsigned n);
static int is_even(unsigned n) { return n == 0 ? 1 : is_odd(n - 1); }
static int is_odd(unsigned n) { return n == 0 ? 0 : is_even(n - 1); }
//@ ensures \result == n % 2;
int parity(unsigned n) { return is_odd(n); }
//@ ensures \result == n % 2;
int wrong_parity(unsigned n) { return is_even(n); }

static size_t length(const char *s) { return *s ? 1 + length(s + 1) : 0; }
//@ requires valid_read_string(s);
size_t measure(const char *s) { return length(s); }

// Anybody may call this one, so it gets no precondition.
unsigned gcd(unsigned a, unsigned b) { return b == 0 ? a : gcd(b, a % b); }
//@ requires a > 0;
unsigned part(unsigned a, unsigned b) { return b / gcd(a, b); }

static int climb(int n, int from) { return n > 0 ? climb(n - 1, from + 1) : from; }
int low(int n) { return climb(n % 5, 0); }
int high(int n) { return climb(n % 5, 2147483645); }

// Every sample bears out a guess that is false further on.
static unsigned capped(unsigned n) { return n == 0 ? 0 : n == 70000 ? 1 : capped(n - 1) + 1; }
//@ ensures \result == n;
unsigned far(unsigned n) { return capped(n); }
