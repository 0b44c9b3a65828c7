// A construct that is not modelled has the worst effects, and hides no bug before it.
// expect: bug_before bug memory
// expect: bug_on_other_path bug division
// expect: bug_in_caller bug division
// expect: nothing_else_wrong unsupported
// expect: may_not_come_back unsupported
// expect: after_helper unsupported
// expect: never_reached unsupported
// expect: depends_on_it unsupported
// expect: in_a_loop unsupported
// expect: in_a_condition unsupported
// expect: with_helper unsupported
// expect: with_contract unsupported
// expect: uses_contract proved
// expect: counts_on_more weak call with_contract
// expect: mismatched bug overflow
// expect: wide unsupported
int ticks;

int bug_before(int i) {
  int t[2] = {0};
  int x = t[i & 3];
  __asm__("nop");
  return x;
}

int bug_on_other_path(int x) {
  if (x > 0)
    __asm__("nop");
  return 1 / x;
}

static void pause_briefly(void) { __asm__("pause"); }

int bug_in_caller(int x) {
  x = 1 / x;
  pause_briefly();
  return x;
}

//@ ensures \result == 2;
int nothing_else_wrong(void) {
  int kept = 2, changed = 0;
  __asm__("incl %0" : "+r"(changed));
  return kept;
}

int may_not_come_back(int n) {
  if (n == 0)
    __asm__("ud2");
  return 1 / n;
}

void halt(void) { __asm__("ud2"); }

int after_helper(int n) {
  if (n == 0)
    halt();
  return 1 / n;
}

int never_reached(void) {
  if (0)
    __asm__("nop");
  return 0;
}

int depends_on_it(void) {
  int changed = 0;
  __asm__("incl %0" : "+r"(changed));
  return 1 / changed;
}

int in_a_loop(int n) {
  int divisor = 1;
  while (n > 0) {
    n = n / divisor - 1;
    __asm__("incl %0" : "+r"(divisor));
  }
  return n;
}

//@ ensures \result == 1;
int in_a_condition(int x) {
  for (int i = 0; i < 2; i++)
    if (__real__(_Complex float) x > 0)
      return 1;
    else
      break;
  return 1;
}

static int first(const char *s) { return s[0]; }
static int second(const char *s) { return s[1]; }

int with_helper(void) {
  __asm__("" : : "r"(first("a")), "r"((_Complex float)1));
  return second("ab");
}

//@ ensures \result == 1;
int with_contract(void) {
  __asm__("nop");
  return 1;
}

//@ ensures \result == 1;
int uses_contract(void) { return with_contract(); }

//@ ensures ticks == \old(ticks);
void counts_on_more(void) { with_contract(); }

int takes_two();
int mismatched(int x) { return takes_two(x + 1); }
int takes_two(int a, int b) { return a < b; }

int wide(int x) {
  _Complex double z = x;
  struct { _Complex double z; int n; } both;
  both.n = 1;
  both.z = z;
  return both.n;
}
