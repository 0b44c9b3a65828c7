// A call through a pointer goes to one of the functions that can reach it.
// expect: through_member proved
// expect: through_member_wrong bug ensures
// expect: through_helper proved
// expect: maybe_null bug memory
// expect: any_function proved
struct operations { int (*step)(int); };

static int up(int x) { return x + 1; }
static int down(int x) { return x - 1; }
static int twice(int (*f)(int), int x) { return (*f)(f(x)); }

//@ ensures \result == (rises ? 1 : -1);
int through_member(int rises) {
  struct operations o = {rises ? up : &down};
  return o.step(0);
}

//@ ensures \result == 1;
int through_member_wrong(int rises) {
  struct operations o = {rises ? up : &down};
  return o.step(0);
}

//@ ensures \result == 2;
int through_helper(void) { return twice(up, 0); }

int maybe_null(int rises) {
  int (*f)(int) = rises ? up : 0;
  return f(0);
}

//@ requires \valid_function(f);
int any_function(int (*f)(int)) { return f(0); }
