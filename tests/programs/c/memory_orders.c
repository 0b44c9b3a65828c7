// A load cannot release, and a store cannot acquire.
// expect: suits proved
// expect: store_acquires bug assert
// expect: load_releases bug assert
// expect: failure_releases bug assert
#include <stdatomic.h>

atomic_int flag;

int suits(int seen) {
  atomic_store_explicit(&flag, 1, memory_order_release);
  atomic_compare_exchange_strong_explicit(&flag, &seen, 2, memory_order_acq_rel,
                                          memory_order_acquire);
  return atomic_load_explicit(&flag, memory_order_acquire);
}

void store_acquires(void) { atomic_store_explicit(&flag, 1, memory_order_acquire); }

int load_releases(int x) { return __atomic_load_n(&x, __ATOMIC_RELEASE); }

int failure_releases(int seen, int order) {
  return atomic_compare_exchange_strong_explicit(&flag, &seen, 2, memory_order_seq_cst, order);
}
