// Arguments that must be apart, or come from the library.
// expect: one_set_twice bug requires
// expect: two_sets proved
// expect: invented_class not-proved
// expect: named_class proved
#include <sys/select.h>
#include <wctype.h>

void one_set_twice(void) { fd_set s = {0}; select(1, &s, &s, 0, 0); }
void two_sets(void) { fd_set s = {0}, t = {0}; select(1, &s, &t, 0, 0); select(1, 0, 0, &s, 0); }

int invented_class(void) { return iswctype(L'a', (wctype_t)1234); }
int named_class(void) { return iswctype(towctrans(L'a', wctrans("toupper")), wctype("alpha")); }
