// `allocates` and `frees` hold of loops and behaviors, and callers may rely on them.
// expect: churn proved
// expect: churn_keeps bug loop-assigns
// expect: churn_frees_more bug loop-assigns
// expect: maybe_free proved
// expect: always_free bug assigns
// expect: calls_churn proved
#include <stdlib.h>

//@ requires \freeable(kept); assigns \nothing; allocates \nothing; frees \nothing;
void churn(char *kept, int n) {
  //@ loop assigns n; loop allocates \nothing; loop frees \nothing;
  for (; n > 0; n--)
    free(malloc(4));
}

void churn_keeps(int n) {
  //@ loop assigns n; loop allocates \nothing;
  for (; n > 0; n--)
    if (!malloc(4))
      return;
}

//@ requires \freeable(kept);
void churn_frees_more(char *kept, int n) {
  //@ loop invariant kept == \null || \freeable(kept); loop frees \nothing;
  for (; n > 0; n--) {
    free(kept);
    kept = NULL;
  }
}

/*@ requires \freeable(p);
    behavior drops: assumes drop; frees p;
    behavior keeps: assumes !drop; frees \nothing; */
void maybe_free(char *p, int drop) {
  if (drop)
    free(p);
}

/*@ requires \freeable(p);
    behavior drops: assumes drop; frees p;
    behavior keeps: assumes !drop; frees \nothing; */
void always_free(char *p, int drop) { free(p); }

//@ requires \freeable(kept); allocates \nothing; ensures \freeable(kept);
void calls_churn(char *kept) { churn(kept, 9); }
