// A signal handler, the rounding and the locale bear on more than the function that sets them.
// expect: installs unsupported
// expect: on_signal proved
// expect: trusts_count unsupported
// expect: reads_flag proved
// expect: trusts_other proved
// expect: rounds_up unsupported
// expect: adds unsupported
// expect: copies proved
// expect: localises unsupported
// expect: classifies unsupported
// expect: tests_digit proved
#include <ctype.h>
#include <fenv.h>
#include <locale.h>
#include <signal.h>
int count, other;
volatile sig_atomic_t flag;

void on_signal(int number) { count = flag = 0; }
void installs(void) { signal(SIGINT, on_signal); }
int trusts_count(void) { count = 1; return 1 / count; }
int reads_flag(void) { return flag; }
int trusts_other(void) { other = 1; return 1 / other; }

void rounds_up(void) { fesetround(FE_UPWARD); }
double adds(double x) { return x + 1; }
double copies(double x) { return x; }

void localises(void) { setlocale(LC_ALL, ""); }
int classifies(void) { return isalpha(0xe9); }
int tests_digit(void) { return isdigit('1'); }
