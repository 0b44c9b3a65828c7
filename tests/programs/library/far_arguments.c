// Contracts hold at the far ends of their arguments' ranges, and of the arguments that are left out.
// expect: long_exponent bug assert
// expect: long_exponent_fits proved
// expect: long_logarithm weak
// expect: logarithm proved
// expect: far_date not-proved
// expect: near_date proved
// expect: made_without_mode bug requires
// expect: made_with_mode proved
// expect: opened proved
// expect: flags_left_out bug requires
// expect: lock_by_number bug requires
// expect: flags_added proved
// expect: past_last_token bug requires
// expect: second_token proved
// expect: near_values bug assert
// expect: unequal_values proved
// expect: allocated_stream unsupported
// expect: cleared_stream unsupported
// expect: table_of_streams proved
#include <assert.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <wchar.h>

void long_exponent(void) { int e; frexpl(0x1p1030L, &e); assert(e <= 1024); }
void long_exponent_fits(void) { int e; frexpl(0x1p1030L, &e); assert(e <= 16384); }
void long_logarithm(void) { assert(logl(0x1p9000L) < 2000); }
void logarithm(void) { assert(log(0x1p900) < 2000); }

void far_date(time_t t) { char copy[26], *text = ctime(&t); if (text) strcpy(copy, text); }
void near_date(int seconds) { time_t t = seconds; char copy[26]; strcpy(copy, ctime(&t)); }

int made_without_mode(void) { return open("a", O_CREAT | O_WRONLY); }
int made_with_mode(void) { return open("a", O_CREAT | O_WRONLY, 0600); }
int opened(int at) { return openat(at, "a", O_RDWR | O_DIRECTORY); }
int flags_left_out(int descriptor) { return fcntl(descriptor, F_SETFL); }
int lock_by_number(int descriptor) { return fcntl(descriptor, F_GETLK, 0); }
int flags_added(int d) { return fcntl(d, F_SETFL, fcntl(d, F_GETFL) | O_NONBLOCK); }

size_t past_last_token(void) { wchar_t s[] = L"a", *rest; wcstok(s, L" ", &rest); return wcslen(rest); }
void second_token(void) { wchar_t s[] = L"a", *rest; wcstok(s, L" ", &rest); wcstok(NULL, L" ", &rest); }

void near_values(void) { assert(!islessgreater(1.0L, 1.0L + 0x1p-60L)); }
void unequal_values(void) { assert(islessgreater(1.0L, 1.0L + 0x1p-60L) && !islessgreater(NAN, 1.0)); }

void allocated_stream(void) { FILE *f = malloc(sizeof *f); if (f) fclose(f); }
void cleared_stream(void) { FILE *f = tmpfile(); if (f) { memset(f, 0, 8); fgetc(f); } }
void table_of_streams(void) { FILE **t = malloc(sizeof *t); if (t && (*t = tmpfile())) fclose(*t); free(t); }
