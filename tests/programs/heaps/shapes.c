// Structures of any size that a function builds itself need no invariant.
// flags: --infer --check leak --timeout 0.1
// expect: ring proved
// expect: ring_one_short bug leak
// expect: owners proved
// expect: owners_mixed bug assert
// expect: embedded proved
// expect: embedded_frees_member bug memory
// expect: phases proved
// expect: deep_fault not-proved
#include <assert.h>
#include <stddef.h>
#include <stdlib.h>

int __VERIFIER_nondet_int(void);
#define ANY __VERIFIER_nondet_int()

static void *zeroed(size_t size) {
  void *block = calloc(1, size);
  if (!block)
    abort();
  return block;
}

struct cell { int tag; struct cell *next; };

static struct cell *make_ring(void) {
  struct cell *first = zeroed(sizeof *first);
  first->next = first;
  while (ANY) {
    struct cell *added = zeroed(sizeof *added);
    added->next = first->next;
    first->next = added;
  }
  return first;
}

void ring(void) {
  struct cell *first = make_ring();
  for (struct cell *p = first->next, *next; p != first; p = next) {
    next = p->next;
    free(p);
  }
  free(first);
}

void ring_one_short(void) {
  struct cell *first = make_ring();
  for (struct cell *p = first->next, *next; p->next != first; p = next) {
    next = p->next;
    free(p);
  }
  free(first);
}

struct shelf { struct book *books; struct shelf *next; };
struct book { struct shelf *shelf; struct book *next; };

static void library(int misfiles) {
  struct shelf *shelves = NULL;
  while (ANY) {
    struct shelf *shelf = zeroed(sizeof *shelf);
    shelf->next = shelves;
    shelves = shelf;
    while (ANY) {
      struct book *book = zeroed(sizeof *book);
      *book = (struct book){misfiles && shelf->next ? shelf->next : shelf, shelf->books};
      shelf->books = book;
    }
  }
  for (struct shelf *next; shelves; shelves = next) {
    next = shelves->next;
    for (struct book *book; (book = shelves->books); free(book)) {
      assert(book->shelf == shelves);
      shelves->books = book->next;
    }
    free(shelves);
  }
}

void owners(void) { library(0); }
void owners_mixed(void) { library(1); }

struct hook { struct hook *next, *previous; };
struct task { long id; struct hook hook; };

static void schedule(size_t distance) {
  struct hook head = {&head, &head};
  while (ANY) {
    struct task *task = zeroed(sizeof *task);
    task->hook = (struct hook){&head, head.previous};
    head.previous->next = &task->hook;
    head.previous = &task->hook;
  }
  while (head.previous != &head) {
    struct hook *hook = head.previous;
    head.previous = hook->previous;
    free((char *)hook - distance);
  }
}

void embedded(void) { schedule(offsetof(struct task, hook)); }
void embedded_frees_member(void) { schedule(0); }

static struct cell *push_some(struct cell *top, int tag) {
  while (ANY) {
    struct cell *added = zeroed(sizeof *added);
    *added = (struct cell){tag, top};
    top = added;
  }
  return top;
}

static struct cell *pop_all(struct cell *top, int tag) {
  while (top && top->tag == tag) {
    struct cell *next = top->next;
    free(top);
    top = next;
  }
  return top;
}

void phases(void) { assert(!pop_all(pop_all(push_some(push_some(NULL, 5), 7), 7), 5)); }

// No test gets this far.
void deep_fault(void) {
  struct cell *top = NULL;
  for (unsigned count = 0; ANY; count++) {
    struct cell *added = zeroed(sizeof *added);
    *added = (struct cell){count == 5000000, top};
    top = added;
  }
  assert(!pop_all(top, 0));
}
