#include "front/c/read/dates.h"

#include <limits.h>
#include <string.h>

// With a text that a clock can show, and the least and the greatest character that each place can
// hold.
static const struct {
  const char *text, *sample, *least, *greatest;
} stand_ins[] = {{SOME_STAMP, "Tue Jan 15 12:34:56 2030", "Aaa Aaa  0 00:00:00 1000",
                  "Zzz Zzz 39 29:59:69 9999"},
                 {SOME_DATE, "Jan 15 2030", "Aaa  0 1000", "Zzz 39 9999"},
                 {SOME_TIME, "12:34:56", "00:00:00", "29:59:69"}};

bool is_dated(const char *spelling) {
  return strstr(spelling, SOME_DATE) || strstr(spelling, SOME_TIME);
}

static bool stands_at(const GArray *units, unsigned start, const char *text) {
  for (unsigned i = start; *text; i++, text++)
    if (i == units->len || g_array_index(units, uint32_t, i) != (uint32_t)*text)
      return false;
  return true;
}

static const Expr *unknown_between(Arena *arena, long identity, char sample, char least,
                                   char greatest) {
  Expr *quotient =
      expr_binary(arena, EXPR_EUCLIDEAN_DIVIDE, type_integer(),
                  expr_small(arena, identity << CHAR_BIT | sample), expr_small(arena, 0));
  quotient->is_implicit = true;
  const Expr *any = quotient;
  any = expr_binary(arena, EXPR_MAX, type_integer(), any, expr_small(arena, least));
  return expr_binary(arena, EXPR_MIN, type_integer(), any, expr_small(arena, greatest));
}

const Expr **dated_units(Arena *arena, const GArray *units, Range range) {
  const Expr **values = NULL;
  for (unsigned start = 0; start < units->len; start++) {
    for (unsigned k = 0; k < G_N_ELEMENTS(stand_ins); k++) {
      if (!stands_at(units, start, stand_ins[k].text))
        continue;
      // Files are built at different times.
      long first = 1 + (long)(g_str_hash(range.file ? range.file->path : "") >> 10);
      values = values ? values : g_new0(const Expr *, units->len);
      for (unsigned i = 0; stand_ins[k].text[i]; i++)
        if (stand_ins[k].least[i] != stand_ins[k].greatest[i])
          values[start + i] = unknown_between(arena, first + 32L * k + i, stand_ins[k].sample[i],
                                              stand_ins[k].least[i], stand_ins[k].greatest[i]);
      start += strlen(stand_ins[k].text) - 1;
      break;
    }
  }
  return values;
}

bool is_dated_unit(const Expr *unit) {
  return expr_contains(unit, EXPR_EUCLIDEAN_DIVIDE); // which C itself lacks
}
