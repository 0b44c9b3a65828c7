// An alias may name a function of the library or replace one, and the attributes of both names hold.
// expect: frees_once proved
// expect: frees_twice bug
// expect: fills proved
// expect: fills_too_much bug memory
// expect: uses_own_abs proved
// expect: expects_standard_abs bug division
// expect: uses_own_memmove proved
// expect: expects_standard_memmove bug division
// expect: copies_by_resolver unsupported
// expect: halts_first proved
// expect: halts_too_late bug division
// expect: gives_address proved
// expect: gives_null bug memory
// expect: calls_false_noreturn unsupported
#include <stdlib.h>
#include <string.h>

void release(void *) __asm__("free");
void frees_once(void) { release(malloc(1)); }
void frees_twice(void) {
  void *block = malloc(1);
  release(block);
  release(block);
}

static char cells[2];
void *fill(void *, int, size_t) __asm__("memset");
void fills(void) { fill(cells, 0, 2); }
void fills_too_much(void) { fill(cells, 0, 3); }

int negation(int x) { return !x; }
int abs(int) __attribute__((alias("negation")));
int uses_own_abs(void) { return 1 / abs(0); }
int expects_standard_abs(void) { return 1 / abs(1); }

void *moves_nothing(void *to, const void *from, size_t size) { return to; }
void *memmove(void *, const void *, size_t) __attribute__((alias("moves_nothing")));
int uses_own_memmove(void) {
  char to = 1, from = 0;
  memmove(&to, &from, 1);
  return 1 / to;
}
int expects_standard_memmove(void) {
  char to = 0, from = 1;
  memmove(&to, &from, 1);
  return 1 / to;
}

static void *(*choose(void))(void *, const void *, size_t) { return moves_nothing; }
void *memcpy(void *, const void *, size_t) __attribute__((ifunc("choose")));
void copies_by_resolver(void) { memcpy(cells, cells + 1, 1); }

_Noreturn void halt(void);
void quit(void) __asm__("halt");
int halts_first(unsigned d) { return d ? 0 : (quit(), 1 / d); }
int halts_too_late(unsigned d) { return d ? 0 : (d = 1 / d, quit(), 0); }

void needs(char *) __attribute__((nonnull));
void unmarked(char *) __asm__("needs");
void gives_address(void) { unmarked(cells); }
void gives_null(void) { unmarked(0); }

void returns(void) {}
_Noreturn void never_returns(void) __attribute__((alias("returns")));
void calls_false_noreturn(void) { never_returns(); }
