// A precondition that is taken from the callers does not let a pointer leave its array.
// flags: --whole-program
// expect: * not-proved
//@ requires n >= 0 && \valid_read(cells + (0 .. n)); assigns \nothing;
int last(const int *cells, int n) { return cells[n]; }

//@ assigns \nothing;
int relay(const int *cells, int n) { return last(cells, n); }

int main(void) {
  struct {
    int cells[2], next;
  } row = {{1, 2}, 3};
  return relay(row.cells, 2);
}
