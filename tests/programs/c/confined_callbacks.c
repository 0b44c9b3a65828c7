// A static function whose address stays in sight is checked at its calls, and any other on its own.
// expect: sorts proved
// expect: sorts_badly bug overflow
// expect: dispatches proved
// expect: dispatches_zero bug division
// expect: handed_over bug division
// expect: returned bug division
// expect: stored bug division
// expect: in_open_table bug division
// expect: in_section bug division
// expect: in_struct bug division
// expect: through_static bug division
// expect: through_volatile bug division
#include <stdlib.h>

typedef int Step(int);

static int ascending(const void *a, const void *b) {
  int x = *(const int *)a, y = *(const int *)b;
  return (x > y) - (x < y);
}
static int difference(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

void sorts(int x) {
  int a[3] = {x, 2, 1};
  qsort(a, 3, sizeof *a, ascending);
}
void sorts_badly(int x) {
  int a[3] = {x, 2, 1};
  qsort(a, 3, sizeof *a, difference);
}

static int inverse(int x) { return 100 / x; }
static int same(int x) { return x; }
static Step *const steps[] = {inverse, same};
int dispatches(_Bool which) { return steps[which](5); }
int dispatches_zero(_Bool which) { return steps[which](0); }

static int handed_over(int x) { return 1 / x; }
static int returned(int x) { return 2 / x; }
static int stored(int x) { return 3 / x; }
static int in_open_table(int x) { return 4 / x; }
static int in_section(int x) { return 5 / x; }
static int in_struct(int x) { return 6 / x; }
static int through_static(int x) { return 7 / x; }
static int through_volatile(int x) { return 8 / x; }

struct hooks {
  Step *step;
};
void install(Step *step);
void install_all(const struct hooks *hooks);
Step *const open_table[] = {in_open_table};
static Step *kept;

void keep(void) { kept = through_static; }
Step *give(void) { return kept; }

Step *hand_out(_Bool which) {
  __attribute__((used)) static Step *const entry = in_section;
  Step *local = handed_over;
  install(local);
  Step *volatile unsteady = through_volatile;
  install(unsteady);
  struct hooks hooks = {in_struct};
  install_all(&hooks);
  (void)(handed_over(1) + returned(1) + stored(1) + in_open_table(1) + in_section(1) + in_struct(1) +
         through_static(1) + through_volatile(1));
  return returned;
}

//@ requires \valid(hooks);
void fill(struct hooks *hooks) { hooks->step = stored; }
