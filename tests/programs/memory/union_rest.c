// An initialiser gives a value to one member of a union, and says nothing of the rest.
// expect: beyond not-proved
// expect: beyond_nested not-proved
// expect: beyond_as_bytes not-proved
// expect: within proved
// expect: static_beyond not-proved
union pair {
  int first;
  int both[2];
};

//@ ensures \result == 0;
int beyond(void) {
  union pair u = {3};
  return u.both[1];
}

//@ ensures \result == 0;
int beyond_nested(void) {
  struct {
    int n;
    union pair u[2];
  } s = {1, {{.both = {1, 2}}, {0}}};
  return s.u[1].both[1];
}

//@ ensures \result == 0;
unsigned beyond_as_bytes(void) {
  union {
    char tag;
    unsigned word;
  } u = {0};
  return u.word;
}

//@ ensures \result == 3;
int within(void) {
  union pair u = {3}, v = {.both = {1}};
  return u.both[0] + v.both[1];
}

//@ ensures \result == 0;
int static_beyond(void) {
  static const union pair u = {3};
  return u.both[1];
}
