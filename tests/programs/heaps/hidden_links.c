// A block may hold pointers that the type through which it is freed does not show.
// flags: --check leak --timeout 0.3
// expect: make_named proved
// expect: free_as_base not-proved
// expect: free_as_void not-proved
// expect: free_text proved
#include <stdlib.h>

struct base {
  int tag;
};

struct named {
  struct base base;
  char *name;
};

//@ assigns \nothing; ensures \result == \null || \freeable(\result);
struct base *make_named(void) {
  struct named *named = malloc(sizeof *named);
  if (!named)
    return NULL;
  named->name = malloc(1);
  return &named->base;
}

//@ assigns \nothing; ensures \result == \null || \freeable(\result);
void *make_handle(void) {
  struct named *named = malloc(sizeof *named);
  if (named)
    named->name = malloc(1);
  return named;
}

void free_as_base(void) { free(make_named()); }

void free_as_void(void) { free(make_handle()); }

//@ requires \freeable(text);
void free_text(char *text) { free(text); }
