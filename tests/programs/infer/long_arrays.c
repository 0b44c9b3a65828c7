// Arrays too long for any sample or small model, with claims that only later loops make.
// flags: --infer --no-safety
// expect: doubled proved
// expect: doubled_from_one not-proved
// expect: least proved
// expect: all_even proved
// expect: grid proved
#include <assert.h>

enum { SIZE = 50000 };

void doubled(void) {
  int first[SIZE], second[SIZE];
  for (int i = 0; i < SIZE; i++)
    first[i] = i + 1;
  for (int i = 0; i < SIZE; i++)
    second[i] = first[i];
  for (int i = 0; i < SIZE; i++)
    second[i] += first[i];
  for (int i = 0; i < SIZE; i++)
    assert(second[i] == 2 * i + 2);
}

void doubled_from_one(void) {
  int first[SIZE];
  first[0] = 1;
  for (int i = 1; i < SIZE; i++)
    first[i] = 2 * i;
  for (int i = 0; i < SIZE; i++)
    assert(first[i] == 2 * i);
}

void least(void) {
  int cells[SIZE];
  int low = cells[0];
  for (int i = 1; i < SIZE; i++)
    if (cells[i] < low)
      low = cells[i];
  for (int at = 0; at < SIZE; at++)
    assert(low <= cells[at]);
}

void all_even(int count) {
  int cells[count], is_even = 1;
  for (int i = 0; i < count; i++)
    if (cells[i] % 2)
      is_even = 0;
  for (int at = 0; is_even && at < count; at++)
    assert(cells[at] % 2 == 0);
}

void grid(void) {
  int rows = 900, columns = 700, cells[rows][columns];
  for (int y = 0; y < rows; y++)
    for (int x = 0; x < columns; x++)
      cells[y][x] = 7;
  for (int y = 0; y < rows; y++)
    for (int x = 0; x < columns; x++)
      assert(cells[y][x] == 7);
}
