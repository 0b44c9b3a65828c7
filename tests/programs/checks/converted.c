// Types and alignments are checked however the pointer was converted.
// expect: type_by_union bug memory
// expect: twin_by_union proved
// expect: type_by_copy bug memory
// expect: type_by_initialiser bug memory
// expect: type_by_contract bug memory
// expect: same_type_by_contract proved
// expect: received_by_contract bug memory
// expect: received_rightly proved
// expect: passed_in_memory bug memory
// expect: passed_in_memory_rightly proved
// expect: misaligned_by_union bug memory
// expect: aligned_by_union proved
// expect: misaligned_by_copy bug memory
// expect: misaligned_by_initialiser bug memory
// expect: aligned_by_initialiser proved
// expect: misaligned_by_contract bug memory
// expect: aligned_by_contract proved
// expect: misaligned_member bug memory
// expect: misaligned_argument bug memory
// expect: characters_over_number bug memory
// expect: characters_over_characters proved
// expect: tagged proved
// expect: unrelated_result proved
// expect: loosely proved
// expect: loosely_wrong bug ensures
#include <string.h>

struct pair { char low, high; };
struct record { char tag; int count; };
struct holder { float *weight; };

void type_by_union(void) { int x; union { int *from; short *to; } via = {&x}; *via.to = 1; }
void twin_by_union(void) { int x; union { int *from; unsigned *to; } via = {&x}; *via.to = 1; }
void type_by_copy(void) { int x, *from = &x; float *to; memcpy(&to, &from, sizeof to); *to = 1; }
static int number;
static float *const as_float = (float *)&number;
void type_by_initialiser(void) { *as_float = 1; }

/*@ requires \valid(out);
    assigns *out;
    ensures *out == p; */
void hand(void **out, void *p) { *out = p; }
void type_by_contract(void) { int x; void *slot; hand(&slot, &x); *(float *)slot = 1; }
void same_type_by_contract(void) { int x; void *slot; hand(&slot, &x); *(int *)slot = 1; }
//@ requires \valid(p);
void received_by_contract(int *p) { void *slot; hand(&slot, p); *(float *)slot = 1; }
//@ requires \valid(p);
void received_rightly(int *p) { void *slot; hand(&slot, p); *(int *)slot = 1; }

/*@ requires \valid(h) && \valid(h->weight);
    assigns *h->weight; */
void weigh(struct holder *h) { *h->weight = 1; }
void passed_in_memory(void) { int x; struct holder h = {(float *)&x}; weigh(&h); }
void passed_in_memory_rightly(void) { float x; struct holder h = {&x}; weigh(&h); }

static char loose[6];
static _Alignas(4) char firm[6];
static short *const in_loose = (short *)loose, *const in_firm = (short *)firm;
void misaligned_by_union(void) { union { char *from; int *to; } via = {loose}; *via.to = 1; }
void aligned_by_union(void) { union { char *from; int *to; } via = {firm}; *via.to = 1; }
void misaligned_by_copy(void) { char *from = loose; int *to; memcpy(&to, &from, sizeof to); *to = 1; }
void misaligned_by_initialiser(void) { *in_loose = 1; }
void aligned_by_initialiser(void) { *in_firm = 1; }
void misaligned_by_contract(void) { char b[8]; void *slot; hand(&slot, b); *(double *)slot = 0; }
void aligned_by_contract(void) { _Alignas(8) char b[8]; void *slot; hand(&slot, b); *(double *)slot = 0; }
void misaligned_member(void) {
  char b[8];
  union { char *from; struct record *to; } via = {b};
  via.to->tag = 1;
}
/*@ requires \valid(p);
    assigns *p; */
void set(short *p) { *p = 1; }
void misaligned_argument(void) { set(in_loose); }

int characters_over_number(int x) { return ((struct pair *)&x)->high; }
int characters_over_characters(void) { char b[2] = {1, 2}; return ((struct pair *)b)->high; }

struct value { int is_text; union { char *text; int *number; }; };
static int first(struct value *v) { return v->is_text ? v->text[0] : *v->number; }
//@ ensures \result == 'a' + 7;
int tagged(void) {
  char text[8] = "a";
  int seven = 7;
  struct value v = {1, .text = text}, w = {0, .number = &seven};
  return first(&v) + first(&w);
}

/*@ assigns \nothing;
    ensures \valid((struct record *)\result); */
void *find(void);
void unrelated_result(void) {
  double d = 0;
  *(char *)&d = 1;
  struct record *r = find();
  r->count = 0;
}

typedef int __attribute__((may_alias, aligned(1))) any_int;
/*@ requires \valid(p + (0 .. 1));
    assigns p[0 .. 1];
    ensures *p == 6 && p[1] == 7; */
void loosely(any_int *p) { *p = 6; p[1] = 7; }
/*@ requires \valid(p);
    ensures *p == 6; */
void loosely_wrong(any_int *p) { *p = 5; }
