// Where compilers may differ, each way is a path, and nothing defined is called a bug.
// expect: carries_out bug ensures
// expect: counts_on proved
// expect: widened_first proved
// expect: all_ones bug ensures
// expect: chosen_ones bug ensures
// expect: shifts_far bug shift
// expect: narrow_field proved
// expect: two_entries proved
// expect: four_entries proved
// expect: first_entry bug ensures
// expect: last_of_four bug ensures
// expect: within_entry bug assert
// expect: overridden unsupported
// expect: wide_enumerator unsupported
// expect: wide_in_contract unsupported
// expect: chooses_by_const unsupported
// expect: chooses_by_literal proved
struct clock { unsigned long long ticks : 48, flags : 16; };

//@ requires c.ticks > 0; ensures \result > 0;
unsigned long long carries_out(struct clock c) { return c.ticks * 2; }
//@ requires c.ticks < 1000; ensures \result == c.ticks + 1;
unsigned long long counts_on(struct clock c) { c.ticks++; return c.ticks; }
//@ ensures \result == c.ticks + 1;
unsigned long long widened_first(struct clock c) { return c.ticks + 1ULL; }
//@ ensures \result == 0;
int all_ones(struct clock c) { return c.ticks == -1; }
//@ ensures \result == 0xffffffffffffffff;
unsigned long long chosen_ones(struct clock c) { return 0 ? c.ticks : -1; }
unsigned long long shifts_far(struct clock c) { return c.ticks >> 50; }
//@ ensures \result == c.flags + 1;
int narrow_field(struct clock c) { return c.flags + 1; }

//@ ensures \result == 3;
int two_entries(void) { int n = 1; struct { int a, b; } s = {n++, n++}; return s.a + s.b; }
//@ ensures \result == 6;
int four_entries(void) { int n = 0, a[] = {n++, n++, 0, n++, n++}; return a[0] + a[1] + a[3] + a[4]; }
//@ ensures \result == 0;
int first_entry(void) { int n = 0, a[] = {n++, n++}; return a[0]; }
//@ ensures \result != 0;
int last_of_four(void) { int n = 0, a[] = {n++, n++, n++, n++}; return a[3]; }
int within_entry(void) { int n = 0, a[] = {n++ + n++, 1}; return a[0]; }
int overridden(void) { int n = 0, a[1][1] = {{n++}, [0] = {2}}; return n; }

enum wide : unsigned __int128 { FAR = (unsigned __int128)1 << 64 };
int wide_enumerator(void) { return FAR > 0; }
//@ ensures FAR == 0;
void wide_in_contract(void) {}

int chooses_by_const(void) { const int n = 1; return __builtin_choose_expr(__builtin_constant_p(n), 1, 0); }
int chooses_by_literal(void) { return 1 / __builtin_choose_expr(__builtin_constant_p(3), 1, 0); }
