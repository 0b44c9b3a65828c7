// Measures in phases, over strings, and of counters that wrap.
// flags: --infer --total --no-safety --timeout 1
// expect: thrown proved
// expect: thrown_up bug terminates
// expect: up_then_down proved
// expect: there_and_back proved
// expect: the_smaller proved
// expect: round_to_zero proved
// expect: counts_its_turns not-proved
// expect: doubles not-proved
int __VERIFIER_nondet_int(void);

void thrown(int height, int speed, int push) {
  for (; height >= 0; push--) {
    height += speed;
    speed += push;
  }
}

void thrown_up(long long height, long long speed) {
  for (; height >= 0; speed++)
    height += speed;
}

void up_then_down(void) {
  for (int time = 0, level = 0; level >= 0; time++)
    level += time < 5000 ? 1 : -1;
}

void there_and_back(int x) {
  int is_out = 1;
  while (x > 0) {
    if (!is_out)
      x--;
    else if (++x > 100)
      is_out = 0;
  }
}

void the_smaller(int x, int y) {
  while (x > 0 && y > 0) {
    y = x < y ? x - 1 : y - 1;
    x = __VERIFIER_nondet_int();
  }
}

int round_to_zero(int n) { return n ? round_to_zero((unsigned)n - 1) : 0; }

// That a counter would overflow is no end, in a measure or in a search.
void counts_its_turns(void) {
  for (int tens = 0; __VERIFIER_nondet_int(); tens += 10)
    continue;
}

void doubles(void) {
  for (int x = 1; x > 0; x *= 2)
    continue;
}
