// A descriptor is any number: a call on a bad one fails, which every call may. Whether it does, and
// what it reads, are inputs.
#pragma once

#include "../model.h"

typedef __PTRDIFF_TYPE__ ssize_t;

static inline int new_descriptor(void) {
  return (int)within(INPUT("the new descriptor"), 0, __INT_MAX__);
}

static inline ssize_t take_bytes(void *to, size_t n) {
  ssize_t count = (ssize_t)within(INPUT("the count of bytes read"), 0, n);
  if (count > 0)
    read_bytes(to, count);
  return count;
}

static inline ssize_t give_bytes(size_t n) {
  return n - within(INPUT("the count of bytes left unwritten"), 0, n ? n - 1 : 0);
}
