// A function that must terminate may call only what does.
// expect: calls_endless not-proved
// expect: calls_finite proved
// expect: calls_within_condition proved
// expect: calls_outside_condition not-proved
int endless(void) { return endless(); }

//@ terminates \true;
int calls_endless(void) { return endless(); }

//@ terminates n >= 0; decreases n; assigns \nothing;
int down(int n);

//@ terminates \true; decreases n; assigns \nothing;
unsigned finite(unsigned n) { return n ? finite(n - 1) : 0; }

//@ terminates \true;
unsigned calls_finite(void) { return finite(3); }

//@ terminates n > 0;
int calls_within_condition(int n) { return down(n); }

//@ terminates n > -2;
int calls_outside_condition(int n) { return down(n); }
