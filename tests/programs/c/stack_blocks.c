// Each turn of a loop gets a block of its own from alloca, and all last until the function returns.
// flags: --timeout 0.3
// expect: scratch proved
// expect: scratch_too_small bug memory
// expect: chain proved
// expect: chain_unset bug initialized
// expect: outlives bug memory
// expect: outlives_long not-proved
// expect: freed bug memory
// expect: kept_valid not-proved
// expect: earlier_block_is_not_dead not-proved
#include <alloca.h>
#include <stdlib.h>

void scratch(unsigned n) {
  for (unsigned i = 0; i < n; i++) {
    char *bytes = alloca(i + 1u);
    bytes[i] = 0;
  }
}
void scratch_too_small(unsigned n) {
  for (unsigned i = 0; i < n; i++) {
    char *bytes = alloca(3);
    bytes[i] = 0;
  }
}

struct node {
  int value;
  struct node *next;
};
static struct node *link_three(int last, int *sum) {
  struct node *head = NULL;
  for (int i = 0; i < 3; i++) {
    struct node *node = alloca(sizeof *node);
    if (i <= last)
      node->value = i;
    node->next = head;
    head = node;
  }
  *sum = head->value + head->next->value + head->next->next->value;
  return head->next;
}
static int *last_of(unsigned n) {
  for (;; n--) {
    int *cell = alloca(sizeof *cell);
    if (n == 0)
      return cell;
  }
}

//@ ensures \result == 3;
int chain(void) {
  int *cells[3];
  for (int i = 0; i < 3; i++)
    *(cells[i] = alloca(sizeof(int))) = i;
  return *cells[0] + *cells[1] + *cells[2];
}
void chain_unset(void) {
  int sum;
  link_three(1, &sum);
}
static void leak_out(int **out) {
  for (int i = 0; i < 2; i++) {
    int *cell = alloca(sizeof *cell);
    if (i == 0)
      *out = cell;
  }
}
void outlives(void) {
  int *cell;
  leak_out(&cell);
  *cell = 1;
}
void outlives_long(unsigned n) { *last_of(n) = 1; }
void freed(unsigned n) {
  while (n--)
    free(alloca(1));
}

static void keep_last(char **out, unsigned n) {
  char *last = NULL;
  //@ loop invariant last == \null || \valid(last);
  while (n--)
    last = alloca(1);
  *out = last;
}
void kept_valid(unsigned n) {
  char *last;
  keep_last(&last, n);
  if (last)
    *last = 0;
}

void earlier_block_is_not_dead(int count) {
  char *block = 0;
  //@ loop invariant !\valid(block);
  for (int i = 0; i < count; i++)
    block = alloca(4);
}
