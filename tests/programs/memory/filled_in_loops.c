// A loop that fills a local array sets it, without a clause to say so.
// expect: filled proved
// expect: filled_short bug initialized
// expect: filled_downwards proved
// expect: by_callee proved
// expect: by_callee_short bug initialized
// expect: last_seen proved
// expect: last_seen_maybe bug initialized
//@ requires 0 <= k < 100;
int filled(int k) {
  int a[100];
  //@ loop invariant 0 <= i <= 100; loop assigns i, a[0 .. 99];
  for (int i = 0; i < 100; i++)
    a[i] = i;
  return a[k];
}

//@ requires 0 <= k < 6;
int filled_short(int k) {
  int a[6];
  //@ loop invariant 0 <= i <= 5; loop assigns i, a[0 .. 5];
  for (int i = 0; i < 5; i++)
    a[i] = i;
  return a[k];
}

//@ requires 0 <= k < 100;
int filled_downwards(int k) {
  int a[100];
  //@ loop invariant -1 <= i < 100;
  for (int i = 99; i >= 0; i--)
    a[i] = i;
  return a[k];
}

//@ requires n >= 0 && \valid(a + (0 .. n-1)); assigns a[0 .. n-1];
void clear(int *a, int n) {
  //@ loop invariant 0 <= i <= n;
  for (int i = 0; i < n; i++)
    a[i] = 0;
}

int by_callee(void) {
  int a[50];
  clear(a, 50);
  return a[49];
}

int by_callee_short(void) {
  int a[5];
  clear(a, 4);
  return a[4];
}

//@ requires n > 0;
int last_seen(int n) {
  int last;
  //@ loop invariant 0 <= i <= n;
  for (int i = 0; i < n; i++)
    last = i;
  return last;
}

//@ requires n >= 0;
int last_seen_maybe(int n) {
  int last;
  //@ loop invariant 0 <= i <= n;
  for (int i = 0; i < n; i++)
    last = i;
  return last;
}
