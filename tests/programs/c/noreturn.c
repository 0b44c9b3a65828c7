// A function that is declared not to return must not, and its callers may count on that.
// expect: stops proved
// expect: stops_sometimes bug assert
// expect: spins proved
// expect: spins_and_returns bug assert
// expect: delegates proved
// expect: declared_between bug assert
// expect: declared_with_gnu bug assert
// expect: gives_a_value bug assert
// expect: calls_rightly proved
// expect: calls_wrongly bug assert
// expect: merely_named proved
// expect: after_gnu proved
// expect: after_standard proved
// expect: after_passing proved
// expect: after_taking bug division
// expect: after_giving bug division
// expect: after_logging bug division
// expect: declared_in_block bug assert
#include <stdlib.h>

_Noreturn void stops(int code) { exit(code); }

_Noreturn void stops_sometimes(int code) {
  if (code)
    exit(code);
}

_Noreturn void spins(void) {
  for (;;) {
  }
}

_Noreturn void spins_and_returns(int code) {
  for (;;)
    if (code == 3)
      return;
}

_Noreturn void panic(void);
_Noreturn void delegates(void) { panic(); }

void declared_between(void);
_Noreturn void declared_between(void);
void declared_between(void) {}

void declared_with_gnu(void) __attribute__((__noreturn__));
void declared_with_gnu(void) {}

_Noreturn int gives_a_value(void) { return 1; }

static _Noreturn void stops_unless_zero(int code) {
  if (code)
    exit(code);
}

int calls_rightly(int x) {
  if (x < 0)
    stops_unless_zero(x);
  return x;
}

int calls_wrongly(int x) {
  if (x <= 0)
    stops_unless_zero(x);
  return x;
}

void merely_named(int noreturn, void (*handler)(void) __attribute__((noreturn))) {}

void fail_gnu(const char *format, ...) __attribute__((noreturn));
[[noreturn]] void fail_standard(void);
typedef void (*Fatal)(void) __attribute__((noreturn));
void takes_fatal(Fatal handler);
Fatal gives_fatal(void);
Fatal passes_fatal(Fatal handler) __attribute__((noreturn));
__attribute__((deprecated("is not _Noreturn"))) void log_Noreturn(void);

#define DIVIDE_UNLESS(call) return d == 0 ? ((void)(call), 1 / d) : 0
int after_gnu(int d) { DIVIDE_UNLESS(fail_gnu("zero")); }
int after_standard(int d) { DIVIDE_UNLESS(fail_standard()); }
int after_passing(int d) { DIVIDE_UNLESS(passes_fatal(0)); }
int after_taking(int d) { DIVIDE_UNLESS(takes_fatal(0)); }
int after_giving(int d) { DIVIDE_UNLESS(gives_fatal()); }
int after_logging(int d) { DIVIDE_UNLESS(log_Noreturn()); }

void declares(void) { _Noreturn void declared_in_block(void); }
void declared_in_block(void) {}
