// In a whole program, what main never reaches has no bug unless it has a contract.
// flags: --whole-program
// expect: main proved
// expect: promised bug ensures
int unused(int n) { return 1 / n; }
int calls_unused(void) { return unused(0); }

//@ ensures \result == 1;
int promised(void) { return 0; }

int main(void) { return 0; }
