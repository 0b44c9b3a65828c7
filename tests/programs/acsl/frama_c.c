// What Frama-C accepts beyond plain ACSL.
// expect: branches proved
// expect: taken_branch bug
// expect: repeats proved
// expect: updated proved
// expect: updated_wrongly not-proved
// expect: marks proved
// expect: passes_real proved
// expect: draws proved
// expect: draws_too_far bug memory
// expect: hinted proved
// expect: unrolled proved
// expect: unrolled_too_little not-proved
// expect: unrolled_wrong_invariant bug
// expect: dispatches proved
// expect: dispatches_elsewhere bug
// expect: of_their_library unsupported
// expect: main proved
#include "__fc_builtin.h"
// expect: through_macros proved
#define LEVEL 2
/*@ ensures \result > 0
#if LEVEL > 2
      && \result > 5
#elif LEVEL == 2
      && \result > 1
#endif
    ;
*/
int branches(void) { return __LINE__ == 30 ? 2 : 0; }

/*@
#ifndef LEVEL
    ensures \true;
#else
    ensures \result > 5;
#endif
*/
int taken_branch(void) { return 2; }

struct grid { int cells[3]; struct { int a, b; } pair; };
/*@ lemma repeats: [| 7, 7 |] == [| 7 |] *^ 1 + 1;
    logic struct grid filled(struct grid \g) =
      { \g \with .cells[..] = 4, .pair = { \with .a = 1 } };
    lemma updated: \forall struct grid g; filled(g).cells[2] == 4 && filled(g).pair.b == g.pair.b;
*/

//@ requires \valid(seen); ensures seen[0] == 1;
void marks(void) /*@ ghost (int seen[]) */ { /*@ ghost seen[0] = 1; */ }
void looks(void) /*@ ghost (int seen[]) */ {}
void passes_real(int *real) { looks() /*@ ghost (real) */; }

int draws(void) {
  int table[4] = {0};
  Frama_C_show_each(table[0]);
  //@ assert \true;
  return table[Frama_C_interval(0, 3)] + (Frama_C_double_interval(0, 1) > 2);
}
int draws_too_far(void) {
  int table[4] = {0};
  return table[Frama_C_unsigned_char_interval(0, 4)];
}

//@ region *p;
/*@ wp_nullable_args p; assigns Frama_C_entropy_source, __fc_heap_status; \wp::region *p; */
void hinted(int *p) { /*@ split p; */ }

//@ requires 0 <= n <= 4; ensures \result == 2 * n;
int unrolled(int n) {
  int sum = 0;
  //@ loop unroll 4; loop assigns i, sum;
  for (int i = 0; i < n; i++) sum += 2;
  return sum;
}
//@ requires 0 <= n <= 9; ensures \result <= 10;
int unrolled_too_little(int n) {
  int sum = 0;
  //@ loop pragma UNROLL "completely", 4;
  for (int i = 0; i < n; i++) sum += 2;
  return sum;
}
void unrolled_wrong_invariant(void) {
  //@ loop unroll 4; loop invariant i != 2;
  for (int i = 0; i < 4; i++) {}
}

//@ assigns \nothing; ensures \result == 1;
int one(void);
//@ assigns \nothing;
int any(void);
//@ requires f != \null; behavior known: assumes f == one; ensures \result == 1;
int dispatches(int (*f)(void)) { /*@ for known: calls one; */ return f(); }
//@ requires f != \null; behavior known: assumes f == any;
int dispatches_elsewhere(int (*f)(void)) { /*@ for known: calls one; */ return f(); }

//@ requires is_allocable(n);
void of_their_library(int n) {}

int sizes[2] = {3, 4};
//@ ghost int total = sizes[0] + sizes[1];
int main(void) { /*@ assert total == 7; */ }

//@ lemma updated_wrongly: \forall struct grid g; filled(g).pair.b == 1;

/*@ strategy fast: \prover("z3");
    lemma through_macros: offsetof(struct grid, pair.b) == 16 && __builtin_inf() > 0.0f && bit_test(4, 2); */
