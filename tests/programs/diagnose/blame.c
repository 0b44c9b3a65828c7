// Right code under contracts that say too little. The blame goes to what must be mended.
// expect: twice_at_least proved
// expect: exactly proved
// expect: quadruple weak call twice_at_least
// expect: total weak call twice_at_least
// expect: fill_ones weak loop
// expect: alternate weak loop
// expect: through_helper weak loop
// expect: keeps_other weak call reset
/*@ requires 0 <= x <= 1000;
    assigns \nothing;
    ensures 2 * x <= \result <= 1000000;
*/
int twice_at_least(int x) { return 2 * x; }

/*@ requires 0 <= x <= 1000000;
    assigns \nothing;
    ensures \result == 2 * x;
*/
int exactly(int x) { return 2 * x; }

//@ requires 0 <= x <= 1000; ensures \result == 4 * x;
int quadruple(int x) { return exactly(twice_at_least(x)); }

//@ requires 0 <= n <= 1000; ensures \result == 2 * n;
int total(int n) {
  int sum = 0;
  //@ loop invariant 0 <= i <= n && sum == 2 * i;
  for (int i = 0; i < n; i++)
    sum += twice_at_least(1);
  return sum;
}

/*@ requires n >= 0 && \valid(t + (0 .. n - 1));
    ensures \forall integer k; 0 <= k < n ==> t[k] == 1;
*/
void fill_ones(char *t, int n) {
  //@ loop invariant 0 <= i <= n;
  for (int i = 0; i < n; i++)
    t[i] = 1;
}

// The invariant is true, and not inductive.
void alternate(unsigned n) {
  int x = 0;
  //@ loop invariant -1 <= x <= 1 && x != -1;
  for (int step = 1; n > 0; n--) {
    x += step;
    step = step > 0 ? -1 : 1;
  }
}

static unsigned count_up(unsigned n) {
  unsigned i = 0;
  while (i < n)
    i++;
  return i;
}

//@ ensures \result == n;
unsigned through_helper(unsigned n) { return count_up(n); }

/*@ requires \valid(t + (0 .. 1));
    assigns t[0 .. 1];
*/
void reset(int *t) { t[0] = 0; }

//@ ensures \result == 7;
int keeps_other(void) {
  int pair[2] = {3, 7};
  reset(pair);
  return pair[1];
}
