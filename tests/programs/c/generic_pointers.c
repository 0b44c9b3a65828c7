// A pointer matches an arm whose target is compatible with its own, and not only the same.
// expect: to_enumeration unsupported
// expect: to_array unsupported
// expect: to_number proved
enum colour { RED };
typedef int (*Row)[];

int to_enumeration(enum colour *p) { return 1 / _Generic(p, unsigned *: 0, default: 1); }
int to_array(int (*p)[2]) { return 1 / _Generic(p, Row: 0, default: 1); }
int to_number(int *p) { return 1 / _Generic(p, unsigned *: 0, default: 1); }
