// expect: error cannot change anything
int calls;
static _Bool counts(int x) { return ++calls > x; }
int same(int x) __CPROVER_requires(counts(x)) { return x; }
