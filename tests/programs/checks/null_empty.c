// The functions on bytes take no null pointer, even for no bytes.
// expect: wipe bug memory
// expect: wipe_if_any proved
// expect: compare bug memory
// expect: compare_present proved
#include <string.h>

//@ requires \valid(p + (0 .. n - 1));
void wipe(char *p, size_t n) { memset(p, 0, n); }

//@ requires \valid(p + (0 .. n - 1));
void wipe_if_any(char *p, size_t n) { if (n) memset(p, 0, n); }

//@ requires n <= 3 && \valid_read(p + (0 .. n - 1));
int compare(const char *p, size_t n) { return memcmp("abc", p, n); }

//@ requires n <= 3 && p != \null && \valid_read(p + (0 .. n - 1));
int compare_present(const char *p, size_t n) { return memcmp("abc", p, n); }
