// qsort and bsearch. A contract cannot call the comparison, so proofs go through these bodies,
// which compare any elements any number of times.
#include "model.h"

typedef int Comparison(const void *a, const void *b);

// The order that sorting leaves is not known, so a failure that depends on it is no bug.
/*@ requires \valid((unsigned char *)base + (0 .. count * size - 1));
    assigns ((unsigned char *)base)[0 .. count * size - 1];
    ensures \old(\initialized((unsigned char *)base + (0 .. count * size - 1))) ==>
      \initialized((unsigned char *)base + (0 .. count * size - 1));
*/
void qsort__order(void *base, size_t count, size_t size);

/*@ requires \valid((unsigned char *)base + (0 .. count * size - 1));
    assigns \nothing;
*/
static void qsort__check(void *base, size_t count, size_t size) {}

/*@ requires valid_to_copy(base, count * size);
    assigns \nothing;
*/
static void bsearch__check(const void *base, size_t count, size_t size) {}

// Which element the search ends at, or `count` for none.
/*@ assigns \nothing;
    ensures \result <= count;
*/
size_t bsearch__end(size_t count);

static size_t any_index(size_t count) {
  return (size_t)within(INPUT("the index of an element compared"), 0, count - 1);
}

//@ requires the_comparison_is_a_total_order: holds || undecided; assigns \nothing;
static void qsort__claim(_Bool holds) {}

//@ requires the_array_is_sorted_by_the_comparison: holds || undecided; assigns \nothing;
static void bsearch__claim(_Bool holds) {}

// The front end leaves a function at a call of `claimed` that a proof cannot follow.
static void qsort__two(char *a, char *b, Comparison *claimed) {
  int forth = claimed(a, b);
  int back = claimed(b, a);
  qsort__claim((forth < 0) == (back > 0));
}

static void qsort__three(char *a, char *b, char *c, Comparison *claimed) {
  int first = claimed(a, b);
  int second = claimed(b, c);
  int across = claimed(a, c);
  qsort__claim(first > 0 || second > 0 || across <= 0);
}

static void bsearch__two(const void *key, const char *a, const char *next, Comparison *claimed) {
  int first = claimed(key, a);
  int second = claimed(key, next);
  bsearch__claim(first > 0 || (first == 0 ? second <= 0 : second < 0));
}

static void qsort__consistent(char *base, size_t count, size_t size, Comparison *compare) {
  size_t a = any_index(count), b = any_index(count), c = any_index(count);
  if (a != b)
    qsort__two(base + a * size, base + b * size, compare);
  if (a != b && b != c && a != c)
    qsort__three(base + a * size, base + b * size, base + c * size, compare);
}

void qsort(void *base, size_t count, size_t size, Comparison *compare) {
  qsort__check(base, count, size);
  if (count < 2 || size == 0)
    return;
  //@ loop variant left;
  for (unsigned left = (unsigned)INPUT("how many more comparisons are made");; left--) {
    size_t one = any_index(count), other = any_index(count);
    if (one == other)
      EXCLUDE();
    (void)!compare((char *)base + one * size, (char *)base + other * size); // its result is used
    if (left == 0)
      break;
  }
  qsort__consistent(base, count, size, compare);
  // Any element may end up in any place, along with which of its members are set.
  size_t from = any_index(count);
  size_t to = any_index(count);
  memmove((char *)base + to * size, (char *)base + from * size, size);
  qsort__order(base, count, size);
}

void *bsearch(const void *key, const void *base, size_t count, size_t size, Comparison *compare) {
  bsearch__check(base, count, size);
  if (count == 0 || size == 0)
    return NULL;
  //@ loop variant left;
  for (unsigned left = (unsigned)INPUT("how many more comparisons are made");; left--) {
    (void)!compare(key, (const char *)base + any_index(count) * size); // its result is used
    if (left == 0)
      break;
  }
  size_t found = bsearch__end(count);
  if (found == count)
    return NULL;
  char *element = (char *)base + found * size;
  return compare(key, element) == 0 ? element : NULL;
}

// For an array whose contents the program shows.
void *bsearch__shown(const void *key, const void *base, size_t count, size_t size,
                     Comparison *compare) {
  void *found = bsearch(key, base, count, size, compare);
  if (count >= 2 && size > 0) {
    const char *element = (const char *)base + any_index(count - 1) * size;
    bsearch__two(key, element, element + size, compare);
  }
  return found;
}
