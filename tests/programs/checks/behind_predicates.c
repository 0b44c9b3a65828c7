// The rules on types, arrays and restrict hold past the steps for which a predicate is unfolded.
// expect: far_type not-proved
// expect: near_type proved
// expect: far_array not-proved
// expect: near_array proved
// expect: far_rival not-proved
// expect: type_in_table not-proved
// expect: table_suits proved
// expect: misaligned_by_offset not-proved
// expect: aligned_by_offset proved
// expect: half_overlap_in_memory not-proved
// expect: apart_in_memory proved
struct node { struct node *next; int *cells; };

//@ predicate chain(struct node *p) = p == \null || (\valid(p) && \valid(p->cells + (0 .. 1)) && chain(p->next));

//@ requires chain(p); assigns \nothing; terminates \false;
int any_set(struct node *p) {
  //@ loop invariant chain(p); loop assigns p;
  for (; p; p = p->next) if (p->cells[1]) return 1;
  return 0;
}

#define CHAIN(last) \
  int own[2] = {0}; \
  struct node f = {0, last}, e = {&f, own}, d = {&e, own}, c = {&d, own}, b = {&c, own}, a = {&b, own}

int far_type(void) { float reals[2] = {0}; CHAIN((int *)reals); return any_set(&a); }
int near_type(void) { _Alignas(int) char bytes[8] = {0}; struct node a = {0, (int *)bytes}; return any_set(&a); }
int far_array(void) { struct { int one[1], rest; } s = {0}; CHAIN(s.one); return any_set(&a); }
int near_array(void) { struct { int two[2], rest; } s = {0}; struct node a = {0, s.two}; return any_set(&a); }

//@ requires \valid(out) && chain(p); assigns *out; terminates \false;
void note_any(int *restrict out, struct node *p) { *out = any_set(p); }

void far_rival(void) { int shared[2] = {0}; CHAIN(shared); note_any(shared + 1, &a); }

//@ predicate table(int **t) = \valid(t + (0 .. 1)) && \forall integer i; 0 <= i < 2 ==> \valid(t[i]);
//@ requires table(t); assigns \nothing;
int second(int **t) { return *t[1]; }
int type_in_table(void) { float x = 1; int *t[] = {(int *)&x, (int *)&x}; return second(t); }
int table_suits(void) { unsigned x = 1; int *t[] = {(int *)&x, (int *)&x}; return second(t); }

//@ requires \valid((char *)p + (0 .. 3)) && \offset(p) == 0;
void clear_word(void *p) { *(int *)p = 0; }
void misaligned_by_offset(void) { char bytes[5]; clear_word(bytes); }
void aligned_by_offset(void) { _Alignas(int) char bytes[5]; clear_word(bytes); }

struct two { int first, second; };
struct sides { struct two *to, *from; };
//@ requires \valid(s) && \valid(s->to) && \valid(s->from);
void copy(struct sides *s) { *s->to = *s->from; }
static void copy_at(int shift) {
  _Alignas(int) char bytes[16] = {0};
  struct sides s = {(void *)bytes, (void *)(bytes + shift)};
  copy(&s);
}
void half_overlap_in_memory(void) { copy_at(4); }
void apart_in_memory(void) { copy_at(8); }
