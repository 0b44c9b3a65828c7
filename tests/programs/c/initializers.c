// Designators, left-out braces, overriding, ranges and strings.
// expect: nested proved
// expect: nested_rest_is_zero bug assert
// expect: strings proved
// expect: literals proved
// expect: main proved
#include <assert.h>
#include <stddef.h>

struct point { int x, y; };
struct shape {
  struct point corner[2];
  struct { int kind, : 3, flags; };
  char name[4];
};

void nested(struct point given) {
  struct shape elided = {1, 2, 3, 4, 5, 6, "ab"};
  assert(elided.corner[1].x == 3 && elided.flags == 6 && elided.name[1] == 'b');
  struct shape named = {.corner[1].y = 7, 8, .flags = 9, .corner[0] = given};
  assert(named.kind == 8 && named.flags == 9 && named.corner[0].y == given.y);
  int grid[3][4] = {[1][3] = 1, 2, [0 ... 0] = {5, 6}, [0][1] = 7};
  assert(grid[1][3] == 1 && grid[2][0] == 2 && grid[0][0] == 5 && grid[0][1] == 7);
  int row[] = {[2 ... 4] = 3, 1};
  assert(sizeof row == 6 * sizeof(int) && row[1] == 0 && row[4] == 3 && row[5] == 1);
}

void nested_rest_is_zero(void) {
  struct shape s = {.corner = {{1, 2}}, .corner[0] = {3}};
  assert(s.corner[0].y == 2);
}

void strings(void) {
  char exact[3] = "abc", braced[] = {"a\0\xff" "1"};
  const wchar_t *wide = L"\x1234" "5";
  assert(exact[2] == 'c' && sizeof braced == 5 && braced[2] == (char)255 && braced[3] == '1');
  assert(wide[0] == 0x1234 && wide[1] == '5' && wide[2] == 0 && __func__[0] == 's');
}

void literals(int v) {
  struct point *p = &(struct point){.y = v};
  p->x++;
  assert(p->x == 1 && p->y == v && (int[]){4, 5}[1] == 5);
}

static int numbers[4] = {[2] = 6}, *third = numbers + 2, zero;
static const char *const words[] = {"no", "yes"};

int main(void) {
  assert(*third == 6 && zero == 0 && words[1][2] == 's');
}
