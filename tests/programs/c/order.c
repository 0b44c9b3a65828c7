// Where C leaves the order open, every order must meet the contract.
// expect: sum_any_order proved
// expect: three_in_order bug ensures
// expect: index_and_call bug ensures
// expect: pure_calls proved
// expect: compound_after_call proved
// expect: stepped_twice bug assert
// expect: stepped_and_used bug assert
// expect: copy_step proved
// expect: between_two_reads bug ensures
// expect: every_interleaving proved
static int position;

static int next(void) { return position++; }
static int square(int x) { return x * x; }

/*@ requires position == 0;
    ensures \result == 3; */
int sum_any_order(void) { return next() + next() + next(); }

/*@ requires position == 0;
    ensures \result != 102; */
int three_in_order(void) { return 100 * next() + 10 * next() + next(); }

/*@ requires position == 0;
    ensures \result == 0; */
int index_and_call(void) {
  int a[2] = {5, 5};
  a[position] = next();
  return a[0];
}

/*@ requires position == 3;
    ensures \result == 16; */
int pure_calls(void) { return square(position) + square(2) + position; }

/*@ requires position == 1;
    ensures position == 3; */
void compound_after_call(void) { position += next(); }

//@ requires i == 0;
int stepped_twice(int i) {
  i = i++;
  return i;
}

//@ requires i == 0;
void stepped_and_used(int i) {
  int a[2];
  a[i] = i++;
}

/*@ requires \valid(to) && \valid_read(from);
    ensures *to == \old(*from); */
void copy_step(int *to, const int *from) { *to++ = *from++; }

/*@ requires position == 0;
    ensures \result != 1; */
int between_two_reads(void) {
  int table[2][2] = {{0, 0}, {1, 0}};
  return table[position][position] + 0 * next();
}

/*@ requires position == 0;
    ensures 2 <= \result <= 5; */
int every_interleaving(void) {
  int table[2][2] = {{2, 3}, {4, 5}};
  return table[position][position] + next();
}
