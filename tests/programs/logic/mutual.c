// Definitions in one annotation may call each other, and learn from each other that they read memory.
// expect: parity proved
// expect: parity_flipped bug ensures
// expect: first_changed bug ensures
/*@ logic boolean is_even(integer n) = n <= 0 ? \true : is_odd(n - 1);
    logic boolean is_odd(integer n) = n <= 0 ? \false : is_even(n - 1);
    logic integer first(int *p) = cell(p, 0);
    logic integer cell(int *p, integer k) = p[k];
*/

/*@ requires n >= 1 && is_odd(n);
    ensures is_even(\result);
*/
int parity(int n) { return n - 1; }

/*@ requires 1 <= n <= 9 && is_odd(n);
    ensures is_odd(\result);
*/
int parity_flipped(int n) { return n - 1; }

/*@ requires \valid(p);
    ensures first(p) == \old(first(p));
*/
void first_changed(int *p) { *p = 3; }
