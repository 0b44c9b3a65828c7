int largest(const int *t, int n) {
  int best = 0;
  for (int i = 0; i < n; i++)
    if (t[i] > best)
      best = t[i];
  return best;
}
