// Literals may share their bytes wherever those agree.
// expect: const_compounds not-proved
// expect: compound_and_string not-proved
// expect: past_a_zero not-proved
// expect: from_a_table not-proved
// expect: from_a_constant not-proved
// expect: plain_compounds proved
// expect: other_strings proved
#include <assert.h>

void const_compounds(void) { const int *a = (const int[]){1}, *b = (const int[]){1}; assert(a != b); }
void compound_and_string(void) { const char *a = (const char[]){"ab"}, *b = "ab"; assert(a != b); }
void past_a_zero(void) { const char *a = "ab\0c", *b = "ab"; assert(a != b); }
void from_a_table(_Bool i) { const char *t[] = {"ab", "ab"}; assert(t[i] != t[!i]); }
void plain_compounds(void) { const int *a = (int[]){1}, *b = (int[]){1}; assert(a != b); }
void other_strings(void) { const char *a = "ab\0c", *b = "ac"; assert(a != b); }

const char *const words[] = {"ab", "b"};
void from_a_constant(_Bool i) { assert(words[i] + 1 != words[!i]); }
