// A computed pointer stays in its object, or just past it.
// expect: wrapping_test bug memory
// expect: length_test proved
// expect: before_start bug memory
// expect: down_to_start proved
// expect: far_element bug memory
// expect: far_member bug memory
// expect: far_in_tail bug memory
// expect: past_scalar bug memory
// expect: just_past_scalar proved
// expect: end_of proved
// expect: from_null bug memory
// expect: skip_bytes bug memory
// expect: device proved
// expect: past_last_row bug memory
// expect: last_row proved
#include <stddef.h>

struct pair { int key, value; };
struct packet { int length; char tail[]; };

//@ requires \valid_read(data + (0 .. 7));
int wrapping_test(const char *data, size_t n) { return data + n > data + 8; }

//@ requires \valid_read(data + (0 .. 7));
const char *length_test(const char *data, size_t n) { return n > 8 ? NULL : data + n; }

int before_start(void) {
  int a[2] = {1, 2}, *p = a;
  return *p--;
}

int down_to_start(void) {
  int a[2] = {1, 2}, *p = a + 2;
  int last = *--p;
  p -= 1;
  return last + *p++;
}

//@ requires \valid(a + (0 .. 3));
int *far_element(int *a) { return &a[5]; }

//@ requires \valid(a + (0 .. 3));
int *far_member(struct pair *a) { return &a[5].value; }

//@ requires \valid(p);
char *far_in_tail(struct packet *p) { return &p->tail[100]; }

void past_scalar(void) { int x, *p = &x + 2; }
void just_past_scalar(void) { int x, *p = &x + 1; }

//@ requires \valid(a + (0 .. n - 1));
int *end_of(int *a, size_t n) { return a + n; }

char *from_null(void) { char *p = NULL; return p + 1; }

//@ requires \valid((char *)p + (0 .. 3));
void *skip_bytes(void *p) { return p + 5; }

volatile unsigned *device(unsigned char i) { return (volatile unsigned *)0x4000 + i; }

struct pair table[3][2];
//@ requires i <= 3;
int past_last_row(unsigned i) { return table[i]->key; }
//@ requires i < 3;
int last_row(unsigned i) { return table[i]->key; }
