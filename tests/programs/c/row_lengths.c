// Rows keep their length when a pointer to them is converted.
// expect: passes proved
// expect: passes_narrower bug memory
// expect: passes_as_fixed bug memory
// expect: points proved
// expect: points_wider bug memory
// expect: shrinks proved
// expect: copies_struct proved
// expect: copies_struct_over_itself bug memory
#include <stdlib.h>

static void clear(int h, int w, int grid[h][w + 1]) { grid[0][0] = 0; }
static void clear_fixed(int grid[][5]) { grid[0][0] = 0; }

//@ requires 2 <= n <= 5;
void passes(int n) {
  int fixed[3][4], grid[2][n];
  clear(3, 3, fixed);
  clear(2, n - 1, grid);
  if (n == 5)
    clear_fixed(grid);
}

void passes_narrower(void) {
  int fixed[3][4];
  clear(3, 2, fixed);
}

//@ requires 4 <= n <= 5;
void passes_as_fixed(int n) {
  int grid[2][n];
  clear_fixed(grid);
}

//@ requires 2 <= n <= 5;
void points(int n) {
  int grid[2][n];
  int(*row)[n] = grid;
  row[1][0] = 0;
}

//@ requires 2 <= n <= 5;
void points_wider(int n) {
  int grid[2][n];
  int(*row)[n + 1] = grid;
  row[1][0] = 0;
}

//@ requires 1 <= n <= 5; decreases n; assigns \nothing;
void shrinks(int n, int grid[n][n]) {
  if (n > 1) {
    int minor[n - 1][n - 1];
    shrinks(n - 1, minor);
  }
}

struct four {
  int cells[4];
};

void copies_struct(void) {
  struct four *p = calloc(2, sizeof *p);
  if (p)
    *(struct four *)((int *)p + 4) = *p;
}

void copies_struct_over_itself(void) {
  struct four *p = calloc(2, sizeof *p);
  if (p)
    *(struct four *)((int *)p + 1) = *p;
}
