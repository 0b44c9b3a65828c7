// flags: passing_other.c
// A call must pass what the definition takes, whatever declaration the caller sees.
// expect: passes_promoted proved
// expect: passes_narrow unsupported
// expect: passes_real unsupported
// expect: passes_too_many unsupported
// expect: passes_to_library unsupported
// expect: sees_other_prototype unsupported
// expect: through_cast unsupported
// expect: calls_twin proved
// expect: calls_rival unsupported
// expect: trusts_pointer bug assert
// expect: stops_by_pointer proved
// expect: counts_atomically bug memory
// expect: assumes_effect unsupported
// expect: sees_const bug division
// expect: sees_literal proved
long labs();
static int old(c, f, n) char c; float f; long n; { return c; }
int passes_promoted(void) { return old('a', 1.0f, 2L); }
int passes_narrow(void) { return old('a', 1.0f, 2); }
int passes_real(void) { return old(0.5, 1.0f, 2L); }
int passes_too_many(void) { return old('a', 1.0f, 2L, 3); }
long passes_to_library(void) { return labs(-1); }

int is_negative(int n);
int sees_other_prototype(void) { return is_negative(-1); }

static int wide(long n) { return n < 0; }
int through_cast(void) {
  int (*call)(int) = (int (*)(int))wide;
  //@ calls wide;
  return call(-1);
}

inline int twin(void) { return 1; }
inline int rival(void) { return 1; }
int calls_twin(void) { return 1 / twin(); }
int calls_rival(void) { return 1 / rival(); }

typedef void (*Stopper)(void) __attribute__((noreturn));
static void goes_on(void) {}
static void stops(void) { __builtin_trap(); }
void trusts_pointer(void) { ((Stopper)goes_on)(); }
void stops_by_pointer(void) { ((Stopper)stops)(); }

int counts_atomically(int *p) { return __sync_fetch_and_add(p, 1); }
int assumes_effect(int n) { __builtin_assume(n = 1); return 1 / n; }
int sees_const(void) { static const int n = 2; return 1 / __builtin_constant_p(n + 1); }
int sees_literal(void) { const int n = 2; return 1 / __builtin_constant_p(sizeof n + 1); }
