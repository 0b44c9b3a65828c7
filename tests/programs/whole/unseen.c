// A function that is not modelled may write any global, and call anything.
// flags: --whole-program
// expect: warning whole-program
// expect: limit_now bug ensures
int limit = 4;

void reset(void) { __asm__("nop" : "=r"(limit)); }

//@ ensures \result == 4;
int limit_now(void) { return limit; }
