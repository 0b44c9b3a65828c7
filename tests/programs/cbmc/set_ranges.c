// Buffers that are filled row by row, piece by piece, or only on success.
// expect: reads_columns proved
// expect: reads_between_columns not-proved
// expect: reads_pieces proved
// expect: reads_missing_piece not-proved
// expect: reads_despite_failure not-proved
// expect: reads_counted proved
// expect: reads_past_count not-proved
// expect: reads_through_helper proved
// expect: reads_unset_row not-proved
// expect: reuses_union proved
// expect: reads_other_member not-proved
// expect: reuses_cleared_union proved
// expect: reads_cleared_union not-proved
// expect: reads_wider_cell not-proved
#include <stdlib.h>
#include <string.h>

#define fresh(p, bytes) __CPROVER_requires(__CPROVER_is_fresh(p, bytes))
#define writes(p, bytes) __CPROVER_assigns(__CPROVER_object_upto(p, bytes))
#define up_to(i, n) __CPROVER_loop_invariant(i <= n)
typedef unsigned char byte;

unsigned digest(const byte *in, unsigned n) fresh(in, n) {
  unsigned sum = 0;
  for (unsigned i = 0; i < n; i++) up_to(i, n) sum += in[i];
  return sum;
}

static unsigned columns(const byte *seed, unsigned width) {
  byte rows[4][64];
  for (unsigned j = 0; j < 4; j++) up_to(j, 4) memcpy(rows[j], seed, 40);
  return digest(rows[3], width);
}
unsigned reads_columns(const byte *seed) fresh(seed, 40) { return columns(seed, 40); }
unsigned reads_between_columns(const byte *seed) fresh(seed, 40) { return columns(seed, 41); }

void put_piece(byte *out, unsigned i) fresh(out, 208) __CPROVER_requires(i < 4) writes(out, 208) {
  out += 8;
  memset(out + i * 50, 1, 50);
}
unsigned progress(void) __CPROVER_ensures(1);
int put_pieces(byte *out, unsigned limit) fresh(out, 208) writes(out, 208) {
  for (unsigned i = 0; i < 4; i++) up_to(i, 4) {
    if (progress() > limit)
      return -1;
    put_piece(out, i);
  }
  return 0;
}
unsigned reads_pieces(unsigned limit) __CPROVER_ensures(1) {
  byte message[208];
  memset(message, 0, 8);
  return put_pieces(message, limit) == 0 ? digest(message, 208) : 0;
}
unsigned reads_missing_piece(unsigned limit) __CPROVER_ensures(1) {
  byte message[208];
  memset(message, 0, 7);
  return put_pieces(message, limit) == 0 ? digest(message, 208) : 0;
}
unsigned reads_despite_failure(unsigned limit) __CPROVER_ensures(1) {
  byte message[208];
  memset(message, 0, 8);
  put_pieces(message, limit);
  return digest(message, 208);
}

unsigned label(byte *out, const byte *in, unsigned n) __CPROVER_requires(n < 50) fresh(out, 64)
    __CPROVER_requires(n == 0 || __CPROVER_is_fresh(in, n)) writes(out, 64)
    __CPROVER_ensures(__CPROVER_return_value <= 50) {
  out[0] = (byte)n;
  if (n > 0)
    memcpy(out + 1, in, n);
  return n + 1;
}
unsigned reads_counted(const byte *in, unsigned n) __CPROVER_requires(n < 50) fresh(in, n) {
  byte text[64];
  return digest(text, label(text, in, n));
}
unsigned reads_past_count(const byte *in, unsigned n) __CPROVER_requires(n < 50) fresh(in, n) {
  byte text[64];
  return digest(text, label(text, in, n) + 1);
}

static const byte *row_of(const byte *rows, unsigned i) { return rows + 40 * i; }
void digests(unsigned *out, const byte *rows) fresh(out, 8) fresh(rows, 80) writes(out, 8) {
  for (unsigned i = 0; i < 2; i++) up_to(i, 2) out[i] = digest(row_of(rows, i), 40);
}
static unsigned with_rows(unsigned filled) {
  byte rows[80];
  unsigned sums[2];
  memset(rows, 0, filled);
  digests(sums, rows);
  return sums[1];
}
unsigned reads_through_helper(void) __CPROVER_ensures(1) { return with_rows(80); }
unsigned reads_unset_row(void) __CPROVER_ensures(1) { return with_rows(79); }

void fill_bytes(byte *out, unsigned n) fresh(out, n) writes(out, n) {
  for (unsigned i = 0; i < n; i++) up_to(i, n) out[i] = 0;
}

typedef struct { int cells[40]; } wide;
typedef struct { short cells[80]; } narrow;
typedef union { wide a; narrow b; } either;

void fill_narrow(narrow *out) fresh(out, sizeof *out) writes(out, sizeof *out) {
  for (unsigned i = 0; i < 80; i++) up_to(i, 80) out->cells[i] = 1;
}
int fill_wide(wide *out) fresh(out, sizeof *out) writes(out, sizeof *out) {
  for (unsigned i = 0; i < 40; i++) up_to(i, 40) out->cells[i] = 2;
  return out->cells[0];
}
int first_of_wide(wide *in) fresh(in, sizeof *in) { return in->cells[0]; }
int reuses_union(void) __CPROVER_ensures(1) {
  either *both = malloc(sizeof *both);
  if (!both)
    return 0;
  fill_narrow(&both->b);
  int first = fill_wide(&both->a);
  free(both);
  return first;
}
int reads_other_member(void) __CPROVER_ensures(1) {
  either *both = malloc(sizeof *both);
  if (!both)
    return 0;
  fill_narrow(&both->b);
  int first = first_of_wide(&both->a);
  free(both);
  return first;
}

typedef struct { int cells[36]; } brief;
void fill_brief(brief *out) fresh(out, sizeof *out) writes(out, sizeof *out) { *out = (brief){{1}}; }
#define AFTER_BRIEF(name, use)                                                                     \
  int name(void) __CPROVER_ensures(1) {                                                            \
    union { wide a; brief b; } *both = malloc(sizeof *both);                                       \
    if (!both)                                                                                     \
      return 0;                                                                                    \
    wide *a = &both->a;                                                                            \
    brief *b = &both->b;                                                                           \
    fill_bytes((byte *)both, sizeof *both);                                                        \
    fill_brief(b);                                                                                 \
    int first = use(a);                                                                            \
    free(both);                                                                                    \
    return first;                                                                                  \
  }
AFTER_BRIEF(reuses_cleared_union, fill_wide)
AFTER_BRIEF(reads_cleared_union, first_of_wide)

int reads_wider_cell(void) __CPROVER_ensures(1) {
  int cells[40];
  fill_bytes((byte *)cells, sizeof cells - 1);
  return cells[39];
}
