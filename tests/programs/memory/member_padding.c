// Storing a member may change the padding of its struct, and a frame that names the member allows it.
// expect: stored not-proved
// expect: nested not-proved
// expect: by_contract not-proved
// expect: untouched proved
// expect: neighbour proved
// expect: framed proved
// expect: in_loop proved
#include <string.h>

struct record { char tag; int value; };
struct outer { char flag; struct record inner; };
#define BYTE(object, i) (((unsigned char *)&(object))[i])

//@ ensures \result == 0;
int stored(void) { struct record r; memset(&r, 0, sizeof r); r.tag = 1; return BYTE(r, 1); }
//@ ensures \result == 0;
int nested(void) { struct outer o; memset(&o, 0, sizeof o); o.inner.value = 1; return BYTE(o, 1); }

//@ requires \valid(r); assigns r->tag;
void set_tag(struct record *r) { r->tag = 1; }

//@ ensures \result == 0;
int by_contract(void) { struct record r; memset(&r, 0, sizeof r); set_tag(&r); return BYTE(r, 1); }
//@ ensures \result == 0;
int untouched(void) { struct record r; memset(&r, 0, sizeof r); return BYTE(r, 1); }
//@ ensures \result == 1;
int neighbour(void) { struct record r; memset(&r, 0, sizeof r); r.tag = 1; return BYTE(r, 0) + BYTE(r, 4); }

//@ requires \valid(r); assigns r->tag; ensures \result == 1;
int framed(struct record *r) { r->tag = 1; return BYTE(*r, 0); }

//@ requires \valid(r + (0 .. 3)); assigns r[0 .. 3].tag;
int in_loop(struct record *r) {
  //@ loop invariant 0 <= i <= 4; loop assigns i, r[0 .. 3].tag;
  for (int i = 0; i < 4; i++)
    r[i].tag = 1;
  return BYTE(*r, 0);
}
