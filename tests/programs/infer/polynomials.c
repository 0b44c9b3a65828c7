// Equalities that the postcondition does not spell out, fitted to runs.
// flags: --infer
// expect: cube proved
// expect: cube_off bug ensures
// expect: area proved
// expect: late_change not-proved
/*@ requires 0 <= n <= 1000;
    ensures \result == n * n * n;
*/
long long cube(int n) {
  long long value = 0, first = 1, second = 6;
  for (int i = 0; i < n; i++) {
    value += first;
    first += second;
    second += 6;
  }
  return value;
}

/*@ requires 0 <= n <= 1000;
    ensures \result == n * n * n;
*/
long long cube_off(int n) {
  long long value = 0, first = 1, second = 6;
  for (int i = 0; i < n; i++) {
    value += first;
    first += second;
    second += 5;
  }
  return value;
}

/*@ requires 0 <= width <= 1000 && 0 <= height <= 1000;
    ensures \result == width * height;
*/
int area(int width, int height) {
  int cells = 0;
  for (int row = 0; row < height; row++)
    cells += width;
  return cells;
}

/*@ requires 0 <= n <= 20000;
    ensures \result == 2 * n;
*/
int late_change(int n) {
  int sum = 0;
  for (int i = 0; i < n; i++)
    sum += i == 12345 ? 1 : 2;
  return sum;
}
