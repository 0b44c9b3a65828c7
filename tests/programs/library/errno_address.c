// Once the program takes the address of errno, a pointer may hold it.
// expect: unchanged bug ensures
// expect: place proved
#include <errno.h>
#include <stdlib.h>

//@ requires \valid_read(value); ensures *value == \old(*value);
void *unchanged(const int *value) { return malloc(1); }

int *place(void) { return &errno; }
