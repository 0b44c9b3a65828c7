// A loop with no annotation and a small, constant number of turns is unrolled.
// expect: parity proved
// expect: one_too_far bug memory
// expect: table proved
// expect: halves proved
// expect: early_exit proved
// expect: early_exit_wrong bug ensures
// expect: skips_a_step not-proved
// expect: too_many weak loop
// expect: leaves_count_alone proved
// expect: continues_after_write not-proved

//@ ensures \result <= 1;
unsigned parity(unsigned char byte) {
  unsigned bits[8], sum = 0;
  for (int i = 0; i < 8; i++)
    bits[i] = byte >> i & 1;
  for (int i = 7; i >= 0; i--)
    sum = (sum + bits[i]) % 2;
  return sum;
}

void one_too_far(void) {
  int cells[40];
  for (int i = 0; i <= 40; i += 2)
    cells[i] = i;
}

//@ ensures \result == 6;
int table(void) {
  int product[3][4];
  for (int row = 0; row < 3; row++)
    for (int column = 0; column < 4; column++)
      product[row][column] = row * column;
  return product[2][3];
}

//@ ensures \result == 8;
int halves(void) {
  int count = 0;
  unsigned mask = 128;
  do {
    count++;
    mask >>= 1;
  } while (mask);
  return count;
}

//@ requires \valid_read(t + (0 .. 4)); ensures \result == 5 || t[\result] == 0;
int early_exit(const int *t) {
  int i = 0;
  while (i < 5 && t[i])
    i++;
  return i;
}

//@ requires \valid_read(t + (0 .. 4)); ensures \result < 5;
int early_exit_wrong(const int *t) {
  int i = 0;
  while (i < 5 && t[i])
    i++;
  return i;
}

// The counter says three turns, but the loop may take any number.
//@ ensures \result <= 3;
unsigned skips_a_step(unsigned waits) {
  unsigned turns = 0;
  for (int i = 0; i < 3; turns++)
    if (turns >= waits)
      i++;
  return turns;
}

//@ ensures \result == 100000;
int too_many(void) {
  int sum = 0;
  for (int i = 0; i < 100000; i++)
    sum = i + 1;
  return sum;
}

//@ requires \valid(hits) && *hits == 0; ensures \result == 0 ==> *hits == 0;
int leaves_count_alone(unsigned n, int *hits) {
  for (; n > 0; n--)
    if (n % 7 == 0) {
      *hits = 1;
      return 1;
    }
  return 0;
}

//@ requires \valid(hits) && *hits == 0; ensures \result == 0 ==> *hits == 0;
int continues_after_write(unsigned n, int *hits) {
  for (; n > 0; n--)
    if (n % 7 == 0) {
      *hits = 1;
      if (n > 7)
        continue;
      if (n > 0)
        continue;
      return 1;
    }
  return 0;
}
