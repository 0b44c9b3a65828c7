// \initialized in a contract is a promise of the body, and gives a caller no contradiction.
// expect: forgets not-proved
// expect: remembers proved
// expect: passes_on proved
// expect: trusts_half not-proved
// expect: trusts_whole proved
// expect: spoils_own_output bug initialized
// expect: global_copy bug initialized
// expect: global_copy_set proved
// expect: chosen_member bug initialized
struct span { int from, to; } kept;

/*@ predicate inner(int *p) = \initialized(p);
    predicate outer(int *p) = inner(p); */

//@ requires \valid(p); assigns *p; ensures outer(p);
void forgets(int *p) { (void)p; }

//@ requires \valid(p); assigns *p; ensures outer(p);
void remembers(int *p) { *p = 1; }

//@ requires \valid(p); assigns *p;
void writes(int *p) { *p = 1; }

//@ requires \valid(p); assigns *p; ensures \initialized(p);
void passes_on(int *p) { writes(p); }

//@ requires \valid(to) && \valid_read(from); assigns *to; ensures \initialized(to);
void clone(struct span *to, const struct span *from) { *to = *from; }

//@ ensures \result == 7;
int trusts_half(void) {
  struct span a, b;
  a.from = 1;
  clone(&b, &a);
  return 0;
}

int trusts_whole(void) {
  struct span a = {1, 2}, b;
  clone(&b, &a);
  return b.to;
}

//@ requires \valid(out); ensures \initialized(&out->from);
int spoils_own_output(struct span *out) {
  struct span half;
  half.from = 1;
  *out = half;
  return out->to;
}

int global_copy(void) {
  struct span half;
  half.to = 1;
  kept = half;
  return kept.from;
}

int global_copy_set(void) {
  struct span half;
  half.to = 1;
  kept = half;
  return kept.to;
}

int chosen_member(int c) {
  struct span half, whole = {1, 2};
  half.from = 1;
  return (c ? half : whole).to;
}
