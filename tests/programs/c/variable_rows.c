// Arrays whose rows have a variable length.
// expect: corners proved
// expect: past_row bug memory
// expect: past_last_row bug memory
// expect: sizes proved
// expect: fixed_rows proved
// expect: cube proved
// expect: through_helper proved
// expect: through_helper_too_wide bug memory
// expect: last_cell proved
// expect: empty_rows bug memory
// expect: named_by_row unsupported

//@ requires 2 <= h <= 5 && 1 <= w <= 5; ensures \result == 3;
int corners(int h, int w) {
  int grid[h][w];
  grid[0][w - 1] = 1;
  grid[h - 1][0] = 2;
  return grid[0][w - 1] + grid[h - 1][0];
}

//@ requires 1 <= w <= 5;
void past_row(int w) {
  int grid[2][w];
  grid[0][w] = 1;
}

//@ requires 1 <= w <= 5;
void past_last_row(int w) {
  int grid[2][w];
  grid[2][0] = 1;
}

//@ requires 1 <= w <= 5; ensures \result == 8 * w;
int sizes(int w) {
  short grid[3][w];
  w = 0;
  return sizeof grid + sizeof grid[0];
}

//@ requires 1 <= h <= 5; ensures \result == 4;
int fixed_rows(int h) {
  int grid[h][3];
  grid[h - 1][2] = 4;
  return grid[h - 1][2];
}

//@ requires 2 <= n <= 3; ensures \result == 1;
int cube(int n) {
  char cells[n][n][2 * n];
  cells[1][0][0] = 1;
  cells[0][n - 1][2 * n - 1] = 2;
  return cells[1][0][0];
}

static int at(int w, const int grid[][w], int i, int j) { return grid[i][j]; }

//@ ensures \result == 6;
int through_helper(void) {
  const int grid[2][3] = {{1, 2, 3}, {4, 5, 6}};
  return at(3, grid, 1, 2);
}

int through_helper_too_wide(void) {
  const int grid[2][3] = {{1, 2, 3}, {4, 5, 6}};
  return at(4, grid, 1, 2);
}

/*@ requires 1 <= h <= 9 && 1 <= w <= 9 && \valid((int *)grid + (0 .. h * w - 1));
    ensures ((int *)grid)[h * w - 1] == 1;
*/
void last_cell(int h, int w, int grid[h][w]) { grid[h - 1][w - 1] = 1; }

//@ requires 0 <= w <= 5;
void empty_rows(int w) { int grid[2][w]; }

//@ requires w == 2; ensures grid[0][0] == grid[1][0];
void named_by_row(int w, int grid[][w]) {}
