// An object is aligned only as far as its declaration or its allocation says.
// expect: by_type bug memory
// expect: by_wide_type proved
// expect: by_size bug memory
// expect: by_shift bug memory
// expect: by_suffix bug memory
// expect: by_product proved
// expect: from_malloc bug memory
// expect: from_alloca bug memory
// expect: from_aligned_alloc proved
#include <stdlib.h>

struct line { _Alignas(64) int count; };

void by_type(void) { _Alignas(short) char bytes[9]; *(long long *)bytes = 0; }
void by_wide_type(void) { _Alignas(long long) char bytes[9]; *(long long *)bytes = 0; }
void by_size(void) { char bytes[9] __attribute__((aligned(sizeof(short)))); *(int *)bytes = 0; }
void by_shift(void) { char bytes[9] __attribute__((aligned(1 << 1))); *(int *)bytes = 0; }
void by_suffix(void) { char bytes[9] __attribute__((aligned((2u)))); *(int *)bytes = 0; }
void by_product(void) { char bytes[9] __attribute__((aligned((2) * sizeof(short)))); *(int *)bytes = 0; }

void from_malloc(void) { struct line *p = malloc(sizeof *p); if (p) p->count = 0; }
void from_alloca(void) { struct line *p = __builtin_alloca(sizeof *p); p->count = 0; }
void from_aligned_alloc(void) { struct line *p = aligned_alloc(64, sizeof *p); if (p) p->count = 0; }
