// Whatever may change the cells of an invariant owes it, under any name or type.
// expect: as_unsigned bug ensures
// expect: by_later_address bug ensures
// expect: by_name bug ensures
// expect: other_type proved
int level;
static unsigned *const twin = (unsigned *)&level;
//@ global invariant natural: level >= 0;
void as_unsigned(void) { *twin = -1; }

static short hidden;
//@ global invariant small: hidden < 9;
static short *const way_in = &hidden;
void by_later_address(void) { *way_in = 9; }

long cell, *current = &cell;
//@ global invariant positive: *current >= 0;
void by_name(void) { cell = -1; }

//@ requires \valid(p);
void other_type(double *p) { *p = -1; }
