// Without the safety checks, an unset local is an input.
// flags: --no-safety
// expect: main bug assert
int main(void) {
  int limit, steps = 0, table[2];
  while (steps < limit)
    steps++;
  //@ assert steps != 3 || table[1] != 41;
  return 0;
}
