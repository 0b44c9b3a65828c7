// What the versions of scanf, fscanf and sscanf are written with.
#pragma once

#include "numerals.h"

// Each takes an index of `s` and gives a later one. After a failure to match, both are -1.
/*@
logic integer after_space{L}(char *s, integer at) =
  at >= 0 && IS_SPACE(s[at]) ? after_space(s, at + 1) : at;
logic integer after_character{L}(char *s, integer at, integer c) =
  at >= 0 && (unsigned char)s[at] == c ? at + 1 : -1;
logic integer after_item(integer at, integer end) = end > at ? end : -1;
logic integer after_digits{L}(char *s, integer at, integer n) =
  at >= 0 && n > 0 && '0' <= s[at] <= '9' ? after_digits(s, at + 1, n - 1) : at;
logic integer after_decimal{L}(char *s, integer at, integer n) =
  \let sign = at >= 0 && (s[at] == '-' || s[at] == '+') ? 1 : 0;
  after_item(at + sign, after_digits(s, at + sign, n - sign));

predicate has_room{L}(char *to, integer last, char *s) =
  \valid(to + (0 .. last)) && \separated(to + (0 .. last), s + (0 .. strlen(s)));
*/

#define signed_value(...) signed_up_to(__LONG_LONG_MAX__, __VA_ARGS__)
#define unsigned_value(...) unsigned_up_to(-1ULL, __VA_ARGS__)

static inline int item_count(int most, int fails_only_at_end) {
  int count = most - (int)within(INPUT("how many items are missing"), 0, most + 1);
  return count == 0 && fails_only_at_end ? -1 : count;
}
