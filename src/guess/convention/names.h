// What names suggest. They rank guesses among those that the code allows.
#pragma once

#include <stdbool.h>

typedef enum {
  NAMED_OTHERWISE,
  NAMED_POSITION, // index, offset
  NAMED_COUNT,    // n, count, max: perhaps of blocks, or of what is to be done
  NAMED_LENGTH,   // len, size, capacity
} NumberName;

// Any of these names may be NULL.
NumberName name_of_number(const char *name);
// As `src_len` goes with `src_ptr`, and `nkey` with `key`.
bool names_go_together(const char *pointer, const char *number);
bool name_says_end(const char *name);
bool name_says_success(const char *name);
bool name_says_initialise(const char *function);
bool name_says_destroy(const char *function);
// Less surely, so it counts only of a function that frees or closes something.
bool name_hints_at_destroy(const char *function);
// Of those, the ones that may as well name a step in the life of an object.
bool name_says_begin(const char *function);
bool name_says_finish(const char *function);
