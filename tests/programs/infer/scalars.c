// Bounds, conserved sums, parity and case splits, each with a twin that is wrong.
// flags: --infer
// expect: drain proved
// expect: drain_too_fast bug ensures
// expect: even_steps proved
// expect: odd_steps bug ensures
// expect: last_seen proved
// expect: last_seen_of_none bug initialized
// expect: two_rounds proved
/*@ requires 0 <= level <= 1000;
    ensures \result == 3 * level;
*/
int drain(int level) {
  int poured = 0;
  for (; level > 0; level--)
    poured += 3;
  return poured;
}

/*@ requires 0 <= level <= 1000;
    ensures \result == 3 * level;
*/
int drain_too_fast(int level) {
  int poured = 0;
  for (; level > 0; level -= 2)
    poured += 6;
  return poured;
}

/*@ requires 0 <= goal <= 1000 && goal % 2 == 0;
    ensures \result == goal;
*/
int even_steps(int goal) {
  int at = 0;
  while (at < goal)
    at += 2;
  return at;
}

/*@ requires 0 <= goal <= 1000;
    ensures \result == goal;
*/
int odd_steps(int goal) {
  int at = 0;
  while (at < goal)
    at += 2;
  return at;
}

/*@ requires count > 0;
    ensures \result == count - 1;
*/
int last_seen(int count) {
  int last;
  for (int i = 0; i < count; i++)
    last = i;
  return last;
}

//@ requires count >= 0;
int last_seen_of_none(int count) {
  int last;
  for (int i = 0; i < count; i++)
    last = i;
  return last;
}

/*@ requires 0 <= a <= 1000 && 0 <= b <= 1000;
    ensures \result == a + b;
*/
int two_rounds(int a, int b) {
  int total = 0;
  for (int i = 0; i < a; i++)
    total++;
  for (int i = b; i > 0; i--)
    total++;
  return total;
}
