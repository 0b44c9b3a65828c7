// GNU expressions and built-ins.
// expect: expressions proved
// expect: expressions_once bug assert
// expect: checked_add proved
// expect: checked_add_wraps bug ensures
// expect: generic proved
// expect: unreachable bug assert
// expect: cleanup proved
// expect: computed_goto unsupported
// expect: wide_float unsupported
// expect: variadic proved
#include <assert.h>
#include <stdarg.h>

#define LARGER(a, b) ({ __typeof__(a) x = (a), y = (b); x > y ? x : y; })

void expressions(void) {
  int n = 2;
  assert(LARGER(n++, 1) == 2 && n == 3);
  assert((n++ ?: 9) == 3 && n == 4 && (0 ?: 9) == 9);
  assert(__builtin_expect(n, 0) == 4 && __builtin_choose_expr(1, n, 0.5) == 4);
  assert(((unsigned __int128)1 << 100 >> 99) == 2);
}

void expressions_once(void) {
  int n = 2;
  int first = n++ ?: 9;
  assert(first == 3);
}

//@ ensures \result == (a + b > 2147483647 || a + b < -2147483648 ? 0 : a + b);
int checked_add(int a, int b) {
  int sum;
  return __builtin_add_overflow(a, b, &sum) ? 0 : sum;
}

//@ ensures \result == a + b;
int checked_add_wraps(int a, int b) {
  int sum;
  (void)__builtin_add_overflow(a, b, &sum);
  return sum;
}

typedef unsigned long word;

//@ ensures \result == 1 + b;
long generic(word w, short a, short b) {
  return _Generic(w, int: 0, word: 1, default: 2) + _Generic(&w, char *: a, default: b);
}

void unreachable(int x) {
  if (x == 3)
    __builtin_unreachable();
}

void release(int *p);

void cleanup(void) { __attribute__((cleanup(release))) int x = 0; }

void computed_goto(void) {
  void *to = &&end;
  goto *to;
end:;
}

int wide_float(_Complex double x) { return x == 0; }

int variadic(int n, ...) {
  va_list rest;
  va_start(rest, n);
  n = va_arg(rest, int);
  va_end(rest);
  return n;
}
