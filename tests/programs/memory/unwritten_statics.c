// A static object that no code can write holds its initialiser.
// expect: by_name proved
// expect: by_reader proved
// expect: written_by_name bug ensures
// expect: written_by_helper bug ensures
// expect: handed_out bug ensures
// expect: lent bug ensures
// expect: address_in_number bug ensures
// expect: address_copied_to_number bug ensures
// expect: behind_container bug ensures
// expect: behind_kept_container proved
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

static int numbered = 3, copied = 3, contained = 3, kept = 3;
unsigned long number = (unsigned long)&numbered;

unsigned long copy_address(void) {
  int *address = &copied;
  unsigned long bits;
  __builtin_memcpy(&bits, &address, sizeof bits);
  return bits;
}

struct link { int rank; };
static struct { struct link link; int *cell; } shown = {{0}, &contained}, hidden = {{0}, &kept};
struct link *link_of_shown(void) { return &shown.link; }
int rank_of_hidden(void) { return hidden.link.rank; }

//@ ensures \result == 3;
int address_in_number(void) { return numbered; }

//@ ensures \result == 3;
int address_copied_to_number(void) { return copied; }

//@ ensures \result == 3;
int behind_container(void) { return contained; }

//@ ensures \result == 3;
int behind_kept_container(void) { return kept; }
