// Code that is not modelled can write only the statics that it names or can point to.
// expect: unnamed proved
// expect: only_read proved
// expect: written not-proved
// expect: pointed_to not-proved
// expect: in_refused not-proved
static int apart = 1, shown = 1, changed = 1, target = 1, refused = 1;
static int *pointer = &target;

void skipped(void) { changed = (int)(_Complex double)shown; }
void through_pointer(void) { *pointer = (int)(_Complex double)2; }
void whole(_Complex double z) { refused = (int)z; }

//@ ensures \result == 1;
int unnamed(void) { return apart; }
//@ ensures \result == 1;
int only_read(void) { return shown; }
//@ ensures \result == 1;
int written(void) { return changed; }
//@ ensures \result == 1;
int pointed_to(void) { return target; }
//@ ensures \result == 1;
int in_refused(void) { return refused; }
