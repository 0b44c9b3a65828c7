// A pointer that an annotation ties to an inner array stays in that array.
// expect: by_output bug memory
// expect: within_output proved
// expect: by_equal_argument bug memory
// expect: by_precondition not-proved
// expect: within_precondition proved
// expect: by_either not-proved
// expect: within_either proved
// expect: by_invariant bug memory
// expect: within_invariant proved
// expect: by_memory_in_loop bug memory
// expect: by_range bug memory
// expect: within_range proved
// expect: whole_struct proved
// expect: promises_too_much bug
// expect: promises_enough proved
// expect: keeps_too_much bug
// expect: keeps_enough proved
struct ring { char cells[4], spare[4]; int count; char *head; };

/*@ requires \valid(r) && \valid(out);
    assigns *out;
    ensures *out == r->spare; */
void spare_of(struct ring *r, char **out) { *out = r->spare; }
//@ requires \valid(r);
void by_output(struct ring *r) { char *p; spare_of(r, &p); p[4] = 1; }
//@ requires \valid(r);
void within_output(struct ring *r) { char *p; spare_of(r, &p); p[3] = 1; }

/*@ requires \valid(out);
    assigns *out;
    ensures *out == p + 1; */
void next(char *p, char **out) { *out = p + 1; }
//@ requires \valid(r);
void by_equal_argument(struct ring *r) { char *p; next(r->spare, &p); p[3] = 1; }

//@ requires \valid(r) && r->spare <= r->head <= r->spare + 4;
void by_precondition(struct ring *r) { *r->head = 1; }
//@ requires \valid(r) && r->spare <= r->head < r->spare + 4;
void within_precondition(struct ring *r) { *r->head++ = 1; }
//@ requires \valid(r) && (p == r->cells || p == r->spare);
void by_either(struct ring *r, char *p) { p[4] = 1; }
//@ requires \valid(r) && (p == r->cells || p == r->spare);
void within_either(struct ring *r, char *p) { p[3] = 1; }

//@ requires \valid(r) && 0 <= n <= 5;
void by_invariant(struct ring *r, int n) {
  char *p = r->spare;
  /*@ loop invariant 0 <= i <= n && p == r->spare + (i ? i - 1 : 0);
      loop assigns i, p; */
  for (int i = 0; i < n; i++) p = &r->spare[i];
  *p = 1;
}
//@ requires \valid(r) && 0 <= n <= 4;
void within_invariant(struct ring *r, int n) {
  char *p = r->spare;
  /*@ loop invariant 0 <= i <= n && p == r->spare + (i ? i - 1 : 0);
      loop assigns i, p; */
  for (int i = 0; i < n; i++) p = &r->spare[i];
  *p = 1;
}
//@ requires \valid(r) && 0 <= n <= 4;
void by_memory_in_loop(struct ring *r, int n) {
  r->head = r->spare;
  /*@ loop invariant 0 <= i <= n && r->head == r->spare + i;
      loop assigns i, r->head; */
  for (int i = 0; i < n; i++) r->head++;
  *r->head = 1;
}

/*@ requires \valid(p + (0 .. 3));
    assigns \nothing;
    ensures p <= \result < p + 4; */
char *last(char *p) { return p + 3; }
//@ requires \valid(r);
void by_range(struct ring *r) { last(r->spare)[1] = 1; }
//@ requires \valid(r);
void within_range(struct ring *r) { *last(r->spare) = 1; }

//@ requires \valid(r) && (char *)whole == r->cells;
void whole_struct(struct ring *r, struct ring *whole) { whole->count = 0; }

/*@ requires \valid(r);
    ensures \valid(\result + (0 .. 7)); */
char *promises_too_much(struct ring *r) { return r->spare; }
/*@ requires \valid(r);
    ensures \valid(r->head + (0 .. 3)); */
void promises_enough(struct ring *r) { r->head = r->spare; }
//@ requires \valid(r);
void keeps_too_much(struct ring *r, int n) {
  char *p = r->cells;
  /*@ loop invariant \valid(p + (0 .. 4));
      loop assigns n, p; */
  for (; n > 0; n--) p = r->spare;
  p[4] = 1;
}
//@ requires \valid(r);
void keeps_enough(struct ring *r, int n) {
  char *p = r->cells;
  /*@ loop invariant \valid(p + (0 .. 3));
      loop assigns n, p; */
  for (; n > 0; n--) p = r->spare;
  p[3] = 1;
}
