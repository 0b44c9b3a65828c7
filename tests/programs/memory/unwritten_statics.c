// A static object that no code can write holds its initialiser.
// expect: by_name proved
// expect: by_reader proved
// expect: written_by_name bug ensures
// expect: written_by_helper bug ensures
// expect: handed_out bug ensures
// expect: lent bug ensures
static const char *digits = "01";
static int read_only[2] = {3, 3}, assigned = 3, helped[2] = {3, 3}, returned = 3, passed = 3;

static int second(const int *cells) { return cells[1]; }
static void clear(int *cells) { cells[1] = 0; }
void outside(int *cell);

void assign(void) { assigned = 0; clear(helped); outside(&passed); }
int *address(void) { return &returned; }

//@ ensures \result == '1';
char by_name(void) { return digits[1]; }

//@ ensures \result == 3;
int by_reader(void) { return second(read_only); }

//@ ensures \result == 3;
int written_by_name(void) { return assigned; }

//@ ensures \result == 3;
int written_by_helper(void) { return second(helped); }

//@ ensures \result == 3;
int handed_out(void) { return returned; }

//@ ensures \result == 3;
int lent(void) { return passed; }
