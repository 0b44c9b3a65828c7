// flags: --whole-program
// expect: split proved
// expect: split_outer proved
// expect: split_onto_one bug ensures
// expect: put_maybe_null bug memory
// expect: share proved
// expect: share_by_any bug division
// expect: never_called bug memory
// expect: count_marks proved
// expect: entry proved
#include <stddef.h>

//@ ensures *high == value / 256 && *low == value % 256;
static void split(unsigned value, unsigned *high, unsigned *low) {
  *high = value / 256;
  *low = value % 256;
}

//@ ensures *high == value / 256;
void split_outer(unsigned value, unsigned *high, unsigned *low) { split(value, high, low); }

// One of its calls passes the same cell twice.
//@ ensures *high == value / 256;
void split_onto_one(unsigned value, unsigned *high, unsigned *low) {
  *high = value / 256;
  *low = value % 256;
}

//@ assigns *out;
void put_maybe_null(int *out) { *out = 1; }

//@ assigns \nothing;
unsigned share(unsigned total, unsigned parts) { return total / parts; }

//@ assigns \nothing;
unsigned share_by_any(unsigned total, unsigned parts) { return total / parts; }

//@ assigns *out;
void never_called(int *out) { *out = 1; }

/*@ requires \valid_read(at) && \valid(seen) && \separated(seen, at + (..));
    assigns *seen;
*/
void look(const char *at, int *seen);

// Nothing written says that the cursor stays out of `seen`.
/*@ requires \valid_read(at + (0 .. left - 1));
    assigns \nothing;
*/
void count_marks(const char *at, size_t left) {
  int seen = 0;
  /*@ loop invariant \valid_read(at + (0 .. left - 1));
      loop assigns at, left, seen;
  */
  for (; left > 0; left--, at++)
    look(at, &seen);
}

// It has no contract, so it is checked at its call alone.
int first(const int *cells) { return cells[0]; }

int entry(unsigned value) {
  unsigned high, low;
  int cell = 0;
  split_outer(value, &high, &low);
  split_onto_one(value, &high, &low);
  split_onto_one(value, &high, &high);
  put_maybe_null(&cell);
  put_maybe_null(value ? &cell : NULL);
  share(value, 3);
  share(value, value % 7 + 1);
  share_by_any(value, 3);
  share_by_any(3, value);
  return first(&cell);
}
