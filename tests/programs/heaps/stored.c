// Shapes keep to the rules on types and padding, even where no test goes.
// flags: --infer --timeout 0.02
// expect: reads_own_type proved
// expect: reads_other_type not-proved
// expect: reads_other_struct not-proved
// expect: reads_padding not-proved
#include <assert.h>
#include <stdlib.h>

int __VERIFIER_nondet_int(void);

struct cell { struct cell *next; int value; };
struct twin { struct twin *next; int value; };

#define AT_THE_90TH(name, action)                                                                  \
  void name(void) {                                                                                \
    struct cell *p = NULL;                                                                         \
    while (__VERIFIER_nondet_int()) {                                                              \
      struct cell *cell = calloc(1, sizeof *cell);                                                 \
      if (!cell)                                                                                   \
        abort();                                                                                   \
      cell->next = p;                                                                              \
      cell->value = 1;                                                                             \
      p = cell;                                                                                    \
    }                                                                                              \
    for (int seen = 0; p; p = p->next, seen += seen < 90)                                          \
      if (seen == 90)                                                                              \
        action;                                                                                    \
  }

AT_THE_90TH(reads_own_type, assert(*(unsigned *)&p->value == 1))
AT_THE_90TH(reads_other_type, abs(*(float *)&p->value > 0))
AT_THE_90TH(reads_other_struct, abs(((struct twin *)p)->value))
AT_THE_90TH(reads_padding, assert(((char *)p)[sizeof *p - 1] == 0))
