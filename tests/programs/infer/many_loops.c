// So many loops that the prover gets the abstract interpreter's guesses all at once. One of those is
// wrong, as the interpreter takes two pointers for different.
// flags: --infer --timeout 1
// expect: skips proved
// expect: skips_aliased not-proved

#define SKIP(value)                                                                                \
  while (at < count && cells[at] == (value))                                                       \
    at++;
#define SKIP_FOUR(value) SKIP(value) SKIP((value) + 1) SKIP((value) + 2) SKIP((value) + 3)
#define SKIP_MANY SKIP_FOUR(0) SKIP_FOUR(4) SKIP_FOUR(8) SKIP_FOUR(12) SKIP_FOUR(16)

//@ requires 0 <= count < 1000 && \valid_read(cells + (0 .. count));
int skips(const int *cells, int count) {
  int at = 0;
  SKIP_MANY
  return cells[at];
}

/*@ requires 0 <= count < 1000 && \valid_read(cells + (0 .. count));
    requires \valid(done) && \valid(spare);
    ensures *done <= count; */
void skips_aliased(const int *cells, int count, long *done, long *spare) {
  int at = 0;
  SKIP_MANY
  for (*done = 0; *done < at; ++*done)
    *spare = 2000;
}
