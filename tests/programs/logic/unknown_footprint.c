// A function of a state with neither `reads` nor axioms may read anything, of any type.
// expect: writes not-proved
// expect: calls not-proved
// expect: writes_nothing proved
/*@ axiomatic Opaque { logic integer digest{L}(short *p); } */

//@ requires digest(p) == 0 && \valid(p); ensures digest(p) == 0;
void writes(short *p) { *p = 1; }

//@ assigns *d;
void set(double *d);

//@ requires digest(p) == 0; ensures digest(p) == 0;
void calls(short *p, double *d) { set(d); }

//@ requires digest(p) == 0; ensures digest(p) == 0;
int writes_nothing(short *p) { return 0; }
