// Ghost code does not run, so its errors are not assumed away.
// flags: --no-safety
// expect: guarded_by_ghost not-proved
// expect: read_by_ghost not-proved
// expect: guarded_by_code proved
#include <assert.h>

void guarded_by_ghost(int z) { /*@ ghost int t = 1 / z; */ assert(z); }
void read_by_ghost(int *p) { /*@ ghost int t = *p; */ assert(p); }
void guarded_by_code(int z) { int t = 1 / z; /*@ ghost int u = 1 / z; */ assert(z); }
