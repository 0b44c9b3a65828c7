// flags: declared_otherwise_other.c
// A declaration promises no more than the definition in another file keeps.
// expect: not_volatile unsupported
// expect: not_constant unsupported
// expect: longer unsupported
// expect: no_object unsupported
// expect: alike proved
extern int ticks, start, open_ended[], table[2];
extern const int level, limit;
extern volatile int flag;

int not_volatile(void) { return ticks; }
int not_constant(void) { return level; }
int longer(void) { int *cell = table; return cell[5]; }
int no_object(void) { return start; }
int alike(void) { return (flag ^ open_ended[3]) / limit; }
