// Bounds through arrays of structs of arrays, and buffers that are filled through contracts.
// expect: fill_rows proved
// expect: fill_too_few_rows not-proved
// expect: pack proved
// expect: pack_with_gap proved
// expect: uses_scratch proved
// expect: reads_unfilled not-proved
// expect: reads_gap not-proved
// expect: writes_if_either bug memory
#include <stdlib.h>

typedef struct { short cells[64]; } row;
typedef struct { row rows[3]; } grid;

#define fresh(p, bytes) __CPROVER_requires(__CPROVER_is_fresh(p, bytes))
#define writes(p, bytes) __CPROVER_assigns(__CPROVER_object_upto(p, bytes))
#define small(r) __CPROVER_forall { unsigned k; k < 64 ==> 0 <= (r).cells[k] && (r).cells[k] < 16 }
#define all_small(g, n) __CPROVER_forall { unsigned j; j < (n) ==> small((g)->rows[j]) }

void fill(row *r) fresh(r, sizeof *r) writes(r, sizeof *r) __CPROVER_ensures(small(*r));

void fill_rows(grid *g) fresh(g, sizeof *g) writes(g, sizeof *g) __CPROVER_ensures(all_small(g, 3)) {
  for (unsigned i = 0; i < 3; i++)
    __CPROVER_loop_invariant(i <= 3 && all_small(g, i))
    fill(&g->rows[i]);
}
void fill_too_few_rows(grid *g) fresh(g, sizeof *g) writes(g, sizeof *g)
    __CPROVER_ensures(all_small(g, 3)) {
  fill(&g->rows[0]);
  fill(&g->rows[2]);
}

void pack(char *out, const row *r) fresh(out, 64) fresh(r, sizeof *r) writes(out, 64) {
  for (unsigned i = 0; i < 32; i++)
    __CPROVER_loop_invariant(i <= 32) {
      out[2 * i] = (char)r->cells[2 * i];
      out[2 * i + 1] = (char)r->cells[2 * i + 1];
    }
}
void pack_with_gap(char *out, const row *r) fresh(out, 64) fresh(r, sizeof *r) writes(out, 64) {
  for (unsigned i = 0; i < 32; i++)
    __CPROVER_loop_invariant(i <= 32)
    out[2 * i] = (char)r->cells[i];
}

#define WITH_SCRATCH(name, steps)                                                                  \
  int name(void) __CPROVER_ensures(1) {                                                            \
    grid *g = malloc(sizeof *g);                                                                   \
    char *out = malloc(64);                                                                        \
    int last = 0;                                                                                  \
    if (g != NULL && out != NULL) {                                                                \
      steps;                                                                                       \
      last = out[63];                                                                              \
    }                                                                                              \
    free(g);                                                                                       \
    free(out);                                                                                     \
    return last;                                                                                   \
  }
WITH_SCRATCH(uses_scratch, fill_rows(g); pack(out, &g->rows[2]))
WITH_SCRATCH(reads_unfilled, fill(&g->rows[1]); pack(out, &g->rows[2]))
WITH_SCRATCH(reads_gap, fill_rows(g); pack_with_gap(out, &g->rows[2]))

void writes_if_either(void) {
  char *p = malloc(1), *q = malloc(1);
  if (p != NULL || q != NULL)
    *p = 0;
  free(p);
  free(q);
}
