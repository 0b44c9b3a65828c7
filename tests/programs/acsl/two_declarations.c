// Comments in a row add up to one frame; the frames of two declarations must both hold.
// expect: both proved
// expect: narrowed bug assigns
int a, b;

//@ assigns a;
//@ assigns b;
void both(void) { a = b = 1; }

//@ assigns a;
void narrowed(void);

//@ assigns \nothing;
void narrowed(void) { a = 1; }
