// Constants that clang folds must be defined, and lengths in types positive.
// expect: high_bit unsupported
// expect: after_high_bit unsupported
// expect: low_bit proved
// expect: sign_bit proved
// expect: sign_bit_taken_as_positive bug
// expect: mask proved
// expect: mask_too_far unsupported
// expect: in_case unsupported
// expect: in_length unsupported
// expect: in_member unsupported
// expect: in_designator unsupported
// expect: passed_over proved
// expect: beside_typeof bug memory
// expect: beside_typedef bug memory
// expect: operand_of_typeof proved
// expect: bracket_by_macro bug memory
// expect: no_bracket proved
enum { LOW = 1 << 30, HIGH = 2 << 31, NEXT, BOTH = LOW | HIGH, LAST = 3, SIGN = 1 << 31 };
struct wide { char bytes[1 + (2147483647 + 1) % 2]; };

int high_bit(void) { return BOTH; }
int after_high_bit(void) { return NEXT; }
int low_bit(void) { return LOW + LAST; }
//@ ensures \result == -2147483648;
int sign_bit(void) { return SIGN; }
//@ ensures \result > 0;
int sign_bit_taken_as_positive(void) { return SIGN; }
enum { MASK = ~0 << 4, TOO_FAR = -2 << 31 };
//@ ensures \result == -16;
int mask(void) { return MASK; }
int mask_too_far(void) { return TOO_FAR; }
int in_case(int x) { switch (x) { case 2147483647 + 1: return 1; } return 0; }
int in_length(void) { int a[1 + (1 << 32) % 2]; return sizeof a; }
int in_member(void) { return sizeof(struct wide); }
int in_designator(void) { int a[4] = {[(1 << 32) % 2] = 1}; return a[3]; }
int passed_over(int x) {
  switch (x) { case sizeof(int) > 4 ? 1 << 32 : 1U << 31 >> 30: return sizeof(1 << 40); }
  return 0;
}

typedef int Row[2];
void beside_typeof(void *p, int i) { int n = -1; (void)(__typeof__(i)(*)[n])p; }
void beside_typedef(void *p) { int n = -1; (void)(Row(*)[n])p; }
void operand_of_typeof(void *p, int i) { int n = 1; (void)(__typeof__(i)(*)[n])p; }

#define ONLY restrict
static void set(int a[], int b[]);
static void set(int a[ONLY], int b[ONLY]) { *a = 1; *b = 1; }
static void set_any(int a[], int b[]) { *a = 1; *b = 1; }
void bracket_by_macro(void) { int x; set(&x, &x); }
void no_bracket(void) { int x; set_any(&x, &x); }
