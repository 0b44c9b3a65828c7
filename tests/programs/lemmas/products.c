// Nonlinear arithmetic: indices into a matrix, remainders and squares.
// expect: cell proved
// expect: cell_transposed bug memory
// expect: round_down proved
// expect: square_root proved
/*@ requires 0 <= row < height <= 1000 && 0 <= column < width <= 1000;
    requires \valid_read(grid + (0 .. width * height - 1));
*/
int cell(const int *grid, int width, int height, int row, int column) {
  return grid[row * width + column];
}

/*@ requires 0 <= row < height <= 1000 && 0 <= column < width <= 1000;
    requires \valid_read(grid + (0 .. width * height - 1));
*/
int cell_transposed(const int *grid, int width, int height, int row, int column) {
  return grid[column * width + row];
}

/*@ requires 0 <= size && 0 < unit;
    ensures size - unit < \result <= size;
*/
int round_down(int size, int unit) { return size / unit * unit; }

/*@ requires 0 <= n <= 1000000;
    ensures \result * \result <= n < (\result + 1) * (\result + 1);
*/
int square_root(int n) {
  int root = 0;
  //@ loop invariant 0 <= root && root * root <= n;
  while ((root + 1) * (root + 1) <= n)
    root++;
  return root;
}
