// With one thread, an atomic object is a plain one whose updates wrap.
// expect: counts proved
// expect: counts_wrongly bug ensures
// expect: wraps proved
// expect: plain_overflow bug overflow
// expect: swaps proved
// expect: weak_may_fail bug ensures
// expect: locks proved
// expect: gnu_forms proved
// expect: null_object bug memory
#include <stdatomic.h>

atomic_uint users;

//@ requires users < 9; ensures users == \old(users) + 2 && \result == \old(users) + 1;
unsigned counts(void) {
  users++;
  atomic_thread_fence(memory_order_seq_cst);
  return atomic_fetch_add(&users, 1);
}

//@ requires users < 9; ensures \result == users;
unsigned counts_wrongly(void) { return atomic_fetch_add(&users, 1); }

//@ ensures \result == -2147483648;
int wraps(void) {
  atomic_int x;
  atomic_init(&x, 2147483647);
  atomic_fetch_add_explicit(&x, 1, memory_order_relaxed);
  return atomic_load(&x);
}

int plain_overflow(_Atomic int x) { return x + 1; }

//@ ensures \result == (guess == 3 ? 5 : 3);
int swaps(int guess) {
  atomic_int x = 3;
  return atomic_compare_exchange_strong(&x, &guess, 5) ? atomic_exchange(&x, 0) : guess;
}

//@ ensures \result == 1;
int weak_may_fail(void) {
  atomic_int x = 3;
  int guess = 3;
  return atomic_compare_exchange_weak(&x, &guess, 5);
}

//@ ensures \result == 1;
int locks(void) {
  atomic_flag lock = ATOMIC_FLAG_INIT;
  int before = atomic_flag_test_and_set(&lock);
  return atomic_flag_test_and_set(&lock) - before;
}

//@ ensures \result == 7;
int gnu_forms(void) {
  int x = 0, guess = 6;
  __atomic_store_n(&x, 4, __ATOMIC_RELAXED);
  __sync_fetch_and_or(&x, 2);
  __sync_synchronize();
  __atomic_compare_exchange_n(&x, &guess, 8, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
  return __atomic_sub_fetch(&x, 1, __ATOMIC_RELAXED);
}

void null_object(atomic_int *x) { atomic_store(x, 1); }
