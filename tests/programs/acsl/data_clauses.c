// An invariant is counted on at each entry, and owed at each call and return.
// expect: counted proved
// expect: starts_wrong not-proved
// expect: takes_one proved
// expect: takes_too_many bug ensures
// expect: sets_through_pointer bug ensures
// expect: calls_when_broken bug requires
// expect: mends_in_time proved
// expect: dips bug assert
// expect: rises proved
// expect: width proved
// expect: turned bug ensures
// expect: percentage proved
// expect: plain_number bug ensures
// expect: overfills bug ensures
// expect: unrelated proved
int count;
//@ global invariant counted: count >= 0;
static short never;
//@ global invariant starts_wrong: never == 1;
static long level = 1;
//@ strong global invariant positive: level > 0;

void takes_one(void) { count -= count > 0; }
void takes_too_many(void) { count--; }
//@ requires \valid(p);
void sets_through_pointer(int *p) { *p = -1; }
void calls_when_broken(void) { count = -1; takes_one(); count = 0; }
static void clear(void) { count = 0; }
void mends_in_time(void) { count = -1; clear(); }
void dips(void) { level = 0; level = 1; }
void rises(void) { level = 2; }

struct span { float low, high; };
//@ type invariant ordered(struct span s) = s.low <= s.high;
//@ ensures \result;
_Bool width(struct span s) { return s.low <= s.high; }
struct span turned(struct span s) { return (struct span){s.high, s.low}; }

typedef unsigned char percent;
//@ type invariant at_most_all(percent p) = p <= 100;
//@ ensures \result <= 100;
int percentage(percent p) { return p; }
//@ ensures \result <= 100;
int plain_number(unsigned char p) { return p; }
percent battery = 50;
void overfills(void) { battery++; }

//@ requires \valid(p); ensures *p == 0;
void unrelated(double *p, int n) { *p = 0; }
