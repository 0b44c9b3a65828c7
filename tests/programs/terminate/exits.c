// `exits` speaks of leaving through exit(), and `ensures` of returning.
// expect: checked proved
// expect: wrong_status bug ensures
// expect: never_exits bug ensures
#include <stdlib.h>

/*@ terminates \true;
    ensures \result >= 0;
    exits x < 0 && \exit_status == 2;
*/
int checked(int x) {
  if (x < 0)
    exit(2);
  return x;
}

//@ exits \exit_status == 2;
void wrong_status(int x) {
  if (x < 0)
    exit(1);
}

//@ exits \false;
int never_exits(int x) { return checked(x); }
