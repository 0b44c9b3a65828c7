#include <assert.h>
#include <stdlib.h>

struct node { int key; struct node *next; };

int main(void) {
  struct node *top = NULL;
  while (rand() % 100) {
    struct node *fresh = malloc(sizeof *fresh);
    if (!fresh)
      abort();
    *fresh = (struct node){rand() % 2 ? 3 : 7, top};
    top = fresh;
  }
  while (top) {
    struct node *next = top->next;
    assert(top->key > 0);
    free(top);
    top = next;
  }
  return 0;
}
