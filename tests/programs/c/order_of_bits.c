// A bit-field is not both changed and used, by way of what holds or overlays it.
// expect: with_its_struct not-proved
// expect: with_other_struct proved
// expect: with_rival not-proved
// expect: with_its_bytes not-proved
// expect: with_neighbour proved
struct flags { unsigned low : 3, high : 3; unsigned count; };
union word { unsigned low : 3; unsigned all; };

unsigned with_its_struct(struct flags a, struct flags b) { return (a.low = 1) + (a = b).count; }
unsigned with_other_struct(struct flags a, struct flags b, struct flags c) { return (a.low = 1) + (c = b).count; }
unsigned with_rival(union word w) { return (w.low = 1) + w.all; }
unsigned with_its_bytes(struct flags a) { struct flags *p = &a; return (p->low = 1) + *(unsigned char *)p; }
unsigned with_neighbour(struct flags a) { return (a.low = 1) + a.high + a.count; }
