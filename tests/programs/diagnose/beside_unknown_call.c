// A failure is a bug only if it does not hang on what a callee with no body does.
// expect: own_write bug assigns
// expect: handed_over weak call
// expect: after_asking weak call
// expect: converted weak call scaled
int flag, mode;
void configure(int *setting);
int ask(void);

//@ assigns mode; ensures mode == 2;
void own_write(void) {
  flag = 1;
  configure(&mode);
}

//@ assigns mode;
void handed_over(void) {
  flag = 1;
  configure(&flag);
}

//@ assigns mode;
void after_asking(void) {
  if (ask())
    flag = 1;
}

//@ assigns \nothing; ensures 0 <= \result <= x;
double scaled(double x);

//@ requires n == 2; ensures \result == 1;
int converted(int n) { return scaled(n) == 2.0; }
