// A float that initialises a static integer must fit it.
// expect: too_large bug overflow
// expect: fitting proved
static const int large = (int)1e10, ticks = (int)(0.25 * 1000);

int too_large(void) { return large; }
int fitting(void) { return 1 / ticks; }
