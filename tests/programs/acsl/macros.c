// Macros expand in annotations as they stand at that line, and `assert` stays a keyword.
// expect: within proved
// expect: after_redefinition bug ensures
// expect: quantified proved
#include <assert.h>
#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

#define SIZE 4
#define BETWEEN(x, low, high) ((low) <= (x) && (x) <= (high))
#define READABLE(p, n) \valid_read((p) + (0 .. (n) - 1))

/*@ requires p != NULL && x < INT_MAX;
    ensures \result == true <==> BETWEEN(x, 0, SIZE);
*/
bool within(int *p, int x) {
  //@ assert (x + 1 <= INT_MAX);
  return 0 <= x && x <= 4;
}

#undef SIZE
#define SIZE 5

//@ ensures \result == true <==> BETWEEN(x, 0, SIZE);
bool after_redefinition(int x) { return 0 <= x && x <= 4; }

//@ requires READABLE(p, SIZE);
int quantified(const int *p) { return p[4]; }
