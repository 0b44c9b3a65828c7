// A change and a use need a sequence point between them also where they differ in type.
// expect: wrong_with_global bug assert
// expect: right_with_global proved
// expect: wrong_with_void bug assert
// expect: wrong_with_two bug assert
// expect: right_with_two proved
// expect: wrong_in_union bug assert
// expect: wrong_with_bits not-proved
// expect: right_with_bits proved
// expect: wrong_handed_out bug assert
// expect: right_not_handed_out proved
// expect: right_buffer proved
// expect: right_buffer_of_record proved
unsigned short count;

//@ requires \valid(p); assigns count;
unsigned wrong_with_global(unsigned char *p) {
  return *p - 2u * count++;
}
//@ requires \valid(p) && \separated(p, &count); assigns count;
unsigned right_with_global(unsigned char *p) {
  return *p - 2u * count++;
}
//@ requires \valid((char *)p); assigns count;
unsigned wrong_with_void(void *p) {
  return *(char *)p - 2u * count++;
}
//@ requires \valid(p) && \valid(q); assigns *q;
unsigned wrong_with_two(unsigned char *p, unsigned *q) {
  return *p - 2u * (*q)++;
}
//@ requires \valid(p) && \valid(q) && \separated(p, q); assigns *q;
unsigned right_with_two(unsigned char *p, unsigned *q) {
  return *p - 2u * (*q)++;
}
//@ requires \valid(p) && \valid(q); assigns *q;
unsigned wrong_in_union(unsigned char *p, unsigned *q) {
  return *p - 2u * (*q)++;
}

void call_them(void) {
  unsigned pair[2] = {1, 2};
  union {
    unsigned whole;
    unsigned char parts[4];
  } word = {1};
  wrong_with_global((unsigned char *)&count);
  right_with_global((unsigned char *)pair);
  wrong_with_void(&count);
  wrong_with_two((unsigned char *)pair, pair);
  right_with_two((unsigned char *)pair, pair + 1);
  wrong_in_union(word.parts, &word.whole);
}

struct flags {
  unsigned low : 4;
} flags[2];
unsigned wrong_with_bits(void) {
  unsigned char *p = (void *)flags;
  return *p - 2u * flags[0].low++;
}
unsigned right_with_bits(void) {
  unsigned char *p = (void *)flags;
  return *p - 2u * flags[1].low++;
}

static unsigned shown;
unsigned char *shown_bytes = (unsigned char *)&shown;
//@ requires \valid(p);
unsigned wrong_handed_out(unsigned char *p) {
  return *p - 2u * shown++;
}

struct {
  unsigned length;
} state;
unsigned char first_byte(void) {
  return *(unsigned char *)&state;
}
//@ requires \valid(out + (0 .. 9)) && state.length < 10;
void right_not_handed_out(char *out) {
  out[state.length++] = 1;
}

unsigned length;
//@ requires \valid(out + (0 .. 9)) && length < 10;
void right_buffer(char *out) {
  out[length++] = 1;
}

struct writer {
  unsigned used;
};
//@ requires \valid(out + (0 .. 9)) && \valid(w) && w->used < 10;
void right_buffer_of_record(struct writer *w, char *out) {
  out[w->used++] = 1;
}

void fill_words(void) {
  unsigned words[3];
  struct writer w = {0};
  right_buffer_of_record(&w, (char *)words);
}
