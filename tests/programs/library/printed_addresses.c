// Whoever reads an address may write the object, which is then no constant.
// expect: printed not-proved
// expect: sent not-proved
// expect: only_contents proved
#include <assert.h>
#include <stdio.h>

static int one, other;
static char text[] = "a";

void outside(void);

void printed(void) { printf("%p", (void *)&one); outside(); assert(one == 0); }
void sent(void) { int *p = &other; fwrite(&p, sizeof p, 1, stdout); outside(); assert(other == 0); }
void only_contents(void) { printf("%s", text); fwrite(text, 1, 1, stdout); outside(); assert(text[0] == 'a'); }
