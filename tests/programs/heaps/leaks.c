// A block is lost when the last pointer to it is overwritten, freed or left in a local.
// flags: --check leak
// expect: replace proved
// expect: replace_forgets bug leak
// expect: pair_free proved
// expect: pair_free_half bug leak
// expect: pair_free_erased bug leak
// expect: remember proved
// expect: remember_twice bug leak
// expect: scratch_each_turn proved
// expect: scratch_kept bug leak
// expect: make proved
// expect: use_made proved
// expect: drop_made bug leak
// expect: fill proved
// expect: drop_filled bug leak
// expect: insert_after proved
// expect: cut_ring bug leak
// expect: clear_holder bug leak
#include <stdlib.h>
#include <string.h>

struct pair { char *key, *value; };
struct link { struct link *next; };

//@ requires \valid(p) && \freeable(p->key) && \base_addr(p->key) != \base_addr(p);
void replace(struct pair *p) {
  free(p->key);
  p->key = malloc(8);
}

//@ requires \valid(p) && \freeable(p->key);
void replace_forgets(struct pair *p) { p->key = malloc(8); }

/*@ predicate owned(struct pair *p) =
      \valid(p) && \freeable(p) && \freeable(p->key) && \freeable(p->value) && p->key != p->value &&
      p->key != (char *)p && p->value != (char *)p; */

//@ requires owned(p);
void pair_free(struct pair *p) {
  free(p->key);
  free(p->value);
  free(p);
}

//@ requires owned(p);
void pair_free_half(struct pair *p) {
  free(p->key);
  free(p);
}

static void release(void *block) { free(block); }

//@ requires owned(p);
void pair_free_erased(struct pair *p) {
  free(p->key);
  release(p);
}

static char *last;

//@ requires last == \null;
void remember(void) { last = malloc(4); }

//@ requires last == \null;
void remember_twice(void) {
  last = malloc(4);
  last = malloc(4);
}

void scratch_each_turn(int n) {
  for (; n > 0; n--)
    free(malloc(4));
}

void scratch_kept(int n) {
  char *scratch = NULL;
  //@ loop invariant scratch == \null || \freeable(scratch);
  for (; n > 0; n--)
    scratch = malloc(4);
  free(scratch);
}

//@ assigns \nothing; ensures \result == \null || \freeable(\result);
char *make(void) { return malloc(4); }

void use_made(void) { free(make()); }

void drop_made(void) { make(); }

//@ requires \valid(out) && *out == \null; assigns *out;
void fill(char **out) { *out = malloc(4); }

void drop_filled(void) {
  char *block = NULL;
  fill(&block);
}

//@ requires \valid(head) && \valid(head->next);
void insert_after(struct link *head) {
  struct link *second = head->next, *added = malloc(sizeof *added);
  if (added) {
    added->next = second->next;
    second->next = added;
  }
}

//@ requires \valid(head) && \valid(head->next) && \freeable(head->next) && head->next != head;
void cut_ring(struct link *head) {
  struct link *second = head->next;
  head->next = NULL;
  second->next = second;
}

//@ requires \valid(p) && \freeable(p->key);
void clear_holder(struct pair *p) { memset(p, 0, sizeof *p); }
