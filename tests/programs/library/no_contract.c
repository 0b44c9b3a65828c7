// A library function that is passed a pointer has a contract, or the call is not modelled.
// expect: directory unsupported
// expect: declared_by_hand unsupported
// expect: locked unsupported
// expect: flags proved
// expect: with_own_contract proved
// expect: own_warning proved
// expect: own_sleep not-proved
#include <dirent.h>
#include <fcntl.h>

char *realpath(const char *, char *);

//@ requires \valid(name + (0 .. n - 1)); assigns name[0 .. n - 1];
int getlogin_r(char *name, unsigned long n);

void warn(const char *);
void sleep(unsigned);

int ticks;

void directory(void) { opendir("."); }

void declared_by_hand(void) {
  char path[2];
  realpath(".", path);
}

void locked(int descriptor) {
  char lock;
  fcntl(descriptor, F_GETLK, &lock);
}

int flags(int descriptor) { return fcntl(descriptor, F_SETFL, O_NONBLOCK); }

void with_own_contract(void) {
  char name[8];
  getlogin_r(name, sizeof name);
}

void own_warning(void) { warn("careful"); }

//@ ensures ticks == \old(ticks);
void own_sleep(void) { sleep(1); }
