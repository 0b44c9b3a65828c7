// Packed structs, flexible members, offsetof and container_of.
// expect: packed_field proved
// expect: packed_neighbour bug ensures
// expect: flexible proved
// expect: flexible_past_end bug memory
// expect: owner proved
// expect: owner_of_wrong_member not-proved
// expect: misaligned bug memory
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

struct __attribute__((packed)) header { uint8_t tag; uint32_t length; };
struct vector { size_t count; int items[]; };
struct link { struct link *next; };
struct task { long id; struct link queue, timer; };

#define container_of(pointer, type, member) ((type *)((char *)(pointer) - offsetof(type, member)))

/*@ requires \valid(h);
    ensures h->length == 7 && h->tag == \old(h->tag) && sizeof(*h) == 5; */
void packed_field(struct header *h) { h->length = 7; }

//@ ensures \result == 1;
int packed_neighbour(void) {
  struct header h = {1, 0};
  h.length = 2;
  return ((uint8_t *)&h)[1] == 0 && ((uint8_t *)&h)[4] == 0;
}

//@ ensures \result == 0 || \result == 9;
int flexible(void) {
  struct vector *v = malloc(sizeof *v + 2 * sizeof(int));
  if (!v)
    return 0;
  v->items[1] = 9;
  int last = v->items[1];
  free(v);
  return last;
}

void flexible_past_end(void) {
  struct vector *v = malloc(sizeof *v + 2 * sizeof(int));
  if (v)
    v->items[2] = 9;
}

//@ ensures \result == 4;
long owner(void) {
  struct task t = {4};
  return container_of(&t.timer, struct task, timer)->id;
}

//@ ensures \result == 4;
long owner_of_wrong_member(void) {
  struct task t = {4};
  return container_of(&t.timer, struct task, queue)->id;
}

uint32_t misaligned(void) {
  uint32_t words[2] = {0, 0};
  return *(uint32_t *)((char *)words + 1);
}
