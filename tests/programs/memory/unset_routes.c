// Each way by which the address of an unset cell can reach a read.
// expect: by_argument bug initialized
// expect: by_result bug initialized
// expect: by_choice bug initialized
// expect: by_number not-proved
// expect: by_static not-proved
// expect: set_first proved
// expect: beside_a_call not-proved

/*@ requires \valid_read(p);
    assigns \nothing;
*/
int peek(const int *p) { return *p; }

static int *same(int *p) { return p; }

int by_argument(void) {
  int x;
  return peek(&x);
}

int by_result(void) {
  int x;
  return *same(&x);
}

int by_choice(int c) {
  int x, y = 0;
  return peek(c ? &x : &y);
}

int set_first(void) {
  int x = 1;
  return peek(same(&x));
}

void elsewhere(int *p);

int beside_a_call(void) {
  int x, y = 0;
  int *p = &x;
  elsewhere(&y);
  return *p;
}

//@ requires \valid_read((int *)address); assigns \nothing;
int peek_at(unsigned long address) { return *(int *)address; }

int by_number(void) {
  int x;
  return peek_at((unsigned long)&x);
}

static int *watched;

//@ requires \valid_read(watched); assigns \nothing;
int peek_watched(void) { return *watched; }

int by_static(void) {
  int x;
  watched = &x;
  return peek_watched();
}
