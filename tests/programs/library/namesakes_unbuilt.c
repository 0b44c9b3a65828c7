// With no built-ins, a function of the program's own is the one that runs.
// flags: -fno-builtin
// expect: odd_length proved
#include <assert.h>
#include <string.h>

size_t strlen(const char *s) { return 9; }
void odd_length(void) { assert(strlen("a") == 9); }
