#include "abstract/amount.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_FACTOR = 1 << 24 };

Amount amount_lost(void) {
  return (Amount){.is_lost = true};
}

Amount amount_constant(int64_t value) {
  return value < -LARGEST_CONSTANT || value > LARGEST_CONSTANT ? amount_lost()
                                                               : (Amount){.constant = value};
}

Amount amount_of_integer(mpz_srcptr value) {
  return mpz_fits_slong_p(value) ? amount_constant(mpz_get_si(value)) : amount_lost();
}

Amount amount_unknown(unsigned unknown) {
  return (Amount){.count = 1, .addends = {{unknown, 1}}};
}

Amount amount_add(Amount a, int64_t factor, Amount b) {
  int64_t product = 0;
  if (a.is_lost || b.is_lost || llabs(factor) > LARGEST_CONSTANT ||
      (b.count && llabs(factor) > LARGEST_FACTOR) ||
      __builtin_mul_overflow(factor, b.constant, &product) || amount_constant(product).is_lost)
    return amount_lost();
  Amount sum = amount_constant(a.constant + product);
  for (unsigned i = 0, j = 0; i < a.count || j < b.count;) {
    unsigned left = i < a.count ? a.addends[i].unknown : G_MAXUINT;
    unsigned right = j < b.count ? b.addends[j].unknown : G_MAXUINT;
    int64_t total = left <= right ? a.addends[i++].factor : 0;
    total += right <= left ? factor * b.addends[j++].factor : 0;
    if (total == 0)
      continue;
    if (sum.is_lost || sum.count == MOST_ADDENDS || llabs(total) > LARGEST_FACTOR)
      return amount_lost();
    sum.addends[sum.count++] = (Addend){MIN(left, right), (int)total};
  }
  return sum;
}

Amount amount_scale(Amount a, int64_t factor) {
  return amount_add(amount_constant(0), factor, a);
}

Amount amount_shift(Amount a, int64_t constant) {
  return amount_add(a, 1, amount_constant(constant));
}

Amount amount_divide(Amount a, int64_t divisor) {
  if (a.constant % divisor)
    return amount_lost();
  a.constant /= divisor;
  for (unsigned i = 0; i < a.count; i++) {
    if (a.addends[i].factor % divisor)
      return amount_lost();
    a.addends[i].factor = (int)(a.addends[i].factor / divisor);
  }
  return a;
}

Amount amount_substitute(Amount a, const Amount *values) {
  Amount sum = a.is_lost ? a : amount_constant(a.constant);
  for (unsigned i = 0; i < a.count; i++)
    sum = amount_add(sum, a.addends[i].factor, values[a.addends[i].unknown]);
  return sum;
}

Amount amount_direction(Amount a, int64_t *scale) {
  mp_limb_t divisor = (mp_limb_t)abs(a.addends[0].factor);
  for (unsigned i = 1; i < a.count && divisor > 1; i++)
    divisor = mpn_gcd_1(&divisor, 1, (mp_limb_t)abs(a.addends[i].factor));
  *scale = a.addends[0].factor > 0 ? (int64_t)divisor : -(int64_t)divisor;
  a.constant = 0;
  return *scale == 1 ? a : amount_divide(a, *scale);
}

bool amount_equal(const Amount *a, const Amount *b) {
  return a->is_lost == b->is_lost && a->constant == b->constant && a->count == b->count &&
         memcmp(a->addends, b->addends, a->count * sizeof(Addend)) == 0;
}

unsigned amount_hash(const Amount *a) {
  unsigned hash = (unsigned)a->constant;
  for (unsigned i = 0; i < a->count; i++)
    hash = (((hash * 31) + a->addends[i].unknown) * 31) + (unsigned)a->addends[i].factor;
  return hash;
}

int amount_factor(const Amount *a, unsigned unknown) {
  for (unsigned i = 0; i < a->count; i++)
    if (a->addends[i].unknown == unknown)
      return a->addends[i].factor;
  return 0;
}
