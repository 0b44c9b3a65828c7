// Each call of a variadic function must pass what it reads, at the type that it reads.
// expect: adds_three proved
// expect: adds_wrongly bug ensures
// expect: too_few bug memory
// expect: wrong_width bug memory
// expect: wrong_sign bug memory
// expect: other_sign proved
// expect: mixed proved
// expect: largest proved
// expect: calls_largest proved
// expect: calls_largest_short bug memory
// expect: trusts_arguments bug division
// expect: next_int proved
// expect: passes_on proved
// expect: passes_on_too_few bug memory
// expect: passes_twice bug assert
// expect: passes_copy proved
// expect: passes_pointer proved
// expect: never_ended bug assert
// expect: used_after_end bug assert
// expect: started_twice bug assert
// expect: wrong_anchor bug assert
// expect: in_any_order not-proved
// expect: in_any_order_through_calls not-proved
// expect: global_list unsupported
#include <stdarg.h>

static int sum(int count, ...) {
  va_list list;
  va_start(list, count);
  int total = 0;
  for (int i = 0; i < count; i++)
    total += va_arg(list, int);
  va_end(list);
  return total;
}

//@ ensures \result == a + 5;
int adds_three(short a) { return sum(3, a, 2, 3); }
//@ ensures \result == a + 5;
int adds_wrongly(short a) { return sum(2, a, 2, 3); }
int too_few(void) { return sum(3, 1, 2); }
int wrong_width(void) { return sum(1, 1L); }
int wrong_sign(unsigned u) { return sum(1, u); }
//@ requires u < 9; ensures \result == u;
int other_sign(unsigned u) { return sum(1, u); }

static void store(int unused, ...) {
  va_list list;
  va_start(list, unused);
  long *to = va_arg(list, long *);
  if (va_arg(list, double) > 1)
    *to = va_arg(list, long);
  va_end(list);
}

//@ ensures \result == 7;
long mixed(void) {
  long x = 0;
  store(0, &x, 1.5f, 7L);
  return x;
}

//@ assigns \nothing; ensures \result >= 0;
int largest(int count, ...) {
  va_list list;
  va_start(list, count);
  int best = 0;
  /*@ loop invariant best >= 0 && 0 <= i; loop assigns i, best; */
  for (int i = 0; i < count; i++) {
    int next = va_arg(list, int);
    best = next > best ? next : best;
  }
  va_end(list);
  return best;
}

//@ assigns \nothing; ensures \result >= 0;
int calls_largest(int a) { return largest(2, a, 4); }
int calls_largest_short(int a) { return largest(2, a); }

int trusts_arguments(int n, ...) {
  va_list list;
  va_start(list, n);
  n = va_arg(list, unsigned);
  va_end(list);
  return 1 / n;
}

//@ assigns \nothing;
int next_int(va_list list) { return va_arg(list, int); }
static int next_through(va_list *list) { return va_arg(*list, int); }

enum Way { ONCE, TWICE, COPY, POINTER };

static int forward(enum Way way, ...) {
  va_list list, copy;
  va_start(list, way);
  if (way == TWICE)
    next_int(list);
  if (way == COPY) {
    va_copy(copy, list);
    next_int(copy);
    va_end(copy);
  }
  if (way == POINTER)
    next_through(&list);
  int result = next_int(list);
  va_end(list);
  return result;
}

//@ ensures \result == 4;
int passes_on(void) { return forward(ONCE, 4); }
int passes_on_too_few(void) { return forward(ONCE); }
int passes_twice(void) { return forward(TWICE, 4, 5); }
//@ ensures \result == 4;
int passes_copy(void) { return forward(COPY, 4); }
//@ ensures \result == 5;
int passes_pointer(void) { return forward(POINTER, 4, 5); }

void never_ended(int n, ...) {
  va_list list;
  va_start(list, n);
  if (n)
    return;
  va_end(list);
}

int used_after_end(int n, ...) {
  va_list list;
  va_start(list, n);
  va_end(list);
  return va_arg(list, int);
}

void started_twice(int n, ...) {
  va_list list;
  va_start(list, n);
  va_start(list, n);
  va_end(list);
}

void wrong_anchor(int first, int last, ...) {
  va_list list;
  va_start(list, first);
  va_end(list);
}

static int difference(int through_calls, ...) {
  va_list list;
  va_start(list, through_calls);
  int result = through_calls ? next_through(&list) - next_through(&list)
                             : va_arg(list, int) - va_arg(list, int);
  va_end(list);
  return result;
}

//@ ensures \result == 1;
int in_any_order(void) { return difference(0, 2, 1); }
//@ ensures \result == 1;
int in_any_order_through_calls(void) { return difference(1, 2, 1); }

va_list shared;
int global_list(void) { return va_arg(shared, int); }
