// expect: fills proved
// expect: forgets_one bug
#define ALL a, b, c, d, e, f, g, h, i, j, k, l, m, n
#define PARAMETERS int *a, int *b, int *c, int *d, int *e, int *f, int *g, int *h, int *i, int *j, int *k, int *l, int *m, int *n
#define FILL *a = 1; *b = 2; *c = 2; *d = 3; *e = 4; *f = 5; *g = 6; *h = 7; *i = 8; *j = 9; *k = 10; *l = 11; *m = 12; *n = 13;

//@ requires \valid(\union(ALL)) && \separated(ALL); ensures *a == 1 && *d == 3;
void fills(PARAMETERS) { FILL }

//@ requires \valid(\union(ALL)) && a == n; ensures *a == 1;
void forgets_one(PARAMETERS) { FILL }
