// The end of one object, set by an initialiser, may be the start of another.
// expect: main unknown
int first, second;
int *end = &first + 1;

int main(void) { return 1 / (end != &second); }
