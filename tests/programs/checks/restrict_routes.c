// The other way to a restrict parameter's object may lie in a callee, in memory or under \forall.
// expect: callee_meets bug memory
// expect: callee_misses proved
// expect: member_meets bug memory
// expect: member_misses proved
// expect: kept_meets not-proved
// expect: kept_misses proved
// expect: kept_and_reloaded proved
// expect: addressed_meets not-proved
// expect: addressed_misses proved
// expect: quantified_meets bug memory
// expect: quantified_misses proved
// expect: macro_meets bug memory
// expect: macro_misses proved
// expect: declared_meets bug memory
// expect: writes_const_parameter bug memory
// expect: writes_plain_parameter proved
int *shared, *kept;

static int read_shared(void) { return shared ? *shared : 0; }
static int set_and_call(int *restrict a) { *a = 1; return read_shared(); }
int callee_meets(void) { int x; shared = &x; return set_and_call(&x); }
int callee_misses(void) { int x, y = 0; shared = &y; return set_and_call(&x); }

struct box { int *held; };
static int read_held(struct box *b) { return *b->held; }
static int set_and_open(int *restrict a, struct box *b) { *a = 1; return read_held(b); }
int member_meets(void) { int x; struct box b = {&x}; return set_and_open(&x, &b); }
int member_misses(void) { int x, y = 0; struct box b = {&y}; return set_and_open(&x, &b); }

static int keep(int *restrict a) { kept = a; *a = 1; return *shared; }
static int reload(int *restrict a) { kept = a; *a = 1; return *kept; }
int kept_meets(void) { int x; shared = &x; return keep(&x); }
int kept_misses(void) { int x, y = 0; shared = &y; return keep(&x); }
int kept_and_reloaded(void) { int x; return reload(&x); }

static int by_address(int *restrict a, int *b) { int **at = &a; **at = 1; return *b; }
int addressed_meets(void) { int x; return by_address(&x, &x); }
int addressed_misses(void) { int x, y = 0; return by_address(&x, &y); }

/*@ requires \valid(a) && \valid(b) && \forall integer i; 0 <= i < 2 ==> \valid(a + i);
    assigns a[0 .. 1]; */
int set_second(int *restrict a, int *b) { a[1] = 1; return *b; }
int quantified_meets(void) { int x[3] = {0}; return set_second(x, x + 1); }
int quantified_misses(void) { int x[3] = {0}; return set_second(x, x + 2); }

#define ALONE restrict
static int in_rows(int (*f)(int, int), int a[ALONE][1], int *b) { a[0][0] = 1; return *b; }
int macro_meets(void) { int x[1][1]; return in_rows(0, x, x[0]); }
int macro_misses(void) { int x[1][1], y = 0; return in_rows(0, x, &y); }

static int declared(int *, int *);
static int declared(int a[restrict], int *b) { *a = 1; return *b; }
int declared_meets(void) { int x; return declared(&x, &x); }

static void fixed(int a[const]) { *(int **)&a = 0; }
static void movable(const int a[], int *const b[]) { a++; b++; }
void writes_const_parameter(void) { int x; fixed(&x); }
void writes_plain_parameter(void) { int x = 0, *p = &x; movable(&x, &p); }
