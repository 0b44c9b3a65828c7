//@ requires n >= 0 && \valid_read(t + (0 .. n - 1));
int find(const int *t, int n, int wanted) {
  for (int k = 0; k < n; k++)
    if (t[k] == wanted)
      return k;
  return -1;
}

//@ requires \valid(from) && \valid(to) && *from >= 0 && *to >= 0;
int transfer(int *from, int *to, int amount) {
  if (amount <= 0 || amount > *from)
    return 0;
  *from -= amount;
  *to += amount;
  return 1;
}
