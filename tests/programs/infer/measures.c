// Variants and decreases, alone and in lexicographic order, and twins that may run for ever.
// flags: --infer --total
// expect: halve proved
// expect: halve_up not-proved
// expect: odometer proved
// expect: odometer_slips not-proved
// expect: depth proved
// expect: depth_of_any not-proved
// expect: ping proved
// expect: pong proved
// expect: tick not-proved
// expect: home_in proved
// expect: overshoot not-proved
unsigned halve(unsigned v) {
  while (v > 1)
    v /= 2;
  return v;
}

//@ requires v < 1000;
unsigned halve_up(unsigned v) {
  while (v > 0)
    v = (v + 1) / 2;
  return v;
}

void odometer(unsigned high, unsigned low, unsigned wheel) {
  while (high > 0)
    if (low > 0) {
      low--;
    } else {
      high--;
      low = wheel;
    }
}

void odometer_slips(unsigned high, unsigned low, unsigned wheel) {
  while (high > 0)
    if (low > 0) {
      low--;
      high += low == 3;
    } else {
      high--;
      low = wheel;
    }
}

//@ requires low <= high;
unsigned depth(int low, int high) {
  return low == high ? 0 : 1 + depth(low + 1, high);
}

//@ assigns \nothing;
unsigned depth_of_any(unsigned low, unsigned high) {
  return low == high ? 0 : 1 + depth_of_any(low + 2, high);
}

void pong(unsigned n);

void ping(unsigned n) {
  pong(n);
}

void pong(unsigned n) {
  if (n > 0)
    ping(n - 1);
}

void tock(unsigned n);

void tick(unsigned n) {
  tock(n + 1);
}

void tock(unsigned n) {
  if (n > 0)
    tick(n - 1);
}

void home_in(int at, int target) {
  while (at != target)
    at += at < target ? 1 : -1;
}

//@ requires -9 < at < 9 && -9 < target < 9;
void overshoot(int at, int target) {
  while (at != target)
    at += at < target ? 2 : -2;
}
