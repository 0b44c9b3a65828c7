// The usual attributes and pragmas change no verdict.
// expect: * bug division
// expect: tuned proved
// expect: declared proved
// expect: statements proved
// expect: malloc_like proved
// expect: still_checked bug division
// expect: kept_over_reset bug division
#include <stdint.h>
#include <stdlib.h>
#define WITH(...) __attribute__((__VA_ARGS__))
#define PRAGMA(text) _Pragma(#text)
#pragma GCC diagnostic error "-Wsign-conversion"
#pragma GCC optimize("O3", "unroll-loops")
#pragma GCC visibility push(default)
#pragma STDC FP_CONTRACT OFF
#pragma region types
#pragma pack(push, 1)
struct wire { char tag; int length; char name[4] WITH(nonstring); };
#pragma pack(pop)
#pragma endregion
#if 0
#pragma never_read
#endif
enum WITH(packed) colour { RED WITH(deprecated("say \"green\" (now")), GREEN };

WITH(noipa, noclone, hot, used, __nothrow__, section(".fast"), target("avx2")) __attribute__((optimize("O0")))
int tuned(int spare WITH(unused)) { unsigned all = -1; return sizeof(struct wire) + (all & 1); }

[[nodiscard, gnu::cold]] int declared(const char *text, ...)
    WITH(format(printf, 1, 2), access(read_only, 1), visibility("hidden"));
int declared(const char *text, ...) { [[maybe_unused]] _Alignas(16) int n = 1; return n; }

int statements(int n) {
  PRAGMA(GCC diagnostic ignored "-Wunused")
  int sum = 0;
#pragma GCC unroll 4
  for (int i = 0; i < 4; i++) {}
  switch (n) {
  case 0: sum++; WITH(fallthrough);
  case 1: sum++; [[fallthrough]];
  default: break;
  }
done: WITH(unused);
  return sum;
}

int malloc_like(void) { int unused WITH(unused) = 1, weak = 1; return unused / weak; }
WITH(noinline) int still_checked(int n) { return 1 / n; }

static int resets WITH(section(".noinit"));
int kept_over_reset(void) { return 1 / (resets != 7); }
