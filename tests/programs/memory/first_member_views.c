// A struct seen through the type of its first member is still seen whole.
// expect: poked not-proved
// expect: overlaid not-proved
// expect: as_base proved
// expect: as_base_written not-proved
struct tagged { unsigned char tag; unsigned value; };
struct base { int kind; short flags; };
struct derived { struct base base; long extra; };

//@ ensures \result == 7;
unsigned poked(void) {
  struct tagged t = {1, 7};
  ((unsigned char *)&t)[4] = 9;
  return t.value;
}

//@ ensures \result == 0;
unsigned overlaid(void) {
  _Alignas(4) unsigned char raw[8] = {0};
  ((struct tagged *)raw)->value = 0xffffffff;
  return raw[5];
}

//@ ensures \result == 3;
int as_base(void) {
  struct derived d = {{3, 0}, 5};
  return ((struct base *)&d)->kind;
}

//@ ensures \result == 3;
int as_base_written(void) {
  struct derived d = {{3, 0}, 5};
  ((struct base *)&d)->kind = 4;
  return d.base.kind;
}
