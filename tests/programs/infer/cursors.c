// Pointers that walk an array.
// flags: --infer
// expect: blank proved
// expect: blank_past_end bug memory
// expect: seek proved
// expect: checksum proved
/*@ requires n >= 0 && \valid(cells + (0 .. n-1));
    assigns cells[0 .. n-1];
    ensures \forall integer k; 0 <= k < n ==> cells[k] == 0;
*/
void blank(int *cells, int n) {
  int *end = cells + n;
  for (int *at = cells; at != end; at++)
    *at = 0;
}

//@ requires n >= 0 && \valid(cells + (0 .. n-1));
void blank_past_end(int *cells, int n) {
  for (int *at = cells; at <= cells + n; at++)
    *at = 0;
}

/*@ requires n >= 0 && \valid_read(text + (0 .. n-1));
    ensures 0 <= \result <= n;
    ensures \forall integer k; 0 <= k < \result ==> text[k] != wanted;
*/
long seek(const char *text, int n, char wanted) {
  const char *at = text;
  while (at < text + n && *at != wanted)
    at++;
  return at - text;
}

//@ requires \valid_read(bytes + (0 .. size-1));
unsigned checksum(const unsigned char *bytes, unsigned size) {
  unsigned sum = 0;
  while (size--)
    sum += *bytes++;
  return sum;
}
