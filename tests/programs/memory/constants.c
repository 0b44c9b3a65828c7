// A constant table keeps its contents across calls that may write anything.
// expect: after_unknown proved
// expect: mutable_after_unknown not-proved
// expect: through_table proved
// expect: through_table_wrong bug ensures
// expect: big_copy proved
// expect: big_copy_wrong bug ensures
void anything(void);
const int primes[4] = {2, 3, 5, 7};
int scratch[4];
static const char *const names[2] = {"no", "yes"};
struct big { int cells[100]; char tag; };

static int at(const int *table, int i) { return table[i]; }

//@ requires 0 <= i < 4; ensures 2 <= \result <= 7;
int after_unknown(int i) {
  anything();
  return at(primes, i);
}

//@ ensures \result == 1;
int mutable_after_unknown(void) {
  scratch[0] = 1;
  anything();
  return scratch[0];
}

//@ requires 0 <= i < 2; ensures \result == 'n' || \result == 'y';
char through_table(int i) {
  anything();
  return names[i][0];
}

//@ requires 0 <= i < 2; ensures \result == 'n';
char through_table_wrong(int i) { return names[i][0]; }

/*@ requires \valid(to) && \valid_read(from) && \separated(to, from);
    assigns *to;
    ensures *to == *from;
*/
void big_copy(struct big *to, const struct big *from) { *to = *from; }

/*@ requires \valid(to) && \valid_read(from) && \separated(to, from);
    ensures *to == *from;
*/
void big_copy_wrong(struct big *to, const struct big *from) {
  *to = *from;
  to->cells[64] = 0;
}
