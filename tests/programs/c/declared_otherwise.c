// flags: declared_otherwise_other.c
// A declaration promises no more than the definition in another file keeps.
// expect: not_volatile unsupported
// expect: not_constant unsupported
// expect: longer unsupported
// expect: no_object unsupported
// expect: more_aligned unsupported
// expect: not_per_thread unsupported
// expect: not_variadic unsupported
// expect: stored_alike proved
// expect: alike proved
extern int ticks, start, open_ended[], table[2];
extern const int level, limit;
extern volatile int flag;

int not_volatile(void) { return ticks; }
int not_constant(void) { return level; }
int longer(void) { int *cell = table; return cell[5]; }
int no_object(void) { return start; }
int alike(void) { return (flag ^ open_ended[3]) / limit; }

extern _Alignas(16) char loose[8], tight[8];
extern int own;
extern _Thread_local int also_own;
int first(int), also_first(int, ...);

int more_aligned(void) { return loose[0]; }
int not_per_thread(void) { return own; }
int not_variadic(void) { return first(1); }
int stored_alike(void) { return tight[0] ^ also_own ^ also_first(1); }
