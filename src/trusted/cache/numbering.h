// A key spells out each thing once, and afterwards gives its place in order of appearance.
#pragma once

#include "logic/memo.h"

// From 1. It is 0 the first time, and for NULL it is always 1.
static inline unsigned numbering_meet(TermMemo *numbers, const void *item) {
  unsigned number = item ? GPOINTER_TO_UINT(term_memo_get(numbers, (uintptr_t)item)) : 1;
  if (!number)
    term_memo_set(numbers, (uintptr_t)item, GSIZE_TO_POINTER(numbers->used + 2));
  return number;
}
