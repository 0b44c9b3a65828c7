// A pointer that comes from a member or a row stays in that array.
// expect: through_variable bug memory
// expect: inside proved
// expect: either bug memory
// expect: moved bug memory
// expect: just_past proved
// expect: next_row bug memory
// expect: filled bug memory
// expect: filled_whole proved
// expect: copied_string bug memory
// expect: copied_short_string proved
// expect: stated_string proved
// expect: through_contract bug memory
// expect: within_contract proved
// expect: through_helper bug memory
// expect: by_cursor bug memory
// expect: through_memory bug memory
// expect: through_memory_and_contract bug memory
// expect: neighbours_in_memory proved
// expect: zero_added proved
// expect: container proved
// expect: flexible proved
// expect: container_in_steps proved
// expect: address_of_array bug memory
// expect: through_result bug memory
// expect: within_result proved
#include <stddef.h>
#include <string.h>

struct label { char text[4], rest[8]; };
struct grid { int count; int cells[2][3]; };
struct packet { int length; char tail[]; };

//@ requires \valid(l);
void through_variable(struct label *l) { char *p = l->text; p[4] = 0; }
//@ requires \valid(l);
void inside(struct label *l, int second) { char *p = second ? l->rest + 4 : l->text; p[3] = 0; }
//@ requires \valid(l);
void either(struct label *l, int second) { char *p = l->text; if (second) p = l->rest; p[5] = 0; }
//@ requires \valid(l);
char *moved(struct label *l) { return l->text + 5; }
//@ requires \valid(l);
char *just_past(struct label *l) { return l->text + 4; }
//@ requires \valid(g);
int next_row(struct grid *g) { int *p = &g->cells[0][0]; return p[3]; }
//@ requires \valid(l);
void filled(struct label *l) { memset(l->text, 0, sizeof *l); }
//@ requires \valid(l);
void filled_whole(struct label *l) { memset(l, 0, sizeof *l); }
//@ requires \valid(l);
void copied_string(struct label *l) { strcpy(l->text, "four"); }
//@ requires \valid(l);
void copied_short_string(struct label *l) { char *p = l->text; strcpy(p, "two"); }
//@ requires valid_read_string(l->text);
size_t stated_string(struct label *l) { return strlen(l->text); }

/*@ requires n <= 12 && \valid(p + (0 .. n - 1));
    assigns p[0 .. n - 1]; */
void clear(char *p, size_t n) { if (n) memset(p, 0, n); }
//@ requires \valid(l);
void through_contract(struct label *l) { clear(l->text, 5); }
//@ requires \valid(l);
void within_contract(struct label *l) { clear(l->rest + 1, 7); }

static void set(char *p, int i) { p[i] = 1; }
//@ requires \valid(l);
void through_helper(struct label *l) { set(l->text, 4); }

//@ requires \valid(l) && 0 <= n <= 5;
void by_cursor(struct label *l, int n) {
  char *p = l->text;
  /*@ loop invariant 0 <= i <= n && p == l->text + i;
      loop assigns i, p, *l; */
  for (int i = 0; i < n; i++)
    *p++ = 0;
}

//@ requires \valid(l);
char container(struct label *l) {
  char *rest = l->rest;
  return ((struct label *)(rest - offsetof(struct label, rest)))->text[0];
}

//@ requires \valid(p) && \valid(p->tail + (0 .. 9));
void flexible(struct packet *p) { char *t = p->tail; t[9] = 0; }

struct span { char *start, *end; };
/*@ requires \valid(s) && \valid(s->start + (0 .. 4));
    assigns s->start[4]; */
void set_fifth(struct span *s);

//@ requires \valid(l);
void through_memory(struct label *l) { struct span s = {l->text, NULL}, t = s; t.start[4] = 0; }
//@ requires \valid(l);
void through_memory_and_contract(struct label *l) {
  struct span s;
  s.start = l->text;
  set_fifth(&s);
}
//@ requires \valid(l);
void neighbours_in_memory(struct label *l) {
  struct span s = {l->text, l->text + 4}, t = {l->rest, l->rest + 8};
  t.start[7] = s.end[-1];
}

//@ requires \valid(l);
char *zero_added(struct label *l, int is_empty) {
  char *p = is_empty ? NULL : l->text;
  return p + (is_empty ? 0 : 4);
}

//@ requires \valid(l);
char container_in_steps(struct label *l) {
  char *p = l->rest;
  p -= offsetof(struct label, rest);
  return ((struct label *)p)->text[0];
}

//@ requires \valid(l);
void address_of_array(struct label *l) { memset(&l->text, 0, 5); }

/*@ assigns \nothing;
    ensures \result == l->text; */
char *text_of(struct label *l) { return l->text; }
//@ requires \valid(l);
void through_result(struct label *l) { text_of(l)[4] = 0; }
//@ requires \valid(l);
void within_result(struct label *l) { text_of(l)[3] = 0; }
