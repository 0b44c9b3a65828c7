// An operand that frees may run before one that only tests the pointer or passes it on.
// expect: compared bug memory
// expect: compared_first proved
// expect: tested_by_helper bug memory
// expect: moved bug memory
// expect: closed bug requires
// expect: other_closed proved
#include <stdio.h>
#include <stdlib.h>

static int drop(int *p) { free(p); return 0; }
static int both(int a, int b) { return a ^ b; }
static int is_some(const int *p) { return p != NULL; }
static int ignore(const int *p) { return 0; }

int compared(int *q) { int *p = malloc(4); return p ? both(p == q, drop(p)) : 0; }
int compared_first(int *q) { int *p = malloc(4), same = p == q; return both(same, drop(p)); }
int tested_by_helper(void) { int *p = malloc(4); return p ? both(is_some(p), drop(p)) : 0; }
int moved(void) { int *p = malloc(4); return p ? both(ignore(p + 1), drop(p)) : 0; }
int closed(void) { FILE *f = tmpfile(); return f ? both(fgetc(f), fclose(f)) : 0; }
int other_closed(void) { FILE *f = tmpfile(), *g = tmpfile(); return f && g ? both(fgetc(f), fclose(g)) : 0; }
