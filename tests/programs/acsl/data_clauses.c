// What is not modelled makes the functions that it bears on unsupported, and no others.
// expect: sets_count unsupported
// expect: sets_through_pointer unsupported
// expect: sets_limit unsupported
// expect: takes_span unsupported
// expect: takes_holder unsupported
// expect: reads_port unsupported
// expect: writes_port unsupported
// expect: unrelated proved
// expect: * not-proved
int count;
static long limit;
//@ predicate is_low = limit < 9;
//@ global invariant counted: count >= 0 && is_low;

struct span { short low, high; };
struct holder { struct span *span; };
//@ strong type invariant ordered(struct span s) = s.low <= s.high;

volatile unsigned port;
//@ ghost unsigned read_port(volatile unsigned *p);
//@ volatile port reads read_port;

void sets_count(void) { count = -1; }
//@ requires \valid(p);
void sets_through_pointer(int *p) { *p = -1; }
void sets_limit(void) { limit = 9; }
void takes_span(struct span s) {}
void takes_holder(struct holder *h) {}
unsigned reads_port(void) { return port; }
void writes_port(void) { port = 1; }
//@ requires \valid(p); ensures *p == 0;
void unrelated(double *p, int n) { *p = 0; }
