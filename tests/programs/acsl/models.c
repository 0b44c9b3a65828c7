// Volatile clauses and model fields.
// expect: too_early unsupported
// expect: reads_port proved
// expect: reads_other bug
// expect: reads_through proved
// expect: reads_anywhere bug
// expect: writes_port proved
// expect: forgets_the_log bug assigns
// expect: reads_bank proved
// expect: reads_past_bank bug
// expect: reads_register proved
// expect: widened proved
// expect: widened_wrongly bug
// expect: pushes_twice unsupported
// expect: of_variable unsupported
volatile unsigned port, other, bank[8];
#define STATUS (*(volatile unsigned *)0x4000)
//@ ghost unsigned last;
/*@ ghost
  /@ assigns \nothing; ensures \result < 10; @/
  unsigned read_port(volatile unsigned *p);
  unsigned write_port(volatile unsigned *p, unsigned value) { return last = value; }
*/
unsigned too_early(void) { return port; }
//@ volatile port, bank[0 .. 3], STATUS reads read_port writes write_port;

//@ ensures \result < 10;
unsigned reads_port(void) { return port; }
//@ ensures \result < 10;
unsigned reads_other(void) { return other; }
//@ requires p == &port; ensures \result < 10;
unsigned reads_through(volatile unsigned *p) { return *p; }
//@ requires \valid(p); ensures \result < 10;
unsigned reads_anywhere(volatile unsigned *p) { return *p; }
//@ assigns port, last; ensures last == 7;
void writes_port(void) { port = 7; }
//@ assigns port;
void forgets_the_log(void) { port = 7; }
//@ ensures \result < 10;
unsigned reads_bank(unsigned i) { return bank[i % 4]; }
//@ ensures \result < 10;
unsigned reads_past_bank(unsigned i) { return bank[i % 5]; }
//@ ensures \result < 10;
unsigned reads_register(void) { return STATUS; }

typedef struct { short low, high; } range;
//@ model range { integer size };
//@ type invariant sized(range r) = r.size == r.high - r.low;
//@ requires r.high < 99; ensures \result.size == r.size + 1;
range widened(range r) { r.high++; return r; }
//@ requires r.low < 99; ensures \result.size == r.size + 1;
range widened_wrongly(range r) { r.low++; return r; }

struct queue { long cells[2]; };
//@ model struct queue { integer length; };
//@ requires \valid(q); assigns q->length; ensures q->length == \old(q->length) + 1;
void push(struct queue *q);
//@ requires \valid(q); assigns q->length; ensures q->length == \old(q->length) + 2;
void pushes_twice(struct queue *q) { push(q); push(q); }

//@ model integer moves;
//@ ensures moves == 0;
void of_variable(void) {}
