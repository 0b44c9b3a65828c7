// A harness takes unset locals as inputs and malloc as sure, and keeps every other check.
// flags: --no-check initialized,allocation
// expect: any_index proved
// expect: unbounded_index bug memory
// expect: sure_block proved
// expect: short_block bug memory
// expect: calls_first proved
// expect: calls_first_wrongly bug assert
#include <assert.h>
#include <stdlib.h>

int any_index(void) {
  int cells[4];
  unsigned i;
  __CPROVER_assume(i < 4);
  return cells[i];
}
int unbounded_index(void) {
  int cells[4];
  unsigned i;
  __CPROVER_assume(i <= 4);
  return cells[i];
}

void sure_block(void) { ((char *)malloc(2))[1] = 0; }
void short_block(void) { ((char *)malloc(1))[1] = 0; }

void calls_first(void) {
  int cell;
  declared_later(&cell);
  assert(cell == 1);
}
void calls_first_wrongly(void) {
  int cell;
  declared_later(&cell);
  assert(cell == 2);
}
void declared_later(int *p) { *p = 1; }
