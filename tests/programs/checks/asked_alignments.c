// An object is aligned only as far as its declaration or its allocation says.
// expect: by_type bug memory
// expect: by_wide_type proved
// expect: by_size bug memory
// expect: by_shift bug memory
// expect: by_suffix bug memory
// expect: by_product proved
// expect: by_small_product bug memory
// expect: by_names proved
// expect: by_small_struct bug memory
// expect: by_small_choice bug memory
// expect: by_unread_form unknown
// expect: from_malloc bug memory
// expect: from_alloca bug memory
// expect: from_aligned_alloc proved
#include <stddef.h>
#include <stdlib.h>

struct line { _Alignas(64) int count; };

void by_type(void) { _Alignas(short) char bytes[9]; *(long long *)bytes = 0; }
void by_wide_type(void) { _Alignas(long long) char bytes[9]; *(long long *)bytes = 0; }
void by_size(void) { char bytes[9] __attribute__((aligned(sizeof(short)))); *(int *)bytes = 0; }
void by_shift(void) { char bytes[9] __attribute__((aligned(1 << 1))); *(int *)bytes = 0; }
void by_suffix(void) { char bytes[9] __attribute__((aligned((2u)))); *(int *)bytes = 0; }
void by_product(void) { char bytes[9] __attribute__((aligned((2) * sizeof(short)))); *(int *)bytes = 0; }
void by_small_product(void) { _Alignas(1 * sizeof(short)) char bytes[9]; *(int *)bytes = 0; }

struct pair { short first, second; };
enum { WORD = 4, HALF = 2 };

void by_names(void) {
  _Alignas(struct line) char a[64];
  _Alignas(max_align_t) char b[9];
  char c[9] __attribute__((aligned(WORD))), d[9] __attribute__((aligned));
  char e[9] __attribute__((aligned(__alignof__(void *)))), f[9] __attribute__((aligned(sizeof(struct pair))));
  ((struct line *)a)->count = 0;
  *(long long *)b = 0, *(int *)c = 0, *(long long *)d = 0, *(int *)e = 0, *(int *)f = 0;
}
void by_small_struct(void) { _Alignas(struct pair) char bytes[9]; *(int *)bytes = 0; }
void by_small_choice(void) { _Alignas(HALF > WORD ? WORD : HALF) char bytes[9]; *(int *)bytes = 0; }
void by_unread_form(void) { _Alignas(6 & 3) char bytes[9]; *(int *)bytes = 0; }

void from_malloc(void) { struct line *p = malloc(sizeof *p); if (p) p->count = 0; }
void from_alloca(void) { struct line *p = __builtin_alloca(sizeof *p); p->count = 0; }
void from_aligned_alloc(void) { struct line *p = aligned_alloc(64, sizeof *p); if (p) p->count = 0; }
