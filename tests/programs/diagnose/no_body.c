// A failure is the fault of a callee with no body only if another outcome would avoid it.
// expect: depends weak call sensor
// expect: regardless bug division
// expect: determined bug ensures
// expect: second_matters weak call sensor
// expect: overwritten weak call fill
/*@ assigns \nothing;
    ensures 0 <= \result <= 9;
*/
int sensor(void);

/*@ assigns \nothing;
    ensures \result == (x > 0 ? 1 : 0);
*/
int is_positive(int x);

//@ assigns *out;
void fill(int *out);

int depends(void) { return 90 / sensor(); }

//@ requires d >= 0;
int regardless(int d) { return sensor() / d; }

//@ ensures \result == 1;
int determined(int x) { return is_positive(x); }

//@ ensures \result < 10;
int second_matters(void) {
  int one = is_positive(1);
  return one + sensor();
}

//@ ensures \result == 1;
int overwritten(void) {
  int x = 1;
  fill(&x);
  return x;
}
