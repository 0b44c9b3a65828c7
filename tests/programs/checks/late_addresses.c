// A variable's address may be taken only after the text that needs a check because of it.
// expect: unsequenced_static bug
// expect: unsequenced_initialised bug
// expect: unsequenced_local bug
// expect: sequenced_static proved
// expect: sequenced_local proved
// expect: bad_flag_in_loop bug
// expect: good_flag_in_loop proved
// expect: bad_flag_in_helper bug
// expect: good_flag_in_helper proved
static unsigned short given, listed, hidden;

//@ requires \valid(p);
int unsequenced_static(unsigned short *p) { return *p - given++; }
//@ requires \valid(p);
int unsequenced_initialised(unsigned short *p) { return *p - listed++; }
//@ requires \valid(p);
int sequenced_static(unsigned short *p) { return *p - hidden++; }
unsigned short *give(void) { return &given; }
unsigned short *list = &listed;

int unsequenced_local(void) {
  int x = 0, y = 0, last = 0, *p = &y;
  for (int i = 0; i < 2; i++, p = &x)
    last = *p - x++;
  return last;
}

int sequenced_local(void) {
  int x = 0, y = 0, last = 0, *p = &y;
  for (int i = 0; i < 2; i++)
    last = *p - x++;
  p = &x;
  return last + *p;
}

int bad_flag_in_loop(void) {
  _Bool flag = 0;
  int last = 0;
  for (int i = 0; i < 2; i++) {
    last = flag;
    *(char *)&flag = 2;
  }
  return last;
}

int good_flag_in_loop(void) {
  _Bool flag = 0;
  int last = 0;
  for (int i = 0; i < 2; i++) {
    last = flag;
    *(char *)&flag = 1;
  }
  return last;
}

static _Bool shared_flag;
static int get_flag(void) { return shared_flag; }
int bad_flag_in_helper(void) { *(char *)&shared_flag = 2; return get_flag(); }
int good_flag_in_helper(void) { *(char *)&shared_flag = 1; return get_flag(); }
