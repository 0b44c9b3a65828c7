// Without its check, an operation does what the machine does.
// flags: --no-check pointer-arithmetic,null-empty
// expect: before_start proved
// expect: fetch bug memory
// expect: back_by_wrapping proved
// expect: wipe proved
#include <string.h>

//@ ensures \result == 1;
int before_start(void) {
  int a[2] = {1, 2}, *p = a - 1;
  return p[1];
}

//@ requires \valid_read(data + (0 .. 7));
char fetch(const char *data, size_t n) { return data + n < data + 8 ? data[n] : 0; }

//@ ensures \result == 1;
int back_by_wrapping(void) {
  char a[2] = {1, 2}, *p = a + 1;
  p += (size_t)-1;
  return *p;
}

//@ requires \valid(p + (0 .. n - 1));
void wipe(char *p, size_t n) { memset(p, 0, n); }
