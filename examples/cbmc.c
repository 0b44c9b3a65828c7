#include <stddef.h>

void fill(int *a, size_t n, int value)
  __CPROVER_requires(n <= 1000 && __CPROVER_is_fresh(a, n * sizeof(int)))
  __CPROVER_assigns(__CPROVER_object_upto(a, n * sizeof(int)))
  __CPROVER_ensures(__CPROVER_forall { size_t j; j < n ==> a[j] == value })
{
  for (size_t i = 0; i < n; i++)
    a[i] = value;
}
