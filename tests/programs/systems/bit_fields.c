// Bit-fields promote by their width, and wrap at it.
// expect: arithmetic proved
// expect: assigned_value bug ensures
// expect: anonymous_union proved
// expect: anonymous_union_shares bug ensures
struct flags { unsigned low : 3, : 2, full : 32; _Bool on : 1; int sign : 2; };
struct cell { int tag; union { int number; unsigned bits; }; };

//@ ensures \result == 1;
int arithmetic(void) {
  struct flags f = {7, 0, 2, 1};
  f.low += 2;
  f.full--;
  f.sign++;
  return f.low == 1 && f.low - 2 < 0 && f.full > 0 && f.on == 1 && f.sign == -2;
}

//@ ensures \result == 9;
int assigned_value(void) {
  struct flags f;
  return f.low = 9;
}

/*@ requires \valid(c);
    ensures \result == 4294967295; */
unsigned anonymous_union(struct cell *c) {
  c->number = -1;
  return c->bits;
}

/*@ requires \valid(c);
    ensures c->number == 1; */
void anonymous_union_shares(struct cell *c) {
  c->number = 1;
  c->bits = 2;
}
