// Places that take less than their declared type does.
// expect: float_too_wide bug overflow
// expect: float_initialiser_too_wide bug overflow
// expect: float_fits proved
// expect: float_cast_first proved
// expect: negative_length bug memory
// expect: positive_length proved
// expect: const_rows unsupported
// expect: exchange_const bug memory
// expect: exchange_fails proved
struct bits { unsigned low : 3; int sign : 3; _Bool flag : 1; };

void float_too_wide(struct bits b) { b.low = 8.0; }
void float_initialiser_too_wide(void) { struct bits b = {.sign = 4.0}; }
void float_fits(struct bits b) { b.low = 7.5; b.sign = -4.5; b.flag = 9.0; }
void float_cast_first(struct bits b) { b.low = (unsigned)8.0; }

void negative_length(void *p, int n) { if (n == -1) (void)(char (*)[n])p; }
void positive_length(void *p, int n) { char zero = 0; if (n == 1) (void)(__typeof__(zero)(*)[n])p; }
void const_rows(int n) { if (n == 1) { const int a[n]; *(int *)a = 1; } }

void exchange_const(void) { const int k = 1; __atomic_compare_exchange_n((int *)&k, &(int){2}, 3, 0, 5, 5); }
void exchange_fails(void) { int k = 1; __atomic_compare_exchange_n(&k, &(int){2}, 3, 0, 5, 5); }
