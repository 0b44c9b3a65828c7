// A function or an object that is reached by a way that no call shows is proved for that way too.
// expect: at_start bug division
// expect: at_end bug division
// expect: for_assembly bug division
// expect: behind_alias bug division
// expect: caller proved
// expect: demanding unsupported
// expect: reads_aliased unsupported
static int divisor;
static int aliased = 1;
extern int alias_of_object __attribute__((alias("aliased")));

__attribute__((constructor)) static void at_start(void) { divisor = 1 / divisor; }
__attribute__((destructor)) static void at_end(void) { divisor = 1 / divisor; }
__attribute__((used)) static int for_assembly(int n) { return 1 / n; }
static int behind_alias(int n) { return 1 / n; }
int alias_of_function(int n) __attribute__((alias("behind_alias")));
static int only_called(int n) { return 1 / n; }

int caller(void) {
  divisor = 1;
  at_start();
  at_end();
  return for_assembly(1) + behind_alias(1) + only_called(1);
}

//@ requires divisor == 1;
__attribute__((destructor)) void demanding(void) { divisor = 1 / divisor; }

//@ ensures \result == 1;
int reads_aliased(void) { return aliased; }
