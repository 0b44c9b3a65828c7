// What a loop or a callee uses only for itself, and arithmetic whose wrapped parts cancel.
// expect: spare_local proved
// expect: local_in_use bug loop-assigns
// expect: retries proved
// expect: frees_nothing not-proved
// expect: denies_new_block not-proved
// expect: reduce proved
// expect: reduce_with_wrong_inverse not-proved
// expect: sum_of_two proved
// expect: sum_of_three bug memory
// expect: any_length unsupported
#include <stdint.h>
#include <stdlib.h>

#define fresh(p, bytes) __CPROVER_requires(__CPROVER_is_fresh(p, bytes))
#define result __CPROVER_return_value

void spare_local(unsigned n) {
  unsigned spare;
  for (unsigned i = 0; i < n; i++) __CPROVER_assigns(i) spare = i;
}
unsigned local_in_use(unsigned n) {
  unsigned last = 0;
  for (unsigned i = 0; i < n; i++) __CPROVER_assigns(i) last = i + 1;
  return last;
}

int attempt(const int *in) fresh(in, sizeof *in) {
  int *copy = malloc(sizeof *copy);
  int outcome = copy ? (*copy = *in) : 0;
  free(copy);
  return outcome;
}
int retries(unsigned n) __CPROVER_ensures(result == 0 || result == 7) {
  int *own = malloc(sizeof *own);
  if (!own)
    return 0;
  *own = 7;
  for (unsigned i = 0; i < n; i++) __CPROVER_assigns(i) attempt(own);
  int kept = *own;
  free(own);
  return kept;
}

void release(int *p) fresh(p, sizeof *p) __CPROVER_frees(p) { free(p); }
int frees_nothing(void) __CPROVER_ensures(1) {
  int *own = calloc(1, sizeof *own);
  if (!own)
    return 0;
  release(own);
  return *own;
}
int *make(void) __CPROVER_ensures(1) { return malloc(sizeof(int)); }
int *denies_new_block(void) __CPROVER_ensures(!__CPROVER_is_fresh(result, sizeof(int))) {
  return make();
}

#define Q 12289
#define REDUCE(name, inverse)                                                                      \
  int32_t name(int64_t a) __CPROVER_requires(-(1LL << 31) * Q < a && a < (1LL << 31) * Q)          \
      __CPROVER_ensures(-Q < result && result < Q) {                                               \
    int32_t t = (int32_t)((uint32_t)a * inverse);                                                  \
    return (int32_t)((a - (int64_t)t * Q) >> 32);                                                  \
  }
REDUCE(reduce, 150982657u)
int32_t reduce_with_wrong_inverse(int64_t a) __CPROVER_requires(a == 1 - (1LL << 31) * Q)
    __CPROVER_ensures(-Q < result) {
  int32_t t = (int32_t)((uint32_t)a * 4294967295u);
  return (int32_t)((a - (int64_t)t * Q) >> 32);
}

struct node { unsigned value; struct node *next; };
static _Bool is_list(struct node *list, size_t length) {
  if (length == 0)
    return list == NULL;
  return __CPROVER_is_fresh(list, sizeof *list) && is_list(list->next, length - 1);
}
unsigned sum_of_two(struct node *list) __CPROVER_requires(is_list(list, 2)) {
  return list->value + list->next->value;
}
unsigned sum_of_three(struct node *list) __CPROVER_requires(is_list(list, 2)) {
  return list->value + list->next->value + list->next->next->value;
}
void any_length(struct node *list, size_t n) __CPROVER_requires(is_list(list, n)) {}
