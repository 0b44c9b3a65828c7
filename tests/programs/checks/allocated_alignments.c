// A block is aligned only as far as its allocation says, however its pointer gets a type.
// expect: too_little bug memory
// expect: by_way_of_void bug memory
// expect: enough proved
// expect: by_helper bug memory
// expect: by_helper_enough proved
// expect: stored_too_little bug memory
// expect: stored_enough proved
// expect: behind_contract not-proved
// expect: small_behind_contract proved
// expect: array_too_little bug memory
// expect: array_enough proved
// expect: array_retyped bug memory
// expect: array_as_storage proved
// expect: aligned_by_hand unknown
// expect: after_test unknown
// expect: misaligned_by_hand bug memory
// expect: address_of_block unknown
// expect: address_of_variable unknown
#include <stdlib.h>

struct line { _Alignas(64) int count; };

void too_little(void) { struct line *p = aligned_alloc(32, sizeof *p); if (p) p->count = 0; }
void by_way_of_void(void) { void *v = malloc(64); struct line *p = v; if (p) p->count = 0; }
void enough(void) { void *v = aligned_alloc(128, 128); struct line *p = v; if (p) p->count = 0; }

static void *block_at(size_t alignment) { return aligned_alloc(alignment, 64); }
void by_helper(void) { struct line *p = block_at(16); if (p) p->count = 0; }
void by_helper_enough(void) { struct line *p = block_at(64); if (p) p->count = 0; }

void stored_too_little(void) { void *v; if (!posix_memalign(&v, 32, 64)) ((struct line *)v)->count = 0; }
void stored_enough(void) { void *v; if (!posix_memalign(&v, 64, 64)) ((struct line *)v)->count = 0; }

/*@ assigns \nothing;
    ensures \result == \null || (\offset(\result) == 0 && \valid((char *)\result + (0 .. 63))); */
void *some_block(void) { return malloc(64); }
void behind_contract(void) { struct line *p = some_block(); if (p) p->count = 0; }
void small_behind_contract(void) { int *p = some_block(); if (p) *p = 0; }

//@ requires 64 <= n <= 99;
void array_too_little(int n) { char bytes[n]; ((struct line *)bytes)->count = 0; }
//@ requires 64 <= n <= 99;
void array_enough(int n) { _Alignas(64) char bytes[n]; ((struct line *)bytes)->count = 0; }
//@ requires 4 <= n <= 99;
void array_retyped(int n) { int cells[n]; *(float *)cells = 1; }
//@ requires 4 <= n <= 99;
void array_as_storage(int n) { _Alignas(float) char bytes[n]; *(float *)bytes = 1; }

void aligned_by_hand(void) {
  char *raw = malloc(127);
  if (raw) ((struct line *)(raw + (64 - (size_t)raw % 64) % 64))->count = 0;
}
void after_test(void) { char bytes[4]; if ((size_t)bytes % 4 == 0) *(int *)bytes = 0; }
void misaligned_by_hand(void) {
  char *raw = malloc(127);
  if (raw) ((struct line *)(raw + (65 - (size_t)raw % 64) % 64))->count = 0;
}
//@ ensures \result == 0;
size_t address_of_block(void) { char *first = malloc(1); return (size_t)aligned_alloc(256, 256) % 256; }
//@ ensures \result == 0;
size_t address_of_variable(void) { _Alignas(128) char a[1], b[1]; return ((size_t)a + (size_t)b) % 128; }
