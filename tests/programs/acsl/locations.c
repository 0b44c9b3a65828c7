// Locations that are computed, and questions about addresses.
// expect: one_of proved
// expect: the_other bug assigns
// expect: caller proved
// expect: by_name proved
// expect: by_function proved
// expect: past_function bug assigns
// expect: in_both proved
// expect: in_one bug assigns
// expect: aligned proved
// expect: misaligned not-proved
// expect: just_past proved
// expect: far_past not-proved
// expect: own_cells proved
// expect: past_own_cells bug requires
// flags: --timeout 0.3
static int left, right;
int table[8];
//@ logic set<int> head(int *p, integer n) = p[0 .. n - 1];

//@ assigns c ? left : right;
void one_of(int c) { if (c) left = 1; else right = 1; }
//@ assigns c ? left : right;
void the_other(int c) { if (c) right = 1; }
//@ ensures right == \old(right);
void caller(void) { one_of(1); }
//@ requires 0 <= i < 7; assigns \let next = i + 1; table[next];
void by_name(int i) { table[i + 1] = 0; }
//@ requires \valid(p + (0 .. 2)); assigns head(p, 2);
void by_function(int *p) { p[1] = 0; }
//@ requires \valid(p + (0 .. 2)); assigns head(p, 2);
void past_function(int *p) { p[2] = 0; }
//@ assigns \inter(table[0 .. 4], table[3 .. 7]);
void in_both(void) { table[4] = 0; }
//@ assigns \inter(table[0 .. 4], table[3 .. 7]);
void in_one(void) { table[5] = 0; }

//@ ensures \aligned(\result, alignof(int));
int *aligned(void) { return table + 1; }
//@ ensures \aligned(\result, 2);
char *misaligned(void) { return (char *)table + 1; }
//@ ensures \object_pointer(table + 8);
void just_past(void) {}
//@ ensures \object_pointer(table + 9);
void far_past(void) {}

struct row { int cells[3]; };
//@ requires \valid(r.cells + (0 .. n - 1)) && \separated(&n, p); assigns \nothing;
void own_cells(struct row r, int n, int *p) {}
void past_own_cells(void) { own_cells((struct row){{0}}, 4, 0); }
