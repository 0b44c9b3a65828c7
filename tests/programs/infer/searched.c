// A search that covers every path is a proof, and one that is cut short is none.
// flags: --infer --timeout 1
// expect: collatz_of_six proved
// expect: digits proved
// expect: collatz_miscounted bug assert
// expect: ends_late not-proved
// expect: fifth_number proved
// expect: wrong_number bug assert
// expect: behind_contract weak
// expect: number proved
// expect: length proved
// expect: walk not-proved
// expect: reads_unset bug initialized
#include <assert.h>

static unsigned steps(unsigned n) {
  unsigned count = 0;
  for (; n != 1; count++)
    n = n % 2 ? 3 * n + 1 : n / 2;
  return count;
}

void collatz_of_six(void) { assert(steps(6) == 8); }
void collatz_miscounted(void) { assert(steps(6) == 9); }

void digits(unsigned char n) {
  int power = 1, rest = n;
  for (; rest >= 10; rest /= 10)
    power *= 10;
  assert(rest * power <= n);
}

// No test finds the one input with a longer run.
void ends_late(unsigned key) {
  unsigned long long turns = key * 2654435761u == 12345 ? 1ull << 40 : 3, x = 1;
  for (unsigned long long i = 0; i < turns; i++)
    x = x * x + 1;
  assert(x == 26);
}

static int number(int n) { return n < 3 ? n : number(n - 1) + number(n - 2) * number(n - 3); }
void fifth_number(void) { assert(number(5) == 8); }
void wrong_number(void) { assert(number(4) == 5); }

//@ assigns \nothing; ensures \result >= 0;
int some_number(void) { return 4; }
void behind_contract(void) {
  int sum = 0;
  for (int i = 1; i < 9; i *= 2)
    sum ^= some_number();
  assert(sum == 0);
}

static unsigned length(const char *text) { return *text ? 1 + length(text + 1) : 0; }
void measures_text(void) { assert(length("four") == 4); }

static int last(const int *cells, int n) { return n ? last(cells + 1, n - 1) : *cells; }
int reads_unset(void) {
  int cells[3];
  cells[0] = cells[1] = 0;
  return last(cells, 2);
}

// Neither a search nor an inferred precondition hides that a pointer leaves its array.
static int walk(const int *cell, int n) { return n ? walk(cell + 1, n - 1) : *cell; }
int leaves_array(unsigned key) {
  struct {
    int cells[2], next;
  } row = {{1, 2}, 3};
  return walk(row.cells, key * 2654435761u == 777777777 ? 2 : 1);
}
