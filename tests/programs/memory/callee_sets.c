// What a callee needs set and leaves set is a part of its interface, also through recursion.
// expect: after_success proved
// expect: without_test bug initialized
// expect: through_two_calls proved
// expect: fill_then_sum proved
// expect: fill_too_few not-proved
// expect: recursion_sets proved
// expect: recursion_reads_set proved
// expect: recursion_reads_unset bug initialized
// expect: flag_off proved
// expect: flag_on bug initialized
// expect: copied_half proved
// expect: copied_other_half bug initialized
// expect: counted proved
// expect: past_the_count not-proved
// expect: chosen proved
// expect: not_chosen bug initialized
struct span { int from, to; };

//@ requires \valid(out); assigns *out;
int digit(char c, int *out) {
  if (c < '0' || c > '9')
    return -1;
  *out = c - '0';
  return 0;
}

int after_success(char c) {
  int value;
  return digit(c, &value) == 0 ? value : 0;
}

int without_test(char c) {
  int value;
  digit(c, &value);
  return value;
}

//@ requires \valid(out); assigns *out;
int digit_or_space(char c, int *out) {
  int status = digit(c == ' ' ? '0' : c, out);
  if (status)
    return status;
  *out &= 15;
  return 0;
}

int through_two_calls(char c) {
  int value;
  return digit_or_space(c, &value) ? 0 : value;
}

//@ requires n >= 0 && \valid(t + (0 .. n - 1)); assigns t[0 .. n - 1];
void fill(unsigned *t, int n) {
  //@ loop invariant 0 <= i <= n; loop assigns i, t[0 .. n - 1];
  for (int i = 0; i < n; i++)
    t[i] = 1;
}

//@ requires n >= 0 && \valid_read(t + (0 .. n - 1)); assigns \nothing; decreases n;
unsigned sum(const unsigned *t, int n) { return n == 0 ? 0 : t[0] + sum(t + 1, n - 1); }

unsigned fill_then_sum(void) {
  unsigned t[40];
  fill(t, 30);
  return sum(t, 30);
}

unsigned fill_too_few(void) {
  unsigned t[40];
  fill(t, 29);
  return sum(t, 30);
}

//@ requires \valid(out); assigns *out; decreases n;
void last_digit(unsigned n, unsigned *out) {
  if (n < 10)
    *out = n;
  else
    last_digit(n - 10, out);
}

unsigned recursion_sets(unsigned n) {
  unsigned value;
  last_digit(n, &value);
  return value;
}

unsigned recursion_reads_set(void) {
  unsigned t[3];
  t[0] = t[1] = 4;
  return sum(t, 2);
}

unsigned recursion_reads_unset(void) {
  unsigned t[3];
  t[0] = t[1] = 4;
  return sum(t, 3);
}

//@ requires \valid_read(p); assigns \nothing;
int if_asked(const int *p, int is_asked) { return is_asked ? *p : 0; }

int flag_off(void) {
  int x;
  return if_asked(&x, 0);
}

int flag_on(void) {
  int x;
  return if_asked(&x, 1);
}

//@ requires \valid(to) && \valid_read(from) && \separated(to, from); assigns *to;
void copy(struct span *to, const struct span *from) { *to = *from; }

int copied_half(void) {
  struct span a, b = {1, 2};
  a.from = 1;
  copy(&b, &a);
  return b.from;
}

int copied_other_half(void) {
  struct span a, b = {1, 2};
  a.from = 1;
  copy(&b, &a);
  return b.to;
}

//@ requires \valid(text + (0 .. 3)); assigns text[0 .. 3]; ensures 1 <= \result <= 2;
int encode(unsigned char code, unsigned char *text) {
  int length = 0;
  if (code > 127)
    text[length++] = 255;
  text[length++] = code;
  return length;
}

int counted(unsigned char code) {
  unsigned char text[4];
  int length = encode(code, text);
  return text[length - 1];
}

int past_the_count(unsigned char code) {
  unsigned char text[4];
  int length = encode(code, text);
  return text[length];
}

//@ requires \valid_read(known); assigns \nothing;
struct span choose(const struct span *known, int is_wanted) {
  struct span result;
  if (is_wanted)
    result = *known;
  return result;
}

int chosen(void) {
  struct span known;
  known.from = known.to = 0;
  return choose(&known, 1).to;
}

int not_chosen(void) {
  struct span known = {0, 0};
  return choose(&known, 0).to;
}
