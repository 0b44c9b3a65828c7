// A set comprehension as a frame, as a range of valid cells and as a value.
// expect: clear_even proved
// expect: clear_odd bug assigns
// expect: doubled proved
// expect: doubled_plus_one not-proved
/*@ requires \valid({p + k | integer k; 0 <= k < 4});
    assigns {p[k] | integer k; 0 <= k < 4 && k % 2 == 0};
*/
void clear_even(int *p) { p[0] = p[2] = 0; }

/*@ requires \valid(p + (0 .. 3));
    assigns {p[k] | integer k; 0 <= k < 4 && k % 2 == 0};
*/
void clear_odd(int *p) { p[0] = p[3] = 0; }

//@ ensures \result \in {2 * k | integer k; 0 <= k < 256};
int doubled(unsigned char x) { return x + x; }

//@ ensures \result \in {2 * k | integer k; 0 <= k < 256};
int doubled_plus_one(unsigned char x) { return x + x + 1; }
