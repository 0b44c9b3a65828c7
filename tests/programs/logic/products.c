// Products and quotients of unknowns, as flat matrices and overflow guards have them.
// expect: identity proved
// expect: identity_short_rows bug
// expect: area proved
// expect: area_too_large bug overflow
// expect: fits proved
// expect: fits_loosely bug overflow
// expect: pages proved
// expect: pages_rounded_down bug ensures
#include <limits.h>

/*@ requires 0 < n <= 50 && \valid(m + (0 .. n * n - 1));
    assigns m[0 .. n * n - 1];
    ensures \forall integer r, c; 0 <= r < n && 0 <= c < n ==> m[r * n + c] == (r == c ? 1 : 0);
*/
void identity(int *m, int n) {
  /*@ loop invariant 0 <= i <= n;
      loop invariant \forall integer r, c; 0 <= r < i && 0 <= c < n ==> m[r * n + c] == (r == c ? 1 : 0);
      loop assigns i, m[0 .. n * n - 1];
  */
  for (int i = 0; i < n; i++)
    /*@ loop invariant 0 <= j <= n;
        loop invariant \forall integer c; 0 <= c < j ==> m[i * n + c] == (i == c ? 1 : 0);
        loop assigns j, m[i * n .. i * n + n - 1];
    */
    for (int j = 0; j < n; j++)
      m[i * n + j] = i == j;
}

/*@ requires 0 <= i < n <= 50 && 0 <= j <= n && \valid(m + (0 .. n * n - 1));
    assigns m[0 .. n * n - 1];
*/
void identity_short_rows(int *m, int n, int i, int j) { m[i * n + j] = i == j; }

//@ requires 0 <= w <= most_w && 0 <= h <= most_h && most_w * most_h <= INT_MAX;
int area(int w, int h, int most_w, int most_h) { return w * h; }

//@ requires 0 <= w <= most_w && 0 <= h <= most_h + 1 && most_w * most_h <= INT_MAX;
int area_too_large(int w, int h, int most_w, int most_h) { return w * h; }

//@ requires a < 0 && b > 0; ensures \result == (a * b < INT_MIN ? 0 : a * b);
int fits(int a, int b) { return a < INT_MIN / b ? 0 : a * b; }

//@ requires a < 0 && b == 3;
int fits_loosely(int a, int b) { return a + 1 < INT_MIN / b ? 0 : a * b; }

//@ requires size > 0; ensures bytes <= \result * size < bytes + size;
unsigned pages(unsigned bytes, unsigned size) { return bytes / size + (bytes % size != 0); }

//@ requires size > 0; ensures bytes <= \result * size < bytes + size;
unsigned pages_rounded_down(unsigned bytes, unsigned size) { return bytes / size; }
