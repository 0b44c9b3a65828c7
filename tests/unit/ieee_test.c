// The software formats against the host's double and long double.
#include "base/ieee.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>
#include <math.h>

enum {
  SAMPLES = 2000,
  HOST_BITS = LDBL_MANT_DIG == 64    ? X87_BITS
              : LDBL_MANT_DIG == 113 ? 128
                                     : 64
};

// Often near the ends of the range.
static long double sample(GRand *random) {
  long double digits = g_rand_double_range(random, -1, 1) + g_rand_double(random) * 0x1p-50L;
  int reach = g_rand_boolean(random) ? 70 : LDBL_MAX_EXP + LDBL_MANT_DIG;
  return ldexpl(digits, g_rand_int_range(random, -reach, reach));
}

static void assert_same(Real found, Real expected) {
  assert_true(isnan(expected) ? isnan(found)
                              : found == expected && !signbit(found) == !signbit(expected));
}

static void operations(G_GNUC_UNUSED void **state) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (unsigned i = 0; i < SAMPLES; i++) {
    long double a = sample(random), b = sample(random);
    const long double expected[] = {a + b,    a - b,    a * b,     a / b,   -a,
                                    fabsl(a), sqrtl(a), floorl(a), ceill(a)};
    double x = (double)a, y = (double)b;
    const double narrow[] = {x + y, x - y, x * y, x / y, -x, fabs(x), sqrt(x), floor(x), ceil(x)};
    for (unsigned operation = 0; operation < G_N_ELEMENTS(expected); operation++) {
      assert_same(ieee_operate(operation, HOST_BITS, a, b), expected[operation]);
      assert_same(ieee_operate(operation, 64, x, y), narrow[operation]);
    }
  }
}

static void patterns_and_text(G_GNUC_UNUSED void **state) {
  g_autoptr(GRand) random = g_rand_new_with_seed(2);
  Arena *arena = arena_new();
  mpz_ptr pattern = arena_integer(arena);
  for (unsigned i = 0; i < SAMPLES / 10; i++) {
    long double a = sample(random);
    ieee_encode(pattern, a, HOST_BITS);
    assert_same(ieee_decode(pattern, HOST_BITS), a);
    if (isfinite(a))
      assert_same(strtold(ieee_print(arena, a, HOST_BITS), NULL), a);
  }
  assert_string_equal(ieee_print(arena, 0.1F, 32), "0.1");
  assert_string_equal(ieee_print(arena, 100000, 64), "100000.0");
  assert_string_equal(ieee_print(arena, -1e16, 64), "-1e+16");
  assert_same(ieee_largest(HOST_BITS), LDBL_MAX);
  assert_same(ieee_least(32), FLT_TRUE_MIN);
  arena_free(arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(operations),
                                     cmocka_unit_test(patterns_and_text)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
