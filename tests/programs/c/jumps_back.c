// A backward goto is a loop, whose invariant stands before its label.
// expect: count_up proved
// expect: count_too_far bug ensures
// expect: declared_again bug initialized
// expect: crossed bug assert

/*@ requires 0 <= n <= 100;
    ensures \result == n; */
int count_up(int n) {
  int i = 0;
  //@ loop invariant 0 <= i <= n;
again:
  if (i < n) {
    i++;
    goto again;
  }
  return i;
}

/*@ requires 0 <= n <= 100;
    ensures \result == n; */
int count_too_far(int n) {
  int i = 0;
  //@ loop invariant 0 <= i <= n + 1;
again:
  if (i <= n) {
    i++;
    goto again;
  }
  return i;
}

int declared_again(void) {
  int round = 0;
again:;
  int value;
  if (round)
    return value;
  value = round = 1;
  goto again;
}

void crossed(void) {
  int trail = 0, a = 0, b = 0;
  goto second;
first:
  trail = trail * 10 + 1;
second:
  trail = trail * 10 + 2;
  if (a++ == 0)
    goto first;
  trail = trail * 10 + 3;
  if (b++ == 0)
    goto second;
  //@ assert trail != 212323;
}
