// An incomplete struct has contents, which frames and logic functions can name.
// expect: pushes proved
// expect: hides_push not-proved
// expect: pushes_other not-proved
// expect: counts_wrongly not-proved
// expect: spares_others proved
// expect: pushes_often not-proved
// expect: lends_storage not-proved
// expect: lends_block not-proved
// expect: lends_received not-proved
// expect: ticks_once proved
// expect: ticks_never not-proved
#include <stdlib.h>

struct stack;

/*@ axiomatic Stack { logic integer count{L}(struct stack *s) reads *s; } */

//@ assigns *s; ensures count(s) == \old(count(s)) + 1;
void push(struct stack *s);

//@ assigns *s; ensures count(s) == \old(count(s)) + 2;
void pushes(struct stack *s) {
  push(s);
  push(s);
}

//@ assigns \nothing;
void hides_push(struct stack *s) { push(s); }

//@ assigns *s;
void pushes_other(struct stack *s, struct stack *other) { push(other); }

//@ ensures count(s) == \old(count(s));
void counts_wrongly(struct stack *s) { push(s); }

//@ requires \valid(text); assigns *s; ensures *text == \old(*text);
void spares_others(struct stack *s, char *text) { push(s); }

//@ ensures count(s) == \old(count(s));
void pushes_often(struct stack *s, int n) {
  for (int i = 0; i < n; i++)
    push(s);
}

//@ ensures \result == 1;
int lends_storage(void) {
  int storage[4] = {1, 1, 1, 1};
  push((struct stack *)storage);
  return storage[2];
}

//@ ensures \result == 1;
int lends_block(void) {
  int *storage = malloc(4 * sizeof *storage);
  if (!storage)
    return 1;
  storage[2] = 1;
  push((struct stack *)storage);
  return storage[2];
}

//@ requires \valid(storage + (0 .. 3)); ensures storage[2] == \old(storage[2]);
void lends_received(long *storage) { push((struct stack *)storage); }

//@ ghost int ticks;

//@ ensures ticks == \old(ticks) + 1;
void tick(void);

//@ ensures ticks == \old(ticks) + 1;
void ticks_once(void) { tick(); }

//@ ensures ticks == \old(ticks);
void ticks_never(void) { tick(); }
