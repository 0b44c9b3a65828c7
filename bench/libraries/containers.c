// Containers whose safety rests on the invariants of their structs.
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

struct stack {
  int depth;
  int items[6];
};

void stack_init(struct stack *s) {
  s->depth = 0;
}

bool stack_push(struct stack *s, int item) {
  if (s->depth >= 6)
    return false;
  s->items[s->depth++] = item;
  return true;
}

bool stack_drop(struct stack *s) {
  if (s->depth <= 0)
    return false;
  s->depth -= 1;
  s->items[s->depth] = 0;
  return true;
}

bool stack_swap(struct stack *s) {
  if (s->depth < 2)
    return false;
  int top = s->items[s->depth - 1];
  s->items[s->depth - 1] = s->items[s->depth - 2];
  s->items[s->depth - 2] = top;
  return true;
}

struct queue {
  short *slots;
  unsigned size, read, write;
};

int queue_init(struct queue *q, short *slots, unsigned size) {
  if (size < 1)
    return -1;
  q->slots = slots;
  q->size = size;
  q->read = 0;
  q->write = 0;
  return 0;
}

bool queue_put(struct queue *q, short item) {
  unsigned next = q->write + 1;
  if (next >= q->size)
    next = 0;
  if (next == q->read)
    return false;
  q->slots[q->write] = item;
  q->write = next;
  return true;
}

bool queue_take(struct queue *q, short *item) {
  if (q->read == q->write)
    return false;
  *item = q->slots[q->read];
  q->read += 1;
  if (q->read >= q->size)
    q->read = 0;
  return true;
}

struct rope {
  char *data;
  size_t length, capacity;
};

struct rope *rope_new(void) {
  return calloc(1, sizeof(struct rope));
}

bool rope_append(struct rope *r, const char *data, size_t size) {
  if (size > 1000 || r->length > 1000)
    return false;
  if (r->length + size + 1 > r->capacity) {
    size_t capacity = r->length + size + 1;
    char *larger = realloc(r->data, capacity);
    if (larger == NULL)
      return false;
    r->data = larger;
    r->capacity = capacity;
  }
  memcpy(r->data + r->length, data, size);
  r->length += size;
  r->data[r->length] = '\0';
  return true;
}

int rope_chop(struct rope *r) {
  if (r->length == 0)
    return -1;
  r->length -= 1;
  r->data[r->length] = '\0';
  return 0;
}

void rope_free(struct rope *r) {
  free(r->data);
  free(r);
}

#ifdef CALLER
#include "caller.h"

static void use_library(void) {
  struct stack *stack = block(sizeof *stack);
  struct queue queue;
  struct rope *rope = CALL(rope_new);
  unsigned size = below(5), pushes = below(10);
  bool has_queue = CALL(queue_init, &queue, block(size * sizeof(short)), size) == 0;
  CALL(stack_init, stack);
  for (unsigned i = 0; i < 20; i++) {
    bool adds = below(9) < pushes;
    size_t n = below(4);
    adds ? CALL(stack_push, stack, 1) : below(2) ? CALL(stack_drop, stack) : CALL(stack_swap, stack);
    if (has_queue)
      adds ? CALL(queue_put, &queue, 1) : CALL(queue_take, &queue, block(sizeof(short)));
    adds ? CALL(rope_append, rope, bytes(n, "a"), n) : CALL(rope_chop, rope);
  }
  CALL(rope_free, rope);
}
#endif
