// A received va_list is spent by a callee that reads it, and a pointer in one keeps its array.
// expect: read_twice bug assert
// expect: print_twice bug assert
// expect: read_after_callee bug assert
// expect: peek_twice proved
// expect: take_by_pointer proved
// expect: overrun_by_list bug memory
// expect: inside_by_list proved
#include <stdarg.h>
#include <stdio.h>

static int take(va_list list) { return va_arg(list, int); }
static void say(va_list list) { vprintf("%d", list); }
static int take_next(va_list *list) { return va_arg(*list, int); }

static int peek(va_list list) {
  va_list copy;
  va_copy(copy, list);
  int value = va_arg(copy, int);
  va_end(copy);
  return value;
}

int read_twice(va_list list) { int first = take(list); return first == take(list); }
void print_twice(va_list list) { say(list); say(list); }
int read_after_callee(va_list list) { take(list); return va_arg(list, int); }
int peek_twice(va_list list) { peek(list); peek(list); return take(list); }
int take_by_pointer(va_list *list) { take_next(list); return take_next(list); }

static void set_at(int index, ...) {
  va_list list;
  va_start(list, index);
  va_arg(list, int *)[index] = 1;
  va_end(list);
}

struct halves { int low[2], high[2]; };
void overrun_by_list(void) { struct halves h; set_at(2, h.low); }
void inside_by_list(void) { struct halves h; set_at(1, h.low); }
