// State machines and phases, whose invariants have cases.
// flags: --infer
// expect: handshake proved
// expect: handshake_skipped bug assert
// expect: two_speeds proved
#include <assert.h>

int __VERIFIER_nondet_int(void);
enum { IDLE = 10, GREETED = 20, KEYED = 30, OPEN = 40, CLOSING = 50 };

static void serve(int resumes, int forgets_key) {
  int state = IDLE, secrets = 0;
  while (__VERIFIER_nondet_int()) {
    if (state == IDLE) {
      secrets = resumes ? 2 : 0;
      state = GREETED;
    } else if (state == GREETED) {
      state = resumes || forgets_key ? OPEN : KEYED;
      secrets += !resumes;
    } else if (state == KEYED) {
      secrets++;
      state = OPEN;
    } else if (state == OPEN) {
      assert(secrets == 2);
      state = __VERIFIER_nondet_int() ? CLOSING : OPEN;
    } else if (state == CLOSING) {
      secrets = -1;
      state = IDLE;
    }
  }
}

void handshake(int resumes) { serve(resumes, 0); }
void handshake_skipped(int resumes) { serve(resumes, 1); }

void two_speeds(void) {
  int distance = 0;
  while (distance < 9000000)
    distance += distance < 3000000 ? 1 : 3;
  assert(distance == 9000000);
}
