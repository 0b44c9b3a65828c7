// A const member of a variable may not be written, however the pointer to it was made.
// expect: by_cast unsupported
// expect: by_fill unsupported
// expect: by_library unsupported
// expect: by_helper unsupported
// expect: in_global unsupported
// expect: other_member proved
// expect: in_allocation proved
#include <stdlib.h>
#include <string.h>

struct entry {
  const int key;
  int value;
};

void by_cast(void) {
  struct entry entry = {1, 2};
  *(int *)&entry.key = 3;
}

void by_fill(void) {
  struct entry entries[2] = {{1, 2}, {3, 4}};
  memset(entries, 0, sizeof entries);
}

void by_library(void) {
  struct {
    const char name[4];
  } named = {"abc"};
  strcpy((char *)named.name, "x");
}

static void set_key(struct entry *entry) { *(int *)&entry->key = 3; }

void by_helper(void) {
  struct entry entry = {1, 2};
  set_key(&entry);
}

static struct {
  int count;
  struct entry first;
} table;

void in_global(void) {
  int *key = (int *)&table.first.key;
  *key = 1;
}

static void set_value(struct entry *entry) { entry->value = 3; }

//@ ensures \result == 4;
int other_member(void) {
  struct entry entry = {1, 2};
  set_value(&entry);
  return entry.key + entry.value;
}

void in_allocation(void) {
  struct entry *entry = malloc(sizeof *entry);
  if (entry)
    set_key(entry);
  free(entry);
}
